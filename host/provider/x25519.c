#include "x25519.h"

#include <openssl/evp.h>

// OpenSSL refuses a peer of small order, whose secret would be zero.
static bool agree(const provider *self, uint8_t *secret, EVP_PKEY *own, const uint8_t *peer) {
    size_t len = X25519_BYTES;
    EVP_PKEY *other = EVP_PKEY_new_raw_public_key_ex(self->library, "X25519", NULL, peer, len);
    EVP_PKEY_CTX *exchange = EVP_PKEY_CTX_new_from_pkey(self->library, own, NULL);
    const bool agreed = other && exchange && EVP_PKEY_derive_init(exchange) > 0 &&
                        EVP_PKEY_derive_set_peer(exchange, other) > 0 &&
                        EVP_PKEY_derive(exchange, secret, &len) > 0;
    EVP_PKEY_CTX_free(exchange);
    EVP_PKEY_free(other);
    return agreed || FAIL(self, REASON_KEY, "X25519 gives no secret with the peer's share");
}

bool x25519(const provider *self, uint8_t *pk, uint8_t *secret, const uint8_t *sk,
            const uint8_t *peer) {
    size_t len = X25519_BYTES;
    EVP_PKEY *own = EVP_PKEY_new_raw_private_key_ex(self->library, "X25519", NULL, sk, len);
    bool is_done =
        (own && (!pk || EVP_PKEY_get_raw_public_key(own, pk, &len))) ||
        FAIL(self, REASON_SYSTEM, "OpenSSL has no X25519. Is its default provider active?");
    is_done = is_done && (!peer || agree(self, secret, own, peer));
    EVP_PKEY_free(own);
    return is_done;
}
