// ML-DSA's key generation, signing and verification, from section 6 of FIPS 204.
#include "mldsa.h"

#include <string.h>

enum { N = MLDSA_N, Q = MLDSA_Q, SEED = MLDSA_SEED_BYTES, HASH = MLDSA_HASH_BYTES };
enum { T0_TOP = 1 << (MLDSA_D - 1), T1_BITS = 23 - MLDSA_D, MOST_W1_BITS = 6 };

const mldsa_set *mldsa_find_set(unsigned set_id) {
#define ROW(id, name, ...) {id, __VA_ARGS__},
    static const mldsa_set sets[] = {PQA_MLDSA_SETS(ROW)};
    for (size_t i = 0; i < sizeof sets / sizeof sets[0]; i++) {
        if ((unsigned)sets[i].id == set_id) {
            return &sets[i];
        }
    }
    return NULL;
}

static int32_t beta(const mldsa_set *set) {
    return set->tau * set->eta;
}

// ---- Products, of polynomials that are not in the NTT domain ----

static mldsa_poly transformed(const mldsa_poly *f) {
    mldsa_poly f_hat = *f;
    mldsa_ntt(&f_hat, MLDSA_LAYERS);
    return f_hat;
}

static mldsa_poly product(const mldsa_poly *f, const mldsa_poly *g) {
    const mldsa_poly f_hat = transformed(f), g_hat = transformed(g);
    mldsa_poly result = {0};
    mldsa_multiply_add(&result, &f_hat, &g_hat);
    mldsa_inverse_ntt(&result, MLDSA_LAYERS);
    return result;
}

// w = A v.
static void apply_matrix(mldsa_poly *w, const mldsa_key *key, const mldsa_poly *v) {
    memset(w, 0, key->set->k * sizeof *w);
    for (int32_t column = 0; column < key->set->l; column++) {
        const mldsa_poly v_hat = transformed(&v[column]);
        for (int32_t row = 0; row < key->set->k; row++) {
            mldsa_multiply_add(&w[row], &key->a_hat[row][column], &v_hat);
        }
    }
    for (int32_t row = 0; row < key->set->k; row++) {
        mldsa_inverse_ntt(&w[row], MLDSA_LAYERS);
    }
}

// ---- Keys ----

// Algorithm 32.
static void expand_matrix(mldsa_key *key) {
    for (int32_t row = 0; row < key->set->k; row++) {
        for (int32_t column = 0; column < key->set->l; column++) {
            mldsa_sample_matrix(&key->a_hat[row][column], key->rho, row, column);
        }
    }
}

// Algorithm 22. Returns the key's length.
static size_t encode_public(uint8_t *pk, const mldsa_key *key) {
    size_t at = SEED;
    memcpy(pk, key->rho, SEED);
    for (int32_t i = 0; i < key->set->k; i++) {
        at += mldsa_simple_pack(pk + at, &key->t1[i], T1_BITS);
    }
    return at;
}

// Algorithm 23, and the first lines of algorithm 8.
void mldsa_decode_public(mldsa_key *key, const mldsa_set *set, const uint8_t *pk) {
    *key = (mldsa_key){.set = set};
    size_t at = SEED;
    memcpy(key->rho, pk, SEED);
    for (int32_t i = 0; i < set->k; i++) {
        at += mldsa_simple_unpack(&key->t1[i], pk + at, T1_BITS);
    }
    MLDSA_H(key->tr, HASH, {pk, at});
    expand_matrix(key);
}

// Algorithm 24.
static void encode_private(uint8_t *sk, const mldsa_key *key) {
    const mldsa_set *set = key->set;
    const int32_t s_bits = mldsa_bit_length(2 * set->eta);
    memcpy(sk, key->rho, SEED);
    memcpy(sk += SEED, key->key, SEED);
    memcpy(sk += SEED, key->tr, HASH);
    sk += HASH;
    for (int32_t i = 0; i < set->l; i++) {
        sk += mldsa_pack(sk, &key->s1[i], set->eta, s_bits);
    }
    for (int32_t i = 0; i < set->k; i++) {
        sk += mldsa_pack(sk, &key->s2[i], set->eta, s_bits);
    }
    for (int32_t i = 0; i < set->k; i++) {
        sk += mldsa_pack(sk, &key->t0[i], T0_TOP, MLDSA_D);
    }
}

