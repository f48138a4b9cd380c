// Encapsulation and decapsulation, for ML-KEM and for X25519MLKEM768.
#include "key_object.h"
#include "x25519.h"

typedef struct {
    const provider *provider;
    const key_object *key; // OpenSSL keeps it for as long as this context
    bool has_coins;        // the caller's own, for one encapsulation
    uint8_t coins[OPERATION_COIN_BYTES];
} kem_context;

static void *new_context(void *owner) {
    kem_context *self = allocate(owner, sizeof *self);
    if (self)
        self->provider = owner;
    return self;
}

static void free_context(void *self) {
    OPENSSL_clear_free(self, sizeof(kem_context));
}

static int set_params(void *context, const OSSL_PARAM params[]) {
    kem_context *self = context;
    const uint8_t *coins = NULL;
    if (!read_bytes(self->provider, &coins, sizeof self->coins, params, OSSL_KEM_PARAM_IKME))
        return 0;
    if (coins) {
        memcpy(self->coins, coins, sizeof self->coins);
        self->has_coins = true;
    }
    return 1;
}

static const OSSL_PARAM *settable_params(void *self, void *owner) {
    static const OSSL_PARAM known[] = {OSSL_PARAM_octet_string(OSSL_KEM_PARAM_IKME, NULL, 0),
                                       OSSL_PARAM_END};
    (void)self, (void)owner;
    return known;
}

static int begin_encapsulation(void *context, void *key, const OSSL_PARAM params[]) {
    kem_context *self = context;
    self->key = key;
    return key_require(key, PUBLIC_PART) && set_params(self, params);
}

static int begin_decapsulation(void *context, void *key, const OSSL_PARAM params[]) {
    kem_context *self = context;
    (void)params;
    self->key = key;
    return key_require(key, PRIVATE_PART);
}

static bool take_coins(kem_context *self, uint8_t *coins) {
    if (!self->has_coins)
        return draw_coins(self->provider, coins, sizeof self->coins);
    memcpy(coins, self->coins, sizeof self->coins);
    pqa_wipe(self->coins, sizeof self->coins);
    self->has_coins = false;
    return true;
}

static bool encapsulate_with(kem_context *self, request *encaps, uint8_t *ct, uint8_t *secret) {
    const pqa_set *set = encaps->set;
    const uint8_t *pk = self->key->parts[PUBLIC_PART];
    memcpy(encaps->pk, pk, set->public_key_bytes);
    if (!take_coins(self, encaps->coins) || !run_request(self->provider, encaps))
        return false;
    memcpy(ct, encaps->text, set->ciphertext_bytes);
    memcpy(secret, encaps->secret, set->secret_bytes);
    if (!self->key->algorithm->has_x25519)
        return true;

    uint8_t ephemeral[X25519_BYTES];
    const bool is_done = draw_coins(self->provider, ephemeral, sizeof ephemeral) &&
                         x25519(self->provider, ct + set->ciphertext_bytes,
                                secret + set->secret_bytes, ephemeral, pk + set->public_key_bytes);
    pqa_wipe(ephemeral, sizeof ephemeral);
    return is_done;
}

static bool decapsulate_with(const kem_context *self, request *decaps, uint8_t *secret,
                             const uint8_t *ct) {
    const pqa_set *set = decaps->set;
    const uint8_t *sk = self->key->parts[PRIVATE_PART];
    memcpy(decaps->sk, sk, set->private_key_bytes);
    memcpy(decaps->text, ct, set->ciphertext_bytes);
    if (!run_request(self->provider, decaps))
        return false;
    memcpy(secret, decaps->secret, set->secret_bytes);
    return !self->key->algorithm->has_x25519 ||
           x25519(self->provider, NULL, secret + set->secret_bytes, sk + set->private_key_bytes,
                  ct + set->ciphertext_bytes);
}

// Without a buffer, these two only give the lengths.

static int encapsulate(void *context, uint8_t *ct, size_t *ct_len, uint8_t *secret,
                       size_t *secret_len) {
    kem_context *self = context;
    const size_t secret_bytes = key_secret_bytes(self->key);
    if (!claim_room(self->provider, ct, ct_len, key_text_bytes(self->key), "ciphertext") ||
        !claim_room(self->provider, ct ? secret : NULL, secret_len, secret_bytes, "secret"))
        return 0;
    if (!ct)
        return 1;
    request *encaps = new_request(self->provider, PQA_OP_ENCAPS, self->key->set);
    const bool is_done = encaps && encapsulate_with(self, encaps, ct, secret);
    free_request(encaps);
    if (!is_done)
        pqa_wipe(secret, secret_bytes);
    return is_done;
}

static int decapsulate(void *context, uint8_t *secret, size_t *secret_len, const uint8_t *ct,
                       size_t ct_len) {
    const kem_context *self = context;
    const size_t secret_bytes = key_secret_bytes(self->key);
    // As in the default provider, a caller that gives no length vouches for its buffer.
    if (secret_len && !claim_room(self->provider, secret, secret_len, secret_bytes, "secret"))
        return 0;
    if (!secret)
        return 1;
    if (ct_len != key_text_bytes(self->key))
        return FAIL(self->provider, REASON_ARGUMENT, "the ciphertext has %zu bytes, and needs %zu",
                    ct_len, key_text_bytes(self->key));
    request *decaps = new_request(self->provider, PQA_OP_DECAPS, self->key->set);
    const bool is_done = decaps && decapsulate_with(self, decaps, secret, ct);
    free_request(decaps);
    if (!is_done)
        pqa_wipe(secret, secret_bytes);
    return is_done;
}

const OSSL_DISPATCH kem_functions[] = {FUNCTION(KEM_NEWCTX, new_context),
                                       FUNCTION(KEM_FREECTX, free_context),
                                       FUNCTION(KEM_SET_CTX_PARAMS, set_params),
                                       FUNCTION(KEM_SETTABLE_CTX_PARAMS, settable_params),
                                       FUNCTION(KEM_ENCAPSULATE_INIT, begin_encapsulation),
                                       FUNCTION(KEM_ENCAPSULATE, encapsulate),
                                       FUNCTION(KEM_DECAPSULATE_INIT, begin_decapsulation),
                                       FUNCTION(KEM_DECAPSULATE, decapsulate),
                                       OSSL_DISPATCH_END};
