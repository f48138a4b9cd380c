// One caller at a time: the same bytes as the default provider's, and bad input refused.
#include <openssl/rand.h>

#include "cases.h"

static bool is_hybrid(const char *name) {
    return strstr(name, "X25519");
}

static bytes random_bytes(size_t len) {
    bytes made = {.len = len};
    CHECK(RAND_bytes(made.data, (int)len) > 0);
    return made;
}

static bytes part_of(const EVP_PKEY *key, const char *name) {
    bytes part;
    CHECK(EVP_PKEY_get_octet_string_param(key, name, part.data, sizeof part.data, &part.len));
    return part;
}

static bytes public_part(const EVP_PKEY *key) {
    return part_of(key, OSSL_PKEY_PARAM_PUB_KEY);
}

// NULL if it is refused.
static EVP_PKEY *import(const char *name, OSSL_PARAM *params) {
    EVP_PKEY *key = NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, name, OURS);
    CHECK(EVP_PKEY_fromdata_init(context) > 0);
    const bool is_taken = EVP_PKEY_fromdata(context, &key, EVP_PKEY_KEYPAIR, params) > 0;
    EVP_PKEY_CTX_free(context);
    return is_taken ? key : NULL;
}

static bool passes(int (*check)(EVP_PKEY_CTX *), EVP_PKEY *key) {
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, OURS);
    const bool is_good = check(context) > 0;
    EVP_PKEY_CTX_free(context);
    return is_good;
}

static void check_same_and_free(EVP_PKEY *key, const EVP_PKEY *expected) {
    CHECK(key && EVP_PKEY_eq(key, expected) == 1 && passes(EVP_PKEY_check, key));
    const bytes found = part_of(key, OSSL_PKEY_PARAM_PRIV_KEY);
    const bytes wanted = part_of(expected, OSSL_PKEY_PARAM_PRIV_KEY);
    CHECK(are_same(&found, &wanted));
    EVP_PKEY_free(key);
}

void keys_case(const char *name) {
    EVP_PKEY *theirs = generate(THEIRS, name, NULL), *other = generate(OURS, name, NULL);
    CHECK(EVP_PKEY_eq(other, theirs) == 0);
    CHECK(EVP_PKEY_get_bits(other) == EVP_PKEY_get_bits(theirs));
    CHECK(EVP_PKEY_get_security_bits(other) == EVP_PKEY_get_security_bits(theirs));
    CHECK(EVP_PKEY_get_security_category(other) == EVP_PKEY_get_security_category(theirs));
    CHECK(EVP_PKEY_get_size(other) == EVP_PKEY_get_size(theirs));
    check_same_and_free(EVP_PKEY_dup(other), other);

    bytes sk = part_of(theirs, OSSL_PKEY_PARAM_PRIV_KEY), other_pk = public_part(other);
    check_same_and_free(import(name, BYTES_PARAM("priv", sk)), theirs);
    if (!is_hybrid(name)) {
        bytes seed = part_of(theirs, "seed");
        check_same_and_free(generate(OURS, name, BYTES_PARAM("seed", seed)), theirs);
        check_same_and_free(import(name, BYTES_PARAM("seed", seed)), theirs);
    }

    EVP_PKEY *only_public = import(name, BYTES_PARAM("pub", other_pk));
    CHECK(EVP_PKEY_eq(only_public, other) == 1 && passes(EVP_PKEY_public_check, only_public));
    CHECK(!passes(EVP_PKEY_private_check, only_public));
    CHECK(!EVP_PKEY_set1_encoded_public_key(other, other_pk.data, other_pk.len));
    CHECK(was_raised("cannot be changed"));

    OSSL_PARAM mixed[] = {OSSL_PARAM_octet_string("priv", sk.data, sk.len),
                          OSSL_PARAM_octet_string("pub", other_pk.data, other_pk.len),
                          OSSL_PARAM_END};
    CHECK(!import(name, mixed) && was_raised("the public key does not belong to the private key"));
    sk.data[200] ^= 1; // in the secret vector of either scheme
    CHECK(!import(name, BYTES_PARAM("priv", sk)) && was_raised("key"));
    other_pk.len--;
    CHECK(!import(name, BYTES_PARAM("pub", other_pk)) && was_raised("bytes, and needs"));
    EVP_PKEY_free(only_public);
    EVP_PKEY_free(other);
    EVP_PKEY_free(theirs);
}

static void check_bad_shares(const char *name, EVP_PKEY *key) {
    bytes pk = public_part(key), ct = ROOM, secret = ROOM;
    if (is_hybrid(name)) {
        memset(pk.data + pk.len - 32, 0, 32);
        EVP_PKEY *small_order = import(name, BYTES_PARAM("pub", pk));
        CHECK(!encapsulate(OURS, small_order, &ct, &secret, NULL) && was_raised("X25519"));
        CHECK(are_same(&secret, &(bytes){.len = 64}));
        EVP_PKEY_free(small_order);
    }
    memset(pk.data, 0xff, 2); // a coefficient above the modulus
    EVP_PKEY *malformed = import(name, BYTES_PARAM("pub", pk));
    CHECK(!passes(EVP_PKEY_public_check, malformed) && was_raised("key"));
    CHECK(!encapsulate(OURS, malformed, &ct, &secret, NULL) && was_raised("encaps of ml-kem"));
    CHECK(!decapsulate(OURS, malformed, &secret, &ct) && was_raised("needs a private key"));
    EVP_PKEY_free(malformed);
}

