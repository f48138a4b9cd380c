// The prime fields p = 2^(8w) - offset, in constant time. Each function takes w as a constant.
// An element is always below p.
#ifndef PQA_CPU_FIELD_H
#define PQA_CPU_FIELD_H

#include "cpu/arithmetic/limbs.h"
#include "pqa_set_table.h"

enum { ELEMENT_LIMBS = 2, MAX_ELEMENT_BYTES = ELEMENT_LIMBS * LIMB_BYTES };

// The second limb is zero when w <= 8.
typedef struct element {
    limb limbs[ELEMENT_LIMBS];
} element;

// An unreduced sum of up to 256 products of elements. It starts as {0}.
typedef struct product_sum {
    limb limbs[2 * ELEMENT_LIMBS + 1];
} product_sum;

INLINE limb prime_offset(int w) {
    limb offset = 0;
#define MATCH_WIDTH(id, name, set_w, set_offset, ...) offset |= (limb)(w == (set_w)) * (set_offset);
    PQA_HPPK_KEM_SETS(MATCH_WIDTH)
    PQA_HPPK_DS_SETS(MATCH_WIDTH)
#undef MATCH_WIDTH
    return offset;
}

// Digit number `index` of x in base 2^(8w). It may be p or more.
INLINE element field_digit(const limb *x, int count, int index, int w) {
    element digit = {{limbs_bits(x, count, 8 * w * index, w < LIMB_BYTES ? 8 * w : LIMB_BITS)}};
    if (w > LIMB_BYTES) {
        digit.limbs[1] = limbs_bits(x, count, 8 * w * index + LIMB_BITS, 8 * w - LIMB_BITS);
    }
    return digit;
}

INLINE element field_prime(int w) {
    const limb minus_offset[ELEMENT_LIMBS] = {-prime_offset(w), ~(limb)0};
    return field_digit(minus_offset, ELEMENT_LIMBS, 0, w);
}

// low + extra mod p, for a sum below 2p. Adding the offset makes "at least p" a carry out of 8w
// bits.
INLINE element field_settle(element low, limb extra, int w) {
    const int count = w / LIMB_BYTES + 1;
    const limb offset = prime_offset(w);
    const limb addend = extra + offset;
    limb sum[ELEMENT_LIMBS + 1] = {low.limbs[0], low.limbs[1]};
    limbs_add_product(sum, count, &addend, 1, 1);
    const limb below_p = opaque(limbs_bits(sum, count, 8 * w, 1) - 1);
    const limb surplus[ELEMENT_LIMBS] = {offset & below_p};
    limbs_subtract(sum, sum, surplus, limbs_for(w));
    return field_digit(sum, limbs_for(w), 0, w);
}

// x mod p, for x of at most 3w bytes. As 2^(8w) = offset mod p, digit k has the weight offset^k.
// The weighted sum is below 2^(8w + 15), so folding its top once more leaves less than 2p.
INLINE element field_reduce(const limb *x, int bytes, int w) {
    const int count = limbs_for(w + 2);
    const element lowest = field_digit(x, limbs_for(bytes), 0, w);
    limb sum[ELEMENT_LIMBS + 1] = {lowest.limbs[0], lowest.limbs[1]};
    limb weight = 1;
    UNROLL for (int k = 1; k < (bytes + w - 1) / w; k++) {
        const element digit = field_digit(x, limbs_for(bytes), k, w);
        weight *= prime_offset(w);
        if (bytes - k * w <= 6) { // a short digit times its weight fits one limb
            const limb product = digit.limbs[0] * weight;
            limbs_add_product(sum, count, &product, 1, 1);
        } else {
            limbs_add_product(sum, count, digit.limbs, limbs_for(w), weight);
        }
    }
    const limb top = limbs_bits(sum, count, 8 * w, LIMB_BITS);
    return field_settle(field_digit(sum, count, 0, w), top * prime_offset(w), w);
}

// Any w bytes, reduced mod p.
INLINE element field_load(const uint8_t *bytes, int w) {
    element raw = {{0}};
    limbs_load(raw.limbs, bytes, w);
    return field_settle(raw, 0, w);
}

// An element of a key. Sets *too_large if it is not below p, and the result is then of no use.
INLINE element field_load_checked(const uint8_t *bytes, limb *too_large, int w) {
    const element p = field_prime(w);
    element raw = {{0}};
    limb unused[ELEMENT_LIMBS];
    limbs_load(raw.limbs, bytes, w);
    *too_large |= ~limbs_subtract(unused, raw.limbs, p.limbs, limbs_for(w));
    return raw;
}

INLINE void field_store(uint8_t *bytes, element x, int w) {
    limbs_store(bytes, x.limbs, w);
}

INLINE limb field_zero_mask(element x, int w) {
    return limbs_zero_mask(x.limbs, limbs_for(w));
}

INLINE limb field_equal_mask(element a, element b, int w) {
    const element difference = {{a.limbs[0] ^ b.limbs[0], a.limbs[1] ^ b.limbs[1]}};
    return field_zero_mask(difference, w);
}

// After a borrow the wrapped difference is 2^(8w) too large, where p would be right.
INLINE element field_subtract(element a, element b, int w) {
    const limb borrowed = limbs_subtract(a.limbs, a.limbs, b.limbs, limbs_for(w));
    const limb surplus[ELEMENT_LIMBS] = {prime_offset(w) & borrowed};
    limbs_subtract(a.limbs, a.limbs, surplus, limbs_for(w));
    return field_digit(a.limbs, limbs_for(w), 0, w);
}

INLINE element field_negate(element x, int w) {
    return field_subtract((element){{0}}, x, w);
}

INLINE element field_add(element a, element b, int w) {
    return field_subtract(a, field_negate(b, w), w);
}

// a * b + c, which is below 2^(16w).
INLINE element field_multiply_add(element a, element b, element c, int w) {
    const int count = limbs_for(w);
    limb sum[2 * ELEMENT_LIMBS] = {c.limbs[0], count > 1 ? c.limbs[1] : 0};
    UNROLL for (int i = 0; i < count; i++) {
        limbs_add_product(sum + i, count + 1, a.limbs, count, b.limbs[i]);
    }
    return field_reduce(sum, 2 * w, w);
}

INLINE element field_multiply(element a, element b, int w) {
    return field_multiply_add(a, b, (element){{0}}, w);
}

INLINE void field_accumulate(product_sum *sum, element a, element b, int w) {
    const int count = limbs_for(w);
    if (count == 1) {
        limbs_add_product(sum->limbs, limbs_for(2 * w + 1), a.limbs, 1, b.limbs[0]);
        return;
    }
    limb product[2 * ELEMENT_LIMBS] = {0};
    UNROLL for (int i = 0; i < count; i++) {
        limbs_add_product(product + i, count + 1, a.limbs, count, b.limbs[i]);
    }
    limbs_add_product(sum->limbs, limbs_for(2 * w + 1), product, limbs_for(2 * w), 1);
}

INLINE element field_total(const product_sum *sum, int w) {
    return field_reduce(sum->limbs, 2 * w + 1, w);
}

// a * b - c * d.
INLINE element field_determinant(element a, element b, element c, element d, int w) {
    product_sum sum = {{0}};
    field_accumulate(&sum, a, b, w);
    field_accumulate(&sum, field_negate(c, w), d, w);
    return field_total(&sum, w);
}

#endif
