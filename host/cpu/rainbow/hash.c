// The direct calls, for the reasons given in hppk/mppk.c.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include "cpu/rainbow/rainbow.h"

static void hash(uint8_t *digest, size_t digest_len, const uint8_t *data, size_t len) {
    if (digest_len == SHA256_DIGEST_LENGTH) {
        SHA256_CTX context;
        SHA256_Init(&context);
        SHA256_Update(&context, data, len);
        SHA256_Final(digest, &context);
    } else {
        // SHA-384 differs only in how it starts, which also sets the length of its digest.
        SHA512_CTX context;
        (digest_len == SHA384_DIGEST_LENGTH ? SHA384_Init : SHA512_Init)(&context);
        SHA512_Update(&context, data, len);
        SHA512_Final(digest, &context);
    }
}

void pqa_rainbow_expand(const rainbow_set *set, uint8_t *out, size_t len, const uint8_t *data,
                        size_t data_len) {
    uint8_t block[RAINBOW_MAX_HASH_BYTES];
    for (size_t done = 0; done < len; done += set->hash_bytes) {
        hash(block, set->hash_bytes, done ? block : data, done ? set->hash_bytes : data_len);
        memcpy(out + done, block, len - done < set->hash_bytes ? len - done : set->hash_bytes);
    }
}
