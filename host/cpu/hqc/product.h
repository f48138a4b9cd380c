// The product modulo X^n - 1. It treats both factors as dense, because a sparse product would show
// the secret positions in its addresses.
//
// A block is 128 coefficients. A `bundle` holds one block from each of PRODUCTS separate products,
// so that a wide carry-less multiplier is kept full and no block moves between lanes. The source
// file sets TARGET and PRODUCTS, and defines the type `bundle` and three functions on each of its
// blocks:
//   carryless_low(a, b), carryless_high(a, b) the product of the two low limbs, or the two high
//   straddle(below, above)                    the high limb of `below`, then the low of `above`
#ifndef PQA_CPU_HQC_PRODUCT_H
#define PQA_CPU_HQC_PRODUCT_H

#include "cpu/hqc/kernels.h"

typedef limb block __attribute__((vector_size(2 * LIMB_BYTES), may_alias));

enum { LARGEST_LEAF = 5 };
#define UNROLL_SOME _Pragma("GCC unroll 5")

// Karatsuba's identity for any number of terms, which the leaves and the thirds both use:
//   a b = sum over i < j of (a_i + a_j)(b_i + b_j) Y^(i + j)
//       + sum over i of a_i b_i Y^i (1 + Y + ... + Y^(terms - 1)).
// Here a term is the low limb of a block, or the high.
INLINE TARGET void multiply_limbs(bundle *product, const bundle *a, const bundle *b, int terms,
                                  bool high) {
    bundle own[LARGEST_LEAF], window = {0};
    UNROLL for (int degree = 0; degree < 2 * terms - 1; degree++) {
        if (degree < terms) {
            own[degree] =
                high ? carryless_high(a[degree], b[degree]) : carryless_low(a[degree], b[degree]);
        }
        window ^= own[degree < terms ? degree : degree - terms];
        bundle sum = window;
        UNROLL for (int i = degree < terms ? 0 : degree - terms + 1; 2 * i < degree; i++) {
            const bundle a_sum = a[i] ^ a[degree - i], b_sum = b[i] ^ b[degree - i];
            sum ^= high ? carryless_high(a_sum, b_sum) : carryless_low(a_sum, b_sum);
        }
        product[degree] = sum;
    }
}

// One more step of Karatsuba's, on the two limbs of every block.
INLINE TARGET void multiply_leaf(bundle *restrict product, const bundle *a, const bundle *b,
                                 int size) {
    bundle a_sums[LARGEST_LEAF], b_sums[LARGEST_LEAF];
    bundle low[2 * LARGEST_LEAF], high[2 * LARGEST_LEAF], middle[2 * LARGEST_LEAF];
    multiply_limbs(low, a, b, size, false);
    multiply_limbs(high, a, b, size, true);
    UNROLL for (int i = 0; i < size; i++) {
        a_sums[i] = a[i] ^ straddle(a[i], a[i]);
        b_sums[i] = b[i] ^ straddle(b[i], b[i]);
    }
    multiply_limbs(middle, a_sums, b_sums, size, false);

    bundle high_below = {0}, middle_below = {0};
    UNROLL for (int i = 0; i < 2 * size - 1; i++) {
        middle[i] ^= low[i] ^ high[i];
        product[i] = low[i] ^ high_below ^ straddle(middle_below, middle[i]);
        high_below = high[i];
        middle_below = middle[i];
    }
    product[2 * size - 1] = high_below ^ straddle(middle_below, (bundle){0});
}

static TARGET void multiply_bundles(bundle *product, const bundle *a, const bundle *b, size_t size,
                                    bundle *scratch);

