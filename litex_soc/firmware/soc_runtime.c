#include "soc_runtime.h"

enum { VERDICT_PASSED = 1, VERDICT_FAILED = 2 };

typedef uint32_t __attribute__((may_alias)) word;

// ---- Memory ----

void *memcpy(void *restrict to, const void *restrict from, size_t len) {
    uint8_t *target = to, *const end = target + len;
    const uint8_t *source = from;
    if (((uintptr_t)to | (uintptr_t)from) % sizeof(word) == 0)
        for (uint8_t *const stop = end - len % sizeof(word); target != stop;
             target += sizeof(word), source += sizeof(word))
            *(word *)target = *(const word *)source;
    while (target != end)
        *target++ = *source++;
    return to;
}

void *memset(void *to, int byte, size_t len) {
    uint8_t *target = to, *const end = target + len;
    if ((uintptr_t)to % sizeof(word) == 0)
        for (uint8_t *const stop = end - len % sizeof(word); target != stop; target += sizeof(word))
            *(word *)target = (uint8_t)byte * 0x01010101u;
    while (target != end)
        *target++ = (uint8_t)byte;
    return to;
}

// Its time does not depend on the bytes. It tells only whether they differ.
int memcmp(const void *a, const void *b, size_t len) {
    uint8_t difference = 0;
    for (size_t i = 0; i < len; i++)
        difference |= ((const uint8_t *)a)[i] ^ ((const uint8_t *)b)[i];
    return difference;
}

// ---- The UART and the clock ----

static void put(char letter) {
    while (SOC_REGISTER(SOC_UART_TXFULL)) {
    }
    SOC_REGISTER(SOC_UART_RXTX) = (uint8_t)letter;
}

void soc_print(const char *text) {
    for (; *text; text++) {
        if (*text == '\n')
            put('\r');
        put(*text);
    }
}

void soc_print_number(uint32_t number, unsigned width) {
    char reversed[sizeof "4,294,967,295"];
    unsigned len = 0;
    do {
        if (len % 4 == 3)
            reversed[len++] = ',';
        reversed[len++] = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    for (; width > len; width--)
        put(' ');
    while (len > 0)
        put(reversed[--len]);
}

uint32_t soc_now_ms(void *context) {
    (void)context;
    return SOC_REGISTER(SOC_MONITOR_MS);
}

// ---- Beginning and ending ----

static _Noreturn void finish(uint32_t verdict) {
    while (!SOC_REGISTER(SOC_UART_TXEMPTY)) {
    }
    for (;;)
        SOC_REGISTER(SOC_MONITOR_VERDICT) = verdict;
}

void soc_require(bool fact, const char *claim) {
    if (fact)
        return;
    soc_print("\nFAILED: ");
    soc_print(claim);
    soc_print("\n");
    finish(VERDICT_FAILED);
}

// start.S calls these two, and firmware.ld places the symbols.
extern uint8_t data_start[], data_end[], data_in_rom[], bss_start[], bss_end[];

void soc_start(void) {
    memcpy(data_start, data_in_rom, (uintptr_t)data_end - (uintptr_t)data_start);
    memset(bss_start, 0, (uintptr_t)bss_end - (uintptr_t)bss_start);
    soc_main();
    finish(VERDICT_PASSED);
}

void soc_trapped(void) {
    soc_require(false, "the CPU runs without a trap");
}
