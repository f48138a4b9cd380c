// The same inputs for the hardware, the CPU code and the golden model, and one way to call each.
#ifndef PQA_BENCH_WORKLOAD_H
#define PQA_BENCH_WORKLOAD_H

#include "bench.h"
#include "golden.h"

typedef struct {
    const pqa_set *set;
    size_t keygen_inputs;
    size_t other_inputs;
    size_t coin_bytes; // for each input
    uint8_t *coins;    // each input's coins, which begin with its message
    uint8_t *pk;
    uint8_t *sk;
    uint8_t *inputs;    // each input's ciphertext or signature
    uint8_t *encrypted; // each input's encryption of the set's longest message
    golden_public_key *public_key;
    golden_private_key *private_key;
} workload;

// A device with the workload's keys loaded. Without them it is cold: each call loads the key that
// it needs from its bytes, and frees it.
typedef struct {
    pqa_device *device;
    pqa_key *public_key;
    pqa_key *private_key;
} contender;

// Call workload_free() whatever this returns.
bool workload_make(workload *work, const pqa_set *set);
void workload_free(workload *work);

// One call, on `items` inputs from `input` on. A batch has at most `other_inputs`, and each item's
// coins begin where the last one's ended.
typedef struct {
    pqa_operation operation;
    size_t input;
    size_t items;
} workload_call;

size_t workload_inputs(const workload *work, pqa_operation operation);

// Room for a call's outputs: the public ones of every item, then the secret ones.
size_t workload_call_bytes(const workload *work, workload_call call);
// Room for those of any call on one item.
size_t workload_output_bytes(const workload *work);

bool workload_call_golden(const workload *work, workload_call call, uint8_t *out);
pqa_status workload_call_on(const workload *work, const contender *who, workload_call call,
                            uint8_t *out);

// The same for one item.
bool workload_run_golden(const workload *work, pqa_operation operation, size_t input, uint8_t *out);
pqa_status workload_run(const workload *work, const contender *who, pqa_operation operation,
                        size_t input, uint8_t *out);

// Bytes that are the same in every run.
void workload_fill(uint8_t *bytes, size_t len, uint64_t seed);

// Call contender_leave() whatever this returns.
pqa_status contender_enter(contender *who, pqa_device *device, const workload *work);
void contender_leave(contender *who);

#endif
