// The entry points: find a set's family, and hand each operation to it.
#include "family.h"

static const family *find_family(unsigned set_id) {
#define FAMILY(name) &name##_family,
    static const family *const families[] = {PQA_FAMILIES(FAMILY)};
    for (size_t i = 0; i < sizeof families / sizeof families[0]; i++) {
        if (families[i]->has_set(set_id)) {
            return families[i];
        }
    }
    return NULL;
}

golden_result golden_keygen(unsigned set_id, uint8_t *pk, uint8_t *sk, golden_coins *coins) {
    const family *owner = find_family(set_id);
    return owner ? owner->keygen(set_id, pk, sk, coins) : PQA_CAUSE_BAD_SET;
}

golden_result golden_load_public(golden_public_key **key, unsigned set_id, const uint8_t *pk) {
    const family *owner = find_family(set_id);
    *key = NULL;
    if (!owner) {
        return PQA_CAUSE_BAD_SET;
    }
    golden_public_key *loaded = must_exist(malloc(sizeof *loaded));
    loaded->family = owner;
    const golden_result result = owner->load_public(&loaded->own, set_id, pk);
    if (result == PQA_CAUSE_NONE) {
        *key = loaded;
    } else {
        golden_free_public(loaded);
    }
    return result;
}

void golden_free_public(golden_public_key *key) {
    if (key) {
        key->family->free_public(key->own);
        free(key);
    }
}

golden_result golden_load_private(golden_private_key **key, unsigned set_id, const uint8_t *sk) {
    const family *owner = find_family(set_id);
    *key = NULL;
    if (!owner) {
        return PQA_CAUSE_BAD_SET;
    }
    golden_private_key *loaded = must_exist(malloc(sizeof *loaded));
    loaded->family = owner;
    const golden_result result = owner->load_private(&loaded->own, set_id, sk);
    if (result == PQA_CAUSE_NONE) {
        *key = loaded;
    } else {
        golden_free_private(loaded);
    }
    return result;
}

void golden_free_private(golden_private_key *key) {
    if (key) {
        key->family->free_private(key->own);
        free(key);
    }
}

golden_result golden_encaps(const golden_public_key *key, uint8_t *ct, uint8_t *ss,
                            golden_coins *coins) {
    return key->family->encaps ? key->family->encaps(key->own, ct, ss, coins)
                               : PQA_CAUSE_BAD_OPCODE;
}

golden_result golden_decaps(const golden_private_key *key, uint8_t *ss, const uint8_t *ct) {
    return key->family->decaps ? key->family->decaps(key->own, ss, ct) : PQA_CAUSE_BAD_OPCODE;
}

golden_result golden_sign_digest(const golden_private_key *key, uint8_t *sig, const uint8_t *digest,
                                 golden_coins *coins) {
    return key->family->sign ? key->family->sign(key->own, sig, digest, coins)
                             : PQA_CAUSE_BAD_OPCODE;
}

golden_result golden_verify_digest(const golden_public_key *key, const uint8_t *sig,
                                   const uint8_t *digest) {
    return key->family->verify ? key->family->verify(key->own, sig, digest) : PQA_CAUSE_BAD_OPCODE;
}

golden_result golden_sign(const golden_private_key *key, uint8_t *sig, const uint8_t *message,
                          size_t message_len, golden_coins *coins) {
    uint8_t digest[EVP_MAX_MD_SIZE] = {0};
    if (key->family->sign) {
        key->family->signer_digest(key->own, digest, message, message_len);
    }
    return golden_sign_digest(key, sig, digest, coins);
}

golden_result golden_verify(const golden_public_key *key, const uint8_t *sig,
                            const uint8_t *message, size_t message_len) {
    uint8_t digest[EVP_MAX_MD_SIZE] = {0};
    if (key->family->verify) {
        key->family->verifier_digest(key->own, digest, message, message_len);
    }
    return golden_verify_digest(key, sig, digest);
}
