// HPPK KEM. Each operation is compiled once for each width of field element.
#include "cpu/hppk/private_key.h"
#include "cpu/hppk/segments.h"

#define FOR_WIDTH(operation, set, ...)                                                             \
    ((set)->w == 4   ? operation(set, __VA_ARGS__, 4)                                              \
     : (set)->w == 6 ? operation(set, __VA_ARGS__, 6)                                              \
                     : operation(set, __VA_ARGS__, 8))

INLINE pqa_cpu_result keygen(const hppk_set *set, uint8_t *pk, uint8_t *sk, pqa_coin_source *coins,
                             int w) {
    const int r = KEM_RING_BYTES(w);
    drawn_key key;
    if (!draw_key(&key, sk, set, coins, w, r)) {
        return PQA_CPU_DRAW_LIMIT;
    }
    for (int side = 0; side < SIDES; side++) {
        ring_shift(key.unit[side], LIMB_BITS, &key.rings[side], r);
        UNROLL for (int i = 0; i < HPPK_ROWS; i++) {
            for (int j = 0; j < set->m; j++, pk += r) {
                const element plain = product_coefficient(&key, side, i, j, 1, 1, w);
                write_hidden(pk, plain, key.unit[side], &key.rings[side], w);
            }
        }
    }
    return PQA_CPU_OK;
}

INLINE pqa_cpu_result load_public(const hppk_set *set, hppk_kem_public_key *key, const uint8_t *pk,
                                  int w) {
    for (int side = 0; side < SIDES; side++) {
        for (int i = 0; i < HPPK_ROWS; i++) {
            for (int j = 0; j < set->m; j++, pk += KEM_RING_BYTES(w)) {
                limbs_load(key->hidden[side][i][j], pk, KEM_RING_BYTES(w));
            }
        }
    }
    return PQA_CPU_OK;
}

INLINE pqa_cpu_result load_private(const hppk_set *set, hppk_private_key *key, const uint8_t *sk,
                                   int w) {
    return load_private_key(key, sk, set, limbs_for(SUM_BYTES(w)), w, KEM_RING_BYTES(w));
}

INLINE pqa_cpu_result encaps(const hppk_set *set, const hppk_kem_public_key *key, uint8_t *ct,
                             uint8_t *ss, pqa_coin_source *coins, int w) {
    uint8_t secret[SECRET_BYTES + LIMB_BYTES];
    uint8_t drawn[sizeof secret * (1 + KEM_MAX_NOISE)];
    if (!coins->draw(coins, drawn, (size_t)secret_segments(w) * (1 + set->m) * w)) {
        return PQA_CPU_DRAW_LIMIT;
    }
    const uint8_t *next = drawn;
    for (int k = 0; k < secret_segments(w); k++) {
        const element x = field_load(next, w);
        const element x_squared = field_multiply(x, x, w);
        limb sums[SIDES][SUM_LIMBS] = {{0}};
        next += w;
        for (int j = 0; j < set->m; j++, next += w) {
            const element u = field_load(next, w);
            const element v[HPPK_ROWS] = {u, field_multiply(u, x, w),
                                          field_multiply(u, x_squared, w)};
            UNROLL for (int i = 0; i < HPPK_ROWS; i++) {
                add_hidden_term(sums[F_SIDE], key->hidden[F_SIDE][i][j], v[i], w);
                add_hidden_term(sums[H_SIDE], key->hidden[H_SIDE][i][j], v[i], w);
            }
        }
        UNROLL for (int side = 0; side < SIDES; side++, ct += SUM_BYTES(w)) {
            limbs_store(ct, sums[side], SUM_BYTES(w));
        }
        field_store(secret + k * w, x, w);
    }
    memcpy(ss, secret, SECRET_BYTES);
    return PQA_CPU_OK;
}

INLINE pqa_cpu_result decaps(const hppk_set *set, const hppk_private_key *key, uint8_t *ss,
                             const uint8_t *ct, int w) {
    element values[SIDES][MAX_SEGMENTS];
    for (int k = 0; k < secret_segments(w); k++) {
        for (int side = 0; side < SIDES; side++, ct += SUM_BYTES(w)) {
            values[side][k] = reveal(ct, key, side, w);
        }
    }
    return solve_linear(ss, values[F_SIDE], values[H_SIDE], key, set, w);
}

OPERATION pqa_hppk_kem_keygen(const hppk_set *set, uint8_t *pk, uint8_t *sk,
                              pqa_coin_source *coins) {
    return FOR_WIDTH(keygen, set, pk, sk, coins);
}

OPERATION pqa_hppk_kem_load_public(const hppk_set *set, void *key, const uint8_t *bytes) {
    return FOR_WIDTH(load_public, set, key, bytes);
}

OPERATION pqa_hppk_kem_load_private(const hppk_set *set, void *key, const uint8_t *bytes) {
    return FOR_WIDTH(load_private, set, key, bytes);
}

OPERATION pqa_hppk_kem_encaps(const hppk_set *set, const void *key, uint8_t *ct, uint8_t *ss,
                              pqa_coin_source *coins) {
    return FOR_WIDTH(encaps, set, key, ct, ss, coins);
}

OPERATION pqa_hppk_kem_decaps(const hppk_set *set, const void *key, uint8_t *ss,
                              const uint8_t *ct) {
    return FOR_WIDTH(decaps, set, key, ss, ct);
}
