#include "attempts.h"

#include <stdlib.h>
#include <string.h>

#include "mldsa/mldsa.h"
#include "sets.h"

enum { GROUP = BENCH_SIGNING_POPULATION / BENCH_SIGNING_INPUTS };
// It has no factor in common with the count of inputs, and mixes them, so that a few runs of the
// CPU code meet both short and long signatures.
enum { STRIDE = 31 };

// A signature's coins are its message.
_Static_assert(BENCH_MESSAGE_BYTES - MLDSA_SEED_BYTES == 0, "the coins are 32 bytes");
_Static_assert(BENCH_SIGNING_INPUTS < BENCH_KEYGEN_INPUTS, "the last input's coins make the key");

typedef struct {
    uint8_t message[BENCH_MESSAGE_BYTES];
    int32_t attempts;
} candidate;

typedef struct {
    mldsa_key key;
    mldsa_attempt attempt;
    candidate candidates[BENCH_SIGNING_POPULATION];
} survey;

static const mldsa_set *mldsa_set_of(const pqa_set *set) {
    return mldsa_find_set(pqa_set_entry_of(set)->wire_id);
}

bool signs_in_attempts(const pqa_set *set) {
    return mldsa_set_of(set) != NULL;
}

// For a pure signature with an empty context.
static int32_t count_attempts(survey *self, const uint8_t *message) {
    static const uint8_t no_context[2];
    uint8_t mu[MLDSA_HASH_BYTES];
    MLDSA_H(mu, sizeof mu, {self->key.tr, sizeof self->key.tr}, {no_context, sizeof no_context},
            {message, BENCH_MESSAGE_BYTES});
    int32_t count = 0;
    do
        mldsa_try(&self->attempt, &self->key, mu, message, count++);
    while (!self->attempt.is_accepted);
    return count;
}

// The bytes settle ties, so that every qsort() gives the same order.
static int by_attempts(const void *a, const void *b) {
    const candidate *first = a, *second = b;
    return first->attempts != second->attempts
               ? first->attempts - second->attempts
               : memcmp(first->message, second->message, sizeof first->message);
}

bool choose_signing_inputs(workload *work) {
    survey *self = malloc(sizeof *self);
    if (!self)
        return false;
    mldsa_decode_private(&self->key, mldsa_set_of(work->set), work->sk);
    for (size_t i = 0; i < BENCH_SIGNING_POPULATION; i++) {
        candidate *next = &self->candidates[i];
        workload_fill(next->message, sizeof next->message, (uint64_t)(i + 1) << 32);
        next->attempts = count_attempts(self, next->message);
    }
    qsort(self->candidates, BENCH_SIGNING_POPULATION, sizeof *self->candidates, by_attempts);
    for (size_t input = 0; input < BENCH_SIGNING_INPUTS; input++) {
        const size_t group = (input * STRIDE + BENCH_SIGNING_INPUTS / 2) % BENCH_SIGNING_INPUTS;
        memcpy(work->coins + input * work->coin_bytes,
               self->candidates[group * GROUP + (GROUP - 1) / 2].message, BENCH_MESSAGE_BYTES);
    }
    free(self);
    return true;
}
