// No figure is taken from a call whose outputs are not the golden model's.
#ifndef PQA_BENCH_CHECKED_H
#define PQA_BENCH_CHECKED_H

#include "workload.h"

// Makes the call on each of `count` contenders. A wrong output gives PQA_ERR_DEVICE.
pqa_status bench_check(pqa_error *error, const workload *work, const contender *contenders,
                       size_t count, workload_call call);

// Checks the row's operation on every input, or its one batch, and fills in the row's core and
// cycles. If the hardware lacks the operation, `in_rtl` stays false.
pqa_status bench_count_cycles(pqa_error *error, const workload *work, const contender *hardware,
                              bench_row *row);

// The inputs are valid, so a device that finds fault with one is itself at fault.
pqa_status bench_blame(pqa_error *error, const pqa_set *set, const pqa_device *device,
                       pqa_status status);

#endif
