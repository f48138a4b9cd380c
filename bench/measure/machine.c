#include "machine.h"

#include <cpuid.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>
#include <x86intrin.h>

// The fences keep the timed instructions on their own side of the reading.
uint64_t bench_ticks(void) {
    _mm_lfence();
    uint64_t ticks = __rdtsc();
    _mm_lfence();
    return ticks;
}

static double now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

typedef struct {
    double us;
    uint64_t ticks;
} instant;

// Reads both clocks, again if the process was interrupted between them.
static instant now(void) {
    enum { TRIES = 100, LONGEST_GAP_US = 5 };
    instant both;
    unsigned tries = 0;
    do {
        both.us = now_us();
        both.ticks = bench_ticks();
    } while (now_us() - both.us > LONGEST_GAP_US && ++tries < TRIES);
    return both;
}

double bench_ticks_per_us(void) {
    const struct timespec pause = {.tv_nsec = 20000000};
    instant start = now();
    nanosleep(&pause, NULL);
    instant end = now();
    return (double)(end.ticks - start.ticks) / (end.us - start.us);
}

double bench_cycles_per_tick(void) {
    enum { ROUNDS = 256, CHAIN = 64 };
    uint64_t sum = 1, start = bench_ticks();
    // Of a register, since some cores fold the addition of a constant away.
    for (unsigned round = 0; round < ROUNDS; round++)
        __asm__ volatile(".rept %c1\nadd %0, %0\n.endr" : "+r"(sum) : "i"(CHAIN) : "cc");
    return (double)ROUNDS * CHAIN / (double)(bench_ticks() - start);
}

bench_cpu_name bench_name_cpu(void) {
    const unsigned first_leaf = 0x80000002;
    unsigned brand[3][4] = {{0}};
    for (unsigned i = 0; i < 3; i++)
        __get_cpuid(first_leaf + i, &brand[i][0], &brand[i][1], &brand[i][2], &brand[i][3]);

    // Keeps single spaces, and only printable ASCII.
    bench_cpu_name name = {""};
    size_t len = 0;
    for (size_t i = 0; i < sizeof name.text - 1; i++) {
        char letter = ((const char *)brand)[i];
        bool is_plain = letter > ' ' && letter <= '~';
        if (is_plain || (letter == ' ' && len > 0 && name.text[len - 1] != ' '))
            name.text[len++] = letter;
    }
    if (len > 0 && name.text[len - 1] == ' ')
        name.text[len - 1] = '\0';
    return name;
}
