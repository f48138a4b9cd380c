// Arithmetic modulo a secret odd S of exactly r bytes, in constant time and without a division
// instruction, whose time depends on its operands. Each function takes r as a constant.
//
// r is above 8 and is not a multiple of 8, so the top limb has at least 8 bits to spare, and
// small multiples of S need no further limb.
#ifndef PQA_CPU_RING_H
#define PQA_CPU_RING_H

#include "cpu/arithmetic/limbs.h"

enum { RING_LIMBS = 5, MAX_RING_BYTES = RING_LIMBS * LIMB_BYTES - 1 };

typedef struct ring {
    limb modulus[RING_LIMBS];
    limb minus_inverse; // -1 / S mod 2^64
    limb reciprocal;    // at most 2^127 / (the top 64 bits of S, plus 1), and within 2^-60 of it
} ring;

// x mod modulus, for x below twice the modulus.
INLINE void reduce_once(limb *x, const limb *modulus, int count) {
    limb difference[RING_LIMBS];
    const limb below = limbs_subtract(difference, x, modulus, count);
    limbs_replace(x, difference, ~below, count);
}

// Derives the constants from the modulus. Newton's iteration approaches the reciprocal from below.
// Its relative error starts under 1/2 and is squared six times, and rounding adds at most 2^-61.
INLINE void ring_prepare(ring *s, int r) {
    const limb top = limbs_bits(s->modulus, limbs_for(r), 8 * r - LIMB_BITS, LIMB_BITS);
    limb reciprocal = (limb)1 << (LIMB_BITS - 1);
    UNROLL for (int step = 0; step < 6; step++) {
        limb high = 0;
        const limb low = multiply_add(top, reciprocal, reciprocal, &high);
        const limb error = ~(high << 1 | low >> (LIMB_BITS - 1));
        // The product reaches 2^127 only when the reciprocal is already exact.
        const limb inexact = (high >> (LIMB_BITS - 1)) - 1;
        reciprocal += multiply_high(reciprocal, error & inexact);
    }
    s->reciprocal = reciprocal;
    s->minus_inverse = -limb_inverse(s->modulus[0]);
}

// x = x * 2^bits mod S, for x below S and a public number of bits: long division, 56 bits a step.
// The estimate of each digit is never high, and is low by less than 1 + 2^56 * 2^-58. So the rest
// stays below 2S, and needs correcting only at the end.
INLINE void ring_shift(limb *x, int bits, const ring *s, int r) {
    enum { STEP_BITS = 56 };
    const int count = limbs_for(r);
    const limb zero[RING_LIMBS] = {0};
    limb minus_modulus[RING_LIMBS];
    limb rest[RING_LIMBS + 1] = {0}; // the extra limb takes a carry that is never read
    limbs_subtract(minus_modulus, zero, s->modulus, count);
    limbs_copy(rest, x, count);
    for (; bits > 0; bits -= STEP_BITS) {
        const int step = bits < STEP_BITS ? bits : STEP_BITS;
        const limb top = limbs_bits(rest, count, 8 * r + 1 - LIMB_BITS, LIMB_BITS);
        const limb digit = multiply_high(top, s->reciprocal) >> (LIMB_BITS - 2 - step);
        UNROLL for (int i = count - 1; i >= 0; i--) {
            rest[i] = rest[i] << step | (i > 0 ? rest[i - 1] >> (LIMB_BITS - step) : 0);
        }
        limbs_add_product(rest, count + 1, minus_modulus, count, digit);
    }
    reduce_once(rest, s->modulus, count);
    limbs_copy(x, rest, count);
}

// Montgomery's step: adds the multiple of S that clears the lowest limb, and drops that limb.
// The sum has one limb more than S. Returns the multiple.
INLINE limb ring_divide_by_limb(limb *sum, const ring *s, int r) {
    const int count = limbs_for(r);
    const limb multiple = sum[0] * s->minus_inverse;
    limbs_add_product(sum, count + 1, s->modulus, count, multiple);
    limbs_drop_lowest(sum, count);
    return multiple;
}

// out = x * factor / 2^(64 * x_count) mod S, for any x and a factor below S. The caller cancels
// the divisor once for each key, with ring_shift on the factor. Between rounds the sum is below 2S.
INLINE void ring_multiply(limb *out, const limb *x, int x_count, const limb *factor, const ring *s,
                          int r) {
    const int count = limbs_for(r);
    limb sum[RING_LIMBS + 1] = {0};
    UNROLL for (int i = 0; i < x_count; i++) {
        limbs_add_product(sum, count + 1, factor, count, x[i]);
        ring_divide_by_limb(sum, s, r);
    }
    reduce_once(sum, s->modulus, count);
    limbs_copy(out, sum, count);
}

#endif
