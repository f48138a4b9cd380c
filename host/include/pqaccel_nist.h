/* libpqaccel in the shapes of NIST's api.h. Each set's names begin with pqa_ and its own name, with
 * underscores for hyphens:
 *
 *   unsigned char ct[PQA_MPPK_115_CRYPTO_CIPHERTEXTBYTES], ss[PQA_MPPK_115_CRYPTO_BYTES];
 *   int failed = pqa_mppk_115_crypto_kem_enc(ct, ss, pk);
 *
 * A call returns 0, or its pqa_status negated: so -1 for a refusal. After a failure a key,
 * ciphertext, secret or signature is all zero, and a length is 0. A signed message is the message,
 * then its signature. Coins come from the operating system.
 *
 * These shapes have no handle, so every call opens the device and loads its key anew. pqaccel.h is
 * faster, and says why a call failed. Many sets are broken: see pqa_set.security. */
#ifndef PQACCEL_NIST_H
#define PQACCEL_NIST_H

#include <string.h>

#include "pqaccel.h"
#include "pqaccel_nist_sets.h"

/* Define it first to choose another device. It may be any expression for a name. */
#ifndef PQA_NIST_DEVICE
#define PQA_NIST_DEVICE "cpu"
#endif

/* ---- Not for callers: the body of each set's functions ---- */

/* A call of pqaccel.h on a null handle fails and clears its outputs, so each is made regardless,
 * and the first failure is the one returned. */
typedef struct pqa_nist_call {
    const pqa_set *set;
    pqa_device *device;
    pqa_key *key;
    pqa_status status;
} pqa_nist_call;

static inline pqa_nist_call pqa_nist_begin(const char *set_name) {
    pqa_nist_call call = {pqa_set_find(set_name), NULL, NULL, PQA_OK};
    call.status = call.set ? pqa_device_open(&call.device, NULL, 0, PQA_NIST_DEVICE, NULL)
                           : PQA_ERR_UNSUPPORTED;
    return call;
}

static inline pqa_nist_call pqa_nist_with_public(const char *set_name, const unsigned char *pk) {
    pqa_nist_call call = pqa_nist_begin(set_name);
    if (call.status == PQA_OK)
        call.status =
            pqa_key_load_public(call.device, &call.key, call.set, pk, call.set->public_key_bytes);
    return call;
}

static inline pqa_nist_call pqa_nist_with_private(const char *set_name, const unsigned char *sk) {
    pqa_nist_call call = pqa_nist_begin(set_name);
    if (call.status == PQA_OK)
        call.status =
            pqa_key_load_private(call.device, &call.key, call.set, sk, call.set->private_key_bytes);
    return call;
}

static inline int pqa_nist_end(pqa_nist_call call, pqa_status status) {
    pqa_key_free(call.key);
    pqa_device_close(call.device);
    return -(int)(call.status == PQA_OK ? status : call.status);
}

