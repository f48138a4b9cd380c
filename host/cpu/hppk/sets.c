// Makes a portable and a native pqa_cpu_scheme from each row of the table of sets, and checks that
// the row is one that the code was written for.
#include "cpu/hppk/hppk.h"
#include "cpu/sha2_hash.h"
#include "cpu/wipe_stack.h"

// More than the deepest operation uses in an optimised build, with OpenSSL's SHA-256 beneath it.
// The stack test in host/cpu/tests fails if this is too little.
enum { STACK_BYTES = 4096 };

INLINE pqa_cpu_result wiped(pqa_cpu_result cause) {
    pqa_wipe_stack(STACK_BYTES);
    return cause;
}

#define KEY_OPERATIONS(set, family)                                                                \
    static pqa_cpu_result set##_load_public(void *key, const uint8_t *pk) {                        \
        return pqa_##family##_load_public(&(set), key, pk);                                        \
    }                                                                                              \
    static pqa_cpu_result set##_load_private(void *key, const uint8_t *sk) {                       \
        return wiped(pqa_##family##_load_private(&(set), key, sk));                                \
    }                                                                                              \
    static pqa_cpu_result set##_keygen(uint8_t *pk, uint8_t *sk, pqa_coin_source *coins) {         \
        return wiped(pqa_##family##_keygen(&(set), pk, sk, coins));                                \
    }

#define KEY_MEMBERS(set, public_key)                                                               \
    .loaded_public_bytes = sizeof(public_key), .loaded_private_bytes = sizeof(hppk_private_key),   \
    .load_public = set##_load_public, .load_private = set##_load_private, .keygen = set##_keygen

#define KEM_SCHEME(set, family, public_key, w)                                                     \
    static pqa_cpu_result set##_encaps(const void *key, uint8_t *ct, uint8_t *ss,                  \
                                       pqa_coin_source *coins) {                                   \
        return wiped(pqa_##family##_encaps(&(set), key, ct, ss, coins));                           \
    }                                                                                              \
    static pqa_cpu_result set##_decaps(const void *key, uint8_t *ss, const uint8_t *ct) {          \
        return wiped(pqa_##family##_decaps(&(set), key, ss, ct));                                  \
    }                                                                                              \
    static const pqa_cpu_scheme set##_scheme = {KEY_MEMBERS(set, public_key),                      \
                                                .encaps = set##_encaps, .decaps = set##_decaps};

#define SIGNATURE_SCHEME(set, family, public_key, w)                                               \
    static pqa_cpu_result set##_sign(const void *key, uint8_t *sig, const uint8_t *digest) {       \
        return wiped(pqa_##family##_sign(&(set), key, sig, digest));                               \
    }                                                                                              \
    static pqa_cpu_result set##_verify(const void *key, const uint8_t *sig,                        \
                                       const uint8_t *digest) {                                    \
        return pqa_##family##_verify(&(set), key, sig, digest);                                    \
    }                                                                                              \
    static const pqa_cpu_scheme set##_scheme = {KEY_MEMBERS(set, public_key),                      \
                                                .hash = PQA_SHA2_HASH(4 * (w)),                    \
                                                .sign = set##_sign, .verify = set##_verify};

#define VARIANT(variant, SCHEME, family, public_key, id, w, ...)                                   \
    static const hppk_set variant##_##id = {w, __VA_ARGS__, pqa_divsteps_##variant};               \
    KEY_OPERATIONS(variant##_##id, family)                                                         \
    SCHEME(variant##_##id, family, public_key, w)

#define REQUIRE(name, r, supported)                                                                \
    _Static_assert((supported) && INVERTIBLE_WIDTH(r), "the cpu device cannot run " name);

#define HPPK_KEM_SET(id, name, w, offset, r, n, lambda, m, ...)                                    \
    REQUIRE(name, r,                                                                               \
            ((w) == 4 || (w) == 6 || (w) == 8) && (r) == KEM_RING_BYTES(w) &&                      \
                (n) * (lambda) == 1 && (m) <= KEM_MAX_NOISE)                                       \
    VARIANT(portable, KEM_SCHEME, hppk_kem, hppk_kem_public_key, id, w, n, lambda, m, __VA_ARGS__) \
    VARIANT(native, KEM_SCHEME, hppk_kem, hppk_kem_public_key, id, w, n, lambda, m, __VA_ARGS__)

#define HPPK_DS_SET(id, name, w, offset, r, n, lambda, m, rings, k)                                \
    REQUIRE(name, r,                                                                               \
            ((w) == 8 || (w) == 12 || (w) == 16) && (r) == DS_RING_BYTES(w) &&                     \
                (n) * (lambda) == 1 && (m) <= DS_MAX_NOISE && (k) <= BARRETT_LIMBS * LIMB_BITS)    \
    VARIANT(portable, SIGNATURE_SCHEME, hppk_ds_portable, hppk_ds_public_key, id, w, n, lambda, m, \
            rings, k)                                                                              \
    VARIANT(native, SIGNATURE_SCHEME, hppk_ds_native, hppk_ds_public_key, id, w, n, lambda, m,     \
            rings, k)

#define MPPK_SET(id, name, w, offset, r, n, lambda, m, ...)                                        \
    REQUIRE(name, r,                                                                               \
            (w) == MPPK_W && (r) == KEM_RING_BYTES(w) && (lambda) <= MAX_LAMBDA &&                 \
                (n) + (lambda) <= MPPK_MAX_INNER_ROWS + 1 && (m) <= MAX_NOISE)                     \
    VARIANT(portable, KEM_SCHEME, mppk, mppk_public_key, id, w, n, lambda, m, __VA_ARGS__)         \
    VARIANT(native, KEM_SCHEME, mppk, mppk_public_key, id, w, n, lambda, m, __VA_ARGS__)

PQA_HPPK_KEM_SETS(HPPK_KEM_SET)
PQA_HPPK_DS_SETS(HPPK_DS_SET)
PQA_MPPK_SETS(MPPK_SET)

#define BOTH_VARIANTS(id, ...) [id] = {&native_##id##_scheme, &portable_##id##_scheme},

static const pqa_cpu_scheme *const schemes[][2] = {
    PQA_HPPK_KEM_SETS(BOTH_VARIANTS) PQA_HPPK_DS_SETS(BOTH_VARIANTS) PQA_MPPK_SETS(BOTH_VARIANTS)};

const pqa_cpu_scheme *pqa_hppk_variant(unsigned set_id, bool portable) {
    return set_id < sizeof schemes / sizeof schemes[0] ? schemes[set_id][portable] : NULL;
}

static bool can_run_native(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("adx");
#else
    // Other processors use no extension.
    return true;
#endif
}

const pqa_cpu_scheme *pqa_hppk_find(unsigned set_id, bool portable) {
    return pqa_hppk_variant(set_id, portable || !can_run_native());
}
