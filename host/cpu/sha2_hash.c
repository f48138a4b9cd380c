#include "cpu/sha2_hash.h"

#include <openssl/evp.h>

// Both are made for a key's first message, and kept: the look-up costs more than a signature.
typedef struct {
    EVP_MD *algorithm;
    EVP_MD_CTX *context;
} sha2_state;

static pqa_cpu_result result_of(bool succeeded) {
    return succeeded ? PQA_CPU_OK : PQA_CPU_LIBRARY_FAILED;
}

static pqa_cpu_result begin(sha2_state *self, const char *name) {
    if (!self->algorithm) {
        self->algorithm = EVP_MD_fetch(NULL, name, NULL);
    }
    if (!self->context) {
        self->context = EVP_MD_CTX_new();
    }
    return result_of(self->algorithm && self->context &&
                     EVP_DigestInit_ex2(self->context, self->algorithm, NULL));
}

static pqa_cpu_result absorb(void *state, const uint8_t *piece, size_t len) {
    return result_of(EVP_DigestUpdate(((sha2_state *)state)->context, piece, len));
}

static pqa_cpu_result finish(void *state, uint8_t *digest) {
    return result_of(EVP_DigestFinal_ex(((sha2_state *)state)->context, digest, NULL));
}

static void release(void *state) {
    sha2_state *self = state;
    EVP_MD_CTX_free(self->context);
    EVP_MD_free(self->algorithm);
}

#define HASH(bits)                                                                                 \
    static pqa_cpu_result begin_##bits(void *state, const void *key, bool is_private) {            \
        (void)key, (void)is_private;                                                               \
        return begin(state, "SHA" #bits);                                                          \
    }                                                                                              \
    const pqa_cpu_hash pqa_sha##bits##_hash = {sizeof(sha2_state), begin_##bits, absorb, finish,   \
                                               release};

HASH(256)
HASH(384)
HASH(512)