// Algorithm 25.
void mldsa_decode_private(mldsa_key *key, const mldsa_set *set, const uint8_t *sk) {
    *key = (mldsa_key){.set = set};
    const int32_t s_bits = mldsa_bit_length(2 * set->eta);
    memcpy(key->rho, sk, SEED);
    memcpy(key->key, sk += SEED, SEED);
    memcpy(key->tr, sk += SEED, HASH);
    sk += HASH;
    for (int32_t i = 0; i < set->l; i++) {
        sk += mldsa_unpack(&key->s1[i], sk, set->eta, s_bits);
    }
    for (int32_t i = 0; i < set->k; i++) {
        sk += mldsa_unpack(&key->s2[i], sk, set->eta, s_bits);
    }
    for (int32_t i = 0; i < set->k; i++) {
        sk += mldsa_unpack(&key->t0[i], sk, T0_TOP, MLDSA_D);
    }
    expand_matrix(key);
}

// Algorithm 6.
void mldsa_generate(mldsa_key *key, uint8_t *pk, uint8_t *sk, const mldsa_set *set,
                    const uint8_t *xi) {
    *key = (mldsa_key){.set = set};
    const uint8_t shape[] = {set->k, set->l};
    uint8_t seeds[SEED + HASH + SEED];
    MLDSA_H(seeds, sizeof seeds, {xi, SEED}, {shape, sizeof shape});
    memcpy(key->rho, seeds, SEED);
    memcpy(key->rho_prime, seeds + SEED, HASH);
    memcpy(key->key, seeds + SEED + HASH, SEED);

    expand_matrix(key);
    for (int32_t i = 0; i < set->l; i++) {
        mldsa_sample_bounded(&key->s1[i], key->rho_prime, i, set->eta);
    }
    mldsa_poly as1[MLDSA_MAX_K];
    apply_matrix(as1, key, key->s1);
    for (int32_t i = 0; i < set->k; i++) {
        mldsa_sample_bounded(&key->s2[i], key->rho_prime, set->l + i, set->eta);
        for (size_t j = 0; j < N; j++) {
            const mldsa_split t = mldsa_power2round(mldsa_mod_q(as1[i].c[j] + key->s2[i].c[j]));
            key->t1[i].c[j] = t.high;
            key->t0[i].c[j] = mldsa_mod_q(t.low);
        }
    }
    const size_t pk_len = encode_public(pk, key);
    MLDSA_H(key->tr, HASH, {pk, pk_len});
    encode_private(sk, key);
}

// ---- Signing ----

// c-tilde is the hash of mu and of w1, which algorithm 28 encodes.
static void commit(uint8_t *c_tilde, const mldsa_set *set, const uint8_t *mu,
                   const mldsa_poly *w1) {
    const int32_t bits = mldsa_bit_length((Q - 1) / (2 * set->gamma2) - 1);
    uint8_t encoded[MLDSA_MAX_K * N * MOST_W1_BITS / 8];
    size_t len = 0;
    for (int32_t i = 0; i < set->k; i++) {
        len += mldsa_simple_pack(encoded + len, &w1[i], bits);
    }
    MLDSA_H(c_tilde, set->c_tilde_bytes, {mu, HASH}, {encoded, len});
}

