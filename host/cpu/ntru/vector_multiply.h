// A cyclic product is a Toeplitz matrix times a vector: out[i] is the sum of t[i - k] v[k]. Adding
// a rotation of one factor for each position of the other would take fewer steps, but would show
// the positions in its addresses.
//
// Cut v into pieces of m values, and call them w in reverse order. Block (i, j) of the matrix is
// then H(i + j), a Toeplitz matrix that depends only on the sum.
#include "cpu/ntru/vector.h"

enum { LEAF_VECTORS = NTRU_LEAF / LANES };

INLINE TARGET void multiply_leaf(uint16_t *out, const uint16_t *t, const uint16_t *v) {
    vector sums[LEAF_VECTORS] = {{0}};
    for (ptrdiff_t k = 0; k < LANES; k++) {
        UNROLL for (ptrdiff_t j = 0; j < LEAF_VECTORS; j++) {
            UNROLL for (ptrdiff_t i = 0; i < LEAF_VECTORS; i++) {
                sums[i] += load(t + (i - j) * LANES - k) * v[j * LANES + k];
            }
        }
    }
    UNROLL for (size_t i = 0; i < LEAF_VECTORS; i++) {
        store(out + i * LANES, sums[i]);
    }
}

static TARGET void toeplitz(uint16_t *out, const uint16_t *t, const uint16_t *v, size_t size,
                            uint16_t *scratch);

// Karatsuba's three products: out_0 = P + (H0 - H1) w_0 and out_1 = P + (H2 - H1) w_1, where
// P = H1 (w_0 + w_1).
INLINE TARGET void split_in_two(uint16_t *out, const uint16_t *t, const uint16_t *v, size_t m,
                                uint16_t *scratch) {
    uint16_t *sum = scratch, *shared = sum + m, *lower = shared + m, *upper = lower + 2 * m;
    for (size_t x = 0; x < 2 * m; x += LANES) {
        store(lower + x, load(t - 2 * m + x) - load(t - m + x));
        store(upper + x, load(t + x) - load(t - m + x));
    }
    for (size_t x = 0; x < m; x += LANES) {
        store(sum + x, load(v + x) + load(v + m + x));
    }
    uint16_t *rest = upper + 2 * m;
    toeplitz(shared, t, sum, m, rest);
    toeplitz(out, lower + m, v + m, m, rest);
    toeplitz(out + m, upper + m, v, m, rest);
    for (size_t x = 0; x < m; x += LANES) {
        store(out + x, load(out + x) + load(shared + x));
        store(out + m + x, load(out + m + x) + load(shared + x));
    }
}

// Toom and Cook's method, transposed. For a point x, let L be the polynomial that is 1 there and 0
// at the others. Then out_i is the sum over the points of
//   x^i (sum of L[k] H(k)) (sum of x^j w_j).
// L has even denominators, so it is scaled by a power of two, and the result is too.
typedef struct toom_point {
    int powers[4];     // of x
    int numerators[7]; // of L
    int factor;        // the scale over the denominator of L, modulo 2^16
} toom_point;

enum { THIRD = 43691, FIFTEENTH = 61167, TOOM_3_BITS = 1, TOOM_4_BITS = 3 };

// The first point is x = 1, which reaches every piece of the result. The last is infinity.
static const toom_point toom_3[] = {
    {{1, 1, 1}, {0, -2, -1, 1}, -1},     //
    {{1, -1, 1}, {0, 2, -3, 1}, -THIRD}, //
    {{1, 2, 4}, {0, -1, 0, 1}, THIRD},   //
    {{1, 0, 0}, {2, -1, -2, 1}, 1},      //
    {{0, 0, 1}, {0, 2, -1, -2, 1}, 2},
};
static const toom_point toom_4[] = {
    {{1, 1, 1, 1}, {0, 12, 8, -7, -2, 1}, 2 * THIRD},
    {{1, -1, 1, -1}, {0, -12, 16, -1, -4, 1}, THIRD},
    {{1, 2, 4, 8}, {0, 6, 1, -7, -1, 1}, -THIRD},
    {{1, -2, 4, -8}, {0, -6, 5, 5, -5, 1}, -FIFTEENTH},
    {{1, 3, 9, 27}, {0, 4, 0, -5, 0, 1}, FIFTEENTH},
    {{1, 0, 0, 0}, {-12, 4, 15, -5, -3, 1}, -2 * THIRD},
    {{0, 0, 0, 1}, {0, -12, 4, 15, -5, -3, 1}, 8},
};

