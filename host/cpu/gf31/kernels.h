// The four loops in which linear algebra over GF(2^31 - 1) spends its time. Their timing and
// addresses depend only on the sizes.
//
// A width is a multiple of GF31_LANES. A matrix is `count` rows that begin `stride` elements apart.
#ifndef PQA_CPU_GF31_KERNELS_H
#define PQA_CPU_GF31_KERNELS_H

#include "cpu/gf31/gf31.h"

// GF31_MAX_TERMS bounds the `count` of `combine`.
enum { GF31_LANES = 8, GF31_MAX_TERMS = 4096 };

#define GF31_PADDED(count) (((count) + GF31_LANES - 1) / GF31_LANES * GF31_LANES)
#define GF31_ALIGNED _Alignas(32) gf31

typedef struct gf31_kernels {
    // out = addend + the sum of factors[k] * row k. The addend may be `out`, or NULL for zero.
    void (*combine)(gf31 *out, const gf31 *addend, size_t width, const gf31 *matrix, size_t stride,
                    const gf31 *factors, size_t count);
    // out = factor * in, which may be `out`.
    void (*scale)(gf31 *out, const gf31 *in, size_t width, gf31 factor);
    // row k = pivot * row k - keys[k] * pivot_row: a step of elimination that needs no inverse.
    void (*cancel)(gf31 *matrix, size_t width, size_t stride, const gf31 *keys, size_t count,
                   const gf31 *pivot_row, gf31 pivot);
    // out = the first row k for which keys[k] is not 0, or zero if there is none. Returns that key.
    gf31 (*select)(gf31 *out, size_t width, const gf31 *matrix, size_t stride, const gf31 *keys,
                   size_t count);
} gf31_kernels;

const gf31_kernels *pqa_gf31_portable(void);
// NULL if this CPU lacks AVX2.
const gf31_kernels *pqa_gf31_avx2(void);

INLINE const gf31_kernels *gf31_best_kernels(bool portable) {
    const gf31_kernels *avx2 = portable ? NULL : pqa_gf31_avx2();
    return avx2 ? avx2 : pqa_gf31_portable();
}

#endif
