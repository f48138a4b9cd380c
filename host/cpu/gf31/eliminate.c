#include "cpu/gf31/eliminate.h"

static size_t vector_start(size_t index) {
    return index - index % GF31_LANES;
}

// Given the rows that are left and their entries in the pivot column, makes a row that can stand in
// for the first: the first itself, plus a later one if its own entry is 0.
static void make_pivot_row(const gf31_kernels *kernels, gf31 *pivot_row, size_t width,
                           const gf31 *rows, size_t stride, const gf31 *column, size_t count) {
    const gf31 first_is_missing = gf31_zero_mask(column[0]) & 1;
    kernels->select(pivot_row, width, rows, stride, column, count);
    kernels->combine(pivot_row, pivot_row, width, rows, stride, &first_is_missing, 1);
}

limb pqa_gf31_solve(const gf31_kernels *kernels, gf31 *matrix, size_t n, size_t width) {
    GF31_ALIGNED pivot_row[GF31_MAX_WIDTH], negated[GF31_MAX_ORDER] = {0};
    limb invertible = ~(limb)0;
    for (size_t k = 0; k < n; k++) {
        const size_t from = vector_start(k), span = width - from;
        gf31 *const rest = matrix + from;
        for (size_t i = 0; i < n; i++) {
            negated[i] = -matrix[i * width + k];
        }
        make_pivot_row(kernels, pivot_row, span, rest + k * width, width, negated + k, n - k);
        const gf31 pivot = pivot_row[k - from];
        invertible &= ~zero_mask((uint32_t)pivot);
        kernels->scale(rest + k * width, pivot_row, span, gf31_invert(pivot));
        for (size_t i = 0; i < n; i++) {
            if (i != k) {
                gf31 *row = rest + i * width;
                kernels->combine(row, row, span, rest + k * width, width, &negated[i], 1);
            }
        }
    }
    return invertible;
}

// Crout's order: step k brings only column k and row k up to date, each as one long sum, so an
// entry is reduced once and not once a pivot. Row k is then scaled to a pivot of -1. The columns
// are kept twice, in the matrix and as rows of `scratch`, because both sums run along rows.
//
// A column with no pivot is the free variable. The last column, which is kept up to date, stands in
// for it and so becomes zero. The rank is n - 1 if every step finds a pivot and nothing remains.
limb pqa_gf31_find_line(const gf31_kernels *kernels, gf31 *v, gf31 *matrix, gf31 *scratch,
                        size_t n) {
    const size_t width = GF31_PADDED(n), last = n - 1;
    GF31_ALIGNED pivot_row[GF31_MAX_ORDER], given[GF31_MAX_ORDER] = {0};
    GF31_ALIGNED last_column[GF31_MAX_ORDER] = {0}, is_free[GF31_MAX_ORDER];
    limb full_rank = ~(limb)0;
    for (size_t i = 0; i < n; i++) {
        last_column[i] = matrix[i * width + last];
    }
    for (size_t k = 0; k < last; k++) {
        const size_t from = vector_start(k), span = width - from;
        gf31 *const column = scratch + k * width, *const row = matrix + k * width;

        for (size_t i = 0; i < n; i++) {
            given[i] = matrix[i * width + k];
        }
        kernels->combine(column + from, given + from, span, scratch + from, width, given, k);
        gf31 any = 0;
        for (size_t i = k; i < n; i++) {
            any |= column[i];
        }
        is_free[k] = gf31_zero_mask(any);
        for (size_t i = k; i < n; i++) {
            matrix[i * width + k] = column[i] |= last_column[i] & is_free[k];
        }

        make_pivot_row(kernels, pivot_row, width, row, width, column + k, n - k);
        full_rank &= ~zero_mask((uint32_t)pivot_row[k]);
        const gf31 inverse = gf31_invert(pivot_row[k]);
        kernels->combine(row + from, pivot_row + from, span, matrix + from, width, pivot_row, k);
        kernels->scale(row + from, row + from, span, -inverse);
        kernels->combine(last_column + from, last_column + from, span, column + from, width,
                         row + last, 1);
    }

    v[last] = 1;
    for (size_t k = last; k-- > 0;) {
        const gf31 bound = gf31_dot(matrix + k * width + k + 1, v + k + 1, 1, last - k);
        v[k] = gf31_choose(is_free[k], 1, bound);
        v[last] &= ~is_free[k];
    }
    return full_rank & zero_mask((uint32_t)last_column[last]);
}
