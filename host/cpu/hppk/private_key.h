// Drawing, writing and loading a private key, which all three schemes do alike.
// w and r are constants at each call.
#ifndef PQA_CPU_HPPK_PRIVATE_KEY_H
#define PQA_CPU_HPPK_PRIVATE_KEY_H

#include "cpu/hppk/draw_rings.h"

// What the public key is made from.
typedef struct drawn_key {
    element polynomial[SIDES][MAX_LAMBDA + 1];
    element base[MAX_BASE_ROWS][MAX_NOISE]; // c
    ring rings[SIDES];
    limb unit[SIDES][RING_LIMBS]; // R
} drawn_key;

INLINE limb proportional_mask(const element *f, const element *h, int lambda, int w) {
    return field_zero_mask(field_determinant(f[0], h[lambda], f[lambda], h[0], w), w);
}

INLINE bool draw_f_and_h(drawn_key *key, int lambda, pqa_coin_source *coins, int w) {
    uint8_t bytes[SIDES * (MAX_LAMBDA + 1) * MAX_ELEMENT_BYTES];
    for (unsigned attempt = 0; attempt < PQA_WIRE_DRAW_LIMIT; attempt++) {
        if (!coins->draw(coins, bytes, (size_t)SIDES * (lambda + 1) * w)) {
            return false;
        }
        const uint8_t *next = bytes;
        for (int side = 0; side < SIDES; side++) {
            for (int i = 0; i <= lambda; i++, next += w) {
                key->polynomial[side][i] = field_load(next, w);
            }
        }
        if (!make_public(
                proportional_mask(key->polynomial[F_SIDE], key->polynomial[H_SIDE], lambda, w))) {
            return true;
        }
    }
    return false;
}

INLINE bool draw_base(drawn_key *key, const hppk_set *set, pqa_coin_source *coins, int w) {
    uint8_t bytes[MAX_BASE_ROWS * MAX_NOISE * MPPK_W]; // the largest base is MPPK's
    if (!coins->draw(coins, bytes, (size_t)(set->n + 1) * set->m * w)) {
        return false;
    }
    const uint8_t *next = bytes;
    for (int i = 0; i <= set->n; i++) {
        for (int j = 0; j < set->m; j++, next += w) {
            key->base[i][j] = field_load(next, w);
        }
    }
    return true;
}

// Makes the draws that the schemes share, and writes sk. Returns false if a draw fails.
INLINE bool draw_key(drawn_key *key, uint8_t *sk, const hppk_set *set, pqa_coin_source *coins,
                     int w, int r) {
    inversion drawn[SIDES];
    if (!draw_f_and_h(key, set->lambda, coins, w) || !draw_base(key, set, coins, w) ||
        !pqa_hppk_draw_rings(drawn, set, r, coins)) {
        return false;
    }
    for (int side = 0; side < SIDES; side++) {
        for (int i = 0; i <= set->lambda; i++, sk += w) {
            field_store(sk, key->polynomial[side][i], w);
        }
    }
    for (int side = 0; side < SIDES; side++, sk += r) {
        limbs_copy(key->rings[side].modulus, drawn[side].modulus, limbs_for(r));
        limbs_copy(key->unit[side], drawn[side].value, limbs_for(r));
        ring_prepare(&key->rings[side], r);
        if (side < set->rings) {
            limbs_store(sk, drawn[side].modulus, r);
            sk += r;
        }
        limbs_store(sk, drawn[side].inverse, r);
    }
    return true;
}

// p_ij for F_SIDE, or q_ij for H_SIDE.
INLINE element product_coefficient(const drawn_key *key, int side, int i, int j, int n, int lambda,
                                   int w) {
    product_sum sum = {{0}};
    for (int s = i > n ? i - n : 0; s <= lambda && s <= i; s++) {
        field_accumulate(&sum, key->polynomial[side][s], key->base[i - s][j], w);
    }
    return field_total(&sum, w);
}

// Each W will multiply operands of `operand_limbs` limbs. A refusal shows only the cause.
INLINE pqa_cpu_result load_private_key(hppk_private_key *key, const uint8_t *sk,
                                       const hppk_set *set, int operand_limbs, int w, int r) {
    const int count = limbs_for(r);
    limb bad_element = 0, bad_modulus = 0, bad_unit = 0;
    *key = (hppk_private_key){0};
    for (int side = 0; side < SIDES; side++) {
        for (int i = 0; i <= set->lambda; i++, sk += w) {
            key->polynomial[side][i] = field_load_checked(sk, &bad_element, w);
        }
    }
    for (int side = 0; side < SIDES; side++, sk += r) {
        ring *s = &key->rings[side];
        limb unused[RING_LIMBS];
        if (side > 0 && set->rings == 1) {
            *s = key->rings[0];
        } else {
            limbs_load(s->modulus, sk, r);
            sk += r;
            bad_modulus |= zero_mask(s->modulus[0] & limbs_bits(s->modulus, count, 8 * r - 1, 1));
            ring_prepare(s, r);
        }
        limbs_load(key->factor[side], sk, r);
        bad_unit |= limbs_zero_mask(key->factor[side], count);
        bad_unit |= ~limbs_subtract(unused, key->factor[side], s->modulus, count);
        ring_shift(key->factor[side], LIMB_BITS * operand_limbs, s, r);
    }
    if (make_public(bad_element)) {
        return PQA_CPU_KEY_ELEMENT;
    }
    if (make_public(bad_modulus)) {
        return PQA_CPU_KEY_MODULUS;
    }
    if (make_public(bad_unit)) {
        return PQA_CPU_KEY_UNIT;
    }
    const limb proportional =
        proportional_mask(key->polynomial[F_SIDE], key->polynomial[H_SIDE], set->lambda, w);
    return make_public(proportional) ? PQA_CPU_KEY_PROPORTIONAL : PQA_CPU_OK;
}

#endif
