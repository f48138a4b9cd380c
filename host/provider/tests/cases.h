// Cases that use the provider as a program does, and hold it to OpenSSL's default provider.
#ifndef PROVIDER_CASES_H
#define PROVIDER_CASES_H

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <stdbool.h>
#include <string.h>

#define OURS "provider=pqaccel"
#define THEIRS "provider=default"

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
_Noreturn void fail(const char *file, int line, const char *condition);
// Whether an error on OpenSSL's queue has these words. It empties the queue.
bool was_raised(const char *words);

typedef struct {
    size_t len;
    uint8_t data[5000];
} bytes;

#define ROOM ((bytes){.len = 5000})
bool are_same(const bytes *a, const bytes *b);

// The one parameter, as a list.
#define BYTES_PARAM(name, value)                                                                   \
    ((OSSL_PARAM[]){OSSL_PARAM_octet_string(name, (value).data, (value).len), OSSL_PARAM_END})

// `by` is OURS or THEIRS, and `params` may be NULL.
EVP_PKEY *generate(const char *by, const char *name, const OSSL_PARAM *params);
bool encapsulate(const char *by, EVP_PKEY *key, bytes *ct, bytes *secret, const OSSL_PARAM *params);
bool decapsulate(const char *by, EVP_PKEY *key, bytes *secret, const bytes *ct);
bool sign(const char *by, EVP_PKEY *key, bytes *signature, const bytes *message,
          const OSSL_PARAM *params);
bool verify(const char *by, EVP_PKEY *key, const bytes *signature, const bytes *message,
            const OSSL_PARAM *params);

// Each takes an algorithm's name.
void keys_case(const char *name);
void kem_case(const char *name);
void signature_case(const char *name);
void threads_case(const char *name);
void crowd_case(const char *name);
void workers_case(const char *name);
void killed_worker_case(const char *name);
void exit_case(const char *name);

#endif
