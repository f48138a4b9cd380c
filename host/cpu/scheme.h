// What a scheme gives the `cpu` device. The library has checked every length before these calls.
#ifndef PQA_CPU_SCHEME_H
#define PQA_CPU_SCHEME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "pqa_protocol.h"

// The random bytes of one operation. `draw` returns false when it cannot supply `len` more: the
// scheme then stops with PQA_CPU_DRAW_LIMIT, and the source, which knows why, reports the cause.
typedef struct pqa_coin_source {
    bool (*draw)(struct pqa_coin_source *source, uint8_t *out, size_t len);
} pqa_coin_source;

// How an operation ends. An outcome that a core has too keeps the number of its cause on the wire.
typedef enum {
    PQA_CPU_OK = PQA_CAUSE_NONE,
    PQA_CPU_REFUSED = PQA_CAUSE_REFUSED,
    PQA_CPU_DRAW_LIMIT = PQA_CAUSE_DRAW_LIMIT,
    PQA_CPU_TOO_LONG = PQA_CAUSE_TOO_LONG,
    PQA_CPU_KEY_ELEMENT = PQA_CAUSE_KEY_ELEMENT,
    PQA_CPU_KEY_MODULUS = PQA_CAUSE_KEY_MODULUS,
    PQA_CPU_KEY_UNIT = PQA_CAUSE_KEY_UNIT,
    PQA_CPU_KEY_PROPORTIONAL = PQA_CAUSE_KEY_PROPORTIONAL,
    PQA_CPU_KEY_HEADER = PQA_CAUSE_KEY_HEADER,
    PQA_CPU_KEY_POSITION = PQA_CAUSE_KEY_POSITION,
    PQA_CPU_KEY_REPEAT = PQA_CAUSE_KEY_REPEAT,
    PQA_CPU_KEY_HASH = PQA_CAUSE_KEY_HASH,
    PQA_CPU_KEY_SPARE_BIT = PQA_CAUSE_KEY_SPARE_BIT,
    // The rest are beyond the range of a cause.
    PQA_CPU_NO_MEMORY = 1 << PQA_STATUS_CAUSE_WIDTH,
    PQA_CPU_LIBRARY_FAILED, // a call to OpenSSL
    PQA_CPU_KEY_WEIGHTS,    // its digits are no polynomial of the set's weights
    PQA_CPU_KEY_SINGULAR,   // one of its matrices has no inverse
    PQA_CPU_KEY_PARTS,      // what it stores of its public key does not follow from its secret
} pqa_cpu_result;

enum { PQA_CPU_MOST_DIGEST_BYTES = 64 };

// How a signature scheme turns its MESSAGE field into the digest that it signs. That may depend on
// the key. The state is zeroed storage that the caller keeps with the loaded key, aligned like it.
// `begin` may come at any time, and drops an unfinished message.
typedef struct pqa_cpu_hash {
    size_t state_bytes;
    pqa_cpu_result (*begin)(void *state, const void *key, bool is_private);
    pqa_cpu_result (*absorb)(void *state, const uint8_t *piece, size_t len);
    pqa_cpu_result (*finish)(void *state, uint8_t *digest);
    // Frees what the state points to. NULL if it is plain data.
    void (*release)(void *state);
} pqa_cpu_hash;

// The operations of one set. Those that its scheme lacks are NULL. A loaded key is in storage that
// the caller allocates (aligned to 64 bytes) and wipes. After a failure the caller also wipes the
// outputs.
typedef struct pqa_cpu_scheme {
    size_t loaded_public_bytes;
    size_t loaded_private_bytes;
    // A loaded key is only the key's bytes, and each operation checks them again. So a key that is
    // used once needs no load.
    bool takes_key_bytes;
    // A key needs a load, and yet most of its expansion is left to each operation.
    bool expands_in_each_call;
    const pqa_cpu_hash *hash; // gives the digest for `sign` and `verify`
    pqa_cpu_result (*load_public)(void *key, const uint8_t *pk);
    pqa_cpu_result (*load_private)(void *key, const uint8_t *sk);
    // Checks that a private key's parts belong together, where that needs no operation of the key.
    // The library calls it for every device. NULL if there is nothing to check.
    pqa_cpu_result (*check_private)(const uint8_t *sk);
    // Frees what a loaded key points to, even after a failed load. NULL if it is plain data.
    void (*release)(void *key);
    pqa_cpu_result (*keygen)(uint8_t *pk, uint8_t *sk, pqa_coin_source *coins);
    pqa_cpu_result (*encaps)(const void *key, uint8_t *ct, uint8_t *ss, pqa_coin_source *coins);
    pqa_cpu_result (*decaps)(const void *key, uint8_t *ss, const uint8_t *ct);
    pqa_cpu_result (*sign)(const void *key, uint8_t *sig, const uint8_t *digest);
    // In the place of `sign`, for a scheme whose signatures are random.
    pqa_cpu_result (*sign_with_coins)(const void *key, uint8_t *sig, const uint8_t *digest,
                                      pqa_coin_source *coins);
    pqa_cpu_result (*verify)(const void *key, const uint8_t *sig, const uint8_t *digest);
    // `plaintext` is the wire's field: a byte with the length, the message, and zeros.
    pqa_cpu_result (*encrypt)(const void *key, uint8_t *ct, const uint8_t *message, size_t len,
                              pqa_coin_source *coins);
    pqa_cpu_result (*decrypt)(const void *key, uint8_t *plaintext, const uint8_t *ct);
    // Rewrites a private key from the set's long form to the one that every device loads.
    pqa_cpu_result (*shorten_private)(uint8_t *sk, const uint8_t *long_sk);
    // For a private key that has loaded. NULL if it does not determine the public key.
    pqa_cpu_result (*public_of_private)(uint8_t *pk, const uint8_t *sk);
    // From 1 to max_batch encapsulations in one pass over the key, with their outputs end to end.
    size_t max_batch;
    pqa_cpu_result (*encaps_batch)(const void *key, size_t count, uint8_t *ct, uint8_t *ss,
                                   pqa_coin_source *coins);
    // The trapdoor function beneath the KEM, and all the preimages of one of its values.
    pqa_cpu_result (*map)(const void *key, uint8_t *c, const uint8_t *x);
    pqa_cpu_result (*invert)(const void *key, uint8_t *preimages, const uint8_t *c);
} pqa_cpu_scheme;

// Returns the fastest code that this CPU can run for a set, or the portable code if `portable`.
// Returns NULL for a number that names no set.
const pqa_cpu_scheme *pqa_cpu_scheme_find(unsigned set_id, bool portable);

#endif
