// Hands ML-KEM's keys and coins to OpenSSL, and names the cause when it refuses a key.
#include "cpu/mlkem/mlkem.h"

#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/proverr.h>
#include <string.h>

#include "cpu/public.h"
#include "cpu/wipe_stack.h"
#include "pqa_set_table.h"

enum { Q = 3329, POLY_BYTES = 384, SEED_BYTES = 32 };
// More than OpenSSL 3.6 uses for the largest set. The stack test in host/cpu/tests fails if it is
// too little.
enum { STACK_BYTES = 32768 };
// Keeps a function's variables below its caller's frame, where the wipe reaches them.
#define OWN_FRAME __attribute__((noinline))

typedef struct {
    const char *name; // OpenSSL ignores its letter case
    size_t vector_bytes, ct_bytes;
} mlkem_set;

// OpenSSL keeps the expanded matrix in the key, so an operation does not sample it again.
typedef struct {
    EVP_PKEY_CTX *operation;
    size_t ct_bytes;
} mlkem_key;

static size_t public_bytes(const mlkem_set *set) {
    return set->vector_bytes + SEED_BYTES;
}

static size_t private_bytes(const mlkem_set *set) {
    return set->vector_bytes + public_bytes(set) + (size_t)2 * SEED_BYTES;
}

static pqa_cpu_result cause_of(bool succeeded) {
    if (succeeded) {
        return PQA_CPU_OK;
    }
    return PQA_CPU_LIBRARY_FAILED;
}

// Why OpenSSL gave no context for the algorithm.
static pqa_cpu_result absence(void) {
    if (ERR_GET_REASON(ERR_peek_last_error()) == ERR_R_UNSUPPORTED) {
        return PQA_CPU_LIBRARY_LACKS;
    }
    return PQA_CPU_LIBRARY_FAILED;
}

static bool export_part(const EVP_PKEY *pair, const char *part, uint8_t *out, size_t len) {
    size_t written = 0;
    return EVP_PKEY_get_octet_string_param(pair, part, out, len, &written) == 1 && written == len;
}

static OWN_FRAME pqa_cpu_result keygen(const mlkem_set *set, uint8_t *pk, uint8_t *sk,
                                       pqa_coin_source *coins) {
    EVP_PKEY_CTX *maker = EVP_PKEY_CTX_new_from_name(NULL, set->name, NULL);
    if (!maker) {
        return absence();
    }
    uint8_t seed[2 * SEED_BYTES];
    const OSSL_PARAM given[] = {OSSL_PARAM_octet_string("seed", seed, sizeof seed), OSSL_PARAM_END};
    EVP_PKEY *pair = NULL;
    pqa_cpu_result cause = PQA_CPU_DRAW_LIMIT;
    if (coins->draw(coins, seed, sizeof seed)) {
        cause = cause_of(EVP_PKEY_keygen_init(maker) == 1 &&
                         EVP_PKEY_CTX_set_params(maker, given) == 1 &&
                         EVP_PKEY_generate(maker, &pair) == 1 &&
                         export_part(pair, OSSL_PKEY_PARAM_PUB_KEY, pk, public_bytes(set)) &&
                         export_part(pair, OSSL_PKEY_PARAM_PRIV_KEY, sk, private_bytes(set)));
    }
    EVP_PKEY_free(pair);
    EVP_PKEY_CTX_free(maker);
    return cause;
}

// ---- Loading ----

// Whether every 12-bit value is below q. They may be secret, so none is branched on.
static bool are_reduced(const uint8_t *bytes, size_t len) {
    uint32_t borrows = 0;
    for (size_t i = 0; i < len; i += 3) {
        const uint32_t two = bytes[i] | (uint32_t)bytes[i + 1] << 8 | (uint32_t)bytes[i + 2] << 16;
        borrows |= (Q - 1 - (two & 0xfff)) | (Q - 1 - (two >> 12));
    }
    return pqa_make_public(borrows >> 31 == 0);
}

static pqa_cpu_result public_fault(const mlkem_set *set, const uint8_t *pk) {
    if (!are_reduced(pk, set->vector_bytes)) {
        return PQA_CPU_KEY_ELEMENT;
    }
    return PQA_CPU_LIBRARY_FAILED;
}

// The hash comes first, for that is the standard's only check, and so the core's.
static pqa_cpu_result private_fault(const mlkem_set *set, const uint8_t *sk) {
    const bool is_invalid = ERR_GET_REASON(ERR_peek_last_error()) == PROV_R_INVALID_KEY;
    const uint8_t *pk = sk + set->vector_bytes;
    uint8_t hash[SEED_BYTES];
    if (!EVP_Digest(pk, public_bytes(set), hash, NULL, EVP_sha3_256(), NULL)) {
        return PQA_CPU_LIBRARY_FAILED;
    }
    if (memcmp(hash, pk + public_bytes(set), sizeof hash) != 0) {
        return PQA_CPU_KEY_HASH;
    }
    if (!are_reduced(sk, 2 * set->vector_bytes)) {
        return PQA_CPU_KEY_ELEMENT;
    }
    if (is_invalid) {
        return PQA_CPU_KEY_UNMATCHED;
    }
    return PQA_CPU_LIBRARY_FAILED;
}

