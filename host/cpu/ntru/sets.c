// Makes a portable and a native pqa_cpu_scheme from each row of the table of sets.
#include "cpu/ntru/ntru.h"
#include "cpu/wipe_stack.h"
#include "pqa_set_table.h"

// More than each operation uses in an optimised build, with OpenSSL's SHA-256 beneath it. The stack
// test in host/cpu/tests fails if one is too little.
enum { LOAD_STACK = 8192, CIPHER_STACK = 28672, KEYGEN_STACK = 36864 };

ntru_set pqa_ntru_set(unsigned set_id, bool portable) {
#define ROW(id, name, n, oid, d, dg, b_bytes, longest, igf, mgf)                                   \
    [id] = {n,   d, dg, b_bytes, longest, igf, mgf, {(oid) >> 16, (oid) >> 8 & 255, (oid) & 255},  \
            NULL},
    static const ntru_set sets[] = {PQA_NTRU_SETS(ROW)};
    ntru_set set = sets[set_id < sizeof sets / sizeof sets[0] ? set_id : 0];
    const ntru_kernels *avx2 = portable ? NULL : pqa_ntru_avx2();
    set.kernels = avx2 ? avx2 : pqa_ntru_portable();
    return set;
}

#define RUN(operation, id, portable, stack, ...)                                                   \
    const ntru_set set = pqa_ntru_set(id, portable);                                               \
    const pqa_cpu_result cause = pqa_ntru_##operation(&set, __VA_ARGS__);                          \
    pqa_wipe_stack(stack);                                                                         \
    return cause

#define VARIANT(name, id, portable)                                                                \
    static pqa_cpu_result name##_load_public(void *key, const uint8_t *pk) {                       \
        const ntru_set set = pqa_ntru_set(id, portable);                                           \
        return pqa_ntru_load_public(&set, key, pk);                                                \
    }                                                                                              \
    static pqa_cpu_result name##_load_private(void *key, const uint8_t *sk) {                      \
        RUN(load_private, id, portable, LOAD_STACK, key, sk);                                      \
    }                                                                                              \
    static pqa_cpu_result name##_shorten(uint8_t *sk, const uint8_t *long_sk) {                    \
        RUN(shorten_private, id, portable, LOAD_STACK, sk, long_sk);                               \
    }                                                                                              \
    static pqa_cpu_result name##_public_of_private(uint8_t *pk, const uint8_t *sk) {               \
        const ntru_set set = pqa_ntru_set(id, portable);                                           \
        return pqa_ntru_public_of_private(&set, pk, sk);                                           \
    }                                                                                              \
    static pqa_cpu_result name##_keygen(uint8_t *pk, uint8_t *sk, pqa_coin_source *coins) {        \
        RUN(keygen, id, portable, KEYGEN_STACK, pk, sk, coins);                                    \
    }                                                                                              \
    static pqa_cpu_result name##_encaps(const void *key, uint8_t *ct, uint8_t *ss,                 \
                                        pqa_coin_source *coins) {                                  \
        RUN(encaps, id, portable, CIPHER_STACK, key, ct, ss, coins);                               \
    }                                                                                              \
    static pqa_cpu_result name##_decaps(const void *key, uint8_t *ss, const uint8_t *ct) {         \
        RUN(decaps, id, portable, CIPHER_STACK, key, ss, ct);                                      \
    }                                                                                              \
    static pqa_cpu_result name##_encrypt(const void *key, uint8_t *ct, const uint8_t *message,     \
                                         size_t len, pqa_coin_source *coins) {                     \
        RUN(encrypt, id, portable, CIPHER_STACK, key, ct, message, len, coins);                    \
    }                                                                                              \
    static pqa_cpu_result name##_decrypt(const void *key, uint8_t *plaintext, const uint8_t *ct) { \
        RUN(decrypt, id, portable, CIPHER_STACK, key, plaintext, ct);                              \
    }                                                                                              \
    static const pqa_cpu_scheme name = {.loaded_public_bytes = sizeof(ntru_public_key),            \
                                        .loaded_private_bytes = sizeof(ntru_private_key),          \
                                        .load_public = name##_load_public,                         \
                                        .load_private = name##_load_private,                       \
                                        .shorten_private = name##_shorten,                         \
                                        .public_of_private = name##_public_of_private,             \
                                        .keygen = name##_keygen,                                   \
                                        .encaps = name##_encaps,                                   \
                                        .decaps = name##_decaps,                                   \
                                        .encrypt = name##_encrypt,                                 \
                                        .decrypt = name##_decrypt};

#define SET(id, name, n, oid, d, dg, b_bytes, longest, igf, mgf)                                   \
    _Static_assert((n) + 4 < NTRU_ROOM && 2 * (d) <= NTRU_LIST_ROOM && (b_bytes) <= NTRU_MAX_B &&  \
                       (longest) <= NTRU_MAX_L && (mgf) * NTRU_HASH_BYTES <= NTRU_QUEUE,           \
                   "the cpu device cannot run " name);                                             \
    VARIANT(native_##id, id, false)                                                                \
    VARIANT(portable_##id, id, true)

PQA_NTRU_SETS(SET)

#define BOTH_VARIANTS(id, ...) [id] = {&native_##id, &portable_##id},

const pqa_cpu_scheme *pqa_ntru_find(unsigned set_id, bool portable) {
    static const pqa_cpu_scheme *const schemes[][2] = {PQA_NTRU_SETS(BOTH_VARIANTS)};
    return set_id < sizeof schemes / sizeof schemes[0] ? schemes[set_id][portable] : NULL;
}
