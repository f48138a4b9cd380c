// mlkem-native for all three sets, behind the calls of scheme.h. portable.c and avx2.c each include
// this once, after defining IS_PORTABLE.
#include <string.h>

#include "cpu/mlkem/mlkem.h"
#include "cpu/wipe_stack.h"
#include "pqa_set_table.h"

// mlkem-native is compiled once for each set, and what the sets share comes with the first.
// NOLINTBEGIN(bugprone-suspicious-include,readability-duplicate-include)
#define MLK_CONFIG_FILE "cpu/mlkem/config.h"
#define MLK_CONFIG_MONOBUILD_KEEP_SHARED_HEADERS
#define MLK_CONFIG_MULTILEVEL_WITH_SHARED
#define MLK_CONFIG_PARAMETER_SET 512
#include "aws-lc/mlkem/mlkem_native_bcm.c"
#undef MLK_CONFIG_MULTILEVEL_WITH_SHARED
#define MLK_CONFIG_MULTILEVEL_NO_SHARED
#undef MLK_CONFIG_PARAMETER_SET
#define MLK_CONFIG_PARAMETER_SET 768
#include "aws-lc/mlkem/mlkem_native_bcm.c"
#undef MLK_CONFIG_PARAMETER_SET
#define MLK_CONFIG_PARAMETER_SET 1024
#include "aws-lc/mlkem/mlkem_native_bcm.c"
// NOLINTEND(bugprone-suspicious-include,readability-duplicate-include)

enum { POLY_BYTES = 384, SEED_BYTES = 32 };
#define PUBLIC_BYTES(k) ((size_t)POLY_BYTES * (k) + SEED_BYTES)
#define PRIVATE_BYTES(k) ((size_t)POLY_BYTES * (k) + PUBLIC_BYTES(k) + (size_t)2 * SEED_BYTES)
// More than any operation uses. The stack test in host/cpu/tests fails if it is too little.
#define STACK_BYTES(k) ((size_t)8192 * (k) + 2048)
// Keeps a function's variables below its caller's frame, where the wipe reaches them.
#define OWN_FRAME __attribute__((noinline))

// mlkem-native names a set by its nominal size, and the table of sets by its rank k.
#define RANK_2(call) mlkem512_##call
#define RANK_3(call) mlkem768_##call
#define RANK_4(call) mlkem1024_##call

// As it is built here, a call fails only on one of FIPS 203's two checks of a key, which are also
// the core's: the range of a public key's coefficients, and the hash in a private key.
static pqa_cpu_result public_verdict(int result) {
    return result == 0 ? PQA_CPU_OK : PQA_CPU_KEY_ELEMENT;
}

static pqa_cpu_result private_verdict(int result) {
    return result == 0 ? PQA_CPU_OK : PQA_CPU_KEY_HASH;
}

#define WIPED(k, call)                                                                             \
    const pqa_cpu_result cause = (call);                                                           \
    pqa_wipe_stack(STACK_BYTES(k));                                                                \
    return cause

// A loaded key is its bytes, since mlkem-native expands the matrix in each operation.
#define SET(id, name, k, ...)                                                                      \
    static pqa_cpu_result load_public_##k(void *key, const uint8_t *pk) {                          \
        memcpy(key, pk, PUBLIC_BYTES(k));                                                          \
        return public_verdict(RANK_##k(check_pk)(key));                                            \
    }                                                                                              \
    static OWN_FRAME pqa_cpu_result copy_private_##k(void *key, const uint8_t *sk) {               \
        memcpy(key, sk, PRIVATE_BYTES(k));                                                         \
        return private_verdict(RANK_##k(check_sk)(key));                                           \
    }                                                                                              \
    static OWN_FRAME pqa_cpu_result generate_##k(uint8_t *pk, uint8_t *sk,                         \
                                                 pqa_coin_source *coins) {                         \
        uint8_t seed[2 * SEED_BYTES];                                                              \
        if (!coins->draw(coins, seed, sizeof seed)) {                                              \
            return PQA_CPU_DRAW_LIMIT;                                                             \
        }                                                                                          \
        return public_verdict(RANK_##k(keypair_derand)(pk, sk, seed));                             \
    }                                                                                              \
    static OWN_FRAME pqa_cpu_result encapsulate_##k(const void *key, uint8_t *ct, uint8_t *ss,     \
                                                    pqa_coin_source *coins) {                      \
        uint8_t m[SEED_BYTES];                                                                     \
        if (!coins->draw(coins, m, sizeof m)) {                                                    \
            return PQA_CPU_DRAW_LIMIT;                                                             \
        }                                                                                          \
        return public_verdict(RANK_##k(enc_derand)(ct, ss, key, m));                               \
    }                                                                                              \
    static OWN_FRAME pqa_cpu_result decapsulate_##k(const void *key, uint8_t *ss,                  \
                                                    const uint8_t *ct) {                           \
        return private_verdict(RANK_##k(dec)(ss, ct, key));                                        \
    }                                                                                              \
    static pqa_cpu_result load_private_##k(void *key, const uint8_t *sk) {                         \
        WIPED(k, copy_private_##k(key, sk));                                                       \
    }                                                                                              \
    static pqa_cpu_result keygen_##k(uint8_t *pk, uint8_t *sk, pqa_coin_source *coins) {           \
        WIPED(k, generate_##k(pk, sk, coins));                                                     \
    }                                                                                              \
    static pqa_cpu_result encaps_##k(const void *key, uint8_t *ct, uint8_t *ss,                    \
                                     pqa_coin_source *coins) {                                     \
        WIPED(k, encapsulate_##k(key, ct, ss, coins));                                             \
    }                                                                                              \
    static pqa_cpu_result decaps_##k(const void *key, uint8_t *ss, const uint8_t *ct) {            \
        WIPED(k, decapsulate_##k(key, ss, ct));                                                    \
    }                                                                                              \
    static pqa_cpu_result public_of_private_##k(uint8_t *pk, const uint8_t *sk) {                  \
        memcpy(pk, sk + (size_t)POLY_BYTES * (k), PUBLIC_BYTES(k));                                \
        return PQA_CPU_OK;                                                                         \
    }                                                                                              \
    static const pqa_cpu_scheme scheme_##id = {.loaded_public_bytes = PUBLIC_BYTES(k),             \
                                               .loaded_private_bytes = PRIVATE_BYTES(k),           \
                                               .takes_key_bytes = true,                            \
                                               .public_of_private = public_of_private_##k,         \
                                               .load_public = load_public_##k,                     \
                                               .load_private = load_private_##k,                   \
                                               .keygen = keygen_##k,                               \
                                               .encaps = encaps_##k,                               \
                                               .decaps = decaps_##k};

PQA_MLKEM_SETS(SET)

#define SCHEME(id, ...) [id] = &scheme_##id,

static const pqa_cpu_scheme *scheme_of(unsigned set_id) {
    static const pqa_cpu_scheme *const schemes[] = {PQA_MLKEM_SETS(SCHEME)};
    return set_id < sizeof schemes / sizeof schemes[0] ? schemes[set_id] : NULL;
}
