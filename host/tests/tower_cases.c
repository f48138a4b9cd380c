// The tower field's kernels against the golden model, at every size that they accept.
#include <stdlib.h>

#include "check.h"
#include "cpu/tower/kernels.h"
#include "golden.h"

enum { MOST = TOWER_MAX_UNKNOWNS, WIDEST = 300, MOST_ROWS = 5, MATRICES = 12 };

// Exactly the room that the kernels may touch, so that AddressSanitizer sees any excess.
static uint8_t *random_room(size_t len) {
    uint8_t *room = malloc(len);
    CHECK(room);
    random_bytes(room, len);
    return room;
}

static void check_combine(const tower_kernels *kernels, size_t bits, size_t width, bool spread) {
    const size_t count = random_below(MOST_ROWS + 1), stride = width + random_below(3);
    const size_t room = TOWER_PADDED(width);
    const size_t matrix_bytes = (count ? count - 1 : 0) * stride + room;
    uint8_t *matrix = random_room(matrix_bytes);
    for (size_t i = 0; spread && i < matrix_bytes; i++)
        matrix[i] &= 15;
    uint8_t *out = random_room(room);
    uint8_t factors[MOST_ROWS], expected[TOWER_PADDED(WIDEST)];
    tower_scalar scalars[MOST_ROWS];
    random_bytes(factors, sizeof factors);
    memcpy(expected, out, room);
    for (size_t k = 0; k < count; k++)
        for (size_t i = 0; i < width; i++)
            expected[i] ^=
                golden_tower_multiply(tower_element(factors, k, bits), matrix[k * stride + i]);
    kernels->prepare(scalars, factors, count, bits);
    (spread ? kernels->combine_spread : kernels->combine)(out, out, width, matrix, stride, scalars,
                                                          count);
    CHECK(memcmp(out, expected, room) == 0);
    free(matrix);
    free(out);
}

TEST(tower_products_agree_with_the_golden_model) {
    uint8_t elements[256], products[256];
    for (size_t i = 0; i < sizeof elements; i++)
        elements[i] = (uint8_t)i;
    for (int portable = 0; portable < 2; portable++) {
        const tower_kernels *kernels = tower_best_kernels(portable);
        for (size_t a = 0; a < sizeof elements; a++) {
            tower_scalar scalar;
            kernels->prepare(&scalar, &elements[a], 1, 8);
            kernels->combine(products, NULL, sizeof products, elements, 0, &scalar, 1);
            for (size_t b = 0; b < sizeof elements; b++)
                CHECK(products[b] == golden_tower_multiply(elements[a], elements[b]));
        }
        for (size_t width = 1; width <= WIDEST; width++) {
            check_combine(kernels, 4, width, false);
            check_combine(kernels, 4, width, true);
            check_combine(kernels, 8, width, false);
        }
    }
}

// A scaled permutation puts the pivots anywhere. Other elements are added, from none to all, and
// one matrix in three has a column that repeats another.
static void make_system(uint8_t *rows, size_t size, size_t bits, unsigned round) {
    const size_t width = size + 1, order = (size_t)1 << bits;
    size_t place[MOST] = {0};
    for (size_t k = 0; k < size; k++) {
        const size_t other = random_below(k + 1);
        place[k] = place[other];
        place[other] = k;
    }
    const size_t copy = random_below(size), original = random_below(size);
    for (size_t k = 0; k < size; k++) {
        uint8_t *row = rows + k * width;
        for (size_t j = 0; j < width; j++)
            row[j] =
                j == size || random_below(9) < round / 3 * (round / 3) ? random_below(order) : 0;
        row[place[k]] = (uint8_t)(1 + random_below(order - 1));
        if (round % 3 == 0)
            row[copy] = row[original];
    }
}

// Returns whether the matrix was regular.
static bool check_system(size_t size, size_t bits, unsigned round) {
    uint8_t rows[MOST * (MOST + 1)], expected[MOST], x[MOST];
    TOWER_ALIGNED system[TOWER_SYSTEM_BYTES(MOST)];
    const size_t column_bytes = size * bits / 8;
    // The columns, and then y.
    uint8_t *packed = random_room(size * column_bytes + TOWER_PADDED(column_bytes));
    make_system(rows, size, bits, round);
    memset(packed, 0, (size + 1) * column_bytes);
    for (size_t j = 0; j <= size; j++)
        for (size_t k = 0; k < size; k++)
            packed[j * column_bytes + k * bits / 8] |= rows[k * (size + 1) + j] << k * bits % 8;
    const bool regular = golden_tower_solve(expected, rows, size);
    for (int portable = 0; portable < 2; portable++) {
        const tower_kernels *kernels = tower_best_kernels(portable);
        CHECK(kernels->factor(system, packed, size, bits) == (regular ? ~(limb)0 : 0));
        kernels->solve(x, system, packed + size * column_bytes, size, bits);
        CHECK(!regular || memcmp(x, expected, size) == 0);
    }
    free(packed);
    return regular;
}

TEST(tower_systems_agree_with_the_golden_model) {
    for (size_t bits = 4; bits <= 8; bits += 4) {
        size_t seen[2] = {0};
        for (size_t size = 8 / bits; size <= 8 * bits; size += 8 / bits)
            for (unsigned round = 0; round < MATRICES; round++)
                seen[check_system(size, bits, round)]++;
        CHECK(seen[false] > bits && seen[true] > seen[false]);
    }
}
