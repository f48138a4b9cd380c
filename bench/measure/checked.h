// No figure is taken from a call whose outputs are not the golden model's.
#ifndef PQA_BENCH_CHECKED_H
#define PQA_BENCH_CHECKED_H

#include "contender.h"
#include "error.h"

// Makes the call on each of `count` contenders. A wrong output gives PQA_ERR_DEVICE.
pqa_status bench_check(pqa_error *error, const workload *work, const contender *contenders,
                       size_t count, workload_call call);

// A core's own count, for one item.
typedef struct {
    double cycles; // the median; 0 if it was not counted
    double mean_cycles, most_cycles;
    double key_load_cycles;
    size_t checked; // the outputs behind it
} bench_count;

// Checks a call of many items once, or a call of one item on every input, and takes the median.
// With fresh keys, `cycles` includes whatever the keys cost.
pqa_status bench_count_cycles(pqa_error *error, bench_count *count, const workload *work,
                              const contender *hardware, workload_call call);

// The inputs are valid, so a device that finds fault with one is itself at fault.
pqa_status bench_blame(pqa_error *error, const pqa_set *set, const pqa_device *device,
                       pqa_status status);

#endif
