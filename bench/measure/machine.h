// This CPU's name and its time-stamp counter.
#ifndef PQA_BENCH_MACHINE_H
#define PQA_BENCH_MACHINE_H

#include <stdint.h>

uint64_t bench_ticks(void);
double bench_ticks_per_us(void);
// Estimates the core's clock just now, from a chain of additions that take one cycle each.
double bench_cycles_per_tick(void);

typedef struct {
    char text[49];
} bench_cpu_name;

bench_cpu_name bench_name_cpu(void);

#endif
