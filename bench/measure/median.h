#ifndef PQA_BENCH_MEDIAN_H
#define PQA_BENCH_MEDIAN_H

#include <stdlib.h>

static inline int bench_ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Sorts the samples.
static inline double bench_median(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, bench_ascending);
    return samples[count / 2];
}

#endif
