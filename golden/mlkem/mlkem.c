// ML-KEM: K-PKE, the Fujisaki-Okamoto transform around it, and the checks on keys.
#include "mlkem.h"

#include <string.h>

#include "pqa_set_table.h"

enum { SEED = MLKEM_SEED_BYTES, POLY = MLKEM_POLY_BYTES };

typedef struct mlkem_set {
    size_t k;
    unsigned eta1, du, dv;
} mlkem_set;

// The bytes of a key. A public key leaves s and z zero.
typedef struct mlkem_key {
    const mlkem_set *set;
    uint8_t s[MLKEM_MAX_K * POLY], ek[MLKEM_MAX_K * POLY + SEED], h[SEED], z[SEED];
} mlkem_key;

static const mlkem_set *set_of(unsigned set_id) {
#define ROW(id, name, k, eta1, du, dv) [id] = {k, eta1, du, dv},
    static const mlkem_set sets[] = {PQA_MLKEM_SETS(ROW)};
    return set_id < sizeof sets / sizeof sets[0] && sets[set_id].k != 0 ? &sets[set_id] : NULL;
}

static bool has_set(unsigned set_id) {
    return set_of(set_id) != NULL;
}

static size_t public_bytes(const mlkem_set *set) {
    return set->k * POLY + SEED;
}

// Where polynomial i of a ciphertext begins: the k of u, and then v.
static size_t part_offset(const mlkem_set *set, size_t i) {
    return i * set->du * MLKEM_N / 8;
}

static size_t ciphertext_bytes(const mlkem_set *set) {
    return part_offset(set, set->k) + set->dv * MLKEM_N / 8;
}

static void hash_h(uint8_t *h, const uint8_t *ek, const mlkem_set *set) {
    mlkem_hash(EVP_sha3_256(), h, SEED, ek, public_bytes(set), NULL, 0);
}

static void hash_g(uint8_t *low, uint8_t *high, const uint8_t *seed, const uint8_t *rest,
                   size_t rest_len) {
    uint8_t both[2 * SEED];
    mlkem_hash(EVP_sha3_512(), both, sizeof both, seed, SEED, rest, rest_len);
    memcpy(low, both, SEED);
    memcpy(high, both + SEED, SEED);
}

static void sample_noise(mlkem_poly *f, const uint8_t *seed, size_t counter, unsigned eta) {
    uint8_t bytes[64 * MLKEM_MAX_ETA];
    const uint8_t last = (uint8_t)counter;
    mlkem_hash(EVP_shake256(), bytes, (size_t)64 * eta, seed, SEED, &last, 1);
    mlkem_sample_cbd(f, bytes, eta);
}

static void expand_matrix(mlkem_trace *t, const mlkem_set *set) {
    for (size_t i = 0; i < set->k; i++) {
        for (size_t j = 0; j < set->k; j++) {
            t->candidates[i][j] =
                mlkem_sample_matrix(&t->a_hat[i][j], t->rho, (uint8_t)i, (uint8_t)j);
        }
    }
}

static mlkem_poly transformed(mlkem_poly f) {
    mlkem_ntt(&f, MLKEM_LAYERS);
    return f;
}

static void write_compressed(uint8_t *bytes, mlkem_poly f, unsigned bits) {
    mlkem_compress(&f, bits);
    mlkem_encode(bytes, &f, bits);
}

static mlkem_poly read_compressed(const uint8_t *bytes, unsigned bits) {
    mlkem_poly f;
    mlkem_decode(&f, bytes, bits);
    mlkem_decompress(&f, bits);
    return f;
}

// ---- Keys ----

