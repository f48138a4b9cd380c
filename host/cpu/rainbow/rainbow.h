// Rainbow, in the symbols of docs/schemes/rainbow/formats.md.
#ifndef PQA_CPU_RAINBOW_H
#define PQA_CPU_RAINBOW_H

#include "cpu/scheme.h"
#include "cpu/tower/kernels.h"
#include "pqa_set_table.h"

enum { RAINBOW_MAX_HASH_BYTES = 64 };

typedef struct rainbow_set {
    size_t bits, v, o1, o2, hash_bytes;
    const tower_kernels *kernels;
} rainbow_set;

INLINE size_t bytes_of(const rainbow_set *set, size_t elements) {
    return elements * set->bits / 8;
}

// ---- Arrays ----

// The arrays of a private key in stored order, and then the one array of a public key.
typedef enum { S1, T1, T4, T3, A1, A2, B1, B2, B3, B5, B6, PUBLIC_MAP } rainbow_array;

// Each array is used as a matrix with a row for each element of the vector that multiplies it. In a
// triangle, row i lacks its first i * indent bytes.
typedef struct rainbow_shape {
    size_t rows, width, indent;
} rainbow_shape;

// Where each array of a private key begins, and where the last ends.
typedef struct rainbow_layout {
    size_t start[PUBLIC_MAP + 1];
} rainbow_layout;

rainbow_shape pqa_rainbow_shape(const rainbow_set *set, rainbow_array array);
rainbow_layout pqa_rainbow_stored_layout(const rainbow_set *set);

// A loaded array is cut into upright strips, each stored row after row, so that using it reads
// memory once and in order, and keeps its sums in registers.
enum { RAINBOW_STRIP_BYTES = 8 * TOWER_LANES };

typedef struct rainbow_private_key {
    rainbow_layout layout;
    TOWER_ALIGNED strips[];
} rainbow_private_key;

// A loaded public key has an element to a byte in both fields. Over GF(16) that doubles the bytes
// to read, but verification is then bound by reading them, and no longer by taking them apart.
INLINE bool is_spread(const rainbow_set *set, rainbow_array array) {
    return array == PUBLIC_MAP && set->bits == 4;
}

// Room for loaded keys. Strips add less than one strip's width and a vector to each row, of which a
// public key has n and a private key at most 5n.
#define RAINBOW_ROW_PADDING (RAINBOW_STRIP_BYTES + TOWER_LANES)
#define RAINBOW_ROOM(bytes, rows) ((bytes) + (size_t)(rows) * RAINBOW_ROW_PADDING)
#define RAINBOW_PUBLIC_ROOM(stored, bits, n) RAINBOW_ROOM((stored) * 8 / (bits), n)
#define RAINBOW_PRIVATE_ROOM(stored, n)                                                            \
    (sizeof(rainbow_private_key) + RAINBOW_ROOM(stored, 5 * (n)))

void pqa_rainbow_load_public(const rainbow_set *set, uint8_t *strips, const uint8_t *pk);
void pqa_rainbow_load_private(const rainbow_set *set, rainbow_private_key *key, const uint8_t *sk);

// out = addend + the sum of x[i] * row i of a loaded array, with the rules of `combine`.
void pqa_rainbow_multiply(const rainbow_set *set, uint8_t *out, const uint8_t *addend,
                          rainbow_array array, const uint8_t *strips, const tower_scalar *x);
// y += the value at x of a loaded triangle. y is spread if the triangle is.
void pqa_rainbow_evaluate(const rainbow_set *set, uint8_t *y, rainbow_array array,
                          const uint8_t *strips, const tower_scalar *x);

// ---- Operations ----

// X(data, len)
void pqa_rainbow_expand(const rainbow_set *set, uint8_t *out, size_t len, const uint8_t *data,
                        size_t data_len);

pqa_cpu_result pqa_rainbow_keygen(const rainbow_set *set, uint8_t *pk, uint8_t *sk,
                                  pqa_coin_source *coins);
pqa_cpu_result pqa_rainbow_public_of_private(const rainbow_set *set, uint8_t *pk,
                                             const uint8_t *sk);
pqa_cpu_result pqa_rainbow_sign(const rainbow_set *set, const rainbow_private_key *key,
                                uint8_t *sig, const uint8_t *digest, pqa_coin_source *coins);
pqa_cpu_result pqa_rainbow_verify(const rainbow_set *set, const uint8_t *strips, const uint8_t *sig,
                                  const uint8_t *digest);

// Returns NULL for a number that names no set of Rainbow.
const pqa_cpu_scheme *pqa_rainbow_find(unsigned set_id, bool portable);

#endif