// Karatsuba's three products of halves.
INLINE TARGET void multiply_halves(bundle *product, const bundle *a, const bundle *b, size_t half,
                                   bundle *scratch) {
    bundle *const low = product, *const high = product + 2 * half, *const middle = scratch;
    // The sums lie where the low product will.
    UNROLL_SOME for (size_t i = 0; i < half; i++) {
        low[i] = a[i] ^ a[half + i];
        low[half + i] = b[i] ^ b[half + i];
    }
    multiply_bundles(middle, low, low + half, half, scratch + 2 * half);
    multiply_bundles(low, a, b, half, scratch + 2 * half);
    multiply_bundles(high, a + half, b + half, half, scratch + 2 * half);
    UNROLL_SOME for (size_t i = 0; i < half; i++) {
        const bundle overlap = low[half + i] ^ high[i];
        low[half + i] = overlap ^ low[i] ^ middle[i];
        high[i] = overlap ^ high[half + i] ^ middle[half + i];
    }
}

// `size` is 3 or 5 times a power of two. The product and the scratch each take twice as much.
// The smallest sizes are constants, so that their loops unroll.
static TARGET void multiply_bundles(bundle *product, const bundle *a, const bundle *b, size_t size,
                                    bundle *scratch) {
    if (size == 3) {
        multiply_leaf(product, a, b, 3);
    } else if (size == 5) {
        multiply_leaf(product, a, b, 5);
    } else if (size == 6) {
        multiply_halves(product, a, b, 3, scratch);
    } else if (size == 10) {
        multiply_halves(product, a, b, 5, scratch);
    } else {
        multiply_halves(product, a, b, size / 2, scratch);
    }
}

// ---- The whole ring ----

typedef struct {
    size_t i, j;
} pair_of_thirds;

// Writes a_i + a_j, or a_i if they are the same, to one lane of `third` bundles.
INLINE TARGET void fill_lane(block *lane, const block *a, pair_of_thirds pair, size_t third) {
    const limb differ = pair.i == pair.j ? 0 : ~(limb)0;
    for (size_t at = 0; at < third; at++) {
        lane[PRODUCTS * at] = a[pair.i * third + at] ^ (a[pair.j * third + at] & differ);
    }
}

INLINE TARGET void add_lane(block *sum, const block *lane, size_t size) {
    UNROLL_SOME for (size_t at = 0; at < size; at++) {
        sum[at] ^= lane[PRODUCTS * at];
    }
}

// X^n = 1, so the bits from n up are added to those from 0 up. No set's n is a multiple of 64.
INLINE TARGET void add_reduced(limb *sum, const limb *wide, size_t n) {
    const size_t top = n / LIMB_BITS, shift = n % LIMB_BITS;
    for (size_t i = 0; i <= top; i++) {
        sum[i] ^= wide[i] ^ wide[top + i] >> shift ^ wide[top + i + 1] << (LIMB_BITS - shift);
    }
    sum[top] &= ((limb)1 << shift) - 1;
}

// The first split is into thirds, because their six products fill bundles of one or two.
static TARGET void add_product(const hqc_set *set, limb *sum, const limb *a, const limb *b,
                               limb *scratch) {
    static const pair_of_thirds pairs[] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};
    const size_t third = set->limbs / 6;
    block *const wide = (block *)scratch;
    bundle *const a_part = (bundle *)(wide + 6 * third), *const b_part = a_part + third;
    bundle *const product = b_part + third;
    _Static_assert(6 + 6 * PRODUCTS <= 3 * HQC_SCRATCH_POLYS, "the scratch is too small");

    memset(wide, 0, 6 * third * sizeof *wide);
    for (const pair_of_thirds *next = pairs; next < pairs + 6; next += PRODUCTS) {
        for (size_t lane = 0; lane < PRODUCTS; lane++) {
            fill_lane((block *)a_part + lane, (const block *)a, next[lane], third);
            fill_lane((block *)b_part + lane, (const block *)b, next[lane], third);
        }
        multiply_bundles(product, a_part, b_part, third, product + 2 * third);
        for (size_t lane = 0; lane < PRODUCTS; lane++) {
            const size_t i = next[lane].i, j = next[lane].j;
            const size_t first = i == j ? i : i + j, last = i == j ? i + 2 : i + j;
            for (size_t degree = first; degree <= last; degree++) {
                add_lane(wide + degree * third, (const block *)product + lane, 2 * third);
            }
        }
    }
    add_reduced(sum, scratch, set->n);
}

#endif
