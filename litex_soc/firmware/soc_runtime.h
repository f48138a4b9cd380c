// All that the examples have in place of a C library, on the SoC of litex_soc/example.py.
#ifndef PQA_LITEX_SOC_RUNTIME_H
#define PQA_LITEX_SOC_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "soc_map.h"

// NOLINTNEXTLINE(performance-no-int-to-ptr)
#define SOC_REGISTER(address) (*(volatile uint32_t *)(address))

// Marks a buffer that the core writes. Outside the data cache it is not zeroed at the start.
#ifdef SOC_UNCACHED_OUTPUTS
#define SOC_OUTPUT __attribute__((aligned(8), section(".uncached")))
#else
#define SOC_OUTPUT __attribute__((aligned(8)))
#endif

// Each program has one. It ends with a good verdict if this returns.
void soc_main(void);

// The count wraps.
static inline uint32_t soc_cycles(void) {
    return SOC_REGISTER(SOC_MONITOR_CYCLES);
}
uint32_t soc_now_ms(void *context);

void soc_print(const char *text);
// With commas, and spaces before it up to `width`.
void soc_print_number(uint32_t number, unsigned width);
// Unless the fact holds, prints the claim and ends the program with a bad verdict.
void soc_require(bool fact, const char *claim);

void soc_invalidate_data_cache(void);
void soc_invalidate_code_cache(void);

void *memcpy(void *restrict to, const void *restrict from, size_t len);
void *memset(void *to, int byte, size_t len);
int memcmp(const void *a, const void *b, size_t len);

// Clears a secret, even one that nothing reads again.
static inline void soc_wipe(void *secret, size_t len) {
    memset(secret, 0, len);
    __asm__ volatile("" : : "r"(secret) : "memory");
}

#endif
