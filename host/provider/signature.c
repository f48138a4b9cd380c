// Signing and verifying with ML-DSA. The CPU hashes the message to FIPS 204's mu, and the device
// does the rest. So a message may have any length, and holds up no other caller while it arrives.
#include <openssl/evp.h>
#include <openssl/x509.h>

#include "key_object.h"

enum { KEY_HASH_BYTES = 64, MOST_CONTEXT_BYTES = 255 };

typedef struct {
    const provider *provider;
    const key_object *key; // OpenSSL keeps it for as long as this context

    uint8_t context[MOST_CONTEXT_BYTES];
    size_t context_len;
    int is_deterministic, adds_prefix, takes_mu;
    bool has_coins;
    uint8_t coins[OPERATION_COIN_BYTES];
    // What a message in pieces is verified against. Its length is 0 unless it is the right one.
    uint8_t signature[MOST_TEXT_BYTES];
    size_t signature_len;

    // The message so far: its hash, or with `takes_mu` its bytes.
    EVP_MD_CTX *hash;
    uint8_t mu[PQA_MU_BYTES];
    size_t mu_len;
} signature_context;

// ---- The context ----

static void *new_context(void *owner, const char *properties) {
    signature_context *self = allocate(owner, sizeof *self);
    (void)properties;
    if (self) {
        self->provider = owner;
        self->adds_prefix = 1;
    }
    return self;
}

static void drop_message(signature_context *self) {
    EVP_MD_CTX_free(self->hash);
    self->hash = NULL;
    self->mu_len = 0;
}

static void free_context(void *self) {
    if (self)
        drop_message(self);
    OPENSSL_clear_free(self, sizeof(signature_context));
}

static void *duplicate_context(void *context) {
    const signature_context *from = context;
    signature_context *self = allocate(from->provider, sizeof *self);
    if (!self)
        return NULL;
    *self = *from;
    self->hash = from->hash ? EVP_MD_CTX_dup(from->hash) : NULL;
    if (self->hash || !from->hash)
        return self;
    free_context(self);
    return NULL;
}

static bool read_flag(const signature_context *self, int *flag, const OSSL_PARAM params[],
                      const char *name) {
    const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, name);
    return !param || OSSL_PARAM_get_int(param, flag) ||
           FAIL(self->provider, REASON_ARGUMENT, "%s must be 0 or 1", name);
}

static bool read_context(signature_context *self, const OSSL_PARAM params[]) {
    const OSSL_PARAM *param = OSSL_PARAM_locate_const(params, OSSL_SIGNATURE_PARAM_CONTEXT_STRING);
    void *room = self->context;
    size_t len;
    if (!param)
        return true;
    if (!OSSL_PARAM_get_octet_string(param, &room, sizeof self->context, &len))
        return FAIL(self->provider, REASON_ARGUMENT, "a context is a string of at most %d bytes",
                    MOST_CONTEXT_BYTES);
    self->context_len = len;
    return true;
}

// A signature of the wrong length is no error here. It fails to verify, like any other wrong one.
static void keep_signature(signature_context *self, const void *bytes, size_t len) {
    self->signature_len = len == key_text_bytes(self->key) ? len : 0;
    if (self->signature_len)
        memcpy(self->signature, bytes, len);
}

static int set_params(void *context, const OSSL_PARAM params[]) {
    signature_context *self = context;
    const uint8_t *coins = NULL;
    if (!read_context(self, params) ||
        !read_flag(self, &self->is_deterministic, params, OSSL_SIGNATURE_PARAM_DETERMINISTIC) ||
        !read_flag(self, &self->adds_prefix, params, OSSL_SIGNATURE_PARAM_MESSAGE_ENCODING) ||
        !read_flag(self, &self->takes_mu, params, OSSL_SIGNATURE_PARAM_MU) ||
        !read_bytes(self->provider, &coins, sizeof self->coins, params,
                    OSSL_SIGNATURE_PARAM_TEST_ENTROPY))
        return 0;
    if (coins) {
        memcpy(self->coins, coins, sizeof self->coins);
        self->has_coins = true;
    }
    const OSSL_PARAM *signature = OSSL_PARAM_locate_const(params, OSSL_SIGNATURE_PARAM_SIGNATURE);
    if (signature)
        keep_signature(self, signature->data, signature->data_size);
    return 1;
}