#define PQA_NIST_KEYPAIR(function, SET)                                                            \
    PQA_MUST_CHECK static inline int function(unsigned char *pk, unsigned char *sk) {              \
        pqa_nist_call call = pqa_nist_begin(SET##_ALGNAME);                                        \
        return pqa_nist_end(call, pqa_keygen(call.device, pk, SET##_PUBLICKEYBYTES, sk,            \
                                             SET##_SECRETKEYBYTES, call.set, NULL, 0));            \
    }

/* ---- Key encapsulation: crypto_kem_keypair, crypto_kem_enc and crypto_kem_dec ---- */

#define PQA_NIST_KEM(set, SET)                                                                     \
    PQA_NIST_KEYPAIR(set##_kem_keypair, SET)                                                       \
    PQA_MUST_CHECK static inline int set##_kem_enc(unsigned char *ct, unsigned char *ss,           \
                                                   const unsigned char *pk) {                      \
        pqa_nist_call call = pqa_nist_with_public(SET##_ALGNAME, pk);                              \
        return pqa_nist_end(                                                                       \
            call, pqa_encaps(call.key, ct, SET##_CIPHERTEXTBYTES, ss, SET##_BYTES, NULL, 0));      \
    }                                                                                              \
    PQA_MUST_CHECK static inline int set##_kem_dec(unsigned char *ss, const unsigned char *ct,     \
                                                   const unsigned char *sk) {                      \
        pqa_nist_call call = pqa_nist_with_private(SET##_ALGNAME, sk);                             \
        return pqa_nist_end(call,                                                                  \
                            pqa_decaps(call.key, ss, SET##_BYTES, ct, SET##_CIPHERTEXTBYTES));     \
    }

PQA_NIST_KEMS(PQA_NIST_KEM)

/* ---- Signatures: crypto_sign_keypair, crypto_sign and crypto_sign_open, and the detached
 * crypto_sign_signature and crypto_sign_verify. In the attached pair, m and sm may overlap. ---- */

#define PQA_NIST_SIGNATURE(set, SET)                                                               \
    PQA_NIST_KEYPAIR(set##_sign_keypair, SET)                                                      \
    PQA_MUST_CHECK static inline int set##_sign_signature(unsigned char *sig, size_t *siglen,      \
                                                          const unsigned char *m, size_t mlen,     \
                                                          const unsigned char *sk) {               \
        pqa_nist_call call = pqa_nist_with_private(SET##_ALGNAME, sk);                             \
        int result = pqa_nist_end(call, pqa_sign(call.key, sig, SET##_BYTES, m, mlen, NULL, 0));   \
        *siglen = result == 0 ? SET##_BYTES : 0;                                                   \
        return result;                                                                             \
    }                                                                                              \
    PQA_MUST_CHECK static inline int set##_sign_verify(const unsigned char *sig, size_t siglen,    \
                                                       const unsigned char *m, size_t mlen,        \
                                                       const unsigned char *pk) {                  \
        if (siglen != SET##_BYTES)                                                                 \
            return -(int)PQA_REFUSED;                                                              \
        pqa_nist_call call = pqa_nist_with_public(SET##_ALGNAME, pk);                              \
        return pqa_nist_end(call, pqa_verify(call.key, m, mlen, sig, siglen));                     \
    }                                                                                              \
    PQA_MUST_CHECK static inline int set##_sign(unsigned char *sm, unsigned long long *smlen,      \
                                                const unsigned char *m, unsigned long long mlen,   \
                                                const unsigned char *sk) {                         \
        size_t siglen;                                                                             \
        *smlen = 0;                                                                                \
        if (mlen > SIZE_MAX - SET##_BYTES)                                                         \
            return -(int)PQA_ERR_LENGTH;                                                           \
        if (mlen > 0)                                                                              \
            memmove(sm, m, (size_t)mlen);                                                          \
        int result = set##_sign_signature(sm + mlen, &siglen, sm, (size_t)mlen, sk);               \
        *smlen = result == 0 ? mlen + siglen : 0;                                                  \
        return result;                                                                             \
    }                                                                                              \
    PQA_MUST_CHECK static inline int set##_sign_open(                                              \
        unsigned char *m, unsigned long long *mlen, const unsigned char *sm,                       \
        unsigned long long smlen, const unsigned char *pk) {                                       \
        *mlen = 0;                                                                                 \
        if (smlen < SET##_BYTES || (size_t)smlen != smlen)                                         \
            return -(int)PQA_REFUSED;                                                              \
        size_t len = (size_t)smlen - SET##_BYTES;                                                  \
        int result = set##_sign_verify(sm + len, SET##_BYTES, sm, len, pk);                        \
        if (result == 0 && len > 0)                                                                \
            memmove(m, sm, len);                                                                   \
        *mlen = result == 0 ? len : 0;                                                             \
        return result;                                                                             \
    }

PQA_NIST_SIGNATURES(PQA_NIST_SIGNATURE)

#endif
