// The same inputs for the hardware, the CPU code and the golden model, and one way to call each.
#ifndef PQA_BENCH_WORKLOAD_H
#define PQA_BENCH_WORKLOAD_H

#include <stdbool.h>

#include "golden.h"
#include "pqaccel.h"

enum {
    BENCH_MESSAGE_BYTES = 32,
    // Key generation redraws, so it needs more inputs for its median to settle.
    BENCH_KEYGEN_INPUTS = 51,
    BENCH_OTHER_INPUTS = 16,
    // Where signing takes a varying number of attempts, so many inputs stand for so many others.
    BENCH_SIGNING_INPUTS = 50,
    BENCH_SIGNING_POPULATION = 1000,
    // A large key takes far longer to make, and all but never redraws.
    BENCH_LARGE_KEY_BYTES = 16384,
    BENCH_LARGE_KEYGEN_INPUTS = 3,
    BENCH_MOST_ITEMS = 128, // in one call
};

typedef struct {
    const pqa_set *set;
    size_t keygen_inputs;
    size_t coin_bytes; // for each input
    uint8_t *coins;    // each input's coins, which begin with its message
    uint8_t *pk;
    uint8_t *sk;
    uint8_t *inputs;    // each input's ciphertext or signature
    uint8_t *encrypted; // each input's encryption of the set's longest message
    golden_public_key *public_key;
    golden_private_key *private_key;
    // A key pair for each input, and its ciphertext or signature. NULL unless they were asked for.
    uint8_t *fresh_pk, *fresh_sk, *fresh_inputs;
} workload;

// Makes `items` inputs, from BENCH_OTHER_INPUTS to BENCH_MOST_ITEMS. Call workload_free()
// whatever this returns.
bool workload_make(workload *work, const pqa_set *set, size_t items, bool with_fresh_keys);
void workload_free(workload *work);

// One call, on `items` inputs from `input` on. Each item's coins begin where the last one's ended.
typedef struct {
    pqa_operation operation;
    size_t input;
    size_t items;
    bool has_fresh_keys; // each item brings its own
} workload_call;

static inline workload_call workload_single(pqa_operation operation, size_t input) {
    return (workload_call){.operation = operation, .input = input, .items = 1};
}

// How many inputs stand behind the median of single calls.
size_t workload_inputs(const workload *work, pqa_operation operation);
// Whether it makes a large key, which takes a core up to millions of cycles.
bool workload_is_slow(const workload *work, pqa_operation operation);
// The size of one of `inputs`.
size_t workload_input_bytes(const workload *work);
const uint8_t *workload_coins(const workload *work, size_t input);

// Room for a call's outputs: the public ones of every item, then the secret ones.
size_t workload_call_bytes(const workload *work, workload_call call);
// Room for those of any call on one item.
size_t workload_output_bytes(const workload *work);

bool workload_call_golden(const workload *work, workload_call call, uint8_t *out);

// Bytes that are the same in every run.
void workload_fill(uint8_t *bytes, size_t len, uint64_t seed);

#endif