static const OSSL_PARAM *settable_params(void *self, void *owner) {
    static const OSSL_PARAM known[] = {
        OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, NULL, 0),
        OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_DETERMINISTIC, NULL),
        OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_MESSAGE_ENCODING, NULL),
        OSSL_PARAM_int(OSSL_SIGNATURE_PARAM_MU, NULL),
        OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_TEST_ENTROPY, NULL, 0),
        OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_SIGNATURE, NULL, 0),
        OSSL_PARAM_END};
    (void)self, (void)owner;
    return known;
}

// A certificate names its signature by the set's identifier, with no parameters.
static int get_params(void *context, OSSL_PARAM params[]) {
    const signature_context *self = context;
    OSSL_PARAM *param = OSSL_PARAM_locate(params, OSSL_SIGNATURE_PARAM_ALGORITHM_ID);
    if (!param)
        return 1;
    X509_ALGOR *identifier = X509_ALGOR_new();
    uint8_t *der = NULL;
    const bool is_set =
        identifier &&
        X509_ALGOR_set0(identifier, OBJ_txt2obj(self->key->set->oid, 1), V_ASN1_UNDEF, NULL);
    const int len = is_set ? i2d_X509_ALGOR(identifier, &der) : 0;
    const bool is_given = len > 0 && OSSL_PARAM_set_octet_string(param, der, (size_t)len);
    OPENSSL_free(der);
    X509_ALGOR_free(identifier);
    return is_given;
}

static const OSSL_PARAM *gettable_params(void *self, void *owner) {
    static const OSSL_PARAM known[] = {
        OSSL_PARAM_octet_string(OSSL_SIGNATURE_PARAM_ALGORITHM_ID, NULL, 0), OSSL_PARAM_END};
    (void)self, (void)owner;
    return known;
}

// Without a key, it starts anew with the last one.
static int begin(void *context, void *key, const OSSL_PARAM params[]) {
    signature_context *self = context;
    drop_message(self);
    self->takes_mu = 0;
    self->signature_len = 0;
    if (key)
        self->key = key;
    if (!self->key)
        return FAIL(self->provider, REASON_KEY, "no key is given");
    return key_require(self->key, PUBLIC_PART) && set_params(self, params);
}

static int begin_with_digest(void *context, const char *digest, void *key,
                             const OSSL_PARAM params[]) {
    const signature_context *self = context;
    if (digest && *digest)
        return FAIL(self->provider, REASON_ARGUMENT, "ML-DSA takes no digest, such as %s", digest);
    return begin(context, key, params);
}

// ---- The message ----

// mu is the hash of: the hash of the public key, a zero, the context's length, the context, and
// the message. "message-encoding" 0 leaves the three in the middle to the caller.
static bool start_hash(signature_context *self) {
    const uint8_t prefix[] = {0, (uint8_t)self->context_len};
    uint8_t key_hash[KEY_HASH_BYTES];
    EVP_MD *shake = EVP_MD_fetch(self->provider->library, "SHAKE-256", NULL);
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    const bool is_started =
        shake && hash && EVP_DigestInit_ex2(hash, shake, NULL) &&
        EVP_DigestUpdate(hash, self->key->parts[PUBLIC_PART], self->key->set->public_key_bytes) &&
        EVP_DigestFinalXOF(hash, key_hash, sizeof key_hash) &&
        EVP_DigestInit_ex2(hash, shake, NULL) &&
        EVP_DigestUpdate(hash, key_hash, sizeof key_hash) &&
        (!self->adds_prefix || (EVP_DigestUpdate(hash, prefix, sizeof prefix) &&
                                EVP_DigestUpdate(hash, self->context, self->context_len)));
    EVP_MD_free(shake);
    if (is_started)
        self->hash = hash;
    else
        EVP_MD_CTX_free(hash);
    return is_started || FAIL(self->provider, REASON_SYSTEM,
                              "OpenSSL has no SHAKE-256. Is its default provider active?");
}

static bool fail_mu_length(const signature_context *self) {
    return FAIL(self->provider, REASON_ARGUMENT, "mu must have %d bytes", PQA_MU_BYTES);
}

static int absorb(void *context, const uint8_t *piece, size_t len) {
    signature_context *self = context;
    if (!self->takes_mu)
        return (self->hash || start_hash(self)) && EVP_DigestUpdate(self->hash, piece, len);
    if (len > sizeof self->mu - self->mu_len)
        return fail_mu_length(self);
    if (len > 0)
        memcpy(self->mu + self->mu_len, piece, len);
    self->mu_len += len;
    return 1;
}