void kem_case(const char *name) {
    EVP_PKEY *key = generate(OURS, name, NULL);
    bytes ct = ROOM, sent = ROOM, found = ROOM, expected = ROOM;
    CHECK(encapsulate(OURS, key, &ct, &sent, NULL) && decapsulate(THEIRS, key, &found, &ct));
    CHECK(are_same(&sent, &found));
    CHECK(encapsulate(THEIRS, key, &ct, &sent, NULL) && decapsulate(OURS, key, &found, &ct));
    CHECK(are_same(&sent, &found));
    ct.data[0] ^= 1;
    CHECK(decapsulate(OURS, key, &found, &ct) && decapsulate(THEIRS, key, &expected, &ct));
    CHECK(are_same(&found, &expected) && !are_same(&found, &sent));
    if (!is_hybrid(name)) {
        bytes coins = random_bytes(32);
        CHECK(encapsulate(OURS, key, &ct, &sent, BYTES_PARAM("ikme", coins)));
        expected = ROOM;
        CHECK(encapsulate(THEIRS, key, &expected, &found, BYTES_PARAM("ikme", coins)));
        CHECK(are_same(&ct, &expected) && are_same(&sent, &found));
    }

    found.len--;
    CHECK(!decapsulate(OURS, key, &found, &ct) && was_raised("the secret needs a buffer"));
    CHECK(!encapsulate(OURS, key, &ct, &found, NULL) && was_raised("the secret needs a buffer"));
    ct.len--;
    CHECK(!decapsulate(OURS, key, &sent, &ct) && was_raised("the ciphertext has"));
    CHECK(!encapsulate(OURS, key, &ct, &sent, NULL) && was_raised("ciphertext needs a buffer"));
    check_bad_shares(name, key);
    EVP_PKEY_free(key);
}

static void check_same_signature(EVP_PKEY *key, const bytes *message, const OSSL_PARAM *params) {
    bytes found = ROOM, expected = ROOM;
    CHECK(sign(OURS, key, &found, message, params) &&
          sign(THEIRS, key, &expected, message, params));
    CHECK(are_same(&found, &expected) && verify(OURS, key, &found, message, params));
}

// A copy of the context, taken in the middle, must end the message alike.
static void check_pieces(const char *name, EVP_PKEY *key, const bytes *message) {
    EVP_SIGNATURE *scheme = EVP_SIGNATURE_fetch(NULL, name, OURS);
    EVP_PKEY_CTX *first = EVP_PKEY_CTX_new_from_pkey(NULL, key, OURS);
    bytes signature = ROOM;
    CHECK(EVP_PKEY_sign_message_init(first, scheme, NULL) > 0);
    CHECK(EVP_PKEY_sign_message_update(first, message->data, 7) > 0);
    EVP_PKEY_CTX *copy = EVP_PKEY_CTX_dup(first);
    CHECK(EVP_PKEY_sign_message_update(copy, message->data + 7, message->len - 7) > 0);
    CHECK(EVP_PKEY_sign_message_final(copy, signature.data, &signature.len) > 0);
    CHECK(verify(THEIRS, key, &signature, message, NULL));
    for (size_t len = message->len - 1; len <= message->len; len++) {
        CHECK(EVP_PKEY_verify_message_init(first, scheme, NULL) > 0);
        CHECK(EVP_PKEY_CTX_set_signature(first, signature.data, signature.len) > 0);
        CHECK(EVP_PKEY_verify_message_update(first, message->data, len) > 0);
        CHECK(EVP_PKEY_verify_message_final(first) == (len == message->len));
    }
    EVP_PKEY_CTX_free(copy);
    EVP_PKEY_CTX_free(first);
    EVP_SIGNATURE_free(scheme);
}

void signature_case(const char *name) {
    EVP_PKEY *key = generate(OURS, name, NULL);
    bytes message = random_bytes(999), context = random_bytes(255), coins = random_bytes(32),
          mu = random_bytes(64), first = ROOM, second = ROOM;
    int no = 0, yes = 1;
    const OSSL_PARAM fixed = OSSL_PARAM_int("deterministic", &yes), end = OSSL_PARAM_END;
    const OSSL_PARAM from_mu[] = {fixed, OSSL_PARAM_int("mu", &yes), end};
    check_same_signature(key, &(bytes){0}, BYTES_PARAM("test-entropy", coins));
    check_same_signature(key, &message,
                         (OSSL_PARAM[]){fixed, *BYTES_PARAM("context-string", context), end});
    check_same_signature(key, &message,
                         (OSSL_PARAM[]){fixed, OSSL_PARAM_int("message-encoding", &no), end});
    check_same_signature(key, &mu, from_mu);
    check_pieces(name, key, &message);

    CHECK(sign(OURS, key, &first, &message, NULL) && sign(OURS, key, &second, &message, NULL));
    CHECK(!are_same(&first, &second) && verify(THEIRS, key, &first, &message, NULL));
    CHECK(!verify(OURS, key, &first, &message, BYTES_PARAM("context-string", context)));
    first.len--;
    CHECK(!verify(OURS, key, &first, &message, NULL));
    CHECK(!sign(OURS, key, &first, &message, NULL) && was_raised("signature needs a buffer"));
    for (mu.len = 63; mu.len <= 65; mu.len += 2)
        CHECK(!sign(OURS, key, &second, &mu, from_mu) && was_raised("mu must have 64 bytes"));
    context.len++;
    CHECK(!sign(OURS, key, &second, &message, BYTES_PARAM("context-string", context)));
    CHECK(was_raised("at most 255 bytes"));
    bytes pk = public_part(key);
    EVP_PKEY *only_public = import(name, BYTES_PARAM("pub", pk));
    CHECK(!sign(OURS, only_public, &second, &message, NULL) && was_raised("needs a private key"));
    EVP_PKEY_free(only_public);
    EVP_PKEY_free(key);
}
