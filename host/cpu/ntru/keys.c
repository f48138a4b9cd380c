// Making, loading and rewriting the key blobs.
#include "cpu/ntru/ntru.h"

enum { TAG_PUBLIC = 0x01, TAG_PRIVATE = 0x02, TAG_TRITS = 0xfe, TAG_LIST = 0xff };

static size_t public_bytes(const ntru_set *set) {
    return NTRU_HEADER_BYTES + ntru_packed_bytes(set->n);
}

static bool has_header(const ntru_set *set, const uint8_t *blob, uint8_t tag) {
    return blob[0] == tag && blob[1] == NTRU_OID_BYTES &&
           memcmp(blob + 2, set->oid, NTRU_OID_BYTES) == 0;
}

// ---- Key generation ----

// Bernstein and Yang's division steps on x^N + 1 and the polynomial, both reversed, with a bit for
// each coefficient. Returns a mask that is set if there is an inverse.
static limb invert_modulo_2(ntru_poly *inverse, const ntru_poly *poly, size_t n) {
    enum { ROOM = NTRU_ROOM / LIMB_BITS, TOP = LIMB_BITS - 1 };
    limb f[ROOM] = {1}, g_room[1 + ROOM] = {0}, *g = g_room + 1, v[ROOM] = {0}, r[ROOM] = {1};
    limb delta = 1;
    f[n / LIMB_BITS] |= (limb)1 << n % LIMB_BITS;
    for (size_t i = 0; i < n; i++) {
        g[i / LIMB_BITS] |= (limb)(poly->at[n - 1 - i] & 1) << i % LIMB_BITS;
    }
    for (size_t step = 0; step < 2 * n - 1; step++) {
        const limb is_odd = ~zero_mask(g[0] & 1), swaps = is_odd & below_mask(0, delta);
        limb v_carry = 0, g_below = 0;
        delta = (delta ^ swaps) - swaps + 1;
        for (ptrdiff_t i = 0; i <= (ptrdiff_t)(n / LIMB_BITS); i++) {
            const limb raised = v[i] << 1 | v_carry, sum = g[i] ^ (f[i] & is_odd);
            v_carry = v[i] >> TOP;
            // A swap happens only with an addition, and adding the sum then gives the other term.
            r[i] ^= raised & is_odd;
            v[i] = raised ^ (r[i] & swaps);
            f[i] ^= sum & swaps;
            g[i - 1] = g_below | sum << TOP;
            g_below = sum >> 1;
        }
        g[n / LIMB_BITS] = g_below;
    }
    *inverse = (ntru_poly){{0}};
    for (size_t i = 0; i < n; i++) {
        inverse->at[n - 1 - i] = v[i / LIMB_BITS] >> i % LIMB_BITS & 1;
    }
    return zero_mask(delta);
}

// Newton's step, x = x (2 - f x), doubles the number of bits that are right.
static limb invert(const ntru_set *set, ntru_poly *inverse, const ntru_poly *f) {
    const limb is_unit = invert_modulo_2(inverse, f, set->n);
    for (size_t bits = 1; bits < NTRU_BITS; bits *= 2) {
        ntru_poly correction;
        set->kernels->multiply(&correction, f, inverse, set->n);
        for (size_t i = 0; i < set->n; i++) {
            correction.at[i] = (uint16_t)-correction.at[i];
        }
        correction.at[0] += 2;
        set->kernels->multiply(inverse, inverse, &correction, set->n);
    }
    return is_unit;
}

static bool draw_ternary(const ntru_set *set, ntru_poly *ternary, uint16_t *list, size_t plus,
                         size_t minus, size_t blocks, pqa_coin_source *coins) {
    uint8_t seed[2 * NTRU_MAX_B], z[NTRU_HASH_BYTES];
    if (!coins->draw(coins, seed, 2 * set->b_bytes)) {
        return false;
    }
    pqa_ntru_hash(z, seed, 2 * set->b_bytes);
    pqa_ntru_draw(set, ternary, list, z, plus, minus, blocks);
    return true;
}

static bool draw_f(const ntru_set *set, ntru_poly *inverse, uint16_t *list,
                   pqa_coin_source *coins) {
    for (unsigned attempt = 0; attempt < PQA_WIRE_DRAW_LIMIT; attempt++) {
        ntru_poly f;
        if (!draw_ternary(set, &f, list, set->d, set->d, set->igf_blocks, coins)) {
            return false;
        }
        for (size_t i = 0; i < set->n; i++) {
            f.at[i] = (uint16_t)(3 * f.at[i] + (i == 0));
        }
        if (make_public(invert(set, inverse, &f))) {
            return true;
        }
    }
    return false;
}

