// The hash functions that mldsa-native asks for, on our sponges. The caller's wipe of the stack
// clears their states.
#ifndef PQA_CPU_MLDSA_HASHES_H
#define PQA_CPU_MLDSA_HASHES_H

#include "cpu/keccak/keccak.h"

#define SHAKE128_RATE PQA_SHAKE128_RATE
#define SHAKE256_RATE PQA_SHAKE256_RATE

typedef pqa_sponge mld_shake128ctx, mld_shake256ctx;
typedef pqa_sponge4 mld_shake128x4ctx, mld_shake256x4ctx;

#define mld_shake128_init(sponge) pqa_sponge_init(sponge, SHAKE128_RATE, IS_PORTABLE)
#define mld_shake128_absorb pqa_sponge_absorb
#define mld_shake128_finalize(sponge) pqa_sponge_pad(sponge, PQA_SHAKE_SUFFIX)
#define mld_shake128_squeeze(out, len, sponge) pqa_sponge_squeeze(sponge, out, len)
#define mld_shake128_release(sponge) (void)(sponge)

#define mld_shake256_init(sponge) pqa_sponge_init(sponge, SHAKE256_RATE, IS_PORTABLE)
#define mld_shake256_absorb mld_shake128_absorb
#define mld_shake256_finalize mld_shake128_finalize
#define mld_shake256_squeeze mld_shake128_squeeze
#define mld_shake256_release mld_shake128_release

static inline void mld_shake256(uint8_t *out, size_t out_len, const uint8_t *in, size_t len) {
    pqa_sponge sponge;
    mld_shake256_init(&sponge);
    mld_shake256_absorb(&sponge, in, len);
    mld_shake256_finalize(&sponge);
    mld_shake256_squeeze(out, out_len, &sponge);
}

// ---- Four at a time. Every input is a seed with two bytes after it. ----

#define START_FOUR(sponge, rate, in0, in1, in2, in3, len)                                          \
    pqa_sponge4_start(sponge, rate, IS_PORTABLE, (const uint8_t *const[]){in0, in1, in2, in3}, len)

static inline void squeeze_four(uint8_t *out0, uint8_t *out1, uint8_t *out2, uint8_t *out3,
                                size_t blocks, pqa_sponge4 *sponge) {
    uint8_t *const out[] = {out0, out1, out2, out3};
    pqa_sponge4_squeeze(sponge, out, blocks * sponge->rate);
}

// Absorbing starts a sponge, and nothing is allocated.
#define mld_shake128x4_init(sponge) (void)(sponge)
#define mld_shake128x4_absorb_once(sponge, ...) START_FOUR(sponge, SHAKE128_RATE, __VA_ARGS__)
#define mld_shake128x4_squeezeblocks squeeze_four
#define mld_shake128x4_release(sponge) (void)(sponge)

#define mld_shake256x4_init(sponge) (void)(sponge)
#define mld_shake256x4_absorb_once(sponge, ...) START_FOUR(sponge, SHAKE256_RATE, __VA_ARGS__)
#define mld_shake256x4_squeezeblocks squeeze_four
#define mld_shake256x4_release(sponge) (void)(sponge)

#endif