static OWN_FRAME pqa_cpu_result load(const mlkem_set *set, mlkem_key *key, const uint8_t *bytes,
                                     bool is_private) {
    *key = (mlkem_key){.ct_bytes = set->ct_bytes};
    EVP_PKEY_CTX *importer = EVP_PKEY_CTX_new_from_name(NULL, set->name, NULL);
    if (!importer) {
        return absence();
    }
    OSSL_PARAM given[] = {
        OSSL_PARAM_octet_string(is_private ? OSSL_PKEY_PARAM_PRIV_KEY : OSSL_PKEY_PARAM_PUB_KEY,
                                (void *)bytes, is_private ? private_bytes(set) : public_bytes(set)),
        OSSL_PARAM_END};
    const int parts = is_private ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY;
    EVP_PKEY *imported = NULL;
    pqa_cpu_result cause = cause_of(EVP_PKEY_fromdata_init(importer) == 1);
    if (cause == PQA_CPU_OK && EVP_PKEY_fromdata(importer, &imported, parts, given) != 1) {
        cause = (is_private ? private_fault : public_fault)(set, bytes);
    }
    if (cause == PQA_CPU_OK) {
        key->operation = EVP_PKEY_CTX_new_from_pkey(NULL, imported, NULL);
        cause = cause_of(key->operation &&
                         (is_private ? EVP_PKEY_decapsulate_init
                                     : EVP_PKEY_encapsulate_init)(key->operation, NULL) == 1);
    }
    EVP_PKEY_free(imported);
    EVP_PKEY_CTX_free(importer);
    return cause;
}

// OpenSSL wipes the key that it frees.
static void release(void *key) {
    EVP_PKEY_CTX_free(((mlkem_key *)key)->operation);
}

// ---- Operations ----

static OWN_FRAME pqa_cpu_result encapsulate(const mlkem_key *key, uint8_t *ct, uint8_t *ss,
                                            pqa_coin_source *coins) {
    uint8_t m[SEED_BYTES];
    if (!coins->draw(coins, m, sizeof m)) {
        return PQA_CPU_DRAW_LIMIT;
    }
    const OSSL_PARAM given[] = {OSSL_PARAM_octet_string("ikme", m, sizeof m), OSSL_PARAM_END};
    size_t ct_len = key->ct_bytes, ss_len = SEED_BYTES;
    return cause_of(EVP_PKEY_CTX_set_params(key->operation, given) == 1 &&
                    EVP_PKEY_encapsulate(key->operation, ct, &ct_len, ss, &ss_len) == 1);
}

static OWN_FRAME pqa_cpu_result decapsulate(const mlkem_key *key, uint8_t *ss, const uint8_t *ct) {
    size_t ss_len = SEED_BYTES;
    return cause_of(EVP_PKEY_decapsulate(key->operation, ss, &ss_len, ct, key->ct_bytes) == 1);
}

// The caller's own queue of OpenSSL errors is left as it was.
#define RUN(call)                                                                                  \
    ERR_set_mark();                                                                                \
    const pqa_cpu_result cause = (call);                                                           \
    ERR_pop_to_mark();                                                                             \
    pqa_wipe_stack(STACK_BYTES);                                                                   \
    return cause

static pqa_cpu_result encaps(const void *key, uint8_t *ct, uint8_t *ss, pqa_coin_source *coins) {
    RUN(encapsulate(key, ct, ss, coins));
}

static pqa_cpu_result decaps(const void *key, uint8_t *ss, const uint8_t *ct) {
    RUN(decapsulate(key, ss, ct));
}

#define SET(id, name, k, eta1, du, dv)                                                             \
    static const mlkem_set set_##id = {name, (size_t)POLY_BYTES * (k),                             \
                                       (size_t)32 * ((du) * (k) + (dv))};                          \
    static pqa_cpu_result load_public_##id(void *key, const uint8_t *pk) {                         \
        RUN(load(&set_##id, key, pk, false));                                                      \
    }                                                                                              \
    static pqa_cpu_result load_private_##id(void *key, const uint8_t *sk) {                        \
        RUN(load(&set_##id, key, sk, true));                                                       \
    }                                                                                              \
    static pqa_cpu_result keygen_##id(uint8_t *pk, uint8_t *sk, pqa_coin_source *coins) {          \
        RUN(keygen(&set_##id, pk, sk, coins));                                                     \
    }                                                                                              \
    static pqa_cpu_result public_of_private_##id(uint8_t *pk, const uint8_t *sk) {                 \
        memcpy(pk, sk + set_##id.vector_bytes, public_bytes(&set_##id));                           \
        return PQA_CPU_OK;                                                                         \
    }                                                                                              \
    static const pqa_cpu_scheme scheme_##id = {.loaded_public_bytes = sizeof(mlkem_key),           \
                                               .loaded_private_bytes = sizeof(mlkem_key),          \
                                               .load_public = load_public_##id,                    \
                                               .load_private = load_private_##id,                  \
                                               .release = release,                                 \
                                               .keygen = keygen_##id,                              \
                                               .public_of_private = public_of_private_##id,        \
                                               .encaps = encaps,                                   \
                                               .decaps = decaps};

PQA_MLKEM_SETS(SET)

#define SCHEME(id, ...) [id] = &scheme_##id,

const pqa_cpu_scheme *pqa_mlkem_find(unsigned set_id, bool portable) {
    (void)portable;
    static const pqa_cpu_scheme *const schemes[] = {PQA_MLKEM_SETS(SCHEME)};
    return set_id < sizeof schemes / sizeof schemes[0] ? schemes[set_id] : NULL;
}