pqa_cpu_result pqa_ntru_keygen(const ntru_set *set, uint8_t *pk, uint8_t *sk,
                               pqa_coin_source *coins) {
    // g takes about 66 or 92 blocks. 83 or 114 fall short less than once in 2^57.
    const size_t g_blocks = set->dg * 23 / 100;
    uint16_t list[NTRU_LIST_ROOM];
    ntru_poly inverse, h;
    if (!draw_f(set, &inverse, list, coins) ||
        !draw_ternary(set, &h, NULL, set->dg + 1, set->dg, g_blocks, coins)) {
        return PQA_CPU_DRAW_LIMIT;
    }
    set->kernels->multiply(&h, &h, &inverse, set->n);
    for (size_t i = 0; i < set->n; i++) {
        h.at[i] = (uint16_t)(3 * h.at[i]);
    }
    pk[0] = TAG_PUBLIC;
    pk[1] = NTRU_OID_BYTES;
    memcpy(pk + 2, set->oid, NTRU_OID_BYTES);
    pqa_ntru_pack(pk + NTRU_HEADER_BYTES, h.at, set->n);
    memcpy(sk, pk, public_bytes(set));
    sk[0] = TAG_PRIVATE;
    pqa_ntru_pack(sk + public_bytes(set), list, 2 * set->d);
    return PQA_CPU_OK;
}

// ---- Loading ----

static void read_h(const ntru_set *set, ntru_public_key *key, const uint8_t *blob) {
    pqa_ntru_unpack_poly(&key->h, blob + NTRU_HEADER_BYTES, set->n);
    memcpy(key->h_start, blob + NTRU_HEADER_BYTES, set->b_bytes);
}

pqa_cpu_result pqa_ntru_load_public(const ntru_set *set, void *key, const uint8_t *pk) {
    read_h(set, key, pk);
    return has_header(set, pk, TAG_PUBLIC) ? PQA_CPU_OK : PQA_CPU_KEY_HEADER;
}

pqa_cpu_result pqa_ntru_load_private(const ntru_set *set, void *key, const uint8_t *sk) {
    ntru_private_key *loaded = key;
    if (!has_header(set, sk, TAG_PRIVATE) && !has_header(set, sk, TAG_LIST)) {
        return PQA_CPU_KEY_HEADER;
    }
    uint16_t list[NTRU_LIST_ROOM], ranks[NTRU_LIST_ROOM];
    limb within = ~(limb)0;
    pqa_ntru_unpack(list, sk + public_bytes(set), 2 * set->d);
    for (size_t i = 0; i < 2 * set->d; i++) {
        within &= below_mask(list[i], set->n);
    }
    if (!make_public(within)) {
        return PQA_CPU_KEY_POSITION;
    }
    ntru_choice choice = {.want_plus = set->d, .want_nonzero = 2 * set->d};
    set->kernels->choose(&choice, ranks, list, 2 * set->d);
    set->kernels->spread(&loaded->big_f, &choice, set->n);
    read_h(set, &loaded->public, sk);
    return make_public(below_mask(choice.distinct, 2 * set->d)) ? PQA_CPU_KEY_REPEAT : PQA_CPU_OK;
}

pqa_cpu_result pqa_ntru_shorten_private(const ntru_set *set, uint8_t *sk, const uint8_t *long_sk) {
    enum { BYTE_LIMIT = 243 };
    if (!has_header(set, long_sk, TAG_TRITS)) {
        return PQA_CPU_KEY_HEADER;
    }
    const size_t bytes = (set->n + 4) / 5;
    uint16_t trits[NTRU_ROOM], list[NTRU_LIST_ROOM] = {0};
    limb are_trits = ~(limb)0, beyond = 0, ones = 0, twos = 0;
    for (size_t i = 0; i < bytes; i++) {
        const limb byte = long_sk[public_bytes(set) + i], is_good = below_mask(byte, BYTE_LIMIT);
        ntru_five_trits(trits + 5 * i, byte & is_good);
        are_trits &= is_good;
    }
    for (size_t i = 0; i < 5 * bytes; i++) {
        const limb is_one = zero_mask(trits[i] ^ 1u), is_two = zero_mask(trits[i] ^ 2u);
        const limb rank = (ones & is_one) | ((set->d + twos) & is_two) | ~(is_one | is_two);
        ntru_put_in_list(list, (uint16_t)rank, (uint16_t)i);
        ones -= is_one;
        twos -= is_two;
        beyond |= i < set->n ? 0 : trits[i];
    }
    if (make_public(~zero_mask(beyond))) {
        return PQA_CPU_KEY_POSITION;
    }
    if (!make_public(are_trits & zero_mask((ones ^ set->d) | (twos ^ set->d)))) {
        return PQA_CPU_KEY_WEIGHTS;
    }
    memcpy(sk, long_sk, public_bytes(set));
    sk[0] = TAG_PRIVATE;
    pqa_ntru_pack(sk + public_bytes(set), list, 2 * set->d);
    return PQA_CPU_OK;
}

// A private blob is the public one under another tag, and then F.
pqa_cpu_result pqa_ntru_public_of_private(const ntru_set *set, uint8_t *pk, const uint8_t *sk) {
    memcpy(pk, sk, public_bytes(set));
    pk[0] = TAG_PUBLIC;
    return PQA_CPU_OK;
}
