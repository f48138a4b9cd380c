// What a scheme gives the `cpu` device. The library has checked every length before these calls.
#ifndef PQA_CPU_SCHEME_H
#define PQA_CPU_SCHEME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "pqa_protocol.h"

// The random bytes of one operation. `draw` returns false when it cannot supply `len` more: the
// scheme then stops with PQA_CAUSE_DRAW_LIMIT, and the source, which knows why, reports the cause.
typedef struct pqa_coin_source {
    bool (*draw)(struct pqa_coin_source *source, uint8_t *out, size_t len);
} pqa_coin_source;

// What an operation gives when it cannot allocate. No core reports this cause.
static inline pqa_wire_cause pqa_cpu_no_memory(void) {
    return (pqa_wire_cause)0xff; // NOLINT(clang-analyzer-optin.core.EnumCastOutOfRange)
}

// What `shorten_private` gives for digits that are no polynomial of the set's weights. No core
// reports this cause either.
static inline pqa_wire_cause pqa_cpu_wrong_weights(void) {
    return (pqa_wire_cause)0xfe; // NOLINT(clang-analyzer-optin.core.EnumCastOutOfRange)
}

// The outcomes that only a scheme which runs in OpenSSL has: this OpenSSL lacks it, a call failed,
// or its import found that a private key's secret part does not belong to its public part.
static inline pqa_wire_cause pqa_cpu_openssl_lacks(void) {
    return (pqa_wire_cause)0xfd; // NOLINT(clang-analyzer-optin.core.EnumCastOutOfRange)
}

static inline pqa_wire_cause pqa_cpu_openssl_failed(void) {
    return (pqa_wire_cause)0xfc; // NOLINT(clang-analyzer-optin.core.EnumCastOutOfRange)
}

static inline pqa_wire_cause pqa_cpu_unmatched_halves(void) {
    return (pqa_wire_cause)0xfb; // NOLINT(clang-analyzer-optin.core.EnumCastOutOfRange)
}

// The operations of one set. Those that its scheme lacks are NULL. A loaded key is in storage that
// the caller allocates (aligned to 64 bytes) and wipes. After a failure the caller also wipes the
// outputs.
typedef struct pqa_cpu_scheme {
    size_t loaded_public_bytes;
    size_t loaded_private_bytes;
    // OpenSSL's name of the hash that the caller applies to a message, for `sign` and `verify`.
    const char *digest_name;
    pqa_wire_cause (*load_public)(void *key, const uint8_t *pk);
    pqa_wire_cause (*load_private)(void *key, const uint8_t *sk);
    // Frees what a loaded key points to, even after a failed load. NULL if it is plain data.
    void (*release)(void *key);
    pqa_wire_cause (*keygen)(uint8_t *pk, uint8_t *sk, pqa_coin_source *coins);
    pqa_wire_cause (*encaps)(const void *key, uint8_t *ct, uint8_t *ss, pqa_coin_source *coins);
    pqa_wire_cause (*decaps)(const void *key, uint8_t *ss, const uint8_t *ct);
    pqa_wire_cause (*sign)(const void *key, uint8_t *sig, const uint8_t *digest);
    // In the place of `sign`, for a scheme whose signatures are random.
    pqa_wire_cause (*sign_with_coins)(const void *key, uint8_t *sig, const uint8_t *digest,
                                      pqa_coin_source *coins);
    pqa_wire_cause (*verify)(const void *key, const uint8_t *sig, const uint8_t *digest);
    // `plaintext` is the wire's field: a byte with the length, the message, and zeros.
    pqa_wire_cause (*encrypt)(const void *key, uint8_t *ct, const uint8_t *message, size_t len,
                              pqa_coin_source *coins);
    pqa_wire_cause (*decrypt)(const void *key, uint8_t *plaintext, const uint8_t *ct);
    // Rewrites a private key from the set's long form to the one that every device loads.
    pqa_wire_cause (*shorten_private)(uint8_t *sk, const uint8_t *long_sk);
    // From 1 to max_batch encapsulations in one pass over the key, with their outputs end to end.
    size_t max_batch;
    pqa_wire_cause (*encaps_batch)(const void *key, size_t count, uint8_t *ct, uint8_t *ss,
                                   pqa_coin_source *coins);
    // The trapdoor function beneath the KEM, and all the preimages of one of its values.
    pqa_wire_cause (*map)(const void *key, uint8_t *c, const uint8_t *x);
    pqa_wire_cause (*invert)(const void *key, uint8_t *preimages, const uint8_t *c);
} pqa_cpu_scheme;

// Returns the fastest code that this CPU can run for a set, or the portable code if `portable`.
// Returns NULL for a number that names no set.
const pqa_cpu_scheme *pqa_cpu_scheme_find(unsigned set_id, bool portable);

#endif