// Row i of r0, of c t0 and of the hints.
static void find_hints(mldsa_attempt *a, const mldsa_key *key, int32_t i) {
    const int32_t gamma2 = key->set->gamma2;
    const mldsa_poly cs2 = product(&a->c, &key->s2[i]);
    a->ct0[i] = product(&a->c, &key->t0[i]);
    for (size_t j = 0; j < N; j++) {
        const int32_t r = mldsa_mod_q(a->w[i].c[j] - cs2.c[j]), ct0 = a->ct0[i].c[j];
        a->r0[i].c[j] = mldsa_mod_q(mldsa_decompose(r, gamma2).low);
        a->h[i].c[j] = mldsa_make_hint(-ct0, mldsa_mod_q(r + ct0), gamma2);
        a->hints += a->h[i].c[j];
        a->wrapped_edges += a->w1[i].c[j] == 0 && mldsa_mod_q(a->r0[i].c[j] + ct0) == Q - gamma2;
    }
}

// The body of the loop in algorithm 7.
void mldsa_try(mldsa_attempt *a, const mldsa_key *key, const uint8_t *mu, const uint8_t *rnd,
               int32_t number) {
    const mldsa_set *set = key->set;
    *a = (mldsa_attempt){0};
    uint8_t mask_seed[HASH]; // rho''
    MLDSA_H(mask_seed, HASH, {key->key, SEED}, {rnd, SEED}, {mu, HASH});
    for (int32_t i = 0; i < set->l; i++) {
        mldsa_sample_mask(&a->y[i], mask_seed, number * set->l + i, set->gamma1);
    }
    apply_matrix(a->w, key, a->y);
    for (int32_t i = 0; i < set->k; i++) {
        for (size_t j = 0; j < N; j++) {
            a->w1[i].c[j] = mldsa_decompose(a->w[i].c[j], set->gamma2).high;
        }
    }
    commit(a->c_tilde, set, mu, a->w1);
    mldsa_sample_in_ball(&a->c, a->c_tilde, set);

    for (int32_t i = 0; i < set->l; i++) {
        const mldsa_poly cs1 = product(&a->c, &key->s1[i]);
        for (size_t j = 0; j < N; j++) {
            a->z[i].c[j] = mldsa_mod_q(a->y[i].c[j] + cs1.c[j]);
        }
    }
    for (int32_t i = 0; i < set->k; i++) {
        find_hints(a, key, i);
    }
    a->z_norm = mldsa_norm(a->z, set->l);
    a->r0_norm = mldsa_norm(a->r0, set->k);
    a->ct0_norm = mldsa_norm(a->ct0, set->k);
    a->is_accepted = a->z_norm < set->gamma1 - beta(set) && a->r0_norm < set->gamma2 - beta(set) &&
                     a->ct0_norm < set->gamma2 && a->hints <= set->omega;
}

// Algorithm 26.
static void encode_signature(uint8_t *sig, const mldsa_set *set, const mldsa_attempt *a) {
    memcpy(sig, a->c_tilde, set->c_tilde_bytes);
    sig += set->c_tilde_bytes;
    for (int32_t i = 0; i < set->l; i++) {
        sig += mldsa_pack(sig, &a->z[i], set->gamma1, mldsa_bit_length(set->gamma1));
    }
    mldsa_pack_hints(sig, a->h, set);
}

// Algorithm 7, from mu on.
golden_result mldsa_sign(const mldsa_key *key, uint8_t *sig, const uint8_t *mu,
                         const uint8_t *rnd) {
    for (int32_t number = 0; number < (int32_t)PQA_MLDSA_ATTEMPT_LIMIT; number++) {
        mldsa_attempt attempt;
        mldsa_try(&attempt, key, mu, rnd, number);
        if (attempt.is_accepted) {
            encode_signature(sig, key->set, &attempt);
            return PQA_CAUSE_NONE;
        }
    }
    return PQA_CAUSE_DRAW_LIMIT;
}

// ---- Verification ----

