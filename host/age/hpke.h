// HPKE (RFC 9180) as age uses it: the base mode, one message and no associated data, with X-Wing,
// HKDF-SHA256 and ChaCha20-Poly1305. OpenSSL's own HPKE takes no KEM from outside.
#ifndef PQA_AGE_HPKE_H
#define PQA_AGE_HPKE_H

#include "xwing.h"

typedef struct {
    uint8_t key[32], nonce[12];
} hpke_context;

typedef struct {
    uint8_t bytes[16];
} file_key;

typedef struct {
    uint8_t bytes[sizeof(file_key)], tag[16];
} wrapped_key;

// Each gives false if OpenSSL fails.
bool hpke_schedule(hpke_context *context, const xwing_secret *ss, pqa_bytes info);
bool wrap_file_key(wrapped_key *wrapped, const file_key *key, const xwing_secret *ss);
// Writes the key and sets *is_opened only if the tag is right.
bool unwrap_file_key(file_key *key, bool *is_opened, const wrapped_key *wrapped,
                     const xwing_secret *ss);

#endif
