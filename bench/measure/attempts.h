// ML-DSA signs in attempts, so one signature can take ten times as long as another, and a figure
// needs about a thousand of them. That many take too long to simulate. So the golden model counts
// the attempts of a thousand, and a few are chosen to stand for them all.
#ifndef PQA_BENCH_ATTEMPTS_H
#define PQA_BENCH_ATTEMPTS_H

#include "workload.h"

bool signs_in_attempts(const pqa_set *set);

// Sorts BENCH_SIGNING_POPULATION messages by their attempts, cuts them into BENCH_SIGNING_INPUTS
// equal groups, and makes the middle message of each an input. The inputs then have the whole's
// median and mean, and the slowest is its 99th percentile. Needs the workload's private key.
bool choose_signing_inputs(workload *work);

#endif
