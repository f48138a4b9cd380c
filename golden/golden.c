// The entry points: find a set, and hand each operation to its scheme.
// Like GMP, the model aborts if memory runs out.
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

static const parameters *find_set(unsigned id) {
    return id < sizeof sets / sizeof sets[0] && sets[id].scheme ? &sets[id] : NULL;
}

static void *must_exist(void *allocation) {
    if (!allocation) {
        abort();
    }
    return allocation;
}

// A key holds its hash, so that no operation pays for OpenSSL's search by name.
static EVP_MD *fetch_hash(const parameters *set) {
    if (set->scheme == &hppk_kem) {
        return NULL;
    }
    const char *name = set->w == 16 ? "SHA512" : set->w == 12 ? "SHA384" : "SHA256";
    return must_exist(EVP_MD_fetch(NULL, name, NULL));
}

golden_result golden_keygen(unsigned set_id, uint8_t *pk, uint8_t *sk, golden_coins *coins) {
    const parameters *set = find_set(set_id);
    return set ? generate_key(pk, sk, set, coins) : PQA_CAUSE_BAD_SET;
}

golden_result golden_load_public(golden_public_key **key, unsigned set_id, const uint8_t *pk) {
    const parameters *set = find_set(set_id);
    *key = NULL;
    if (!set) {
        return PQA_CAUSE_BAD_SET;
    }
    golden_public_key *loaded = must_exist(malloc(sizeof *loaded));
    loaded->set = *set;
    loaded->hash = fetch_hash(set);
    visit_public_key(loaded, mpz_init);
    const golden_result result = set->scheme->read_public(loaded, pk);
    if (result == PQA_CAUSE_NONE) {
        *key = loaded;
    } else {
        golden_free_public(loaded);
    }
    return result;
}

golden_result golden_load_private(golden_private_key **key, unsigned set_id, const uint8_t *sk) {
    const parameters *set = find_set(set_id);
    *key = NULL;
    if (!set) {
        return PQA_CAUSE_BAD_SET;
    }
    golden_private_key *loaded = must_exist(malloc(sizeof *loaded));
    loaded->set = *set;
    loaded->hash = fetch_hash(set);
    visit_private_key(loaded, mpz_init);
    const golden_result result = read_private_key(loaded, sk);
    if (result == PQA_CAUSE_NONE) {
        *key = loaded;
    } else {
        golden_free_private(loaded);
    }
    return result;
}

void golden_free_public(golden_public_key *key) {
    if (key) {
        visit_public_key(key, mpz_clear);
        EVP_MD_free(key->hash);
        free(key);
    }
}

void golden_free_private(golden_private_key *key) {
    if (key) {
        visit_private_key(key, mpz_clear);
        EVP_MD_free(key->hash);
        free(key);
    }
}

golden_result golden_encaps(const golden_public_key *key, uint8_t *ct, uint8_t *ss,
                            golden_coins *coins) {
    const scheme *operations = key->set.scheme;
    return operations->encaps ? operations->encaps(key, ct, ss, coins) : PQA_CAUSE_BAD_OPCODE;
}

golden_result golden_decaps(const golden_private_key *key, uint8_t *ss, const uint8_t *ct) {
    const scheme *operations = key->set.scheme;
    return operations->decaps ? operations->decaps(key, ss, ct) : PQA_CAUSE_BAD_OPCODE;
}

golden_result golden_sign_digest(const golden_private_key *key, uint8_t *sig,
                                 const uint8_t *digest) {
    const scheme *operations = key->set.scheme;
    return operations->sign ? operations->sign(key, sig, digest) : PQA_CAUSE_BAD_OPCODE;
}

golden_result golden_verify_digest(const golden_public_key *key, const uint8_t *sig,
                                   const uint8_t *digest) {
    const scheme *operations = key->set.scheme;
    return operations->verify ? operations->verify(key, sig, digest) : PQA_CAUSE_BAD_OPCODE;
}

golden_result golden_sign(const golden_private_key *key, uint8_t *sig, const uint8_t *message,
                          size_t message_len) {
    uint8_t digest[EVP_MAX_MD_SIZE] = {0};
    if (key->hash && !EVP_Digest(message, message_len, digest, NULL, key->hash, NULL)) {
        abort();
    }
    return golden_sign_digest(key, sig, digest);
}

golden_result golden_verify(const golden_public_key *key, const uint8_t *sig,
                            const uint8_t *message, size_t message_len) {
    uint8_t digest[EVP_MAX_MD_SIZE] = {0};
    if (key->hash && !EVP_Digest(message, message_len, digest, NULL, key->hash, NULL)) {
        abort();
    }
    return golden_verify_digest(key, sig, digest);
}
