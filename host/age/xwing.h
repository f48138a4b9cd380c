// X-Wing, the hybrid KEM that HPKE calls MLKEM768-X25519. ML-KEM-768 runs on a device. X25519 and
// the hashes are OpenSSL's, on the CPU.
#ifndef PQA_AGE_XWING_H
#define PQA_AGE_XWING_H

#include <stdbool.h>

#include "pqaccel.h"

#define XWING_SET "ml-kem-768"

enum { X25519_BYTES = 32 };

typedef struct {
    uint8_t bytes[32];
} xwing_seed;

typedef struct {
    uint8_t mlkem[1184], x25519[X25519_BYTES];
} xwing_public_key;

typedef struct {
    uint8_t mlkem[1088], x25519[X25519_BYTES];
} xwing_ciphertext;

typedef struct {
    uint8_t mlkem[32], x25519[X25519_BYTES];
} xwing_coins;

typedef struct {
    uint8_t bytes[32];
    bool is_valid; // false if the ciphertext's X25519 share has a low order
} xwing_secret;

// A device, and what ML-KEM has taken on it so far.
typedef struct {
    pqa_device *device;
    pqa_ran_on ran_on;
    uint64_t cycles, key_cycles;
    char failure[PQA_ERROR_BYTES]; // why a call gave false
} xwing_device;

bool xwing_derive(xwing_device *on, xwing_public_key *pk, const xwing_seed *seed);
bool xwing_encaps(xwing_device *on, xwing_ciphertext *ct, xwing_secret *ss,
                  const xwing_public_key *pk, const xwing_coins *coins);
// The ciphertexts go to the device as one stream.
bool xwing_decaps(xwing_device *on, size_t count, xwing_secret *ss, const xwing_ciphertext *ct,
                  const xwing_seed *seed);

#endif
