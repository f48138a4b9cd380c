// The sets of HPPK KEM, HPPK DS and MPPK, and the life of their keys.
#include <stdlib.h>

#include "hidden_ring.h"
#include "pqa_set_table.h"

_Static_assert(GMP_NUMB_BITS == 64, "the primes are written as 64-bit limbs");

// p = 2^(8w) - offset as a constant that GMP can read but need not allocate.
#define LOW_LIMB(w, offset) (((w) < 8 ? (mp_limb_t)1 << 8 * ((w) % 8) : 0) - (offset))
#define HIGH_LIMB(w) (GMP_NUMB_MAX >> (128 - 8 * (w)) % 64)
#define PRIME(w, offset)                                                                           \
    MPZ_ROINIT_N(((mp_limb_t[]){LOW_LIMB(w, offset), HIGH_LIMB(w)}), ((w) + 7) / 8)

#define ROW(scheme, id, name, w, offset, r, n, lambda, m, rings, k)                                \
    [id] = {&(scheme), w, r, n, lambda, m, rings, k, PRIME(w, offset)},
#define HPPK_KEM_ROW(...) ROW(hppk_kem, __VA_ARGS__)
#define HPPK_DS_ROW(...) ROW(hppk_ds, __VA_ARGS__)
#define MPPK_ROW(...) ROW(mppk, __VA_ARGS__)

static const parameters sets[] = {PQA_HPPK_KEM_SETS(HPPK_KEM_ROW) PQA_HPPK_DS_SETS(HPPK_DS_ROW)
                                      PQA_MPPK_SETS(MPPK_ROW)};

static bool has_set(unsigned id) {
    return id < sizeof sets / sizeof sets[0] && sets[id].scheme;
}

// A key holds its hash, so that no operation pays for OpenSSL's search by name.
static EVP_MD *fetch_hash(const parameters *set) {
    if (set->scheme == &hppk_kem) {
        return NULL;
    }
    const char *name = set->w == 16 ? "SHA512" : set->w == 12 ? "SHA384" : "SHA256";
    return must_exist(EVP_MD_fetch(NULL, name, NULL));
}

static golden_result keygen(unsigned set_id, uint8_t *pk, uint8_t *sk, golden_coins *coins) {
    return generate_key(pk, sk, &sets[set_id], coins);
}

static golden_result load_public(void **key, unsigned set_id, const uint8_t *bytes) {
    ring_public_key *loaded = must_exist(malloc(sizeof *loaded));
    *key = loaded;
    loaded->set = sets[set_id];
    loaded->hash = fetch_hash(&loaded->set);
    visit_public_key(loaded, mpz_init);
    return loaded->set.scheme->read_public(loaded, bytes);
}

static void free_public(void *key) {
    ring_public_key *loaded = key;
    visit_public_key(loaded, mpz_clear);
    EVP_MD_free(loaded->hash);
    free(loaded);
}

static golden_result load_private(void **key, unsigned set_id, const uint8_t *bytes) {
    ring_private_key *loaded = must_exist(malloc(sizeof *loaded));
    *key = loaded;
    loaded->set = sets[set_id];
    loaded->hash = fetch_hash(&loaded->set);
    visit_private_key(loaded, mpz_init);
    return read_private_key(loaded, bytes);
}

static void free_private(void *key) {
    ring_private_key *loaded = key;
    visit_private_key(loaded, mpz_clear);
    EVP_MD_free(loaded->hash);
    free(loaded);
}

static golden_result encaps(const void *key, uint8_t *ct, uint8_t *ss, golden_coins *coins) {
    const scheme *operations = ((const ring_public_key *)key)->set.scheme;
    return operations->encaps ? operations->encaps(key, ct, ss, coins) : PQA_CAUSE_BAD_OPCODE;
}

static golden_result decaps(const void *key, uint8_t *ss, const uint8_t *ct) {
    const scheme *operations = ((const ring_private_key *)key)->set.scheme;
    return operations->decaps ? operations->decaps(key, ss, ct) : PQA_CAUSE_BAD_OPCODE;
}

static golden_result sign(const void *key, uint8_t *sig, const uint8_t *digest,
                          golden_coins *coins) {
    (void)coins;
    const scheme *operations = ((const ring_private_key *)key)->set.scheme;
    return operations->sign ? operations->sign(key, sig, digest) : PQA_CAUSE_BAD_OPCODE;
}

static golden_result verify(const void *key, const uint8_t *sig, const uint8_t *digest) {
    const scheme *operations = ((const ring_public_key *)key)->set.scheme;
    return operations->verify ? operations->verify(key, sig, digest) : PQA_CAUSE_BAD_OPCODE;
}

static void signer_digest(const void *key, uint8_t *digest, const uint8_t *message, size_t len) {
    plain_digest(((const ring_private_key *)key)->hash, digest, message, len);
}

static void verifier_digest(const void *key, uint8_t *digest, const uint8_t *message, size_t len) {
    plain_digest(((const ring_public_key *)key)->hash, digest, message, len);
}

const family hppk_family = {
    .has_set = has_set,
    .keygen = keygen,
    .load_public = load_public,
    .load_private = load_private,
    .free_public = free_public,
    .free_private = free_private,
    .encaps = encaps,
    .decaps = decaps,
    .sign = sign,
    .verify = verify,
    .signer_digest = signer_digest,
    .verifier_digest = verifier_digest,
};
