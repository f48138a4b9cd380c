// The format of a sealed file, which docs/use/sealed-files.md gives: its header, then chunk by
// chunk.
#ifndef PQA_ENVELOPE_H
#define PQA_ENVELOPE_H

#include <openssl/evp.h>

#include "checks.h"

enum {
    PQA_CHUNK_BYTES = 65536,
    PQA_TAG_BYTES = 16,
    PQA_SEALED_CHUNK_BYTES = PQA_CHUNK_BYTES + PQA_TAG_BYTES
};

// Starts as all zeros. Call pqa_envelope_end() however it goes.
typedef struct pqa_envelope {
    pqa_device *device;
    pqa_error *error;
    EVP_CIPHER_CTX *cipher;
    uint64_t chunk;
    bool kem_refused;
} pqa_envelope;

size_t pqa_header_bytes(const pqa_set *set);

// Encapsulates, and writes the header.
pqa_status pqa_envelope_begin_sealing(pqa_envelope *self, pqa_key *key, uint8_t *header,
                                      pqa_bytes coins);
// Checks the header at the start of a file, and decapsulates.
pqa_status pqa_envelope_begin_opening(pqa_envelope *self, pqa_key *key, pqa_bytes start);

// `out` may be the chunk's own bytes. It receives PQA_TAG_BYTES more, or fewer, than the chunk has.
// Bytes that failed to open must not be shown to anyone.
pqa_status pqa_envelope_seal(pqa_envelope *self, uint8_t *out, pqa_bytes chunk, bool is_last);
pqa_status pqa_envelope_open(pqa_envelope *self, uint8_t *out, pqa_bytes chunk, bool is_last);

void pqa_envelope_end(pqa_envelope *self);

#endif