// Ends the message with its last piece, whatever the result. NULL after an error.
static request *end_message(signature_context *self, pqa_operation operation, const uint8_t *piece,
                            size_t len) {
    const bool has_mu =
        absorb(self, piece, len) &&
        (self->takes_mu ? self->mu_len == sizeof self->mu || fail_mu_length(self)
                        : EVP_DigestFinalXOF(self->hash, self->mu, sizeof self->mu));
    drop_message(self);
    request *made = has_mu ? new_request(self->provider, operation, self->key->set) : NULL;
    if (made)
        memcpy(made->mu, self->mu, sizeof made->mu);
    return made;
}

// ---- The operations ----

static bool sign_with(const signature_context *self, request *signing, uint8_t *signature) {
    memcpy(signing->sk, self->key->parts[PRIVATE_PART], signing->set->private_key_bytes);
    // A new request's coins are zero, which is the deterministic variant.
    if (self->has_coins)
        memcpy(signing->coins, self->coins, sizeof self->coins);
    else if (!self->is_deterministic &&
             !draw_coins(self->provider, signing->coins, OPERATION_COIN_BYTES))
        return false;
    if (!run_request(self->provider, signing))
        return false;
    memcpy(signature, signing->text, signing->set->signature_bytes);
    return true;
}

// Without a buffer, it only gives the length.
static int sign(void *context, uint8_t *signature, size_t *len, size_t room, const uint8_t *message,
                size_t message_len) {
    signature_context *self = context;
    if (!key_require(self->key, PRIVATE_PART) ||
        !claim_room(self->provider, signature, &room, key_text_bytes(self->key), "signature"))
        return 0;
    *len = room;
    if (!signature)
        return 1;
    request *signing = end_message(self, PQA_OP_SIGN, message, message_len);
    const bool is_done = signing && sign_with(self, signing, signature);
    free_request(signing);
    return is_done;
}

static int verify(void *context, const uint8_t *signature, size_t len, const uint8_t *message,
                  size_t message_len) {
    signature_context *self = context;
    const pqa_set *set = self->key->set;
    request *verifying = end_message(self, PQA_OP_VERIFY, message, message_len);
    bool is_valid = verifying && len == set->signature_bytes;
    if (is_valid) {
        memcpy(verifying->pk, self->key->parts[PUBLIC_PART], set->public_key_bytes);
        memcpy(verifying->text, signature, len);
        is_valid = run_request(self->provider, verifying);
    }
    free_request(verifying);
    return is_valid;
}

static int finish_signing(void *self, uint8_t *signature, size_t *len, size_t room) {
    return sign(self, signature, len, room, NULL, 0);
}

static int finish_verifying(void *context) {
    signature_context *self = context;
    return verify(self, self->signature, self->signature_len, NULL, 0);
}

const OSSL_DISPATCH signature_functions[] = {
    FUNCTION(SIGNATURE_NEWCTX, new_context),
    FUNCTION(SIGNATURE_FREECTX, free_context),
    FUNCTION(SIGNATURE_DUPCTX, duplicate_context),
    FUNCTION(SIGNATURE_SET_CTX_PARAMS, set_params),
    FUNCTION(SIGNATURE_SETTABLE_CTX_PARAMS, settable_params),
    FUNCTION(SIGNATURE_GET_CTX_PARAMS, get_params),
    FUNCTION(SIGNATURE_GETTABLE_CTX_PARAMS, gettable_params),
    FUNCTION(SIGNATURE_SIGN_MESSAGE_INIT, begin),
    FUNCTION(SIGNATURE_SIGN_MESSAGE_UPDATE, absorb),
    FUNCTION(SIGNATURE_SIGN_MESSAGE_FINAL, finish_signing),
    FUNCTION(SIGNATURE_SIGN, sign),
    FUNCTION(SIGNATURE_VERIFY_MESSAGE_INIT, begin),
    FUNCTION(SIGNATURE_VERIFY_MESSAGE_UPDATE, absorb),
    FUNCTION(SIGNATURE_VERIFY_MESSAGE_FINAL, finish_verifying),
    FUNCTION(SIGNATURE_VERIFY, verify),
    FUNCTION(SIGNATURE_DIGEST_SIGN_INIT, begin_with_digest),
    FUNCTION(SIGNATURE_DIGEST_SIGN, sign),
    FUNCTION(SIGNATURE_DIGEST_VERIFY_INIT, begin_with_digest),
    FUNCTION(SIGNATURE_DIGEST_VERIFY, verify),
    OSSL_DISPATCH_END};
