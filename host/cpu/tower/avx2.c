// The kernels on AVX2. Every table is a register that vpshufb reads, so no address is secret.
#include "cpu/tower/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

typedef __m256i vector;

// The most sums that `combine` holds in registers, and the length of the longest column.
enum { COMBINE_VECTORS = 8, MAX_VECTORS = TOWER_MAX_UNKNOWNS / TOWER_LANES };

INLINE AVX2 vector load(const uint8_t *at) {
    return _mm256_loadu_si256((const vector *)at);
}

INLINE AVX2 void store(uint8_t *at, vector x) {
    _mm256_storeu_si256((vector *)at, x);
}

INLINE AVX2 vector all(uint8_t x) {
    return _mm256_set1_epi8((char)x);
}

INLINE AVX2 vector low_halves(vector x) {
    return x & all(15);
}

INLINE AVX2 vector high_halves(vector x) {
    return _mm256_srli_epi16(x, 4) & all(15);
}

INLINE AVX2 vector look_up(const uint8_t table[16], vector indices) {
    const vector both = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)table));
    return _mm256_shuffle_epi8(both, indices);
}

// Byte i holds i.
INLINE AVX2 vector positions(void) {
    return _mm256_setr_epi64x(0x0706050403020100, 0x0f0e0d0c0b0a0908, 0x1716151413121110,
                              0x1f1e1d1c1b1a1918);
}

// ---- Products of two vectors, through logarithms in GF(16) to the base 4 ----

// Stands for the logarithm of 0. Any sum with it keeps its top bit, for which vpshufb gives 0.
enum { NO_LOG = 0xf0, GROUP_ORDER = 15 };

static const uint8_t powers[16] = {1, 4, 6, 14, 5, 2, 8, 11, 7, 10, 3, 12, 13, 9, 15};
static const uint8_t logs[16] = {NO_LOG, 0, 5, 10, 1, 4, 2, 8, 6, 13, 9, 7, 11, 12, 3, 14};
static const uint8_t logs_of_inverse[16] = {NO_LOG, 0, 10, 5, 14, 11, 13, 7,
                                            9,      2, 6,  8, 4,  3,  12, 1};
static const uint8_t logs_of_8_times[16] = {NO_LOG, 6, 11, 1,  7, 10, 8, 14,
                                            12,     4, 0,  13, 2, 3,  9, 5};

INLINE AVX2 vector from_logs(vector a, vector b) {
    const vector sum = _mm256_adds_epu8(a, b);
    return look_up(powers, _mm256_min_epu8(sum, _mm256_sub_epi8(sum, all(GROUP_ORDER))));
}

// The logarithms of what (a1, a0) contributes to a product:
// (a1, a0) (b1, b0) = (a1 b0 + (a1 + a0) b1, a0 b0 + 8 a1 b1).
typedef struct operand {
    vector low, high, sum, high_times_8;
} operand;

INLINE AVX2 operand operand_of(vector a, size_t bits) {
    const vector low = bits == 8 ? low_halves(a) : a;
    const vector high = high_halves(a);
    return (operand){look_up(logs, low), look_up(logs, high), look_up(logs, low ^ high),
                     look_up(logs_of_8_times, high)};
}

INLINE AVX2 vector times_subfield(const operand *a, vector log_b, size_t bits) {
    const vector high = bits == 8 ? _mm256_slli_epi16(from_logs(a->high, log_b), 4) : all(0);
    return high ^ from_logs(a->low, log_b);
}

INLINE AVX2 vector multiply(const operand *a, vector b, size_t bits) {
    if (bits == 4) {
        return times_subfield(a, look_up(logs, b), bits);
    }
    const vector log_b1 = look_up(logs, high_halves(b));
    return times_subfield(a, look_up(logs, low_halves(b)), bits) ^
           _mm256_slli_epi16(from_logs(a->sum, log_b1), 4) ^ from_logs(a->high_times_8, log_b1);
}

// In GF(256), b times its conjugate is in GF(16). Dividing by 0 gives 0.
INLINE AVX2 vector divide(vector a, vector b, size_t bits) {
    if (bits == 8) {
        const operand conjugate = operand_of(b ^ high_halves(b), bits);
        a = multiply(&conjugate, a, bits);
        b = multiply(&conjugate, b, bits);
    }
    const operand dividend = operand_of(a, bits);
    return times_subfield(&dividend, look_up(logs_of_inverse, b), bits);
}

