// The hash functions that mlkem-native asks for, on our sponges. The caller's wipe of the stack
// clears their states.
#ifndef PQA_CPU_MLKEM_HASHES_H
#define PQA_CPU_MLKEM_HASHES_H

#include "cpu/keccak/keccak.h"

#define SHAKE128_RATE PQA_SHAKE128_RATE
enum { SHA3_256_BYTES = 32, SHA3_512_BYTES = 64 };

typedef pqa_sponge mlk_shake128ctx;
typedef pqa_sponge4 mlk_shake128x4ctx;

// Absorbing starts a sponge, and nothing is allocated.
#define mlk_shake128_init(sponge) (void)(sponge)
#define mlk_shake128_release(sponge) (void)(sponge)
#define mlk_shake128x4_init(sponge) (void)(sponge)
#define mlk_shake128x4_release(sponge) (void)(sponge)

static inline void absorb_whole(pqa_sponge *sponge, size_t rate, uint8_t suffix, const uint8_t *in,
                                size_t len) {
    pqa_sponge_init(sponge, rate, IS_PORTABLE);
    pqa_sponge_absorb(sponge, in, len);
    pqa_sponge_pad(sponge, suffix);
}

static inline void mlk_sha3_256(uint8_t *out, const uint8_t *in, size_t len) {
    pqa_sponge sponge;
    absorb_whole(&sponge, PQA_SHA3_256_RATE, PQA_SHA3_SUFFIX, in, len);
    pqa_sponge_squeeze(&sponge, out, SHA3_256_BYTES);
}

static inline void mlk_sha3_512(uint8_t *out, const uint8_t *in, size_t len) {
    pqa_sponge sponge;
    absorb_whole(&sponge, PQA_SHA3_512_RATE, PQA_SHA3_SUFFIX, in, len);
    pqa_sponge_squeeze(&sponge, out, SHA3_512_BYTES);
}

static inline void mlk_shake256(uint8_t *out, size_t out_len, const uint8_t *in, size_t len) {
    pqa_sponge sponge;
    absorb_whole(&sponge, PQA_SHAKE256_RATE, PQA_SHAKE_SUFFIX, in, len);
    pqa_sponge_squeeze(&sponge, out, out_len);
}

static inline void mlk_shake128_absorb_once(pqa_sponge *sponge, const uint8_t *in, size_t len) {
    absorb_whole(sponge, PQA_SHAKE128_RATE, PQA_SHAKE_SUFFIX, in, len);
}

static inline void mlk_shake128_squeezeblocks(uint8_t *out, size_t blocks, pqa_sponge *sponge) {
    pqa_sponge_squeeze(sponge, out, blocks * PQA_SHAKE128_RATE);
}

// ---- Four at a time. Every input is a seed with one or two bytes after it. ----

static inline void mlk_shake128x4_absorb_once(pqa_sponge4 *sponge, const uint8_t *in0,
                                              const uint8_t *in1, const uint8_t *in2,
                                              const uint8_t *in3, size_t len) {
    const uint8_t *const in[] = {in0, in1, in2, in3};
    pqa_sponge4_start(sponge, PQA_SHAKE128_RATE, IS_PORTABLE, in, len);
}

static inline void mlk_shake128x4_squeezeblocks(uint8_t *out0, uint8_t *out1, uint8_t *out2,
                                                uint8_t *out3, size_t blocks, pqa_sponge4 *sponge) {
    uint8_t *const out[] = {out0, out1, out2, out3};
    pqa_sponge4_squeeze(sponge, out, blocks * PQA_SHAKE128_RATE);
}

static inline void mlk_shake256x4(uint8_t *out0, uint8_t *out1, uint8_t *out2, uint8_t *out3,
                                  size_t out_len, const uint8_t *in0, const uint8_t *in1,
                                  const uint8_t *in2, const uint8_t *in3, size_t len) {
    const uint8_t *const in[] = {in0, in1, in2, in3};
    uint8_t *const out[] = {out0, out1, out2, out3};
    pqa_sponge4 sponge;
    pqa_sponge4_start(&sponge, PQA_SHAKE256_RATE, IS_PORTABLE, in, len);
    pqa_sponge4_squeeze(&sponge, out, out_len);
}

#endif
