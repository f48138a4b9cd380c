// mldsa-native for all three sets, behind the calls of scheme.h. portable.c and avx2.c each include
// this once, after defining IS_PORTABLE.
#include "cpu/mldsa/mldsa.h"
#include "cpu/mldsa/mu.h"
#include "cpu/wipe_stack.h"

// mldsa-native is compiled once for each set, and what the sets share comes with the first.
// NOLINTBEGIN(bugprone-suspicious-include,readability-duplicate-include)
#define MLD_CONFIG_FILE "cpu/mldsa/config.h"
#define MLD_CONFIG_MONOBUILD_KEEP_SHARED_HEADERS
#define MLD_CONFIG_MULTILEVEL_WITH_SHARED
#define MLD_CONFIG_PARAMETER_SET 44
#include "aws-lc/mldsa/mldsa_native_bcm.c"
#undef MLD_CONFIG_MULTILEVEL_WITH_SHARED
#define MLD_CONFIG_MULTILEVEL_NO_SHARED
#undef MLD_CONFIG_PARAMETER_SET
#define MLD_CONFIG_PARAMETER_SET 65
#include "aws-lc/mldsa/mldsa_native_bcm.c"
#undef MLD_CONFIG_PARAMETER_SET
#define MLD_CONFIG_PARAMETER_SET 87
#include "aws-lc/mldsa/mldsa_native_bcm.c"
// NOLINTEND(bugprone-suspicious-include,readability-duplicate-include)

enum { SEED_BYTES = 32, TR_OFFSET = 2 * SEED_BYTES, IS_MU = 1 };
#define PUBLIC_BYTES(k) (SEED_BYTES + (size_t)320 * (k))
#define PRIVATE_BYTES(k, l, eta)                                                                   \
    (TR_OFFSET + TR_BYTES + (size_t)((eta) == 2 ? 96 : 128) * ((k) + (l)) + (size_t)416 * (k))
// More than is used: the matrix, some vectors and the samplers' buffers, at 1 KB a polynomial. The
// stack test in host/cpu/tests fails if it is too little.
#define STACK_BYTES(k, l, vectors) ((size_t)1024 * ((k) * ((l) + (vectors)) + 14))
enum { KEY_VECTORS = 3, SIGNING_VECTORS = 7 };
// Keeps a function's variables below its caller's frame, where the wipe reaches them.
#define OWN_FRAME __attribute__((noinline))

// mldsa-native names a set by its matrix's shape.
#define SHAPE(k, l, call) mldsa##k##l##_##call

static pqa_cpu_result verdict(int result, pqa_cpu_result failure) {
    return result == 0 ? PQA_CPU_OK : failure;
}

static const uint8_t *bytes_of(const void *key) {
    return ((const loaded_key *)key)->bytes;
}

#define WIPED(stack_bytes, call)                                                                   \
    const pqa_cpu_result cause = (call);                                                           \
    pqa_wipe_stack(stack_bytes);                                                                   \
    return cause

