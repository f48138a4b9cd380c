// The classical half of X25519MLKEM768, which OpenSSL computes on the CPU.
#ifndef PROVIDER_X25519_H
#define PROVIDER_X25519_H

#include "provider.h"

// Of a public key, a private key and a secret alike. Any bytes are a private key.
enum { X25519_BYTES = 32 };

// Gives the public key of `sk` unless `pk` is NULL, and its secret with `peer` unless that is.
bool x25519(const provider *self, uint8_t *pk, uint8_t *secret, const uint8_t *sk,
            const uint8_t *peer);

#endif
