// HPPK DS. Each operation is compiled once for each width of field element.
// This is the body of ds_portable.c and ds_native.c, which name its functions through DS_OPERATION.
#include "cpu/hppk/private_key.h"

enum { POINTS = 4 };

#define FOR_WIDTH(operation, set, ...)                                                             \
    ((set)->w == 8    ? operation(set, __VA_ARGS__, 8)                                             \
     : (set)->w == 12 ? operation(set, __VA_ARGS__, 12)                                            \
                      : operation(set, __VA_ARGS__, 16))

// A Barrett constant takes the top `bytes` bytes of `limbs` limbs, above `padding` bytes.
typedef struct barrett_layout {
    int bytes, limbs, padding;
} barrett_layout;

INLINE barrett_layout barrett_layout_of(const hppk_set *set) {
    const int bytes = set->barrett_bits / 8;
    return (barrett_layout){bytes, limbs_for(bytes), limbs_for(bytes) * LIMB_BYTES - bytes};
}

INLINE bool draw_beta(element *beta, pqa_coin_source *coins, int w) {
    uint8_t bytes[MAX_ELEMENT_BYTES];
    for (unsigned attempt = 0; attempt < PQA_WIRE_DRAW_LIMIT; attempt++) {
        if (!coins->draw(coins, bytes, (size_t)w)) {
            return false;
        }
        *beta = field_load(bytes, w);
        if (!make_public(field_zero_mask(*beta, w))) {
            return true;
        }
    }
    return false;
}

// Writes beta * value mod p, for a value of the ring's width.
INLINE void write_scaled(uint8_t *out, const limb *value, element beta, int w) {
    field_store(out, field_multiply(field_reduce(value, DS_RING_BYTES(w), w), beta, w), w);
}

// Writes p' and mu for P = R * plain mod S, with no division. Let B = 2^(64 * layout.limbs) and
// y = P B mod S. Montgomery's reduction of y finds the q below B with y + q S = P B. So it yields
// both P and q = floor(P B / S), whose top K bits are floor(2^K P / S). As S is odd and above P,
// that quotient is exact only for P = 0, and otherwise mu is one more.
INLINE void write_coefficient(uint8_t *out, element plain, const limb *shifted_unit, const ring *s,
                              element beta, barrett_layout layout, int w) {
    const int r = DS_RING_BYTES(w);
    limb hidden[RING_LIMBS + 1] = {0};
    limb quotient[BARRETT_LIMBS];
    ring_multiply(hidden, plain.limbs, limbs_for(w), shifted_unit, s, r);
    limb carry = ~field_zero_mask(plain, w) & (limb)1 << 8 * layout.padding;
    for (int k = 0; k < layout.limbs; k++) {
        quotient[k] = ring_divide_by_limb(hidden, s, r) + carry;
        carry = quotient[k] < carry;
    }
    write_scaled(out, hidden, beta, w);
    memcpy(out + w, (const uint8_t *)quotient + layout.padding, (size_t)layout.bytes);
}

INLINE pqa_cpu_result keygen(const hppk_set *set, uint8_t *pk, uint8_t *sk, pqa_coin_source *coins,
                             int w) {
    const int r = DS_RING_BYTES(w);
    const barrett_layout layout = barrett_layout_of(set);
    drawn_key key;
    element beta;
    if (!draw_key(&key, sk, set, coins, w, r) || !draw_beta(&beta, coins, w)) {
        return PQA_CPU_DRAW_LIMIT;
    }
    for (int side = 0; side < SIDES; side++) {
        ring_shift(key.unit[side], LIMB_BITS * (layout.limbs + limbs_for(w)), &key.rings[side], r);
    }
    for (int side = 0; side < SIDES; side++) {
        const ring *s = &key.rings[side];
        write_scaled(pk, s->modulus, beta, w);
        pk += w;
        for (int i = 0; i < HPPK_ROWS; i++) {
            for (int j = 0; j < set->m; j++, pk += w + layout.bytes) {
                const element plain = product_coefficient(&key, side, i, j, 1, 1, w);
                write_coefficient(pk, plain, key.unit[side], s, beta, layout, w);
            }
        }
    }
    return PQA_CPU_OK;
}

INLINE pqa_cpu_result load_public(const hppk_set *set, hppk_ds_public_key *key, const uint8_t *pk,
                                  int w) {
    const barrett_layout layout = barrett_layout_of(set);
    limb too_large = 0;
    for (int side = 0; side < SIDES; side++) {
        key->s[side] = field_load_checked(pk, &too_large, w);
        pk += w;
        for (int i = 0; i < HPPK_ROWS; i++) {
            for (int j = 0; j < set->m; j++, pk += w + layout.bytes) {
                limb *barrett = key->barrett[side][i][j];
                key->scaled[side][i][j] = field_load_checked(pk, &too_large, w);
                barrett[0] = 0;
                memcpy((uint8_t *)barrett + layout.padding, pk + w, (size_t)layout.bytes);
            }
        }
    }
    return too_large ? PQA_CPU_KEY_ELEMENT : PQA_CPU_OK;
}

INLINE pqa_cpu_result load_private(const hppk_set *set, hppk_private_key *key, const uint8_t *sk,
                                   int w) {
    return load_private_key(key, sk, set, limbs_for(w), w, DS_RING_BYTES(w));
}

