// Both routines multiply rows by the pivot instead of dividing by it. An inversion is a chain of 38
// products that nothing can overlap, and this way each routine needs only one.
#include "cpu/gf31/eliminate.h"

// Given the rows that are left and their entries in the pivot column, makes the first usable: if
// its entry is 0, adds the first row whose entry is not. Returns the pivot, which is 0 if there is
// none.
static gf31 make_pivot_row(const gf31_kernels *kernels, gf31 *rows, size_t width, size_t stride,
                           const gf31 *keys, size_t count) {
    GF31_ALIGNED found[GF31_MAX_WIDTH];
    const gf31 pivot = kernels->select(found, width, rows, stride, keys, count);
    const gf31 minus_one_if_needed = gf31_zero_mask(keys[0]);
    kernels->cancel(rows, width, stride, &minus_one_if_needed, 1, found, 1);
    return pivot;
}

// Divides each row by its diagonal entry, with one inversion for all (Montgomery's trick). Returns
// the product of those entries.
static gf31 normalise_rows(const gf31_kernels *kernels, gf31 *matrix, size_t n, size_t width) {
    gf31 before[GF31_MAX_ORDER], product = 1;
    for (size_t i = 0; i < n; i++) {
        before[i] = product;
        product = gf31_multiply(product, matrix[i * width + i]);
    }
    gf31 inverse = gf31_invert(product);
    for (size_t i = n; i-- > 0;) {
        gf31 *row = matrix + i * width;
        const gf31 factor = gf31_multiply(inverse, before[i]);
        inverse = gf31_multiply(inverse, row[i]);
        kernels->scale(row, row, width, factor);
    }
    return product;
}

limb pqa_gf31_solve(const gf31_kernels *kernels, gf31 *matrix, size_t n, size_t width) {
    gf31 keys[GF31_MAX_ORDER];
    for (size_t k = 0; k < n; k++) {
        gf31 *row = matrix + k * width;
        for (size_t i = 0; i < n; i++) {
            keys[i] = matrix[i * width + k];
        }
        const gf31 pivot = make_pivot_row(kernels, row, width, width, keys + k, n - k);
        kernels->cancel(matrix, width, width, keys, k, row, pivot);
        kernels->cancel(row + width, width, width, keys + k + 1, n - k - 1, row, pivot);
    }
    return ~zero_mask((uint32_t)normalise_rows(kernels, matrix, n, width));
}

// Reads a column of the rows that are left. If it is zero its variable is the free one, and column
// 0 stands in for it, so that the step clears that instead. Returns all ones in that case.
static gf31 read_keys(gf31 *keys, const gf31 *rows, size_t stride, size_t column, size_t count) {
    gf31 any = 0;
    for (size_t i = 0; i < count; i++) {
        any |= rows[i * stride + column];
    }
    const gf31 is_free = gf31_zero_mask(any);
    for (size_t i = 0; i < count; i++) {
        keys[i] = rows[i * stride + column] | (rows[i * stride] & is_free);
    }
    return is_free;
}

// Columns are cleared from the last down to column 1, so that what is left of a row is whole
// vectors from its start. The rank is n - 1 if every step finds a pivot and nothing remains.
limb pqa_gf31_find_line(const gf31_kernels *kernels, gf31 *v, gf31 *matrix, size_t n) {
    const size_t stride = GF31_PADDED(n);
    gf31 keys[GF31_MAX_ORDER], pivots[GF31_MAX_ORDER], is_free[GF31_MAX_ORDER], lacks_pivot = 0;
    gf31 *row = matrix;
    for (size_t column = n - 1; column > 0; column--, row += stride) {
        const size_t width = GF31_PADDED(column);
        is_free[column] = read_keys(keys, row, stride, column, column + 1);
        pivots[column] = make_pivot_row(kernels, row, width, stride, keys, column + 1);
        lacks_pivot |= gf31_zero_mask(pivots[column]);
        kernels->cancel(row + stride, width, stride, keys + 1, column, row, pivots[column]);
    }
    const limb is_line = zero_mask((uint32_t)(lacks_pivot | row[0]));

    // Each equation gives one more variable, and scales the earlier ones by its pivot. Before the
    // free variable all are 0.
    memset(v, 0, stride * sizeof *v);
    v[0] = 1;
    for (size_t column = 1; column < n; column++) {
        row -= stride;
        const gf31 next = gf31_choose(is_free[column], 1, -gf31_dot(row, v, column));
        kernels->scale(v, v, GF31_PADDED(column), pivots[column] & ~is_free[column]);
        v[column] = next;
    }
    gf31 last_nonzero = 0;
    for (size_t i = 0; i < n; i++) {
        last_nonzero = gf31_choose(gf31_zero_mask(v[i]), last_nonzero, v[i]);
    }
    kernels->scale(v, v, stride, gf31_invert(last_nonzero));
    return is_line;
}
