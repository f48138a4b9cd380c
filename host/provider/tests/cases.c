// Usage: cases CASE ALGORITHM. OPENSSL_CONF must activate both providers.
#include "cases.h"

#include <openssl/err.h>
#include <stdlib.h>

void fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    ERR_print_errors_fp(stderr);
    _Exit(1);
}

bool was_raised(const char *words) {
    bool is_found = false;
    for (const char *text; ERR_get_error_all(NULL, NULL, NULL, &text, NULL);)
        is_found |= strstr(text, words) != NULL;
    return is_found;
}

bool are_same(const bytes *a, const bytes *b) {
    return a->len == b->len && memcmp(a->data, b->data, a->len) == 0;
}

EVP_PKEY *generate(const char *by, const char *name, const OSSL_PARAM *params) {
    EVP_PKEY *key = NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, name, by);
    CHECK(EVP_PKEY_keygen_init(context) > 0);
    CHECK(!params || EVP_PKEY_CTX_set_params(context, params) > 0);
    CHECK(EVP_PKEY_generate(context, &key) > 0);
    EVP_PKEY_CTX_free(context);
    return key;
}

bool encapsulate(const char *by, EVP_PKEY *key, bytes *ct, bytes *secret,
                 const OSSL_PARAM *params) {
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, by);
    const bool is_done =
        EVP_PKEY_encapsulate_init(context, params) > 0 &&
        EVP_PKEY_encapsulate(context, ct->data, &ct->len, secret->data, &secret->len) > 0;
    EVP_PKEY_CTX_free(context);
    return is_done;
}

bool decapsulate(const char *by, EVP_PKEY *key, bytes *secret, const bytes *ct) {
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, by);
    const bool is_done =
        EVP_PKEY_decapsulate_init(context, NULL) > 0 &&
        EVP_PKEY_decapsulate(context, secret->data, &secret->len, ct->data, ct->len) > 0;
    EVP_PKEY_CTX_free(context);
    return is_done;
}

bool sign(const char *by, EVP_PKEY *key, bytes *signature, const bytes *message,
          const OSSL_PARAM *params) {
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    const bool is_done =
        EVP_DigestSignInit_ex(context, NULL, NULL, NULL, by, key, params) > 0 &&
        EVP_DigestSign(context, signature->data, &signature->len, message->data, message->len) > 0;
    EVP_MD_CTX_free(context);
    return is_done;
}

bool verify(const char *by, EVP_PKEY *key, const bytes *signature, const bytes *message,
            const OSSL_PARAM *params) {
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    const bool is_valid =
        EVP_DigestVerifyInit_ex(context, NULL, NULL, NULL, by, key, params) > 0 &&
        EVP_DigestVerify(context, signature->data, signature->len, message->data, message->len) > 0;
    EVP_MD_CTX_free(context);
    return is_valid;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(const char *algorithm);
    } cases[] = {{"keys", keys_case},
                 {"kem", kem_case},
                 {"signature", signature_case},
                 {"threads", threads_case},
                 {"crowd", crowd_case},
                 {"workers", workers_case},
                 {"killed-worker", killed_worker_case},
                 {"exit", exit_case}};
    // Before any fork, as a server does.
    CHECK(OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, NULL));
    for (size_t i = 0; argc == 3 && i < sizeof cases / sizeof *cases; i++)
        if (strcmp(argv[1], cases[i].name) == 0) {
            cases[i].run(argv[2]);
            return 0;
        }
    return 2;
}
