// A key, as OpenSSL holds it for this provider: only bytes, so it works in any thread or child.
#ifndef PROVIDER_KEY_OBJECT_H
#define PROVIDER_KEY_OBJECT_H

#include "provider.h"

typedef struct {
    const char *set_name;
    unsigned category;
    bool has_x25519; // whose bytes follow ML-KEM's in keys, ciphertexts and secrets
} algorithm;

typedef enum { PUBLIC_PART, PRIVATE_PART, SEED_PART, PARTS } key_part;

typedef struct {
    const provider *provider;
    const algorithm *algorithm;
    const pqa_set *set;
    uint8_t *parts[PARTS]; // NULL where absent. A key that has one part has all earlier ones
} key_object;

// NULL after an error.
key_object *key_new(const provider *owner, const algorithm *kind);
void key_free(void *key);

// 0 for the seed of a hybrid, which has none.
size_t key_part_bytes(const key_object *key, key_part part);
// Of a ciphertext or a signature.
size_t key_text_bytes(const key_object *key);
size_t key_secret_bytes(const key_object *key);

// Fails, with an error, unless the key has this part.
bool key_require(const key_object *key, key_part part);

// Each of these fills an empty key, or leaves it empty after an error.

// Runs on the device. `seed` is NULL for a random key.
bool key_generate(key_object *key, const uint8_t *seed);
// Derives the rest from the last part that is given, and holds the others to that.
bool key_import(key_object *key, const uint8_t *const given[PARTS]);
// Takes the first `count` parts, as far as there are any.
bool key_copy(key_object *key, const key_object *from, size_t count);

// Whether the device would take the public key. The CPU decides.
bool key_check_public(const key_object *key);

#endif
