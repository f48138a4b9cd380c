// The sets, and repeatable inputs that favour the edges, for the cpu device's test programs.
#ifndef PQA_CPU_TESTS_INPUTS_H
#define PQA_CPU_TESTS_INPUTS_H

#include "cpu/scheme.h"

// Larger than any key, ciphertext or signature, as bytes or loaded.
enum { BUFFER_BYTES = 2048, SECRET_BYTES = 32, DIGEST_BYTES = 64 };

typedef struct test_set {
    const char *name;
    unsigned id;
    size_t w, offset, r, n, lambda, m, rings, barrett_bytes;
    bool is_mppk;
    size_t pk_bytes, ct_bytes, sig_bytes;
} test_set;

// Returns a set with no name if there is none.
test_set find_set(const char *name);

typedef struct buffer_coins {
    pqa_coin_source source;
    const uint8_t *bytes;
    size_t len, used;
    bool ran_out;
} buffer_coins;

buffer_coins coins_from(const uint8_t *bytes, size_t len);

// Each value that is generated afterwards is an edge with a chance of edge_eighths / 8.
void seed_inputs(uint64_t seed, unsigned edge_eighths);
size_t random_below(size_t limit);
void random_bytes(uint8_t *out, size_t len);

// These return the end of what they wrote. Edges of an element include p - 1 and p.
uint8_t *any_integers(uint8_t *out, size_t count, size_t width);
uint8_t *any_elements(uint8_t *out, size_t count, const test_set *set);
// Turns w bytes that are p or more into p - 1.
void clamp_element(uint8_t *element, const test_set *set);

#endif
