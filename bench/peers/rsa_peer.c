// OpenSSL's RSA: OAEP and PSS, both with SHA-256. It draws coins from its own generator.
#include <openssl/evp.h>
#include <openssl/rsa.h>

#include "peer.h"

enum { DIGEST_BYTES = 32 };

// The key, ready for each of its uses.
typedef struct {
    EVP_PKEY_CTX *encrypt, *decrypt, *sign, *verify;
} key_state;

static EVP_MD *sha256;

static size_t list(peer_set *sets, const peer_host *host) {
    static const char *const names[] = {"rsa-1024", "rsa-2048", "rsa-3072"};
    enum { SETS = sizeof names / sizeof *names };
    (void)host;
    for (size_t i = 0; i < SETS; i++) {
        size_t modulus_bytes = 128 * (i + 1);
        // A key's size is that of its numbers: n; or n, d and the five halves of the CRT form.
        sets[i] = (peer_set){.about = {.name = names[i],
                                       .scheme = "RSA",
                                       .operations = PQA_OP_KEYGEN | PQA_OP_ENCRYPT |
                                                     PQA_OP_DECRYPT | PQA_OP_SIGN | PQA_OP_VERIFY,
                                       .public_key_bytes = modulus_bytes,
                                       .private_key_bytes = modulus_bytes * 9 / 2,
                                       .ciphertext_bytes = modulus_bytes,
                                       .signature_bytes = modulus_bytes,
                                       .max_message_bytes = 32},
                             .key_room = sizeof(key_state)};
    }
    sha256 = EVP_MD_fetch(NULL, "SHA256", NULL);
    return sha256 ? SETS : 0;
}

static bool prepare(EVP_PKEY_CTX **use, EVP_PKEY *key, int (*begin)(EVP_PKEY_CTX *), int padding) {
    EVP_PKEY_CTX_free(*use);
    *use = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    if (!*use || begin(*use) <= 0 || EVP_PKEY_CTX_set_rsa_padding(*use, padding) <= 0)
        return false;
    return (padding == RSA_PKCS1_OAEP_PADDING ? EVP_PKEY_CTX_set_rsa_oaep_md(*use, sha256)
                                              : EVP_PKEY_CTX_set_signature_md(*use, sha256)) > 0;
}

static bool generate(key_state *state, size_t bits) {
    EVP_PKEY *key = EVP_RSA_gen(bits);
    bool made = key &&
                prepare(&state->encrypt, key, EVP_PKEY_encrypt_init, RSA_PKCS1_OAEP_PADDING) &&
                prepare(&state->decrypt, key, EVP_PKEY_decrypt_init, RSA_PKCS1_OAEP_PADDING) &&
                prepare(&state->sign, key, EVP_PKEY_sign_init, RSA_PKCS1_PSS_PADDING) &&
                prepare(&state->verify, key, EVP_PKEY_verify_init, RSA_PKCS1_PSS_PADDING);
    EVP_PKEY_free(key);
    return made;
}

static bool call(const peer_set *set, pqa_operation operation, void *keys, peer_exchange *x) {
    key_state *state = keys;
    uint8_t digest[DIGEST_BYTES];
    size_t room = sizeof x->received;
    if (operation == PQA_OP_KEYGEN)
        return generate(state, 8 * set->about.public_key_bytes);
    if (operation == PQA_OP_ENCRYPT)
        return EVP_PKEY_encrypt(state->encrypt, x->wire, &x->wire_len, x->sent, x->len) > 0;
    if (operation == PQA_OP_DECRYPT)
        return EVP_PKEY_decrypt(state->decrypt, x->received, &room, x->wire, x->wire_len) > 0 &&
               room == x->len;
    if (!EVP_Digest(x->sent, x->len, digest, NULL, sha256, NULL))
        return false;
    if (operation == PQA_OP_SIGN)
        return EVP_PKEY_sign(state->sign, x->wire, &x->wire_len, digest, sizeof digest) > 0;
    return EVP_PKEY_verify(state->verify, x->wire, x->wire_len, digest, sizeof digest) > 0;
}

static const char *version(void) {
    return OpenSSL_version(OPENSSL_VERSION_STRING);
}

const peer bench_peer = {.name = "rsa", .version = version, .list = list, .call = call};
