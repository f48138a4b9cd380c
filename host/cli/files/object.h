// Keys, ciphertexts, secrets and signatures: things whose size a set fixes.
#ifndef PQA_CLI_OBJECT_H
#define PQA_CLI_OBJECT_H

#include "input.h"

typedef enum { PUBLIC_KEY, PRIVATE_KEY, CIPHERTEXT, SIGNATURE, SHARED_SECRET } object_kind;

// "public key", "ciphertext" and so on.
const char *object_name(object_kind kind);

static inline pqa_key_type key_type_of(object_kind kind) {
    return kind == PRIVATE_KEY ? PQA_PRIVATE_KEY : PQA_PUBLIC_KEY;
}

size_t object_bytes(const pqa_set *set, object_kind kind);

// Whether it may have this size: some private keys have a longer form, or a seed.
bool object_fits(const pqa_set *set, object_kind kind, size_t size);

// Reads one from a file of raw bytes or of hex text, and a key also from PEM or DER. A private
// key may come back as its seed.
int read_object(blob *bytes, const char *path, const pqa_set *set, object_kind kind);

// Says at `place` that `found` stands where an object should, and what has `size` bytes.
int complain_of_size(const char *place, const pqa_set *set, object_kind kind, const char *found,
                     size_t size);

#endif
