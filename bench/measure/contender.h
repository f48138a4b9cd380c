// A device that runs a workload through the library's public calls.
#ifndef PQA_BENCH_CONTENDER_H
#define PQA_BENCH_CONTENDER_H

#include "workload.h"

// Without the workload's keys it is cold: each call loads the key that it needs from its bytes, and
// frees it.
typedef struct {
    pqa_device *device;
    pqa_key *public_key;
    pqa_key *private_key;
} contender;

// Loads the keys. Call contender_leave() whatever this returns.
pqa_status contender_enter(contender *who, pqa_device *device, const workload *work);
void contender_leave(contender *who);

pqa_status contender_call(const contender *who, const workload *work, workload_call call,
                          uint8_t *out);

#endif
