// The direct calls, for the reasons given in hppk/mppk.c.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include "cpu/smes/smes.h"

// The two messages differ only in their last byte, so x is hashed once.
void pqa_smes_hash(uint8_t *tag, uint8_t *secret, const uint8_t *x, size_t n) {
    uint8_t *const digests[] = {tag, secret};
    SHA256_CTX common;
    SHA256_Init(&common);
    SHA256_Update(&common, x, GF31_BYTES * n);
    for (uint8_t domain = 0; domain < 2; domain++) {
        SHA256_CTX context = common;
        SHA256_Update(&context, &domain, 1);
        SHA256_Final(digests[domain], &context);
    }
}
