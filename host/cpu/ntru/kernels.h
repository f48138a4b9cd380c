// The loops of NTRUEncrypt that gain from wide vectors. Timing and addresses depend only on sizes.
#ifndef PQA_CPU_NTRU_KERNELS_H
#define PQA_CPU_NTRU_KERNELS_H

#include "cpu/arithmetic/limbs.h"

enum { NTRU_Q = 2048, NTRU_MOST_LANES = 16, NTRU_LEAF = 48, NTRU_ROOM = 1536 };
// Stands for a candidate that is no position, and for the rank of one that was not taken.
enum { NTRU_NOTHING = 0xffff };

#define NTRU_ALIGNED _Alignas(2 * NTRU_MOST_LANES) uint16_t

// Coefficients modulo 2^16, or digits 0 to 2. Those from N up to the padded size are zero.
typedef struct ntru_poly {
    NTRU_ALIGNED at[NTRU_ROOM];
} ntru_poly;

// The least size from n up that is NTRU_LEAF times a product of twos and threes, for both sets.
INLINE size_t ntru_padded(size_t n) {
    enum { STEP = 8 * NTRU_LEAF };
    return (n + STEP - 1) / STEP * STEP;
}

// A ternary polynomial that is being drawn, as maps with a bit for each position.
typedef struct ntru_choice {
    NTRU_ALIGNED seen[NTRU_ROOM / 16], plus[NTRU_ROOM / 16], nonzero[NTRU_ROOM / 16];
    size_t want_plus, want_nonzero;
    size_t distinct; // secret
} ntru_choice;

// Values that are each to move `gap` places towards the front. An empty place has both zero.
enum { NTRU_QUEUE = 384 };
typedef struct ntru_queue {
    NTRU_ALIGNED value[2 * NTRU_QUEUE], gap[2 * NTRU_QUEUE];
} ntru_queue;

typedef struct ntru_kernels {
    // The cyclic product, which may be u but not v.
    void (*multiply)(ntru_poly *product, const ntru_poly *u, const ntru_poly *v, size_t n);
    // Adds the candidates that are new. ranks[i] is the number of distinct ones before candidate i.
    void (*choose)(ntru_choice *choice, uint16_t *ranks, const uint16_t *candidates, size_t count);
    void (*spread)(ntru_poly *ternary, const ntru_choice *choice, size_t n);
    // Makes the moves of the first `count` places, which must keep their order.
    void (*close_gaps)(ntru_queue *queue, size_t count);
    // Each of these returns a mask that is set if every digit occurs `least` times in m'.
    // m' = Mtrin + mask, and R becomes e = R + m'.
    limb (*conceal)(ntru_poly *big_r, const ntru_poly *mtrin, const ntru_poly *mask, size_t n,
                    size_t least);
    // F e becomes m', and e becomes R = e - m'.
    limb (*reveal)(ntru_poly *fe, ntru_poly *e, size_t n, size_t least);
} ntru_kernels;

const ntru_kernels *pqa_ntru_portable(void);
// NULL if this CPU lacks AVX2.
const ntru_kernels *pqa_ntru_avx2(void);

// Both are below 2^63.
INLINE limb below_mask(limb a, limb b) {
    return opaque((limb)((int64_t)(a - b) >> (LIMB_BITS - 1)));
}

#endif
