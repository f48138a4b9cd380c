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

// A device with the workload's keys loaded.
typedef struct {
    pqa_device *device;
    pqa_key *public_key;
    pqa_key *private_key;
} contender;

// Call workload_free() whatever this returns.
bool workload_make(workload *work, const pqa_set *set);
void workload_free(workload *work);

// Room for an operation's outputs, one after the other.
size_t workload_output_bytes(const workload *work);

bool workload_run_golden(const workload *work, pqa_operation operation, size_t input, uint8_t *out);
pqa_status workload_run(const workload *work, const contender *who, pqa_operation operation,
                        size_t input, uint8_t *out);

// `count` encapsulations in one call, from the first input's coins. The secrets follow the
// ciphertexts.
bool workload_run_golden_batch(const workload *work, size_t count, uint8_t *out);
pqa_status workload_run_batch(const workload *work, const contender *who, size_t count,
                              uint8_t *out);

// Bytes that are the same in every run.
void workload_fill(uint8_t *bytes, size_t len, uint64_t seed);

// Call contender_leave() whatever this returns.
pqa_status contender_enter(contender *who, pqa_device *device, const workload *work);
void contender_leave(contender *who);

#endif