// ---- Products of a scalar and rows ----

// A scalar is its products with 0x00 to 0x0f, and then with 0x00, 0x10 .. 0xf0.
static AVX2 void prepare(tower_scalar *scalars, const uint8_t *packed, size_t count, size_t bits) {
    const vector lower = low_halves(positions());
    const operand halves =
        operand_of(_mm256_blend_epi32(lower, _mm256_slli_epi16(lower, 4), 0xf0), 8);
    for (size_t k = 0; k < count; k++) {
        const vector element = all(tower_element(packed, k, bits));
        store(scalars[k].bytes, bits == 8 ? multiply(&halves, element, 8)
                                          : times_subfield(&halves, look_up(logs, element), 8));
    }
}

INLINE AVX2 vector scale(vector x, const tower_scalar *scalar, bool spread) {
    if (spread) {
        return look_up(scalar->bytes, x);
    }
    // Or the compiler would load it once for each half.
    __asm__("" : "+x"(x));
    return look_up(scalar->bytes, low_halves(x)) ^ look_up(scalar->bytes + 16, high_halves(x));
}

// `width` ends in the last of the vectors.
INLINE AVX2 void combine_strip(bool spread, uint8_t *out, const uint8_t *addend, size_t vectors,
                               size_t width, const uint8_t *row, size_t stride,
                               const tower_scalar *scalars, size_t count) {
    vector sums[COMBINE_VECTORS] = {0};
    for (size_t k = 0; k < count; k++, row += stride) {
        UNROLL for (size_t i = 0; i < vectors; i++) {
            sums[i] ^= scale(load(row + i * TOWER_LANES), &scalars[k], spread);
        }
    }
    const size_t last_width = width - (vectors - 1) * TOWER_LANES;
    sums[vectors - 1] &= _mm256_cmpgt_epi8(all((uint8_t)last_width), positions());
    UNROLL for (size_t i = 0; i < vectors; i++) {
        store(out + i * TOWER_LANES, sums[i] ^ (addend ? load(addend + i * TOWER_LANES) : all(0)));
    }
}

INLINE AVX2 void combine_strips(bool spread, uint8_t *out, const uint8_t *addend, size_t width,
                                const uint8_t *matrix, size_t stride, const tower_scalar *scalars,
                                size_t count) {
    size_t at = 0;
    UNROLL for (size_t vectors = COMBINE_VECTORS / (spread ? 1 : 2); vectors > 0; vectors--) {
        const size_t span = vectors * TOWER_LANES;
        for (; at + span <= TOWER_PADDED(width); at += span) {
            combine_strip(spread, out + at, addend ? addend + at : NULL, vectors,
                          width - at < span ? width - at : span, matrix + at, stride, scalars,
                          count);
        }
    }
}

static AVX2 void combine(uint8_t *out, const uint8_t *addend, size_t width, const uint8_t *matrix,
                         size_t stride, const tower_scalar *scalars, size_t count) {
    combine_strips(false, out, addend, width, matrix, stride, scalars, count);
}

static AVX2 void combine_spread(uint8_t *out, const uint8_t *addend, size_t width,
                                const uint8_t *matrix, size_t stride, const tower_scalar *scalars,
                                size_t count) {
    combine_strips(true, out, addend, width, matrix, stride, scalars, count);
}

// ---- Elimination, on columns of one or two vectors with an element to a byte ----

// Lanes beyond a column's size hold whatever followed it, and never become pivots.
INLINE AVX2 vector unpack(const uint8_t *packed, size_t index, size_t bits) {
    if (bits == 8) {
        return load(packed + index * TOWER_LANES);
    }
    const vector spread = _mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)packed + index));
    return low_halves(spread | _mm256_slli_epi16(spread, 4));
}

// Copies one element of a column into every lane.
INLINE AVX2 vector element_at(const vector *column, size_t vectors, uint8_t row) {
    const vector in_second = _mm256_cmpgt_epi8(all(row), all(TOWER_LANES - 1));
    const vector half =
        vectors == 1 ? column[0] : _mm256_blendv_epi8(column[0], column[1], in_second);
    return _mm256_shuffle_epi8(_mm256_permutevar8x32_epi32(half, all(row / 4)), all(row % 4));
}

