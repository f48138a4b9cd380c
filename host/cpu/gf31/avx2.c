// The kernels on AVX2. Elements are stored in 32 bits, eight to a vector, and summed in 64: the
// even lanes in one vector and the odd lanes in another.
#include "cpu/gf31/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

typedef __m256i vector;

// How many vectors of a row each loop holds in registers.
enum { COMBINE_VECTORS = 2, SELECT_VECTORS = 10 };
enum { EVEN, ODD, HALVES };

INLINE AVX2 vector load(const gf31 *at) {
    return _mm256_loadu_si256((const vector *)at);
}

INLINE AVX2 void store(gf31 *at, vector x) {
    _mm256_storeu_si256((vector *)at, x);
}

INLINE AVX2 vector all(int32_t x) {
    return _mm256_set1_epi32(x);
}

INLINE AVX2 vector add(vector a, vector b) {
    return _mm256_add_epi32(a, b);
}

INLINE AVX2 vector odd_lanes(vector x) {
    return _mm256_castps_si256(_mm256_movehdup_ps(_mm256_castsi256_ps(x)));
}

// Keeps a sum in the order written. Reordered, its terms would not fit in the registers.
INLINE AVX2 vector pinned(vector x) {
    __asm__("" : "+x"(x));
    return x;
}

INLINE AVX2 vector low_words(vector even, vector odd) {
    return _mm256_blend_epi32(even, _mm256_slli_epi64(odd, 32), 0xaa);
}

INLINE AVX2 vector high_words(vector even, vector odd) {
    return _mm256_blend_epi32(odd_lanes(even), odd, 0xaa);
}

// From an element plus (q - 1) / 2, known only to be in [0, 2q).
INLINE AVX2 vector centre(vector offset) {
    const vector below_q = _mm256_min_epu32(offset, _mm256_sub_epi32(offset, all(GF31_Q)));
    return _mm256_sub_epi32(below_q, all(GF31_HALF));
}

// A long sum is never reduced on the way. `wrapped` holds it modulo 2^64, and the high words of
// `estimate` add up the top 16 bits of each group of eight products. The true sum exceeds
// estimate * 2^48 by less than 2^48 a group, so the two together determine it.
typedef struct long_sums {
    vector wrapped[HALVES], estimate[HALVES];
} long_sums;

// An estimate is at least -2^15 a group, so this outweighs estimate / 2^14.
enum { BORROW = 2 * GF31_MAX_TERMS / GF31_LAZY_PRODUCTS };

INLINE AVX2 long_sums start_sums(vector addend) {
    const vector zero = _mm256_setzero_si256();
    const vector positive = add(addend, all((int32_t)((uint32_t)GF31_Q + GF31_HALF - BORROW)));
    return (long_sums){{_mm256_blend_epi32(positive, zero, 0xaa), _mm256_srli_epi64(positive, 32)},
                       {zero, zero}};
}

// sum = low + 2^32 excess + 2^48 estimate = low + 2 excess + 2^17 estimate, with excess <= 2^25.
INLINE AVX2 vector finish_sums(long_sums sums) {
    const vector q = all(GF31_Q);
    const vector low = low_words(sums.wrapped[EVEN], sums.wrapped[ODD]);
    const vector estimate = high_words(sums.estimate[EVEN], sums.estimate[ODD]);
    const vector excess = _mm256_sub_epi32(high_words(sums.wrapped[EVEN], sums.wrapped[ODD]),
                                           _mm256_slli_epi32(estimate, 16));
    const vector large = add(low & q, _mm256_slli_epi32(estimate, 17) & q);
    const vector carries = add(_mm256_srli_epi32(low, 31), _mm256_srli_epi32(large, 31));
    const vector small = add(add(excess, excess), add(_mm256_srai_epi32(estimate, 14), carries));
    return centre(add(add(large & q, all(BORROW)), small));
}

INLINE AVX2 void add_group(long_sums *sums, size_t vectors, const gf31 *rows, size_t stride,
                           const gf31 *factors, size_t count) {
    vector group[COMBINE_VECTORS][HALVES] = {{{0}}};
    _Pragma("GCC unroll 8") for (size_t k = 0; k < count; k++) {
        const vector factor = all(factors[k]);
        UNROLL for (size_t v = 0; v < vectors; v++) {
            const gf31 *at = rows + k * stride + v * GF31_LANES;
            const vector row = load(at);
            // Taking odd lanes by a second load and by a shuffle in turn balances the ports.
            const vector odd = v + 1 < vectors ? load(at + 1) : odd_lanes(row);
            group[v][EVEN] = pinned(group[v][EVEN] + _mm256_mul_epi32(row, factor));
            group[v][ODD] = pinned(group[v][ODD] + _mm256_mul_epi32(odd, factor));
        }
    }
    UNROLL for (size_t v = 0; v < vectors; v++) {
        UNROLL for (int half = 0; half < HALVES; half++) {
            sums[v].wrapped[half] = _mm256_add_epi64(sums[v].wrapped[half], group[v][half]);
            sums[v].estimate[half] =
                add(sums[v].estimate[half], _mm256_srai_epi32(group[v][half], 16));
        }
    }
}