INLINE pqa_cpu_result sign(const hppk_set *set, const hppk_private_key *key, uint8_t *sig,
                           const uint8_t *digest, int w) {
    (void)set;
    const int r = DS_RING_BYTES(w);
    element values[POINTS][SIDES];
    for (int point = 0; point < POINTS; point++) {
        const element x = field_load(digest + point * w, w);
        UNROLL for (int side = 0; side < SIDES; side++) {
            const element *polynomial = key->polynomial[side];
            values[point][side] = field_multiply_add(polynomial[1], x, polynomial[0], w);
        }
    }
    for (int point = 0; point < POINTS; point++) {
        for (int side = 0; side < SIDES; side++, sig += r) {
            const int other = SIDES - 1 - side;
            limb hidden[RING_LIMBS];
            ring_multiply(hidden, values[point][side].limbs, limbs_for(w), key->factor[other],
                          &key->rings[other], r);
            limbs_store(sig, hidden, r);
        }
    }
    return PQA_CPU_OK;
}

// floor(value * mu / 2^K) mod p. The whole product is formed, since a forger chooses the value and
// a carry can come from its lowest limb. As mu < 2^K, the quotient is no wider than the value.
INLINE element barrett_quotient(const limb *value, const limb *barrett, int barrett_limbs, int w) {
    const int count = limbs_for(DS_RING_BYTES(w));
    limb sum[RING_LIMBS + 1] = {0};
    for (int k = 0; k < barrett_limbs; k++) {
        limbs_add_product(sum, count + 1, value, count, barrett[k]);
        limbs_drop_lowest(sum, count);
    }
    return field_reduce(sum, DS_RING_BYTES(w), w);
}

// c_0 + c_1 x + c_2 x^2.
INLINE element evaluate(element c_0, element c_1, element c_2, element x, element x_squared,
                        int w) {
    product_sum sum = {{c_0.limbs[0], c_0.limbs[1]}};
    field_accumulate(&sum, c_1, x, w);
    field_accumulate(&sum, c_2, x_squared, w);
    return field_total(&sum, w);
}

// For each j, the sum of U_ij x^i, regrouped as H * sum(p'_ij x^i) - s_1 * sum(quotient_ij x^i).
// The other side gives the sums of V_ij x^i from F.
INLINE void verifier_sums(element *sums, const uint8_t *signed_value, element x, element x_squared,
                          const hppk_ds_public_key *key, int side, const hppk_set *set, int w) {
    const int barrett_limbs = barrett_layout_of(set).limbs;
    limb value[RING_LIMBS];
    limbs_load(value, signed_value, DS_RING_BYTES(w));
    const element reduced = field_reduce(value, DS_RING_BYTES(w), w);
    for (int j = 0; j < set->m; j++) {
        element q[HPPK_ROWS];
        for (int i = 0; i < HPPK_ROWS; i++) {
            q[i] = barrett_quotient(value, key->barrett[side][i][j], barrett_limbs, w);
        }
        const element scaled = evaluate(key->scaled[side][0][j], key->scaled[side][1][j],
                                        key->scaled[side][2][j], x, x_squared, w);
        const element quotients = evaluate(q[0], q[1], q[2], x, x_squared, w);
        sums[j] = field_determinant(reduced, scaled, key->s[side], quotients, w);
    }
}

INLINE pqa_cpu_result verify(const hppk_set *set, const hppk_ds_public_key *key, const uint8_t *sig,
                             const uint8_t *digest, int w) {
    const int r = DS_RING_BYTES(w);
    limb accepted = ~(limb)0;
    for (int point = 0; point < POINTS; point++, sig += SIDES * r) {
        const element x = field_load(digest + point * w, w);
        const element x_squared = field_multiply(x, x, w);
        element sums[SIDES][DS_MAX_NOISE];
        for (int side = 0; side < SIDES; side++) {
            verifier_sums(sums[side], sig + (SIDES - 1 - side) * r, x, x_squared, key, side, set,
                          w);
        }
        limb all_zero = ~(limb)0;
        for (int j = 0; j < set->m; j++) {
            accepted &= field_equal_mask(sums[F_SIDE][j], sums[H_SIDE][j], w);
            all_zero &= field_zero_mask(sums[F_SIDE][j], w);
        }
        accepted &= ~all_zero;
    }
    return refused_unless(accepted);
}

OPERATION DS_OPERATION(keygen)(const hppk_set *set, uint8_t *pk, uint8_t *sk,
                               pqa_coin_source *coins) {
    return FOR_WIDTH(keygen, set, pk, sk, coins);
}

OPERATION DS_OPERATION(load_public)(const hppk_set *set, void *key, const uint8_t *bytes) {
    return FOR_WIDTH(load_public, set, key, bytes);
}

OPERATION DS_OPERATION(load_private)(const hppk_set *set, void *key, const uint8_t *bytes) {
    return FOR_WIDTH(load_private, set, key, bytes);
}

OPERATION DS_OPERATION(sign)(const hppk_set *set, const void *key, uint8_t *sig,
                             const uint8_t *digest) {
    return FOR_WIDTH(sign, set, key, sig, digest);
}

OPERATION DS_OPERATION(verify)(const hppk_set *set, const void *key, const uint8_t *sig,
                               const uint8_t *digest) {
    return FOR_WIDTH(verify, set, key, sig, digest);
}
