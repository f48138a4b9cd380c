// What the parts of the OpenSSL provider share. docs/use/openssl.md describes it.
#ifndef PROVIDER_H
#define PROVIDER_H

#include <openssl/core.h>
#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/params.h>
#include <stdbool.h>
#include <string.h>

#include "queue.h"

#define FUNCTION(id, function) {OSSL_FUNC_##id, (void (*)(void))(function)}

typedef struct {
    char *name;   // NULL if no setting gives one
    queue *queue; // NULL for `cpu`, which every caller runs by itself
} device;

typedef struct {
    const OSSL_CORE_HANDLE *core;
    OSSL_FUNC_core_new_error_fn *new_error;
    OSSL_FUNC_core_set_error_debug_fn *set_error_place;
    OSSL_FUNC_core_vset_error_fn *set_error;
    OSSL_LIB_CTX *library; // for X25519, SHAKE and random bytes, from the program's providers

    device kem_device, signature_device;
    char *log;
    char bad_setting[PQA_ERROR_BYTES]; // why every operation fails, or ""
    char summary[2 * PQA_ERROR_BYTES];
} provider;

// ---- provider.c ----

typedef enum {
    REASON_SETTING = 1,
    REASON_DEVICE,
    REASON_KEY,
    REASON_ARGUMENT,
    REASON_SYSTEM,
} reason;

// Adds to OpenSSL's queue of errors, and gives false.
#define FAIL(self, ...) (raise_error(self, __FILE__, __LINE__, __func__, __VA_ARGS__), false)
__attribute__((format(printf, 6, 7))) void raise_error(const provider *self, const char *file,
                                                       int line, const char *function, reason why,
                                                       const char *format, ...);

// ---- arguments.c ----

// Zeroed. NULL after an error.
void *allocate(const provider *self, size_t len);

// Points *bytes to a parameter of exactly `len` bytes, or leaves it alone if there is none.
bool read_bytes(const provider *self, const uint8_t **bytes, size_t len, const OSSL_PARAM params[],
                const char *name);

// *len is the room in `buffer`, and becomes `needed`. Without a buffer, the caller only asks that.
bool claim_room(const provider *self, const uint8_t *buffer, size_t *len, size_t needed,
                const char *what);

// ---- settings.c ----

// False only without memory. A bad setting fails each operation instead: were the provider not to
// load, OpenSSL would do the work by itself, and say nothing.
bool read_settings(provider *self, OSSL_FUNC_core_get_params_fn *get_params);
void free_settings(provider *self);

// ---- operation.c ----

// NULL after an error. Freeing wipes it, and takes NULL.
request *new_request(const provider *self, pqa_operation operation, const pqa_set *set);
void free_request(request *done);

bool draw_coins(const provider *self, uint8_t *coins, size_t len);

// Runs a request on the chosen device, and logs where it ran. If it gives false, it has raised an
// error, unless a signature did not verify.
bool run_request(const provider *self, request *wanted);

// ---- What OpenSSL calls: key_management.c, kem.c and signature.c ----

extern const OSSL_ALGORITHM key_managers[];
extern const OSSL_DISPATCH kem_functions[], signature_functions[];

#endif
