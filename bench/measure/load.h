// Whether other work disturbed the timings.
#ifndef PQA_BENCH_LOAD_H
#define PQA_BENCH_LOAD_H

#include <stdbool.h>

// Clocks in seconds, or a sum of their differences.
typedef struct {
    double wall;
    double own;      // that this thread has run
    double everyone; // that all processors together have worked; 0 if Linux does not tell
} bench_load;

bench_load bench_load_now(void);
void bench_load_add_since(bench_load *sum, bench_load start);

// The part of the time in which this thread had its processor.
double bench_own_share(bench_load load);
// The part of the other processors' time in which they worked.
double bench_others_share(bench_load load);
bool bench_was_quiet(bench_load load);

#endif