// Algorithms 13 and 16.
golden_result mlkem_trace_keygen(unsigned set_id, uint8_t *pk, uint8_t *sk, golden_coins *coins,
                                 mlkem_trace *trace) {
    const mlkem_set *set = set_of(set_id);
    const uint8_t *d = draw(coins, SEED), *z = draw(coins, SEED);
    if (!d || !z) {
        return GOLDEN_OUT_OF_COINS;
    }
    const uint8_t k = (uint8_t)set->k;
    hash_g(trace->rho, trace->sigma, d, &k, 1);
    expand_matrix(trace, set);
    for (size_t i = 0; i < k; i++) {
        sample_noise(&trace->s[i], trace->sigma, i, set->eta1);
        sample_noise(&trace->e[i], trace->sigma, k + i, set->eta1);
        trace->s_hat[i] = transformed(trace->s[i]);
        trace->e_hat[i] = transformed(trace->e[i]);
    }
    for (size_t i = 0; i < k; i++) {
        trace->t_hat[i] = trace->e_hat[i];
        for (size_t j = 0; j < k; j++) {
            mlkem_multiply_add(&trace->t_hat[i], &trace->a_hat[i][j], &trace->s_hat[j]);
        }
        mlkem_encode(pk + i * POLY, &trace->t_hat[i], MLKEM_BITS);
        mlkem_encode(sk + i * POLY, &trace->s_hat[i], MLKEM_BITS);
    }
    memcpy(pk + set->k * POLY, trace->rho, SEED);
    hash_h(trace->h, pk, set);

    uint8_t *ek = sk + set->k * POLY;
    memcpy(ek, pk, public_bytes(set));
    memcpy(ek + public_bytes(set), trace->h, SEED);
    memcpy(ek + public_bytes(set) + SEED, z, SEED);
    return PQA_CAUSE_NONE;
}

static mlkem_key *read_ek(const mlkem_set *set, const uint8_t *ek) {
    mlkem_key *key = must_exist(calloc(1, sizeof *key));
    key->set = set;
    memcpy(key->ek, ek, public_bytes(set));
    hash_h(key->h, ek, set);
    return key;
}

// Section 7.2: decoding and encoding must give the same bytes.
static golden_result load_public(void **key, unsigned set_id, const uint8_t *pk) {
    const mlkem_set *set = set_of(set_id);
    *key = read_ek(set, pk);
    for (size_t i = 0; i < set->k; i++) {
        mlkem_poly reduced;
        uint8_t again[POLY];
        mlkem_decode(&reduced, pk + i * POLY, MLKEM_BITS);
        mlkem_encode(again, &reduced, MLKEM_BITS);
        if (memcmp(again, pk + i * POLY, POLY) != 0) {
            return PQA_CAUSE_KEY_ELEMENT;
        }
    }
    return PQA_CAUSE_NONE;
}

// Section 7.3 checks the hash and nothing else, so a coefficient of q or more is reduced.
static golden_result load_private(void **key, unsigned set_id, const uint8_t *sk) {
    const mlkem_set *set = set_of(set_id);
    const uint8_t *ek = sk + set->k * POLY, *h = ek + public_bytes(set);
    mlkem_key *own = read_ek(set, ek);
    *key = own;
    memcpy(own->s, sk, set->k * POLY);
    memcpy(own->z, h + SEED, SEED);
    return memcmp(own->h, h, SEED) == 0 ? PQA_CAUSE_NONE : PQA_CAUSE_KEY_HASH;
}

// ---- K-PKE ----

// Algorithm 14, on the trace's m and r.
static void encrypt(const mlkem_key *key, uint8_t *ct, mlkem_trace *t) {
    const mlkem_set *set = key->set;
    const size_t k = set->k;
    memcpy(t->rho, key->ek + k * POLY, SEED);
    expand_matrix(t, set);
    for (size_t i = 0; i < k; i++) {
        mlkem_decode(&t->t_hat[i], key->ek + i * POLY, MLKEM_BITS);
        sample_noise(&t->y[i], t->r, i, set->eta1);
        sample_noise(&t->e1[i], t->r, k + i, MLKEM_ETA2);
        t->y_hat[i] = transformed(t->y[i]);
    }
    sample_noise(&t->e2, t->r, 2 * k, MLKEM_ETA2);

    t->v = (mlkem_poly){0};
    for (size_t i = 0; i < k; i++) {
        t->u[i] = (mlkem_poly){0};
        for (size_t j = 0; j < k; j++) {
            mlkem_multiply_add(&t->u[i], &t->a_hat[j][i], &t->y_hat[j]);
        }
        mlkem_inverse_ntt(&t->u[i], MLKEM_LAYERS);
        mlkem_add(&t->u[i], &t->e1[i]);
        write_compressed(ct + part_offset(set, i), t->u[i], set->du);
        mlkem_multiply_add(&t->v, &t->t_hat[i], &t->y_hat[i]);
    }
    const mlkem_poly mu = read_compressed(t->m, 1);
    mlkem_inverse_ntt(&t->v, MLKEM_LAYERS);
    mlkem_add(&t->v, &t->e2);
    mlkem_add(&t->v, &mu);
    write_compressed(ct + part_offset(set, k), t->v, set->dv);
}

