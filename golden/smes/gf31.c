#include "gf31.h"

#include <string.h>

uint32_t golden_gf31_mul_add(uint32_t a, uint32_t b, uint32_t c) {
    return gf31_mul_add(a, b, c);
}

uint32_t gf31_power(uint32_t base, uint32_t exponent) {
    uint32_t result = 1;
    for (; exponent != 0; exponent /= 2, base = gf31_mul_add(base, base, 0)) {
        if (exponent % 2 != 0) {
            result = gf31_mul_add(result, base, 0);
        }
    }
    return result;
}

uint32_t golden_gf31_inverse(uint32_t a) {
    return gf31_power(a, Q - 2);
}

static void add_multiple(uint32_t *row, const uint32_t *other, uint32_t factor, size_t columns) {
    for (size_t j = 0; j < columns; j++) {
        row[j] = gf31_mul_add(factor, other[j], row[j]);
    }
}

void gf31_multiply(uint32_t *product, const uint32_t *left, const uint32_t *right, size_t rows,
                   size_t inner, size_t columns) {
    memset(product, 0, rows * columns * sizeof *product);
    for (size_t i = 0; i < rows; i++) {
        for (size_t k = 0; k < inner; k++) {
            add_multiple(product + i * columns, right + k * columns, left[i * inner + k], columns);
        }
    }
}

size_t golden_gf31_reduce(uint32_t *matrix, size_t rows, size_t columns) {
    for (size_t i = 0; i < rows * columns; i++) {
        matrix[i] %= Q;
    }
    size_t rank = 0;
    for (size_t column = 0; column < columns && rank < rows; column++) {
        uint32_t *pivot = matrix + rank * columns;
        for (size_t i = rank + 1; i < rows && pivot[column] == 0; i++) {
            add_multiple(pivot, matrix + i * columns, 1, columns);
        }
        if (pivot[column] == 0) {
            continue;
        }
        const uint32_t scale = golden_gf31_inverse(pivot[column]);
        for (size_t j = 0; j < columns; j++) {
            pivot[j] = gf31_mul_add(pivot[j], scale, 0);
        }
        for (size_t i = 0; i < rows; i++) {
            uint32_t *row = matrix + i * columns;
            if (i != rank) {
                add_multiple(row, pivot, gf31_negate(row[column]), columns);
            }
        }
        rank++;
    }
    return rank;
}

// Before the first free column the pivots are on the diagonal, and the rows of later pivots are
// zero in that column.
static size_t first_free_column(const uint32_t *reduced, size_t rows, size_t columns) {
    size_t column = 0;
    while (column < rows && column < columns && reduced[column * columns + column] == 1) {
        column++;
    }
    return column;
}

bool golden_gf31_kernel(uint32_t *v, const uint32_t *reduced, size_t rows, size_t columns) {
    const size_t free_column = first_free_column(reduced, rows, columns);
    if (free_column == columns) {
        return false;
    }
    for (size_t j = 0; j < columns; j++) {
        v[j] = j < free_column ? gf31_negate(reduced[j * columns + free_column]) : j == free_column;
    }
    return true;
}

bool gf31_solve(uint32_t *x, const uint32_t *left, const uint32_t *right, size_t size,
                size_t columns) {
    const size_t width = size + columns;
    uint32_t *joined = gf31_zeros(size * width);
    for (size_t i = 0; i < size; i++) {
        memcpy(joined + i * width, left + i * size, size * sizeof *left);
        memcpy(joined + i * width + size, right + i * columns, columns * sizeof *right);
    }
    golden_gf31_reduce(joined, size, width);
    const bool invertible = first_free_column(joined, size, width) == size;
    for (size_t i = 0; i < size; i++) {
        memcpy(x + i * columns, joined + i * width + size, columns * sizeof *x);
    }
    free(joined);
    return invertible;
}
