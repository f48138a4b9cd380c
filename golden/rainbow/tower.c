// Rainbow's field: GF(256) as a tower of quadratic extensions over GF(2).
#include "rainbow.h"

// In the field of 2^bits elements, the new root r has r^2 = r + c.
static unsigned multiply_in(unsigned bits, unsigned a, unsigned b) { // NOLINT(misc-no-recursion)
    if (bits == 1) {
        return a & b;
    }
    const unsigned half = bits / 2;
    const unsigned low = (1U << half) - 1;
    const unsigned c = 1U << (half - 1);
    const unsigned top = multiply_in(half, a >> half, b >> half);
    const unsigned cross =
        multiply_in(half, a >> half, b & low) ^ multiply_in(half, a & low, b >> half);
    return (top ^ cross) << half |
           (multiply_in(half, a & low, b & low) ^ multiply_in(half, c, top));
}

static uint8_t products[256][256];

__attribute__((constructor)) static void tabulate_products(void) {
    for (unsigned a = 0; a < 256; a++) {
        for (unsigned b = 1; b < 256; b++) {
            // Multiplying by a is linear, so only the eight single bits need the definition.
            const unsigned rest = b & (b - 1);
            products[a][b] =
                rest ? products[a][rest] ^ products[a][b ^ rest] : (uint8_t)multiply_in(8, a, b);
        }
    }
}

uint8_t golden_tower_multiply(uint8_t a, uint8_t b) {
    return products[a][b];
}

uint8_t golden_tower_inverse(uint8_t a) {
    for (unsigned b = 1; b < 256; b++) {
        if (products[a][b] == 1) {
            return (uint8_t)b;
        }
    }
    return 0;
}

void tower_add_scaled(uint8_t *sum, const uint8_t *row, uint8_t factor, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sum[i] ^= products[factor][row[i]];
    }
}

bool golden_tower_solve(uint8_t *x, uint8_t *rows, size_t size) {
    const size_t width = size + 1;
    for (size_t column = 0; column < size; column++) {
        uint8_t *pivot = rows + column * width;
        for (size_t below = column + 1; below < size && !pivot[column]; below++) {
            tower_add_scaled(pivot, rows + below * width, 1, width);
        }
        if (!pivot[column]) {
            return false;
        }
        const uint8_t scale = golden_tower_inverse(pivot[column]);
        for (size_t j = 0; j < width; j++) {
            pivot[j] = products[scale][pivot[j]];
        }
        for (size_t i = 0; i < size; i++) {
            if (i != column) {
                tower_add_scaled(rows + i * width, pivot, rows[i * width + column], width);
            }
        }
    }
    for (size_t i = 0; i < size; i++) {
        x[i] = rows[i * width + size];
    }
    return true;
}