// The factor is a constant, so a small one costs a shift or nothing.
INLINE TARGET vector add_multiple(vector sum, vector x, int factor) {
    return factor < 0 ? sum - x * (uint16_t)-factor : sum + x * (uint16_t)factor;
}

INLINE TARGET void split_by_toom(uint16_t *out, const uint16_t *t, const uint16_t *v, size_t m,
                                 uint16_t *scratch, const toom_point *points, size_t parts) {
    const uint16_t *h = t - parts * m, *w = v + (parts - 1) * m;
    uint16_t *matrix = scratch, *value = matrix + 2 * m, *product = value + m;
    UNROLL for (size_t p = 0; p < 2 * parts - 1; p++) {
        for (size_t x = 0; x < 2 * m; x += LANES) {
            vector sum = {0};
            UNROLL for (size_t k = 0; k < 2 * parts - 1; k++) {
                sum = add_multiple(sum, load(h + k * m + x), points[p].numerators[k]);
            }
            store(matrix + x, sum);
        }
        for (size_t x = 0; x < m; x += LANES) {
            vector sum = {0};
            UNROLL for (size_t j = 0; j < parts; j++) {
                sum = add_multiple(sum, load(w - j * m + x), points[p].powers[j]);
            }
            store(value + x, sum * (uint16_t)points[p].factor);
        }
        toeplitz(product, matrix + m, value, m, product + m);
        for (size_t x = 0; x < m; x += LANES) {
            const vector term = load(product + x);
            UNROLL for (size_t i = 0; i < parts; i++) {
                const vector sum = p == 0 ? (vector){0} : load(out + i * m + x);
                store(out + i * m + x, add_multiple(sum, term, points[p].powers[i]));
            }
        }
    }
}

// Reads t from -size up to size. The result is doubled for each factor 3 of the size.
static TARGET void toeplitz(uint16_t *out, const uint16_t *t, const uint16_t *v, size_t size,
                            uint16_t *scratch) {
    if (size == NTRU_LEAF) {
        multiply_leaf(out, t, v);
    } else if (size == 2 * (size_t)NTRU_LEAF) {
        split_in_two(out, t, v, NTRU_LEAF, scratch);
    } else if (size == 3 * (size_t)NTRU_LEAF) {
        split_by_toom(out, t, v, NTRU_LEAF, scratch, toom_3, 3);
    } else if (size % 3 == 0) {
        split_by_toom(out, t, v, size / 3, scratch, toom_3, 3);
    } else {
        split_in_two(out, t, v, size / 2, scratch);
    }
}

// 1152 is 4 x 3 x 3 leaves, and 1536 is 4 x 3 x 2 x 2. Their scales take 5 and 4 of the 5 bits that
// a lane has beyond a coefficient.
static TARGET void multiply(ntru_poly *product, const ntru_poly *u, const ntru_poly *v, size_t n) {
    const size_t size = ntru_padded(n);
    const int scale_bits = TOOM_4_BITS + (size % 9 == 0 ? 2 : 1) * TOOM_3_BITS;
    NTRU_ALIGNED diagonals[2 * NTRU_ROOM], scratch[2 * NTRU_ROOM];
    uint16_t *t = diagonals + size;
    memset(diagonals, 0, (size - n) * sizeof *t);
    memcpy(t - n, u->at, n * sizeof *t);
    memcpy(t, u->at, size * sizeof *t);
    split_by_toom(product->at, t, v->at, size / 4, scratch, toom_4, 4);
    for (size_t i = 0; i < n; i += LANES) {
        store(product->at + i, load(product->at + i) >> scale_bits);
    }
    memset(product->at + n, 0, (size - n) * sizeof *t);
}