INLINE AVX2 void read_step(operand *step, const vector *column, size_t vectors, size_t bits) {
    UNROLL for (size_t i = 0; i < vectors; i++) {
        step[i] = operand_of(column[i], bits);
    }
}

INLINE AVX2 void repeat_step(vector *column, const operand *step, size_t vectors, uint8_t row,
                             size_t bits) {
    const vector element = element_at(column, vectors, row);
    UNROLL for (size_t i = 0; i < vectors; i++) {
        column[i] ^= multiply(&step[i], element, bits);
    }
}

INLINE AVX2 uint8_t make_step(vector *column, tower_pivots *pivots, size_t vectors, size_t bits) {
    limb zeros = 0;
    UNROLL for (size_t i = 0; i < vectors; i++) {
        const uint32_t found = (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(column[i], all(0)));
        zeros |= (limb)found << i * TOWER_LANES;
    }
    const uint8_t row = tower_take_pivot(pivots, ~zeros);
    const vector pivot = element_at(column, vectors, row);
    UNROLL for (size_t i = 0; i < vectors; i++) {
        const vector is_row = _mm256_cmpeq_epi8(positions() | all(i * TOWER_LANES), all(row));
        column[i] = divide(column[i] ^ (is_row & all(1)), pivot, bits);
    }
    return row;
}

INLINE AVX2 limb factor_in(size_t vectors, size_t bits, uint8_t *system, const uint8_t *matrix,
                           size_t size) {
    vector *columns = (vector *)system;
    uint8_t *rows = system + size * vectors * TOWER_LANES;
    for (size_t c = 0; c < size; c++) {
        UNROLL for (size_t i = 0; i < vectors; i++) {
            columns[c * vectors + i] = unpack(matrix + c * (size * bits / 8), i, bits);
        }
    }
    tower_pivots pivots = tower_no_pivots(size);
    for (size_t c = 0; c < size; c++) {
        const uint8_t row = make_step(columns + c * vectors, &pivots, vectors, bits);
        operand step[MAX_VECTORS];
        read_step(step, columns + c * vectors, vectors, bits);
        for (size_t later = c + 1; later < size; later++) {
            repeat_step(columns + later * vectors, step, vectors, row, bits);
        }
        rows[c] = row;
    }
    return pivots.regular;
}

INLINE AVX2 void solve_in(size_t vectors, size_t bits, uint8_t *x, const uint8_t *system,
                          const uint8_t *y, size_t size) {
    const uint8_t *rows = system + size * vectors * TOWER_LANES;
    vector column[MAX_VECTORS];
    UNROLL for (size_t i = 0; i < vectors; i++) {
        column[i] = unpack(y, i, bits);
    }
    for (size_t c = 0; c < size; c++) {
        operand step[MAX_VECTORS];
        read_step(step, (const vector *)system + c * vectors, vectors, bits);
        repeat_step(column, step, vectors, rows[c], bits);
    }
    for (size_t c = 0; c < size; c++) {
        x[c] = (uint8_t)_mm256_extract_epi8(element_at(column, vectors, rows[c]), 0);
    }
}

// Each is compiled once for each shape of column.
#define FOR_SHAPE(function, ...)                                                                   \
    (bits == 4             ? function(1, 4, __VA_ARGS__)                                           \
     : size <= TOWER_LANES ? function(1, 8, __VA_ARGS__)                                           \
                           : function(2, 8, __VA_ARGS__))

static AVX2 limb factor(uint8_t *system, const uint8_t *matrix, size_t size, size_t bits) {
    return FOR_SHAPE(factor_in, system, matrix, size);
}

static AVX2 void solve(uint8_t *x, const uint8_t *system, const uint8_t *y, size_t size,
                       size_t bits) {
    FOR_SHAPE(solve_in, x, system, y, size);
}

const tower_kernels *pqa_tower_avx2(void) {
    static const tower_kernels kernels = {prepare, combine, combine_spread, factor, solve};
    return __builtin_cpu_supports("avx2") ? &kernels : NULL;
}

#else

const tower_kernels *pqa_tower_avx2(void) {
    return NULL;
}

#endif
