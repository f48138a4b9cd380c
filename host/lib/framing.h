// What a signature's options make of a message. ML-DSA's MESSAGE field is a prefix and then a body,
// which is the message or its digest. The other schemes have no prefix, and take no options.
#ifndef PQA_FRAMING_H
#define PQA_FRAMING_H

#include <openssl/types.h>

#include "driver/driver.h"
#include "error.h"

enum { PQA_HASH_OID_BYTES = 11, PQA_MOST_PREHASH_BYTES = 64 };

typedef struct pqa_prehash pqa_prehash;

// The functions below leave it for pqa_framing_end(), whatever they give. Zeroed, it is ended.
typedef struct pqa_framing {
    // The form word, and for M' a byte that tells of pre-hashing, the context with its length, and
    // the hash's identifier.
    uint8_t prefix[PQA_WIRE_WORD_BYTES + 2 + UINT8_MAX + PQA_HASH_OID_BYTES];
    size_t prefix_len;
    bool is_deterministic;
    pqa_message_form form;
    const pqa_prehash *prehash; // NULL for a pure signature
    EVP_MD_CTX *hashing;        // not NULL if the library pre-hashes the messages
    size_t taken;               // of the message so far, where its length is fixed
} pqa_framing;

// Checks the options, which may be NULL.
pqa_status pqa_framing_begin(pqa_framing *framing, pqa_error *error, const pqa_set *set,
                             pqa_wire_opcode opcode, const pqa_signature_options *options,
                             pqa_input coins);
void pqa_framing_end(pqa_framing *framing);

// Takes the next piece of a message, and leaves in *piece what an engine must have of it.
pqa_status pqa_framing_take(pqa_framing *framing, pqa_error *error, pqa_bytes *piece);
// Ends a message. *rest is its digest, which is put in `room`, or else empty.
pqa_status pqa_framing_close(pqa_framing *framing, pqa_error *error, pqa_bytes *rest,
                             uint8_t room[PQA_MOST_PREHASH_BYTES]);

// The caller's context, for the check on overlaps. It is empty if the options cannot be read.
pqa_input pqa_context_in(const pqa_signature_options *options);

#endif
