// Matrices over GF(2^31 - 1), stored row by row. A product fits in 64 bits, so GMP is not needed.
#ifndef PQA_GOLDEN_GF31_H
#define PQA_GOLDEN_GF31_H

#include "family.h"

enum { Q = 0x7fffffff };

static inline uint32_t gf31_mul_add(uint32_t a, uint32_t b, uint32_t c) {
    return (uint32_t)(((uint64_t)a * b + c) % Q);
}

static inline uint32_t gf31_negate(uint32_t a) {
    return (Q - a) % Q;
}

static inline uint32_t *gf31_zeros(size_t count) {
    return must_exist(calloc(count, sizeof(uint32_t)));
}

uint32_t gf31_power(uint32_t base, uint32_t exponent);

// product = left (rows x inner) times right (inner x columns).
void gf31_multiply(uint32_t *product, const uint32_t *left, const uint32_t *right, size_t rows,
                   size_t inner, size_t columns);

// x = left^-1 right, for left (size x size) and right (size x columns). Returns false if left is
// singular.
bool gf31_solve(uint32_t *x, const uint32_t *left, const uint32_t *right, size_t size,
                size_t columns);

#endif
