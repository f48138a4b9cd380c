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

// x^(2^k) modulo 2, which only moves coefficient i to i 2^k.
static void square_often(ntru_poly *out, const ntru_poly *x, size_t k, size_t n) {
    size_t stride = 1;
    for (size_t i = 0; i < k; i++) {
        stride = 2 * stride < n ? 2 * stride : 2 * stride - n;
    }
    for (size_t i = 0, to = 0; i < n; i++) {
        out->at[to] = x->at[i];
        to = to + stride < n ? to + stride : to + stride - n;
    }
    memset(out->at + n, 0, (ntru_padded(n) - n) * sizeof *out->at);
}

// N is prime, so the order of every unit modulo 2 divides 2^(N-1) - 1, and its inverse is the
// square of f^(2^(N-2) - 1). Itoh and Tsujii's chain reaches that power. Only the low bits are
// meaningful.
static void invert_modulo_2(const ntru_set *set, ntru_poly *inverse, const ntru_poly *f) {
    const size_t n = set->n, goal = n - 2;
    ntru_poly power = *f; // f^(2^k - 1), where k is the bits of the goal above `bit`
    for (int bit = LIMB_BITS - 2 - __builtin_clzll(goal); bit >= 0; bit--) {
        square_often(inverse, &power, goal >> (bit + 1), n);
        set->kernels->multiply(&power, &power, inverse, n);
        if (goal >> bit & 1) {
            square_often(inverse, &power, 1, n);
            set->kernels->multiply(&power, f, inverse, n);
        }
    }
    square_often(inverse, &power, 1, n);
}

// Newton's step, x = x (2 - f x), doubles the number of bits that are right. Returns a mask that is
// set if f is a unit.
static limb invert(const ntru_set *set, ntru_poly *inverse, const ntru_poly *f) {
    limb odd = 0;
    invert_modulo_2(set, inverse, f);
    for (size_t bits = 1; bits < NTRU_BITS; bits *= 2) {
        ntru_poly correction;
        set->kernels->multiply(&correction, f, inverse, set->n);
        correction.at[0]--;
        for (size_t i = 0; i < set->n; i++) {
            odd |= correction.at[i];
            correction.at[i] = (uint16_t)-correction.at[i];
        }
        correction.at[0]++;
        set->kernels->multiply(inverse, inverse, &correction, set->n);
    }
    return zero_mask(odd & 1);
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

pqa_wire_cause pqa_ntru_keygen(const ntru_set *set, uint8_t *pk, uint8_t *sk,
                               pqa_coin_source *coins) {
    // g takes about 66 or 92 blocks. 83 or 114 fall short less than once in 2^57.
    const size_t g_blocks = set->dg * 23 / 100;
    uint16_t list[NTRU_LIST_ROOM];
    ntru_poly inverse, h;
    if (!draw_f(set, &inverse, list, coins) ||
        !draw_ternary(set, &h, NULL, set->dg + 1, set->dg, g_blocks, coins)) {
        return PQA_CAUSE_DRAW_LIMIT;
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
    return PQA_CAUSE_NONE;
}

// ---- Loading ----

static void read_h(const ntru_set *set, ntru_public_key *key, const uint8_t *blob) {
    pqa_ntru_unpack_poly(&key->h, blob + NTRU_HEADER_BYTES, set->n);
    memcpy(key->h_start, blob + NTRU_HEADER_BYTES, set->b_bytes);
}

pqa_wire_cause pqa_ntru_load_public(const ntru_set *set, void *key, const uint8_t *pk) {
    read_h(set, key, pk);
    return has_header(set, pk, TAG_PUBLIC) ? PQA_CAUSE_NONE : PQA_CAUSE_KEY_HEADER;
}

pqa_wire_cause pqa_ntru_load_private(const ntru_set *set, void *key, const uint8_t *sk) {
    ntru_private_key *loaded = key;
    if (!has_header(set, sk, TAG_PRIVATE) && !has_header(set, sk, TAG_LIST)) {
        return PQA_CAUSE_KEY_HEADER;
    }
    uint16_t list[NTRU_LIST_ROOM], ranks[NTRU_LIST_ROOM];
    limb within = ~(limb)0;
    pqa_ntru_unpack(list, sk + public_bytes(set), 2 * set->d);
    for (size_t i = 0; i < 2 * set->d; i++) {
        within &= below_mask(list[i], set->n);
    }
    if (!make_public(within)) {
        return PQA_CAUSE_KEY_POSITION;
    }
    ntru_choice choice = {.want_plus = set->d, .want_nonzero = 2 * set->d};
    set->kernels->choose(&choice, ranks, list, 2 * set->d);
    set->kernels->spread(&loaded->big_f, &choice, set->n);
    read_h(set, &loaded->public, sk);
    return make_public(below_mask(choice.distinct, 2 * set->d)) ? PQA_CAUSE_KEY_REPEAT
                                                                : PQA_CAUSE_NONE;
}

pqa_wire_cause pqa_ntru_shorten_private(const ntru_set *set, uint8_t *sk, const uint8_t *long_sk) {
    enum { BYTE_LIMIT = 243 };
    if (!has_header(set, long_sk, TAG_TRITS)) {
        return PQA_CAUSE_KEY_HEADER;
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
        return PQA_CAUSE_KEY_POSITION;
    }
    if (!make_public(are_trits & zero_mask((ones ^ set->d) | (twos ^ set->d)))) {
        return pqa_cpu_wrong_weights();
    }
    memcpy(sk, long_sk, public_bytes(set));
    sk[0] = TAG_PRIVATE;
    pqa_ntru_pack(sk + public_bytes(set), list, 2 * set->d);
    return PQA_CAUSE_NONE;
}