INLINE AVX2 void combine_strip(gf31 *out, const gf31 *addend, size_t vectors, const gf31 *matrix,
                               size_t stride, const gf31 *factors, size_t count) {
    const size_t rest = count % GF31_LAZY_PRODUCTS, whole = count - rest;
    long_sums sums[COMBINE_VECTORS];
    UNROLL for (size_t v = 0; v < vectors; v++) {
        sums[v] = start_sums(addend ? load(addend + v * GF31_LANES) : _mm256_setzero_si256());
    }
    for (size_t k = 0; k < whole; k += GF31_LAZY_PRODUCTS) {
        add_group(sums, vectors, matrix + k * stride, stride, factors + k, GF31_LAZY_PRODUCTS);
    }
    if (rest != 0) {
        add_group(sums, vectors, matrix + whole * stride, stride, factors + whole, rest);
    }
    UNROLL for (size_t v = 0; v < vectors; v++) {
        store(out + v * GF31_LANES, finish_sums(sums[v]));
    }
}

static AVX2 void combine(gf31 *out, const gf31 *addend, size_t width, const gf31 *matrix,
                         size_t stride, const gf31 *factors, size_t count) {
    const size_t strip = (size_t)COMBINE_VECTORS * GF31_LANES;
    size_t at = 0;
    for (; at + strip <= width; at += strip) {
        combine_strip(out + at, addend ? addend + at : NULL, COMBINE_VECTORS, matrix + at, stride,
                      factors, count);
    }
    for (; at < width; at += GF31_LANES) {
        combine_strip(out + at, addend ? addend + at : NULL, 1, matrix + at, stride, factors,
                      count);
    }
}

// For sums of one or two products. Each half of a vector is split into its first two lanes and its
// last two, which one shuffle puts back in order.
typedef struct split {
    vector front, back;
} split;

INLINE AVX2 split split_lanes(vector x) {
    return (split){_mm256_unpacklo_epi32(x, x), _mm256_unpackhi_epi32(x, x)};
}

INLINE AVX2 split times(split x, vector factor) {
    return (split){_mm256_mul_epi32(x.front, factor), _mm256_mul_epi32(x.back, factor)};
}

// As gf31_reduce_short, of twice the value: its two words are then the two parts of a fold.
INLINE AVX2 vector reduce_doubled(split x) {
    const __m256 front = _mm256_castsi256_ps(x.front), back = _mm256_castsi256_ps(x.back);
    const vector low = _mm256_castps_si256(_mm256_shuffle_ps(front, back, 0x88));
    const vector high = _mm256_castps_si256(_mm256_shuffle_ps(front, back, 0xdd));
    return centre(add(add(high, all(GF31_HALF)), _mm256_srli_epi32(low, 1)));
}

static AVX2 void scale(gf31 *out, const gf31 *in, size_t width, gf31 factor) {
    const vector doubled = all(2 * factor);
    for (size_t at = 0; at < width; at += GF31_LANES) {
        store(out + at, reduce_doubled(times(split_lanes(load(in + at)), doubled)));
    }
}

static AVX2 void cancel(gf31 *matrix, size_t width, size_t stride, const gf31 *keys, size_t count,
                        const gf31 *pivot_row, gf31 pivot) {
    const vector doubled_pivot = all(2 * pivot);
    for (size_t at = 0; at < width; at += GF31_LANES) {
        const split doubled_row = split_lanes(_mm256_slli_epi32(load(pivot_row + at), 1));
        for (size_t k = 0; k < count; k++) {
            gf31 *row = matrix + k * stride + at;
            const split kept = times(split_lanes(load(row)), doubled_pivot);
            const split removed = times(doubled_row, all(keys[k]));
            store(row,
                  reduce_doubled((split){kept.front - removed.front, kept.back - removed.back}));
        }
    }
}

INLINE AVX2 gf31 select_strip(gf31 *out, size_t vectors, const gf31 *matrix, size_t stride,
                              const gf31 *keys, size_t count) {
    vector found[SELECT_VECTORS] = {{0}}, key = {0}, searching = all(-1);
    for (size_t k = 0; k < count; k++) {
        const vector skipped = _mm256_cmpeq_epi32(all(keys[k]), _mm256_setzero_si256());
        const vector wanted = pinned(_mm256_andnot_si256(skipped, searching));
        searching &= skipped;
        key |= wanted & all(keys[k]);
        UNROLL for (size_t v = 0; v < vectors; v++) {
            found[v] |= wanted & load(matrix + k * stride + v * GF31_LANES);
        }
    }
    UNROLL for (size_t v = 0; v < vectors; v++) {
        store(out + v * GF31_LANES, found[v]);
    }
    return _mm256_cvtsi256_si32(key);
}

static AVX2 gf31 select_row(gf31 *out, size_t width, const gf31 *matrix, size_t stride,
                            const gf31 *keys, size_t count) {
    size_t at = 0;
    gf31 key = 0;
    UNROLL for (size_t vectors = SELECT_VECTORS; vectors > 0; vectors--) {
        for (; at + vectors * GF31_LANES <= width; at += vectors * GF31_LANES) {
            key = select_strip(out + at, vectors, matrix + at, stride, keys, count);
        }
    }
    return key;
}

const gf31_kernels *pqa_gf31_avx2(void) {
    static const gf31_kernels kernels = {combine, scale, cancel, select_row};
    return __builtin_cpu_supports("avx2") ? &kernels : NULL;
}

#else

const gf31_kernels *pqa_gf31_avx2(void) {
    return NULL;
}

#endif
