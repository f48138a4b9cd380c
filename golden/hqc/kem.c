// HQC's three operations. Every value that they make is a field of the trace.
#include <string.h>

#include "hqc.h"

enum { SEED = PQA_HQC_SEED_BYTES, SALT = PQA_HQC_SALT_BYTES };
// x and y fall short of 2w + 24 candidates less than once in 2^94, and these are far more.
enum { KEY_CANDIDATES = 3 * HQC_MAX_WEIGHT };

// A public key fills in only the trace's rho, h, s and ek_hash.
typedef struct {
    const hqc_parameters *set;
    hqc_trace values;
} hqc_key;

#define SET(id, name, n, w, r, k, n1, copies)                                                      \
    {id,                                                                                           \
     n,                                                                                            \
     w,                                                                                            \
     r,                                                                                            \
     k,                                                                                            \
     n1,                                                                                           \
     copies,                                                                                       \
     ((n1) - (k)) / 2,                                                                             \
     ((n) + 7) / 8,                                                                                \
     PQA_HQC_INNER_BYTES * (copies) * (n1)},

const hqc_parameters *hqc_parameters_of(unsigned set_id) {
    static const hqc_parameters sets[] = {PQA_HQC_SETS(SET)};
    for (size_t i = 0; i < sizeof sets / sizeof sets[0]; i++) {
        if (sets[i].id == set_id) {
            return &sets[i];
        }
    }
    return NULL;
}

static bool has_set(unsigned set_id) {
    return hqc_parameters_of(set_id) != NULL;
}

static size_t ciphertext_bytes(const hqc_parameters *set) {
    return set->poly_bytes + set->code_bytes + SALT;
}

static void add(uint8_t *sum, const uint8_t *term, size_t len) {
    for (size_t i = 0; i < len; i++) {
        sum[i] ^= term[i];
    }
}

// ---- Hashes ----

// The byte that ends each hash's input.
static const uint8_t DOMAIN_G = 0, DOMAIN_H = 1, DOMAIN_I = 2, DOMAIN_J = 3;

static void hash_g(const hqc_parameters *set, hqc_trace *t, const uint8_t *salt) {
    const hqc_bytes input[] = {{t->ek_hash, SEED}, {t->m, set->k}, {salt, SALT}, {&DOMAIN_G, 1}};
    uint8_t both[2 * SEED];
    hqc_hash(EVP_sha3_512(), both, sizeof both, input, 4);
    memcpy(t->accepted, both, SEED);
    memcpy(t->theta, both + SEED, SEED);
}

static void hash_h(const hqc_parameters *set, hqc_trace *t) {
    const hqc_bytes input[] = {{t->rho, SEED}, {t->s, set->poly_bytes}, {&DOMAIN_H, 1}};
    hqc_hash(EVP_sha3_256(), t->ek_hash, SEED, input, 3);
}

static void hash_i(hqc_trace *t) {
    const hqc_bytes input[] = {{t->a, SEED}, {&DOMAIN_I, 1}};
    uint8_t both[2 * SEED];
    hqc_hash(EVP_sha3_512(), both, sizeof both, input, 2);
    memcpy(t->d, both, SEED);
    memcpy(t->rho, both + SEED, SEED);
}

static void hash_j(const hqc_parameters *set, hqc_trace *t, const uint8_t *ct) {
    const hqc_bytes input[] = {
        {t->ek_hash, SEED}, {t->sigma, set->k}, {ct, ciphertext_bytes(set)}, {&DOMAIN_J, 1}};
    hqc_hash(EVP_sha3_256(), t->rejected, SEED, input, 4);
}

// ---- Keys ----

static void generate(const hqc_parameters *set, const uint8_t *seed, hqc_trace *t) {
    const uint8_t k = (uint8_t)set->k;
    uint8_t stream[3 * KEY_CANDIDATES];
    hqc_hash(EVP_shake256(), stream, SEED + k, (hqc_bytes[]){{seed, SEED}, {&k, 1}}, 2);
    memcpy(t->a, stream, SEED);
    memcpy(t->sigma, stream + SEED, k);
    hash_i(t);

    hqc_hash(EVP_shake256(), stream, sizeof stream, &(hqc_bytes){t->d, SEED}, 1);
    t->y_candidates = hqc_key_list(set, t->y, stream, KEY_CANDIDATES);
    t->x_candidates =
        hqc_key_list(set, t->x, stream + 3 * t->y_candidates, KEY_CANDIDATES - t->y_candidates);
    if (t->y_candidates == 0 || t->x_candidates == 0) {
        abort();
    }

    hqc_expand(set, t->h, t->rho);
    hqc_multiply(set, t->s, t->h, t->y, set->w);
    hqc_add_list(t->s, t->x, set->w);
    hash_h(set, t);
}

golden_result hqc_trace_keygen(unsigned set_id, uint8_t *pk, uint8_t *sk, golden_coins *coins,
                               hqc_trace *trace) {
    const hqc_parameters *set = hqc_parameters_of(set_id);
    const uint8_t *seed = draw(coins, SEED);
    if (!seed) {
        return GOLDEN_OUT_OF_COINS;
    }
    generate(set, seed, trace);
    memcpy(pk, trace->rho, SEED);
    memcpy(pk + SEED, trace->s, set->poly_bytes);
    memcpy(sk, seed, SEED);
    return PQA_CAUSE_NONE;
}

