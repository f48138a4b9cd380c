#include "cpu/wipe_stack.h"

#include <string.h>

#if __has_attribute(zero_call_used_regs)
#define ZERO_REGISTERS __attribute__((zero_call_used_regs("all")))
#else
#define ZERO_REGISTERS
#endif

__attribute__((noinline)) ZERO_REGISTERS void pqa_wipe_stack(size_t bytes) {
    unsigned char below[bytes];
    memset(below, 0, bytes);
    // The optimiser must assume that this reads the array, so it keeps the stores.
    __asm__ volatile("" : : "r"(below) : "memory");
}
