// What a family of schemes gives the entry points in golden.c.
#ifndef PQA_GOLDEN_FAMILY_H
#define PQA_GOLDEN_FAMILY_H

#include <openssl/evp.h>
#include <stdlib.h>

#include "golden.h"
#include "pqa_set_table.h"

// A loader sets *key even if it refuses the bytes, and the caller frees it. The operations that no
// scheme of the family has are NULL.
typedef struct family {
    bool (*has_set)(unsigned set_id);
    golden_result (*keygen)(unsigned set_id, uint8_t *pk, uint8_t *sk, golden_coins *coins);
    golden_result (*load_public)(void **key, unsigned set_id, const uint8_t *pk);
    golden_result (*load_private)(void **key, unsigned set_id, const uint8_t *sk);
    void (*free_public)(void *key);
    void (*free_private)(void *key);
    golden_result (*encaps)(const void *key, uint8_t *ct, uint8_t *ss, golden_coins *coins);
    golden_result (*decaps)(const void *key, uint8_t *ss, const uint8_t *ct);
    golden_result (*sign)(const void *key, uint8_t *sig, const uint8_t *digest,
                          golden_coins *coins);
    golden_result (*verify)(const void *key, const uint8_t *sig, const uint8_t *digest);
    // Each writes the digest of a message that `sign` or `verify` takes. It may depend on the key.
    void (*signer_digest)(const void *key, uint8_t *digest, const uint8_t *message, size_t len);
    void (*verifier_digest)(const void *key, uint8_t *digest, const uint8_t *message, size_t len);
} family;

struct golden_public_key {
    const family *family;
    void *own;
};

struct golden_private_key {
    const family *family;
    void *own;
};

#define DECLARE_FAMILY(name) extern const family name##_family;
PQA_FAMILIES(DECLARE_FAMILY)

// Like GMP, the model aborts if memory runs out.
static inline void *must_exist(void *allocation) {
    if (!allocation) {
        abort();
    }
    return allocation;
}

// For a scheme whose digest is a hash of the message alone.
static inline void plain_digest(const EVP_MD *hash, uint8_t *digest, const uint8_t *message,
                                size_t len) {
    if (hash && !EVP_Digest(message, len, digest, NULL, hash, NULL)) {
        abort();
    }
}

// NULL if the coins have run out.
static inline const uint8_t *draw(golden_coins *coins, size_t len) {
    if (!coins || coins->len - coins->used < len) {
        return NULL;
    }
    coins->used += len;
    return coins->bytes + coins->used - len;
}

#endif
