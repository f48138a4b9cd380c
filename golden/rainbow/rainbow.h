// Rainbow, in the symbols of docs/schemes/rainbow/formats.md. Arrays hold an element to a byte in
// both fields, and are packed only on their way in and out.
#ifndef PQA_GOLDEN_RAINBOW_H
#define PQA_GOLDEN_RAINBOW_H

#include "family.h"
#include "pqa_set_table.h"

enum { RAINBOW_MAX_N = 196, RAINBOW_MAX_O = 64 };

typedef struct rainbow_set {
    size_t bits, v, o1, o2, n, m;
    const char *hash_name;
} rainbow_set;

// The arrays of a private key, in stored order.
enum { S1, T1, T4, T3, A1, A2, B1, B2, B3, B5, B6, RAINBOW_ARRAYS };

static inline size_t pairs(size_t variables) {
    return variables * (variables + 1) / 2;
}

static inline size_t bytes_of(const rainbow_set *set, size_t elements) {
    return elements * set->bits / 8;
}

// Array k is the elements from start[k] up to start[k + 1].
void rainbow_layout(size_t start[RAINBOW_ARRAYS + 1], const rainbow_set *set);
void rainbow_pack(uint8_t *bytes, const uint8_t *elements, size_t count, const rainbow_set *set);
void rainbow_unpack(uint8_t *elements, const uint8_t *bytes, size_t count, const rainbow_set *set);
// X(data, len): the chain of hashes that starts with H(data).
void rainbow_expand(uint8_t *out, size_t len, const uint8_t *data, size_t data_len,
                    const EVP_MD *hash);
void rainbow_derive_keys(uint8_t *pk, uint8_t *sk, const uint8_t *seed, const rainbow_set *set);

// sum += factor * row.
void tower_add_scaled(uint8_t *sum, const uint8_t *row, uint8_t factor, size_t count);

// y += M x, for M stored column after column.
static inline void add_product(uint8_t *y, const uint8_t *matrix, const uint8_t *x, size_t rows,
                               size_t columns) {
    for (size_t j = 0; j < columns; j++) {
        tower_add_scaled(y, matrix + j * rows, x[j], rows);
    }
}

#endif
