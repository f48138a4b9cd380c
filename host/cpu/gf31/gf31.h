// GF(q) for q = 2^31 - 1, in constant time.
//
// An element is its one representative in [-(q - 1) / 2, (q - 1) / 2]. A product is then below 2^60
// in size, so eight of them fit a 64-bit sum before it must be folded; unsigned, only four would.
// Folding uses 2^31 = 1.
#ifndef PQA_CPU_GF31_H
#define PQA_CPU_GF31_H

#include "cpu/arithmetic/limbs.h"

typedef int32_t gf31;

enum { GF31_Q = 0x7fffffff, GF31_HALF = GF31_Q / 2, GF31_BYTES = 4, GF31_LAZY_PRODUCTS = 8 };

INLINE int64_t gf31_fold(int64_t x) {
    return (x & GF31_Q) + (x >> 31);
}

// For x no larger than two products, 2 ((q - 1) / 2)^2. Its high part is then at most (q - 1) / 2
// in size, so a fold plus (q - 1) / 2 is in [0, 2q).
INLINE gf31 gf31_reduce_short(int64_t x) {
    const int64_t offset = gf31_fold(x) + GF31_HALF;
    return (gf31)(((offset + ((offset + 1) >> 31)) & GF31_Q) - GF31_HALF);
}

INLINE gf31 gf31_reduce(int64_t x) {
    return gf31_reduce_short(gf31_fold(x));
}

INLINE gf31 gf31_multiply(gf31 a, gf31 b) {
    return gf31_reduce_short((int64_t)a * b);
}

// All ones if x is 0.
INLINE gf31 gf31_zero_mask(gf31 x) {
    return (gf31)zero_mask((uint32_t)x);
}

INLINE gf31 gf31_choose(gf31 mask, gf31 if_set, gf31 if_clear) {
    return if_clear ^ (mask & (if_set ^ if_clear));
}

// x^(2^times). A square is not negative, so one fold less q keeps the size within 2^31.
INLINE int64_t gf31_square_loosely(int64_t x, int times) {
    for (int i = 0; i < times; i++) {
        x = gf31_fold(x * x) - GF31_Q;
    }
    return x;
}

// x^(2^times) * y, for operands and a result within 2^31 + 1 in size.
INLINE int64_t gf31_chain_step(int64_t x, int times, int64_t y) {
    return gf31_fold(gf31_fold(gf31_square_loosely(x, times) * y));
}

// x^(q - 2), which is 0 for 0, in 30 squarings and 8 products. onesN is x^(2^N - 1).
INLINE gf31 gf31_invert(gf31 x) {
    const int64_t ones2 = gf31_chain_step(x, 1, x);
    const int64_t ones3 = gf31_chain_step(ones2, 1, x);
    const int64_t ones5 = gf31_chain_step(ones3, 2, ones2);
    const int64_t ones8 = gf31_chain_step(ones5, 3, ones3);
    const int64_t ones16 = gf31_chain_step(ones8, 8, ones8);
    const int64_t ones24 = gf31_chain_step(ones16, 8, ones8);
    const int64_t ones29 = gf31_chain_step(ones24, 5, ones5);
    return gf31_reduce(gf31_chain_step(ones29, 2, x));
}

// x^((q + 1) / 4): a square root of x, if it has one.
INLINE gf31 gf31_root(gf31 x) {
    return gf31_reduce(gf31_square_loosely(x, 29));
}

INLINE gf31 gf31_dot(const gf31 *a, const gf31 *b, size_t count) {
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += gf31_fold((int64_t)a[i] * b[i]);
    }
    return gf31_reduce(sum);
}

// Reads stored elements without their top bits, which is also how they are drawn from coins.
// Returns all ones if each was below q.
INLINE limb gf31_load(gf31 *out, size_t out_stride, const uint8_t *bytes, size_t count) {
    uint32_t too_large = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t stored;
        memcpy(&stored, bytes + GF31_BYTES * i, GF31_BYTES);
        too_large |= stored | (stored + 1);
        const gf31 low = (gf31)(stored & GF31_Q);
        out[i * out_stride] = low - (-(low >> 30) & GF31_Q);
    }
    return zero_mask(too_large >> 31);
}

INLINE void gf31_store(uint8_t *bytes, const gf31 *x, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const gf31 stored = x[i] + (x[i] >> 31 & GF31_Q);
        memcpy(bytes + GF31_BYTES * i, &stored, GF31_BYTES);
    }
}

#endif