static hqc_key *new_key(unsigned set_id) {
    hqc_key *key = must_exist(calloc(1, sizeof *key));
    key->set = hqc_parameters_of(set_id);
    return key;
}

static golden_result load_public(void **key, unsigned set_id, const uint8_t *pk) {
    hqc_key *own = *key = new_key(set_id);
    const hqc_parameters *set = own->set;
    hqc_trace *t = &own->values;
    memcpy(t->rho, pk, SEED);
    memcpy(t->s, pk + SEED, set->poly_bytes);
    hqc_expand(set, t->h, t->rho);
    hash_h(set, t);
    const bool has_spare_bit = t->s[set->n / 8] >> set->n % 8 != 0;
    return has_spare_bit ? PQA_CAUSE_KEY_SPARE_BIT : PQA_CAUSE_NONE;
}

static golden_result load_private(void **key, unsigned set_id, const uint8_t *sk) {
    hqc_key *own = *key = new_key(set_id);
    generate(own->set, sk, &own->values);
    return PQA_CAUSE_NONE;
}

// ---- The KEM ----

// Derives the secret from the trace's m, and encrypts m under the randomness that comes with it.
static void derive_and_encrypt(const hqc_parameters *set, uint8_t *ct, const uint8_t *salt,
                               hqc_trace *t) {
    hash_g(set, t, salt);
    uint8_t stream[3 * 4 * HQC_MAX_WEIGHT];
    hqc_hash(EVP_shake256(), stream, sizeof stream, &(hqc_bytes){t->theta, SEED}, 1);
    hqc_noise_list(set, t->r2, stream);
    hqc_noise_list(set, t->e, stream + 4 * set->r);
    hqc_noise_list(set, t->r1, stream + 8 * set->r);

    uint8_t *u = ct, *v = u + set->poly_bytes, mask[HQC_MAX_POLY_BYTES];
    hqc_multiply(set, u, t->h, t->r2, set->r);
    hqc_add_list(u, t->r1, set->r);
    hqc_multiply(set, mask, t->s, t->r2, set->r);
    hqc_add_list(mask, t->e, set->r);
    hqc_encode(set, v, t->m);
    add(v, mask, set->code_bytes);
    memcpy(v + set->code_bytes, salt, SALT);
}

// Into the trace's m.
static void decrypt(const hqc_parameters *set, const uint8_t *ct, hqc_trace *t) {
    const uint8_t *u = ct, *v = u + set->poly_bytes;
    hqc_multiply(set, t->noisy, u, t->y, set->w);
    add(t->noisy, v, set->code_bytes);
    for (size_t i = 0; i < set->n1; i++) {
        t->outer_word[i] = hqc_inner_decode(set, t->noisy + PQA_HQC_INNER_BYTES * set->copies * i);
    }
    // A failure needs no signal: its m does not encrypt to this ciphertext.
    hqc_outer_decode(set, t->m, t->outer_word, &(hqc_correction){0});
}

static golden_result encapsulate(const hqc_key *key, uint8_t *ct, uint8_t *ss, golden_coins *coins,
                                 hqc_trace *t) {
    const hqc_parameters *set = key->set;
    const uint8_t *m = draw(coins, set->k + SALT);
    if (!m) {
        return GOLDEN_OUT_OF_COINS;
    }
    *t = key->values;
    memcpy(t->m, m, set->k);
    derive_and_encrypt(set, ct, m + set->k, t);
    memcpy(ss, t->accepted, SEED);
    return PQA_CAUSE_NONE;
}

static golden_result decapsulate(const hqc_key *key, uint8_t *ss, const uint8_t *ct, hqc_trace *t) {
    const hqc_parameters *set = key->set;
    const size_t len = ciphertext_bytes(set);
    *t = key->values;
    decrypt(set, ct, t);
    derive_and_encrypt(set, t->reencrypted, ct + len - SALT, t);
    hash_j(set, t, ct);
    memcpy(ss, memcmp(ct, t->reencrypted, len) == 0 ? t->accepted : t->rejected, SEED);
    return PQA_CAUSE_NONE;
}

golden_result hqc_trace_encaps(const golden_public_key *key, uint8_t *ct, uint8_t *ss,
                               golden_coins *coins, hqc_trace *trace) {
    return encapsulate(key->own, ct, ss, coins, trace);
}

golden_result hqc_trace_decaps(const golden_private_key *key, uint8_t *ss, const uint8_t *ct,
                               hqc_trace *trace) {
    return decapsulate(key->own, ss, ct, trace);
}

static golden_result keygen(unsigned set_id, uint8_t *pk, uint8_t *sk, golden_coins *coins) {
    return hqc_trace_keygen(set_id, pk, sk, coins, &(hqc_trace){0});
}

static golden_result encaps(const void *key, uint8_t *ct, uint8_t *ss, golden_coins *coins) {
    return encapsulate(key, ct, ss, coins, &(hqc_trace){0});
}

static golden_result decaps(const void *key, uint8_t *ss, const uint8_t *ct) {
    return decapsulate(key, ss, ct, &(hqc_trace){0});
}

const family hqc_family = {
    .has_set = has_set,
    .keygen = keygen,
    .load_public = load_public,
    .load_private = load_private,
    .free_public = free,
    .free_private = free,
    .encaps = encaps,
    .decaps = decaps,
};
