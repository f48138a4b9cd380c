// Linear algebra over Rainbow's tower field. Timing and addresses depend only on the sizes.
//
// Two elements of GF(16) in a byte are scaled exactly as the element of GF(256) with those halves
// is, so one `combine` serves both fields. `bits`, where it is asked for, is 4 or 8.
#ifndef PQA_CPU_TOWER_KERNELS_H
#define PQA_CPU_TOWER_KERNELS_H

#include "cpu/arithmetic/limbs.h"

enum { TOWER_LANES = 32 };
// A packed column of a system fills whole bytes, and has at most 8 * bits elements.
enum { TOWER_MAX_UNKNOWNS = 2 * TOWER_LANES };

// Kernels work in whole vectors, so every row and result must have this much room. The bytes
// beyond its width may be read, and written back unchanged.
#define TOWER_PADDED(bytes) (((bytes) + TOWER_LANES - 1) / TOWER_LANES * TOWER_LANES)
#define TOWER_ALIGNED _Alignas(TOWER_LANES) uint8_t

// A factored matrix, which is aligned: a padded column for each unknown, then their pivot rows.
#define TOWER_SYSTEM_BYTES(size) ((size) * (TOWER_PADDED(size) + 1))

// An element, in the form in which its kernels multiply by it.
typedef struct tower_scalar {
    TOWER_ALIGNED bytes[TOWER_LANES];
} tower_scalar;

// out = addend + the sum of scalars[k] * row k, for `count` rows of `width` bytes that begin
// `stride` apart. The addend may be `out`, or NULL for zero. If it is not `out`, the padding of
// `out` is overwritten.
typedef void tower_combine(uint8_t *out, const uint8_t *addend, size_t width, const uint8_t *matrix,
                           size_t stride, const tower_scalar *scalars, size_t count);

typedef struct tower_kernels {
    // From `count` packed elements.
    void (*prepare)(tower_scalar *scalars, const uint8_t *packed, size_t count, size_t bits);
    tower_combine *combine;
    // The same, and up to twice as fast, if every byte of the rows is below 16.
    tower_combine *combine_spread;
    // Gauss-Jordan elimination of a packed square matrix, stored column after column. Rows are
    // never swapped: column c takes the first unused row k whose element p is not 0, and becomes
    // (column + e_k) / p. Adding v[k] times that to any vector v is then step c of the elimination.
    // Returns a mask that is set unless the matrix is singular.
    limb (*factor)(uint8_t *system, const uint8_t *matrix, size_t size, size_t bits);
    // Solves M x = y by repeating those steps on y. x has an element to a byte, and y is packed.
    void (*solve)(uint8_t *x, const uint8_t *system, const uint8_t *y, size_t size, size_t bits);
} tower_kernels;

const tower_kernels *pqa_tower_portable(void);
// NULL if this CPU lacks AVX2.
const tower_kernels *pqa_tower_avx2(void);

INLINE const tower_kernels *tower_best_kernels(bool portable) {
    const tower_kernels *avx2 = portable ? NULL : pqa_tower_avx2();
    return avx2 ? avx2 : pqa_tower_portable();
}

INLINE uint8_t tower_element(const uint8_t *packed, size_t index, size_t bits) {
    return bits == 8 ? packed[index] : packed[index / 2] >> 4 * (index % 2) & 15;
}

// The search for pivots. Bit k of a mask stands for row k.
typedef struct tower_pivots {
    limb unused;
    limb regular;
} tower_pivots;

INLINE tower_pivots tower_no_pivots(size_t size) {
    return (tower_pivots){~(limb)0 >> (LIMB_BITS - size) % LIMB_BITS, ~(limb)0};
}

// Once the matrix has proved singular the result is some row, and means nothing.
INLINE uint8_t tower_take_pivot(tower_pivots *pivots, limb nonzero_rows) {
    const limb candidates = nonzero_rows & pivots->unused;
    const limb none = zero_mask(candidates);
    pivots->regular &= ~none;
    pivots->unused ^= candidates & -candidates;
    return (uint8_t)__builtin_ctzll(candidates | none);
}

#endif