void mldsa_approximate(mldsa_poly *w, const mldsa_key *key, const mldsa_poly *z,
                       const uint8_t *c_tilde) {
    mldsa_poly c;
    mldsa_sample_in_ball(&c, c_tilde, key->set);
    apply_matrix(w, key, z);
    for (int32_t i = 0; i < key->set->k; i++) {
        const mldsa_poly ct1 = product(&c, &key->t1[i]);
        for (size_t j = 0; j < N; j++) {
            w[i].c[j] = mldsa_mod_q(w[i].c[j] - ((int64_t)ct1.c[j] << MLDSA_D));
        }
    }
}

// Algorithms 27 and 8, from mu on.
golden_result mldsa_verify(const mldsa_key *key, const uint8_t *sig, const uint8_t *mu) {
    const mldsa_set *set = key->set;
    mldsa_poly z[MLDSA_MAX_L], h[MLDSA_MAX_K], w1[MLDSA_MAX_K];
    const uint8_t *c_tilde = sig;
    sig += set->c_tilde_bytes;
    for (int32_t i = 0; i < set->l; i++) {
        sig += mldsa_unpack(&z[i], sig, set->gamma1, mldsa_bit_length(set->gamma1));
    }
    if (!mldsa_unpack_hints(h, sig, set) || mldsa_norm(z, set->l) >= set->gamma1 - beta(set)) {
        return PQA_CAUSE_REFUSED;
    }
    mldsa_approximate(w1, key, z, c_tilde);
    for (int32_t i = 0; i < set->k; i++) {
        for (size_t j = 0; j < N; j++) {
            w1[i].c[j] = mldsa_use_hint(h[i].c[j], w1[i].c[j], set->gamma2);
        }
    }
    uint8_t expected[HASH];
    commit(expected, set, mu, w1);
    return memcmp(c_tilde, expected, set->c_tilde_bytes) == 0 ? PQA_CAUSE_NONE : PQA_CAUSE_REFUSED;
}

// ---- The family. Its digest is mu, and its messages are pure, with an empty context. ----

static bool has_set(unsigned set_id) {
    return mldsa_find_set(set_id) != NULL;
}

static golden_result keygen(unsigned set_id, uint8_t *pk, uint8_t *sk, golden_coins *coins) {
    const uint8_t *xi = draw(coins, SEED);
    if (!xi) {
        return GOLDEN_OUT_OF_COINS;
    }
    mldsa_key key;
    mldsa_generate(&key, pk, sk, mldsa_find_set(set_id), xi);
    return PQA_CAUSE_NONE;
}

static golden_result load_public(void **key, unsigned set_id, const uint8_t *pk) {
    *key = must_exist(malloc(sizeof(mldsa_key)));
    mldsa_decode_public(*key, mldsa_find_set(set_id), pk);
    return PQA_CAUSE_NONE;
}

static golden_result load_private(void **key, unsigned set_id, const uint8_t *sk) {
    *key = must_exist(malloc(sizeof(mldsa_key)));
    mldsa_decode_private(*key, mldsa_find_set(set_id), sk);
    return PQA_CAUSE_NONE;
}

// Algorithms 2 and 3 put a zero, and the context's length, before the message.
static void digest(const void *key, uint8_t *mu, const uint8_t *message, size_t len) {
    static const uint8_t prefix[] = {0, 0};
    MLDSA_H(mu, HASH, {((const mldsa_key *)key)->tr, HASH}, {prefix, 2}, {message, len});
}

static golden_result sign(const void *key, uint8_t *sig, const uint8_t *mu, golden_coins *coins) {
    const uint8_t *rnd = draw(coins, SEED);
    return rnd ? mldsa_sign(key, sig, mu, rnd) : GOLDEN_OUT_OF_COINS;
}

static golden_result verify(const void *key, const uint8_t *sig, const uint8_t *mu) {
    return mldsa_verify(key, sig, mu);
}

const family mldsa_family = {
    .has_set = has_set,
    .keygen = keygen,
    .load_public = load_public,
    .load_private = load_private,
    .free_public = free,
    .free_private = free,
    .sign = sign,
    .verify = verify,
    .signer_digest = digest,
    .verifier_digest = digest,
};
