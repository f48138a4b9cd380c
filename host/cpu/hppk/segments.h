// What the two KEMs do with the segments of a ciphertext. w is a constant, and at most 8.
#ifndef PQA_CPU_HPPK_SEGMENTS_H
#define PQA_CPU_HPPK_SEGMENTS_H

#include "cpu/hppk/hppk.h"

enum { MAX_SEGMENTS = 8, SUM_LIMBS = KEM_RING_LIMBS + 1 };

INLINE int secret_segments(int w) {
    return (SECRET_BYTES + w - 1) / w;
}

// Writes R * value mod S, given R shifted by one limb.
INLINE void write_hidden(uint8_t *out, element value, const limb *unit, const ring *s, int w) {
    limb hidden[RING_LIMBS];
    ring_multiply(hidden, value.limbs, 1, unit, s, KEM_RING_BYTES(w));
    limbs_store(out, hidden, KEM_RING_BYTES(w));
}

INLINE void add_hidden_term(limb *sum, const limb *hidden, element monomial, int w) {
    limbs_add_product(sum, limbs_for(SUM_BYTES(w)), hidden, limbs_for(KEM_RING_BYTES(w)),
                      monomial.limbs[0]);
}

// (an unreduced sum * W mod S) mod p.
INLINE element reveal(const uint8_t *bytes, const hppk_private_key *key, int side, int w) {
    limb sum[SUM_LIMBS], plain[RING_LIMBS];
    limbs_load(sum, bytes, SUM_BYTES(w));
    ring_multiply(plain, sum, limbs_for(SUM_BYTES(w)), key->factor[side], &key->rings[side],
                  KEM_RING_BYTES(w));
    return field_reduce(plain, KEM_RING_BYTES(w), w);
}

// Replaces each segment's value with its inverse, by inverting only their product.
// Returns the mask of "none was zero".
INLINE limb invert_all(element *values, const hppk_set *set, int w) {
    const int count = secret_segments(w);
    const element p = field_prime(w);
    element products[MAX_SEGMENTS];
    products[0] = values[0];
    for (int k = 1; k < count; k++) {
        products[k] = field_multiply(products[k - 1], values[k], w);
    }
    inversion job = {.modulus = {p.limbs[0]}, .value = {products[count - 1].limbs[0]}};
    const limb none_zero = pqa_invert(&job, 1, w, set->divsteps);
    element inverse = {{job.inverse[0]}};
    for (int k = count - 1; k > 0; k--) {
        const element value = values[k];
        values[k] = field_multiply(inverse, products[k - 1], w);
        inverse = field_multiply(inverse, value, w);
    }
    values[0] = inverse;
    return none_zero;
}

// The secret is each segment's x = (f_0 b - h_0 a) / (h_1 a - f_1 b), cut to 32 bytes.
INLINE pqa_cpu_result solve_linear(uint8_t *ss, const element *a, const element *b,
                                   const hppk_private_key *key, const hppk_set *set, int w) {
    const element *f = key->polynomial[F_SIDE];
    const element *h = key->polynomial[H_SIDE];
    element denominators[MAX_SEGMENTS];
    uint8_t secret[SECRET_BYTES + LIMB_BYTES];
    for (int k = 0; k < secret_segments(w); k++) {
        denominators[k] = field_determinant(h[1], a[k], f[1], b[k], w);
    }
    const limb solved = invert_all(denominators, set, w);
    for (int k = 0; k < secret_segments(w); k++) {
        const element numerator = field_determinant(f[0], b[k], h[0], a[k], w);
        field_store(secret + k * w, field_multiply(numerator, denominators[k], w), w);
    }
    memcpy(ss, secret, SECRET_BYTES);
    return refused_unless(solved);
}

#endif
