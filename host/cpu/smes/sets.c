// Makes a portable and a native pqa_cpu_scheme from each row of the table of sets.
#include "cpu/smes/smes.h"
#include "cpu/wipe_stack.h"
#include "pqa_set_table.h"

// More than each operation uses in an optimised build, with OpenSSL's SHA-256 beneath it. The stack
// test in host/cpu/tests fails if one is too little.
enum { BASE_STACK = 4096, KEYGEN_STACK = 8192, STACK_PER_ENCAPS = 2304 };
#define INVERT_STACK(set) (16384 + (set).n * (set).padded_n * sizeof(gf31))

INLINE smes_set make_set(size_t s, bool portable) {
    const size_t n = s * s;
    return (smes_set){s, n, 2 * n, GF31_PADDED(n), GF31_PADDED(2 * n), gf31_best_kernels(portable)};
}

#define RUN(operation, s, portable, stack, ...)                                                    \
    const smes_set set = make_set(s, portable);                                                    \
    const pqa_cpu_result cause = pqa_smes_##operation(&set, __VA_ARGS__);                          \
    pqa_wipe_stack(stack);                                                                         \
    return cause

#define VARIANT(name, s, portable)                                                                 \
    static pqa_cpu_result name##_load_public(void *key, const uint8_t *pk) {                       \
        const smes_set set = make_set(s, portable);                                                \
        return pqa_smes_load_public(&set, key, pk);                                                \
    }                                                                                              \
    static pqa_cpu_result name##_load_private(void *key, const uint8_t *sk) {                      \
        RUN(load_private, s, portable, BASE_STACK, key, sk);                                       \
    }                                                                                              \
    static pqa_cpu_result name##_keygen(uint8_t *pk, uint8_t *sk, pqa_coin_source *coins) {        \
        RUN(keygen, s, portable, KEYGEN_STACK, pk, sk, coins);                                     \
    }                                                                                              \
    static pqa_cpu_result name##_public_of_private(uint8_t *pk, const uint8_t *sk) {               \
        RUN(public_of_private, s, portable, KEYGEN_STACK, pk, sk);                                 \
    }                                                                                              \
    static pqa_cpu_result name##_batch(const void *key, size_t count, uint8_t *ct, uint8_t *ss,    \
                                       pqa_coin_source *coins) {                                   \
        RUN(encaps, s, portable, BASE_STACK + count * STACK_PER_ENCAPS, key, count, ct, ss,        \
            coins);                                                                                \
    }                                                                                              \
    static pqa_cpu_result name##_encaps(const void *key, uint8_t *ct, uint8_t *ss,                 \
                                        pqa_coin_source *coins) {                                  \
        return name##_batch(key, 1, ct, ss, coins);                                                \
    }                                                                                              \
    static pqa_cpu_result name##_decaps(const void *key, uint8_t *ss, const uint8_t *ct) {         \
        RUN(decaps, s, portable, INVERT_STACK(set), key, ss, ct);                                  \
    }                                                                                              \
    static pqa_cpu_result name##_map(const void *key, uint8_t *c, const uint8_t *x) {              \
        RUN(apply_map, s, portable, BASE_STACK + STACK_PER_ENCAPS, key, c, x);                     \
    }                                                                                              \
    static pqa_cpu_result name##_invert(const void *key, uint8_t *preimages, const uint8_t *c) {   \
        RUN(invert_map, s, portable, INVERT_STACK(set), key, preimages, c);                        \
    }                                                                                              \
    static const pqa_cpu_scheme name = {                                                           \
        .loaded_public_bytes = SMES_PUBLIC_ELEMENTS((size_t)(s) * (s)) * sizeof(gf31),             \
        .loaded_private_bytes = SMES_PRIVATE_ELEMENTS((size_t)(s) * (s)) * sizeof(gf31),           \
        .load_public = name##_load_public,                                                         \
        .load_private = name##_load_private,                                                       \
        .keygen = name##_keygen,                                                                   \
        .public_of_private = name##_public_of_private,                                             \
        .encaps = name##_encaps,                                                                   \
        .decaps = name##_decaps,                                                                   \
        .max_batch = SMES_MAX_BATCH,                                                               \
        .encaps_batch = name##_batch,                                                              \
        .map = name##_map,                                                                         \
        .invert = name##_invert};

#define SET(id, name, s)                                                                           \
    _Static_assert((s) <= SMES_MAX_S, "the cpu device cannot run " name);                          \
    VARIANT(native_##id, s, false)                                                                 \
    VARIANT(portable_##id, s, true)

PQA_SMES_SETS(SET)

#define BOTH_VARIANTS(id, ...) [id] = {&native_##id, &portable_##id},

const pqa_cpu_scheme *pqa_smes_find(unsigned set_id, bool portable) {
    static const pqa_cpu_scheme *const schemes[][2] = {PQA_SMES_SETS(BOTH_VARIANTS)};
    return set_id < sizeof schemes / sizeof schemes[0] ? schemes[set_id][portable] : NULL;
}