// Algorithm 15, into the trace's m.
static void decrypt(const mlkem_key *key, const uint8_t *ct, mlkem_trace *t) {
    const mlkem_set *set = key->set;
    mlkem_poly product = {0};
    for (size_t i = 0; i < set->k; i++) {
        const mlkem_poly u_hat = transformed(read_compressed(ct + part_offset(set, i), set->du));
        mlkem_decode(&t->s_hat[i], key->s + i * POLY, MLKEM_BITS);
        mlkem_multiply_add(&product, &t->s_hat[i], &u_hat);
    }
    mlkem_inverse_ntt(&product, MLKEM_LAYERS);
    t->w = read_compressed(ct + part_offset(set, set->k), set->dv);
    mlkem_subtract(&t->w, &product);
    write_compressed(t->m, t->w, 1);
}

// ---- The KEM ----

// Derives the secret from the trace's m, and encrypts m under the randomness that comes with it.
static void derive_and_encrypt(const mlkem_key *key, uint8_t *ct, mlkem_trace *t) {
    memcpy(t->h, key->h, SEED);
    hash_g(t->accepted, t->r, t->m, t->h, SEED);
    encrypt(key, ct, t);
}

// Algorithm 17.
static golden_result encapsulate(const mlkem_key *key, uint8_t *ct, uint8_t *ss,
                                 golden_coins *coins, mlkem_trace *t) {
    const uint8_t *m = draw(coins, SEED);
    if (!m) {
        return GOLDEN_OUT_OF_COINS;
    }
    memcpy(t->m, m, SEED);
    derive_and_encrypt(key, ct, t);
    memcpy(ss, t->accepted, SEED);
    return PQA_CAUSE_NONE;
}

// Algorithm 18.
static golden_result decapsulate(const mlkem_key *key, uint8_t *ss, const uint8_t *ct,
                                 mlkem_trace *t) {
    const size_t len = ciphertext_bytes(key->set);
    decrypt(key, ct, t);
    derive_and_encrypt(key, t->reencrypted, t);
    mlkem_hash(EVP_shake256(), t->rejected, SEED, key->z, SEED, ct, len);
    memcpy(ss, memcmp(ct, t->reencrypted, len) == 0 ? t->accepted : t->rejected, SEED);
    return PQA_CAUSE_NONE;
}

golden_result mlkem_trace_encaps(const golden_public_key *key, uint8_t *ct, uint8_t *ss,
                                 golden_coins *coins, mlkem_trace *trace) {
    return encapsulate(key->own, ct, ss, coins, trace);
}

golden_result mlkem_trace_decaps(const golden_private_key *key, uint8_t *ss, const uint8_t *ct,
                                 mlkem_trace *trace) {
    return decapsulate(key->own, ss, ct, trace);
}

static golden_result keygen(unsigned set_id, uint8_t *pk, uint8_t *sk, golden_coins *coins) {
    return mlkem_trace_keygen(set_id, pk, sk, coins, &(mlkem_trace){0});
}

static golden_result encaps(const void *key, uint8_t *ct, uint8_t *ss, golden_coins *coins) {
    return encapsulate(key, ct, ss, coins, &(mlkem_trace){0});
}

static golden_result decaps(const void *key, uint8_t *ss, const uint8_t *ct) {
    return decapsulate(key, ss, ct, &(mlkem_trace){0});
}

const family mlkem_family = {
    .has_set = has_set,
    .keygen = keygen,
    .load_public = load_public,
    .load_private = load_private,
    .free_public = free,
    .free_private = free,
    .encaps = encaps,
    .decaps = decaps,
};