#define SET(id, name, k, l, eta, ...)                                                              \
    static pqa_cpu_result load_public_##k(void *storage, const uint8_t *pk) {                      \
        loaded_key *key = storage;                                                                 \
        memcpy(key->bytes, pk, PUBLIC_BYTES(k));                                                   \
        mld_shake256(key->tr, TR_BYTES, pk, PUBLIC_BYTES(k));                                      \
        return PQA_CPU_OK;                                                                         \
    }                                                                                              \
    static OWN_FRAME pqa_cpu_result copy_private_##k(loaded_key *key, const uint8_t *sk) {         \
        memcpy(key->bytes, sk, PRIVATE_BYTES(k, l, eta));                                          \
        memcpy(key->tr, sk + TR_OFFSET, TR_BYTES);                                                 \
        return PQA_CPU_OK;                                                                         \
    }                                                                                              \
    static OWN_FRAME pqa_cpu_result generate_##k(uint8_t *pk, uint8_t *sk,                         \
                                                 pqa_coin_source *coins) {                         \
        uint8_t xi[SEED_BYTES];                                                                    \
        if (!coins->draw(coins, xi, sizeof xi)) {                                                  \
            return PQA_CPU_DRAW_LIMIT;                                                             \
        }                                                                                          \
        return verdict(SHAPE(k, l, keypair_internal)(pk, sk, xi), PQA_CPU_NO_MEMORY);              \
    }                                                                                              \
    static OWN_FRAME pqa_cpu_result derive_##k(uint8_t *pk, const uint8_t *sk) {                   \
        return verdict(SHAPE(k, l, pk_from_sk)(pk, sk), PQA_CPU_KEY_PARTS);                        \
    }                                                                                              \
    static OWN_FRAME pqa_cpu_result make_signature_##k(                                            \
        const void *key, uint8_t *sig, const uint8_t *mu, pqa_coin_source *coins) {                \
        uint8_t rnd[SEED_BYTES];                                                                   \
        if (!coins->draw(coins, rnd, sizeof rnd)) {                                                \
            return PQA_CPU_DRAW_LIMIT;                                                             \
        }                                                                                          \
        return verdict(SHAPE(k, l, signature_internal)(sig, mu, MU_BYTES, NULL, 0, rnd,            \
                                                       bytes_of(key), IS_MU),                      \
                       PQA_CPU_DRAW_LIMIT);                                                        \
    }                                                                                              \
    static pqa_cpu_result load_private_##k(void *key, const uint8_t *sk) {                         \
        WIPED(SEED_BYTES, copy_private_##k(key, sk));                                              \
    }                                                                                              \
    static pqa_cpu_result keygen_##k(uint8_t *pk, uint8_t *sk, pqa_coin_source *coins) {           \
        WIPED(STACK_BYTES(k, l, KEY_VECTORS), generate_##k(pk, sk, coins));                        \
    }                                                                                              \
    static pqa_cpu_result public_of_private_##k(uint8_t *pk, const uint8_t *sk) {                  \
        WIPED(STACK_BYTES(k, l, KEY_VECTORS), derive_##k(pk, sk));                                 \
    }                                                                                              \
    static pqa_cpu_result check_private_##k(const uint8_t *sk) {                                   \
        uint8_t pk[PUBLIC_BYTES(k)];                                                               \
        const pqa_cpu_result result = public_of_private_##k(pk, sk);                               \
        explicit_bzero(pk, sizeof pk); /* of a damaged key, it may tell of the secret */           \
        return result;                                                                             \
    }                                                                                              \
    static pqa_cpu_result sign_##k(const void *key, uint8_t *sig, const uint8_t *mu,               \
                                   pqa_coin_source *coins) {                                       \
        WIPED(STACK_BYTES(k, l, SIGNING_VECTORS), make_signature_##k(key, sig, mu, coins));        \
    }                                                                                              \
    static pqa_cpu_result verify_##k(const void *key, const uint8_t *sig, const uint8_t *mu) {     \
        return verdict(                                                                            \
            SHAPE(k, l, verify_internal)(sig, mu, MU_BYTES, NULL, 0, bytes_of(key), IS_MU),        \
            PQA_CPU_REFUSED);                                                                      \
    }                                                                                              \
    static const pqa_cpu_scheme scheme_##id = {                                                    \
        .loaded_public_bytes = sizeof(loaded_key) + PUBLIC_BYTES(k),                               \
        .loaded_private_bytes = sizeof(loaded_key) + PRIVATE_BYTES(k, l, eta),                     \
        .expands_in_each_call = true,                                                              \
        .hash = &mu_hash,                                                                          \
        .load_public = load_public_##k,                                                            \
        .load_private = load_private_##k,                                                          \
        .check_private = check_private_##k,                                                        \
        .public_of_private = public_of_private_##k,                                                \
        .keygen = keygen_##k,                                                                      \
        .sign_with_coins = sign_##k,                                                               \
        .verify = verify_##k};

PQA_MLDSA_SETS(SET)

#define SCHEME(id, ...) [id] = &scheme_##id,

static const pqa_cpu_scheme *scheme_of(unsigned set_id) {
    static const pqa_cpu_scheme *const schemes[] = {PQA_MLDSA_SETS(SCHEME)};
    return set_id < sizeof schemes / sizeof schemes[0] ? schemes[set_id] : NULL;
}
