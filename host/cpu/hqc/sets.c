// Makes a portable and a native pqa_cpu_scheme from each row of the table of sets, and gives each
// operation its memory and wipes it afterwards.
#include <stdlib.h>

#include "cpu/hqc/hqc.h"
#include "cpu/wipe_stack.h"

// More than any operation uses in an optimised build. The stack test in host/cpu/tests fails if it
// is too little.
enum { STACK_BYTES = 12288 };

hqc_level pqa_hqc_best_level(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("pclmul")) {
        return __builtin_cpu_supports("vpclmulqdq") ? HQC_VPCLMUL : HQC_AVX2;
    }
#endif
    return HQC_PORTABLE;
}

#define ROW(id, name, length, key_weight, noise_weight, message_bytes, word_bytes, inner_copies)   \
    [id] = {.n = (length),                                                                         \
            .w = (key_weight),                                                                     \
            .r = (noise_weight),                                                                   \
            .k = (message_bytes),                                                                  \
            .n1 = (word_bytes),                                                                    \
            .copies = (inner_copies),                                                              \
            .t = ((word_bytes) - (message_bytes)) / 2,                                             \
            .poly_bytes = ((length) + 7) / 8,                                                      \
            .code_bytes = PQA_HQC_INNER_BYTES * (inner_copies) * (word_bytes),                     \
            .limbs = HQC_LIMBS(length),                                                            \
            .candidate_limit = (1 << 24) / (length) * (length),                                    \
            .reciprocal = ((uint64_t)1 << HQC_RECIPROCAL_BITS) / (length) + 1},

hqc_set pqa_hqc_set(unsigned set_id, hqc_level level) {
    static const hqc_set sets[] = {PQA_HQC_SETS(ROW)};
    hqc_set set = sets[set_id];
    set.portable = level == HQC_PORTABLE;
    pqa_hqc_use_portable(&set);
#ifdef __x86_64__
    if (level != HQC_PORTABLE) {
        (level == HQC_AVX2 ? pqa_hqc_use_avx2 : pqa_hqc_use_vpclmul)(&set);
    }
#endif
    return set;
}

// The work memory of hqc-5, 68 KB, is too much to ask of a thread's stack.
static size_t work_bytes(const hqc_set *set) {
    return HQC_WORK_POLYS * set->limbs * LIMB_BYTES;
}

static void wipe_and_free(const hqc_set *set, limb *work) {
    memset(work, 0, work_bytes(set));
    // The optimiser must assume that this reads the memory, so it keeps the stores.
    __asm__ volatile("" : : "r"(work) : "memory");
    free(work);
}

#define RUN(operation, id, level, ...)                                                             \
    const hqc_set set = pqa_hqc_set(id, level);                                                    \
    limb *const work = aligned_alloc(HQC_VECTOR_BYTES, work_bytes(&set));                          \
    if (!work) {                                                                                   \
        return PQA_CPU_NO_MEMORY;                                                                  \
    }                                                                                              \
    const pqa_cpu_result result = pqa_hqc_##operation(&set, work, __VA_ARGS__);                    \
    wipe_and_free(&set, work);                                                                     \
    pqa_wipe_stack(STACK_BYTES);                                                                   \
    return result

#define VARIANT(name, id, level)                                                                   \
    static pqa_cpu_result name##_load_public(void *key, const uint8_t *pk) {                       \
        const hqc_set set = pqa_hqc_set(id, level);                                                \
        return pqa_hqc_load_public(&set, key, pk);                                                 \
    }                                                                                              \
    static pqa_cpu_result name##_load_private(void *key, const uint8_t *sk) {                      \
        RUN(load_private, id, level, key, sk);                                                     \
    }                                                                                              \
    static pqa_cpu_result name##_public_of_private(uint8_t *pk, const uint8_t *sk) {               \
        RUN(public_of_private, id, level, pk, sk);                                                 \
    }                                                                                              \
    static pqa_cpu_result name##_keygen(uint8_t *pk, uint8_t *sk, pqa_coin_source *coins) {        \
        RUN(keygen, id, level, pk, sk, coins);                                                     \
    }                                                                                              \
    static pqa_cpu_result name##_encaps(const void *key, uint8_t *ct, uint8_t *ss,                 \
                                        pqa_coin_source *coins) {                                  \
        RUN(encaps, id, level, key, ct, ss, coins);                                                \
    }                                                                                              \
    static pqa_cpu_result name##_decaps(const void *key, uint8_t *ss, const uint8_t *ct) {         \
        RUN(decaps, id, level, key, ss, ct);                                                       \
    }                                                                                              \
    static const pqa_cpu_scheme name = {.loaded_public_bytes = sizeof(hqc_public_key),             \
                                        .loaded_private_bytes = sizeof(hqc_private_key),           \
                                        .load_public = name##_load_public,                         \
                                        .load_private = name##_load_private,                       \
                                        .public_of_private = name##_public_of_private,             \
                                        .keygen = name##_keygen,                                   \
                                        .encaps = name##_encaps,                                   \
                                        .decaps = name##_decaps};

#define SET(id, name, n, w, r, k, n1, copies)                                                      \
    _Static_assert((n) < UINT16_MAX && (n) % 8 != 0 && (w) <= (r) && (r) <= HQC_LIST_ROOM &&       \
                       (k) <= HQC_MESSAGE_ROOM && (n1) - (k) <= HQC_CHECK_ROOM &&                  \
                       3 * ((n1) - (k)) / 2 < HQC_WORD_ROOM && (copies) < 16 &&                    \
                       (n) < HQC_LIMBS(n) * LIMB_BITS && HQC_LIMBS(n) <= HQC_POLY_ROOM,            \
                   "the cpu device cannot run " name);                                             \
    VARIANT(native_##id, id, pqa_hqc_best_level())                                                 \
    VARIANT(portable_##id, id, HQC_PORTABLE)

PQA_HQC_SETS(SET)

#define BOTH_VARIANTS(id, ...) [id] = {&native_##id, &portable_##id},

const pqa_cpu_scheme *pqa_hqc_find(unsigned set_id, bool portable) {
    static const pqa_cpu_scheme *const schemes[][2] = {PQA_HQC_SETS(BOTH_VARIANTS)};
    return set_id < sizeof schemes / sizeof schemes[0] ? schemes[set_id][portable] : NULL;
}
