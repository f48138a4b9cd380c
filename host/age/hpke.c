#include "hpke.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <string.h>

#define BYTES_OF(text) ((pqa_bytes){(const uint8_t *)(text), sizeof(text) - 1})
// The version, and then the suite: KEM 0x647a, KDF 1 and AEAD 3.
#define LABEL(name)                                                                                \
    BYTES_OF("HPKE-v1"                                                                             \
             "HPKE\x64\x7a\x00\x01\x00\x03" name)
#define NOTHING BYTES_OF("")
#define AGE_INFO BYTES_OF("age-encryption.org/mlkem768x25519")

typedef struct {
    uint8_t bytes[SHA256_DIGEST_LENGTH];
} digest;

// No output is longer than a digest, so each step of HKDF is one HMAC.
static bool hmac(digest *out, pqa_bytes key, const pqa_bytes *parts, size_t count) {
    OSSL_PARAM settings[] = {OSSL_PARAM_utf8_string("digest", "SHA256", 0), OSSL_PARAM_END};
    EVP_MAC *algorithm = EVP_MAC_fetch(NULL, "HMAC", NULL);
    EVP_MAC_CTX *mac = algorithm ? EVP_MAC_CTX_new(algorithm) : NULL;
    bool is_done = mac && EVP_MAC_init(mac, key.data, key.len, settings);
    for (size_t i = 0; i < count; i++)
        is_done = is_done && EVP_MAC_update(mac, parts[i].data, parts[i].len);
    is_done = is_done && EVP_MAC_final(mac, out->bytes, &(size_t){0}, sizeof out->bytes);
    EVP_MAC_CTX_free(mac);
    EVP_MAC_free(algorithm);
    return is_done;
}

static bool extract(digest *out, pqa_bytes salt, pqa_bytes label, pqa_bytes material) {
    return hmac(out, salt, (pqa_bytes[]){label, material}, 2);
}

static bool expand(uint8_t *out, uint8_t len, const digest *secret, pqa_bytes label,
                   pqa_bytes info) {
    const pqa_bytes parts[] = {{(uint8_t[]){0, len}, 2}, label, info, BYTES_OF("\x01")};
    digest block;
    const bool is_done = hmac(&block, (pqa_bytes){secret->bytes, sizeof *secret}, parts, 4);
    memcpy(out, block.bytes, len);
    pqa_wipe(&block, sizeof block);
    return is_done;
}

bool hpke_schedule(hpke_context *context, const xwing_secret *ss, pqa_bytes info) {
    struct {
        uint8_t mode;
        digest psk_id_hash, info_hash;
    } setting = {0};
    const pqa_bytes schedule = {(const uint8_t *)&setting, sizeof setting};
    digest secret;
    const bool is_done =
        extract(&setting.psk_id_hash, NOTHING, LABEL("psk_id_hash"), NOTHING) &&
        extract(&setting.info_hash, NOTHING, LABEL("info_hash"), info) &&
        extract(&secret, (pqa_bytes){ss->bytes, sizeof ss->bytes}, LABEL("secret"), NOTHING) &&
        expand(context->key, sizeof context->key, &secret, LABEL("key"), schedule) &&
        expand(context->nonce, sizeof context->nonce, &secret, LABEL("base_nonce"), schedule);
    pqa_wipe(&secret, sizeof secret);
    return is_done;
}

// Passes a file key through the cipher, and leaves the tag to the caller. NULL on failure.
static EVP_CIPHER_CTX *run_cipher(uint8_t *out, const uint8_t *in, const xwing_secret *ss,
                                  bool seals) {
    hpke_context context;
    EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();
    const bool is_done = cipher && hpke_schedule(&context, ss, AGE_INFO) &&
                         EVP_CipherInit_ex2(cipher, EVP_chacha20_poly1305(), context.key,
                                            context.nonce, seals, NULL) &&
                         EVP_CipherUpdate(cipher, out, &(int){0}, in, sizeof(file_key));
    pqa_wipe(&context, sizeof context);
    if (is_done)
        return cipher;
    EVP_CIPHER_CTX_free(cipher);
    return NULL;
}

bool wrap_file_key(wrapped_key *wrapped, const file_key *key, const xwing_secret *ss) {
    EVP_CIPHER_CTX *cipher = run_cipher(wrapped->bytes, key->bytes, ss, true);
    const bool is_done =
        cipher && EVP_CipherFinal_ex(cipher, wrapped->tag, &(int){0}) &&
        EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_GET_TAG, sizeof wrapped->tag, wrapped->tag) > 0;
    EVP_CIPHER_CTX_free(cipher);
    return is_done;
}

bool unwrap_file_key(file_key *key, bool *is_opened, const wrapped_key *wrapped,
                     const xwing_secret *ss) {
    file_key unproven;
    EVP_CIPHER_CTX *cipher = run_cipher(unproven.bytes, wrapped->bytes, ss, false);
    const bool is_done =
        cipher && EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_SET_TAG, sizeof wrapped->tag,
                                      (void *)wrapped->tag) > 0;
    if (is_done && EVP_CipherFinal_ex(cipher, unproven.bytes, &(int){0})) {
        *key = unproven;
        *is_opened = true;
    }
    EVP_CIPHER_CTX_free(cipher);
    pqa_wipe(&unproven, sizeof unproven);
    return is_done;
}
