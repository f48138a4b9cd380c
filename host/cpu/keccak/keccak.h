// The sponges of FIPS 202, one at a time or four side by side. Nothing here allocates, fails, or
// branches on the data. A sponge that held a secret is the caller's to wipe.
#ifndef PQA_CPU_KECCAK_H
#define PQA_CPU_KECCAK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PQA_KECCAK_LANES = 25, PQA_KECCAK_WAYS = 4 };
// The bytes of a block.
enum {
    PQA_SHAKE128_RATE = 168,
    PQA_SHAKE256_RATE = 136,
    PQA_SHA3_256_RATE = 136,
    PQA_SHA3_512_RATE = 72,
};
// The domain bits, with the first bit of the padding.
enum { PQA_SHA3_SUFFIX = 0x06, PQA_SHAKE_SUFFIX = 0x1f };

// ---- One sponge: init, any number of absorbs, pad, any number of squeezes ----

typedef struct {
    uint64_t lanes[PQA_KECCAK_LANES];
    void (*permute)(uint64_t *lanes);
    size_t rate;
    size_t position; // the bytes of this block that have been absorbed or squeezed
} pqa_sponge;

// With `portable`, no extension of the instruction set is used.
void pqa_sponge_init(pqa_sponge *sponge, size_t rate, bool portable);
void pqa_sponge_absorb(pqa_sponge *sponge, const uint8_t *in, size_t len);
void pqa_sponge_pad(pqa_sponge *sponge, uint8_t suffix);
void pqa_sponge_squeeze(pqa_sponge *sponge, uint8_t *out, size_t len);

// ---- Four SHAKEs of inputs of one length ----

// The same lane of each of the four states.
typedef uint64_t pqa_lane4 __attribute__((vector_size(PQA_KECCAK_WAYS * sizeof(uint64_t))));

typedef struct {
    _Alignas(sizeof(pqa_lane4)) pqa_lane4 lanes[PQA_KECCAK_LANES];
    void (*permute)(pqa_lane4 *lanes);
    size_t rate;
} pqa_sponge4;

// Absorbs and pads four whole inputs, each shorter than the rate.
void pqa_sponge4_start(pqa_sponge4 *sponge, size_t rate, bool portable,
                       const uint8_t *const in[PQA_KECCAK_WAYS], size_t len);
// `len` is a multiple of 8. Each call starts a new block, so it continues the output of the one
// before only if that took whole blocks.
void pqa_sponge4_squeeze(pqa_sponge4 *sponge, uint8_t *const out[PQA_KECCAK_WAYS], size_t len);

#endif
