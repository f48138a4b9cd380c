// Makes a portable and a native pqa_cpu_scheme from each row of the table of sets.
#include "cpu/rainbow/rainbow.h"
#include "cpu/sha2_hash.h"
#include "cpu/wipe_stack.h"

// More than each operation uses in an optimised build, with OpenSSL beneath it. The stack test in
// host/cpu/tests fails if one is too little.
enum { BASE_STACK = 3072, KEYGEN_STACK = 24576 };

// The scalars, both systems, and the matrices and the triangle's sums that are held at once.
INLINE size_t signing_stack(const rainbow_set *set) {
    const size_t v = set->v, o1 = set->o1, o2 = set->o2;
    return BASE_STACK + (v + o1 + o2) * sizeof(tower_scalar) + TOWER_SYSTEM_BYTES(o1) +
           TOWER_SYSTEM_BYTES(o2) + bytes_of(set, (v + o1 + 2 * o2) * o2);
}

#define STORED_SIZES(id, name, pk, sk, ...) PUBLIC_BYTES_##id = (pk), PRIVATE_BYTES_##id = (sk),
enum { PQA_SETS(STORED_SIZES) };

#define VARIANT(name, portable, id, bits, v, o1, o2, hash_bytes)                                   \
    INLINE rainbow_set name##_set(void) {                                                          \
        return (rainbow_set){bits, v, o1, o2, hash_bytes, tower_best_kernels(portable)};           \
    }                                                                                              \
    static pqa_cpu_result name##_load_public(void *key, const uint8_t *pk) {                       \
        const rainbow_set set = name##_set();                                                      \
        pqa_rainbow_load_public(&set, key, pk);                                                    \
        return PQA_CPU_OK;                                                                         \
    }                                                                                              \
    static pqa_cpu_result name##_load_private(void *key, const uint8_t *sk) {                      \
        const rainbow_set set = name##_set();                                                      \
        pqa_rainbow_load_private(&set, key, sk);                                                   \
        pqa_wipe_stack(BASE_STACK);                                                                \
        return PQA_CPU_OK;                                                                         \
    }                                                                                              \
    static pqa_cpu_result name##_keygen(uint8_t *pk, uint8_t *sk, pqa_coin_source *coins) {        \
        const rainbow_set set = name##_set();                                                      \
        const pqa_cpu_result cause = pqa_rainbow_keygen(&set, pk, sk, coins);                      \
        pqa_wipe_stack(KEYGEN_STACK);                                                              \
        return cause;                                                                              \
    }                                                                                              \
    static pqa_cpu_result name##_public_of_private(uint8_t *pk, const uint8_t *sk) {               \
        const rainbow_set set = name##_set();                                                      \
        const pqa_cpu_result cause = pqa_rainbow_public_of_private(&set, pk, sk);                  \
        pqa_wipe_stack(KEYGEN_STACK);                                                              \
        return cause;                                                                              \
    }                                                                                              \
    static pqa_cpu_result name##_sign(const void *key, uint8_t *sig, const uint8_t *digest,        \
                                      pqa_coin_source *coins) {                                    \
        const rainbow_set set = name##_set();                                                      \
        const pqa_cpu_result cause = pqa_rainbow_sign(&set, key, sig, digest, coins);              \
        pqa_wipe_stack(signing_stack(&set));                                                       \
        return cause;                                                                              \
    }                                                                                              \
    static pqa_cpu_result name##_verify(const void *key, const uint8_t *sig,                       \
                                        const uint8_t *digest) {                                   \
        const rainbow_set set = name##_set();                                                      \
        return pqa_rainbow_verify(&set, key, sig, digest);                                         \
    }                                                                                              \
    static const pqa_cpu_scheme name = {                                                           \
        .loaded_public_bytes = RAINBOW_PUBLIC_ROOM(PUBLIC_BYTES_##id, bits, (v) + (o1) + (o2)),    \
        .loaded_private_bytes = RAINBOW_PRIVATE_ROOM(PRIVATE_BYTES_##id, (v) + (o1) + (o2)),       \
        .hash = PQA_SHA2_HASH(hash_bytes),                                                         \
        .public_of_private = name##_public_of_private,                                             \
        .load_public = name##_load_public,                                                         \
        .load_private = name##_load_private,                                                       \
        .keygen = name##_keygen,                                                                   \
        .sign_with_coins = name##_sign,                                                            \
        .verify = name##_verify};

#define SET(id, name, bits, v, o1, o2, hash_bytes)                                                 \
    _Static_assert((o1) <= (o2) && (o2) <= 8 * (bits) && ((v) | (o1) | (o2)) * (bits) % 8 == 0 &&  \
                       ((o1) + (o2)) * (bits) % 32 == 0,                                           \
                   "the cpu device cannot run " name);                                             \
    VARIANT(native_##id, false, id, bits, v, o1, o2, hash_bytes)                                   \
    VARIANT(portable_##id, true, id, bits, v, o1, o2, hash_bytes)

PQA_RAINBOW_SETS(SET)

#define BOTH_VARIANTS(id, ...) [id] = {&native_##id, &portable_##id},

const pqa_cpu_scheme *pqa_rainbow_find(unsigned set_id, bool portable) {
    static const pqa_cpu_scheme *const schemes[][2] = {PQA_RAINBOW_SETS(BOTH_VARIANTS)};
    return set_id < sizeof schemes / sizeof schemes[0] ? schemes[set_id][portable] : NULL;
}
