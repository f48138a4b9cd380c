#include "xwing.h"

#include <openssl/evp.h>
#include <string.h>

#include "support/blob.h"

enum { SECRET_BYTES = 32 };

typedef struct {
    uint8_t mlkem_seed[64], x25519[X25519_BYTES];
} expanded_seed;

// What the combiner hashes.
typedef struct {
    uint8_t mlkem_secret[SECRET_BYTES], x25519_secret[X25519_BYTES];
    uint8_t share[X25519_BYTES], recipient[X25519_BYTES], label[6];
} transcript;

static bool check_host(xwing_device *on, bool is_done) {
    if (!is_done)
        snprintf(on->failure, sizeof on->failure, "out of memory, or a failure in OpenSSL");
    return is_done;
}

static bool check_device(xwing_device *on, pqa_status status) {
    on->ran_on = pqa_last_report(on->device)->ran_on;
    if (status != PQA_OK)
        snprintf(on->failure, sizeof on->failure, "%s", pqa_last_error(on->device));
    return status == PQA_OK;
}

static void count_operation(xwing_device *on) {
    on->cycles += pqa_last_report(on->device)->cycles;
    on->key_cycles += pqa_last_report(on->device)->key_load_cycles;
}

static bool expand(expanded_seed *expanded, const xwing_seed *seed) {
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    const bool is_done = hash && EVP_DigestInit_ex2(hash, EVP_shake256(), NULL) &&
                         EVP_DigestUpdate(hash, seed->bytes, sizeof seed->bytes) &&
                         EVP_DigestFinalXOF(hash, (uint8_t *)expanded, sizeof *expanded);
    EVP_MD_CTX_free(hash);
    return is_done;
}

// NULL on failure.
static EVP_PKEY *x25519_pair(uint8_t public_half[X25519_BYTES],
                             const uint8_t scalar[X25519_BYTES]) {
    EVP_PKEY *pair = EVP_PKEY_new_raw_private_key(EVP_PKEY_X25519, NULL, scalar, X25519_BYTES);
    if (pair && EVP_PKEY_get_raw_public_key(pair, public_half, &(size_t){X25519_BYTES}))
        return pair;
    EVP_PKEY_free(pair);
    return NULL;
}

// Completes the transcript and hashes it. OpenSSL refuses a peer of low order.
static bool combine(xwing_secret *ss, transcript *parts, EVP_PKEY *own, const uint8_t *peer_bytes) {
    EVP_PKEY *peer = EVP_PKEY_new_raw_public_key(EVP_PKEY_X25519, NULL, peer_bytes, X25519_BYTES);
    EVP_PKEY_CTX *exchange = EVP_PKEY_CTX_new(own, NULL);
    const bool is_ready = peer && exchange && EVP_PKEY_derive_init(exchange) > 0 &&
                          EVP_PKEY_derive_set_peer(exchange, peer) > 0;
    ss->is_valid =
        is_ready && EVP_PKEY_derive(exchange, parts->x25519_secret, &(size_t){X25519_BYTES}) > 0;
    EVP_PKEY_CTX_free(exchange);
    EVP_PKEY_free(peer);
    memcpy(parts->label, "\\.//^\\", sizeof parts->label);
    return is_ready && EVP_Digest(parts, sizeof *parts, ss->bytes, NULL, EVP_sha3_256(), NULL);
}

bool xwing_derive(xwing_device *on, xwing_public_key *pk, const xwing_seed *seed) {
    expanded_seed key;
    EVP_PKEY *pair = expand(&key, seed) ? x25519_pair(pk->x25519, key.x25519) : NULL;
    const bool is_done =
        check_host(on, pair) &&
        check_device(on, pqa_derive_public_key(on->device, pk->mlkem, sizeof pk->mlkem,
                                               pqa_set_find(XWING_SET), key.mlkem_seed,
                                               sizeof key.mlkem_seed));
    on->key_cycles += pqa_last_report(on->device)->cycles;
    EVP_PKEY_free(pair);
    pqa_wipe(&key, sizeof key);
    return is_done;
}

bool xwing_encaps(xwing_device *on, xwing_ciphertext *ct, xwing_secret *ss,
                  const xwing_public_key *pk, const xwing_coins *coins) {
    transcript parts = {0};
    EVP_PKEY *ephemeral = x25519_pair(ct->x25519, coins->x25519);
    memcpy(parts.share, ct->x25519, X25519_BYTES);
    memcpy(parts.recipient, pk->x25519, X25519_BYTES);
    const bool is_done =
        check_host(on, ephemeral) &&
        check_device(on, pqa_encaps_with_key(on->device, ct->mlkem, sizeof ct->mlkem,
                                             parts.mlkem_secret, SECRET_BYTES,
                                             pqa_set_find(XWING_SET), pk->mlkem, sizeof pk->mlkem,
                                             coins->mlkem, sizeof coins->mlkem)) &&
        check_host(on, combine(ss, &parts, ephemeral, pk->x25519) && ss->is_valid);
    count_operation(on);
    EVP_PKEY_free(ephemeral);
    pqa_wipe(&parts, sizeof parts);
    return is_done;
}

static bool decaps_mlkem(xwing_device *on, blob *secrets, size_t count, const xwing_ciphertext *ct,
                         const expanded_seed *seed) {
    blob stream = {0};
    pqa_key *key = NULL;
    bool is_done = check_host(on, blob_try_allocate(&stream, count * sizeof ct->mlkem) &&
                                      blob_try_allocate(secrets, count * SECRET_BYTES));
    for (size_t i = 0; is_done && i < count; i++)
        memcpy(stream.data + i * sizeof ct->mlkem, ct[i].mlkem, sizeof ct->mlkem);
    is_done = is_done &&
              check_device(on, pqa_key_load_private(on->device, &key, pqa_set_find(XWING_SET),
                                                    seed->mlkem_seed, sizeof seed->mlkem_seed)) &&
              check_device(on, pqa_decaps_batch(key, count, NULL, secrets->data, secrets->len,
                                                stream.data, stream.len));
    count_operation(on);
    pqa_key_free(key);
    blob_free(&stream);
    return is_done;
}

bool xwing_decaps(xwing_device *on, size_t count, xwing_secret *ss, const xwing_ciphertext *ct,
                  const xwing_seed *seed) {
    expanded_seed key;
    transcript parts = {0};
    blob secrets = {0};
    EVP_PKEY *pair = expand(&key, seed) ? x25519_pair(parts.recipient, key.x25519) : NULL;
    bool is_done = check_host(on, pair) && decaps_mlkem(on, &secrets, count, ct, &key);
    for (size_t i = 0; is_done && i < count; i++) {
        memcpy(parts.mlkem_secret, secrets.data + i * SECRET_BYTES, SECRET_BYTES);
        memcpy(parts.share, ct[i].x25519, X25519_BYTES);
        is_done = check_host(on, combine(&ss[i], &parts, pair, ct[i].x25519));
    }
    EVP_PKEY_free(pair);
    blob_free(&secrets);
    pqa_wipe(&key, sizeof key);
    pqa_wipe(&parts, sizeof parts);
    return is_done;
}
