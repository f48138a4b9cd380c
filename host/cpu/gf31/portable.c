// The kernels in plain C, with the same lazy reduction and unrolling as the AVX2 ones.
#include "cpu/gf31/kernels.h"

// As many sums as stay in registers.
enum { COLUMNS = 4 };

INLINE void add_group(int64_t sums[COLUMNS], const gf31 *rows, size_t stride, const gf31 *factors,
                      size_t count) {
    int64_t group[COLUMNS] = {0};
    UNROLL for (size_t k = 0; k < count; k++) {
        UNROLL for (size_t j = 0; j < COLUMNS; j++) {
            group[j] += (int64_t)factors[k] * rows[k * stride + j];
        }
    }
    UNROLL for (size_t j = 0; j < COLUMNS; j++) {
        sums[j] += gf31_fold(group[j]);
    }
}

static void combine(gf31 *out, const gf31 *addend, size_t width, const gf31 *matrix, size_t stride,
                    const gf31 *factors, size_t count) {
    const size_t rest = count % GF31_LAZY_PRODUCTS, whole = count - rest;
    for (size_t at = 0; at < width; at += COLUMNS) {
        int64_t sums[COLUMNS];
        UNROLL for (size_t j = 0; j < COLUMNS; j++) {
            sums[j] = addend ? addend[at + j] : 0;
        }
        for (size_t k = 0; k < whole; k += GF31_LAZY_PRODUCTS) {
            add_group(sums, matrix + k * stride + at, stride, factors + k, GF31_LAZY_PRODUCTS);
        }
        if (rest != 0) {
            add_group(sums, matrix + whole * stride + at, stride, factors + whole, rest);
        }
        UNROLL for (size_t j = 0; j < COLUMNS; j++) {
            out[at + j] = gf31_reduce(sums[j]);
        }
    }
}

static void scale(gf31 *out, const gf31 *in, size_t width, gf31 factor) {
    for (size_t j = 0; j < width; j++) {
        out[j] = gf31_multiply(in[j], factor);
    }
}

static void cancel(gf31 *matrix, size_t width, size_t stride, const gf31 *keys, size_t count,
                   const gf31 *pivot_row, gf31 pivot) {
    for (size_t k = 0; k < count; k++, matrix += stride) {
        const int64_t key = keys[k];
        for (size_t at = 0; at < width; at += COLUMNS) {
            UNROLL for (size_t j = 0; j < COLUMNS; j++) {
                matrix[at + j] =
                    gf31_reduce_short((int64_t)pivot * matrix[at + j] - key * pivot_row[at + j]);
            }
        }
    }
}

static gf31 select_row(gf31 *out, size_t width, const gf31 *matrix, size_t stride, const gf31 *keys,
                       size_t count) {
    limb searching = ~(limb)0;
    gf31 key = 0;
    memset(out, 0, width * sizeof *out);
    for (size_t k = 0; k < count; k++) {
        const limb wanted = searching & ~zero_mask((uint32_t)keys[k]);
        searching ^= wanted;
        key |= keys[k] & (gf31)wanted;
        for (size_t at = 0; at < width; at += GF31_LANES) {
            UNROLL for (size_t j = at; j < at + GF31_LANES; j += sizeof(limb) / sizeof *out) {
                limb found, row;
                memcpy(&found, out + j, sizeof found);
                memcpy(&row, matrix + k * stride + j, sizeof row);
                found |= row & wanted;
                memcpy(out + j, &found, sizeof found);
            }
        }
    }
    return key;
}

const gf31_kernels *pqa_gf31_portable(void) {
    static const gf31_kernels kernels = {combine, scale, cancel, select_row};
    return &kernels;
}
