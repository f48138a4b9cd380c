// The kernels, on the compiler's vectors. The file that includes this sets LANES and TARGET.
#include "cpu/ntru/kernels.h"

typedef uint16_t vector __attribute__((vector_size(2 * LANES)));
typedef limb limb_vector __attribute__((vector_size(2 * LANES)));

INLINE TARGET vector load(const uint16_t *at) {
    vector x;
    memcpy(&x, at, sizeof x);
    return x;
}

INLINE TARGET void store(uint16_t *at, vector x) {
    memcpy(at, &x, sizeof x);
}

// ---- Multiplication ----
//
// A cyclic product is a Toeplitz matrix times a vector: out[i] is the sum of t[i - k] v[k]. Adding
// a rotation of one factor for each position of the other would take fewer steps, but would show
// the positions in its addresses.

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

// With the pieces of v in reverse order as w, block (i, j) of the matrix is H(i + j). So
//   out_i = (H(2i) - sum of H(i + j)) w_i + sum of H(i + j) (w_i + w_j),  over every j but i,
// and two rows share each product of the second sum: 3 products for 2 parts, and 6 for 3.
INLINE TARGET void split(uint16_t *out, const uint16_t *t, const uint16_t *v, size_t m,
                         uint16_t *scratch, size_t parts) {
    const uint16_t *h = t - (parts - 1) * m, *w = v + (parts - 1) * m;
    UNROLL for (size_t i = 0; i < parts; i++) {
        for (size_t x = 0; x < 2 * m; x += LANES) {
            vector difference = load(h + 2 * i * m - m + x);
            UNROLL for (size_t j = 0; j < parts; j++) {
                difference -= j == i ? (vector){0} : load(h + (i + j) * m - m + x);
            }
            store(scratch + x, difference);
        }
        toeplitz(out + i * m, scratch + m, w - i * m, m, scratch + 2 * m);
        UNROLL for (size_t j = 0; j < i; j++) {
            for (size_t x = 0; x < m; x += LANES) {
                store(scratch + x, load(w - i * m + x) + load(w - j * m + x));
            }
            toeplitz(scratch + m, h + (i + j) * m, scratch, m, scratch + 2 * m);
            for (size_t x = 0; x < m; x += LANES) {
                const vector shared = load(scratch + m + x);
                store(out + i * m + x, load(out + i * m + x) + shared);
                store(out + j * m + x, load(out + j * m + x) + shared);
            }
        }
    }
}

// Reads t from -size up to size, and uses fewer than 2 * size values of scratch.
static TARGET void toeplitz(uint16_t *out, const uint16_t *t, const uint16_t *v, size_t size,
                            uint16_t *scratch) {
    if (size == NTRU_LEAF) {
        multiply_leaf(out, t, v);
    } else if (size == 2 * NTRU_LEAF) {
        split(out, t, v, NTRU_LEAF, scratch, 2);
    } else if (size % (3 * NTRU_LEAF) == 0) {
        split(out, t, v, size / 3, scratch, 3);
    } else {
        split(out, t, v, size / 2, scratch, 2);
    }
}

static TARGET void multiply(ntru_poly *product, const ntru_poly *u, const ntru_poly *v, size_t n) {
    const size_t size = ntru_padded(n);
    NTRU_ALIGNED diagonals[2 * NTRU_ROOM], scratch[2 * NTRU_ROOM];
    uint16_t *t = diagonals + size;
    memset(diagonals, 0, (size - n) * sizeof *t);
    memcpy(t - n, u->at, n * sizeof *t);
    memcpy(t, u->at, size * sizeof *t);
    toeplitz(product->at, t, v->at, size, scratch);
    memset(product->at + n, 0, (size - n) * sizeof *t);
}

// ---- Sampling ----

INLINE TARGET vector lane_numbers(void) {
    static const uint16_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load(numbers);
}

INLINE TARGET limb is_zero(vector x) {
    limb any = 0;
    UNROLL for (size_t i = 0; i < sizeof x / sizeof any; i++) {
        any |= ((limb_vector)x)[i];
    }
    return zero_mask(any);
}

// Every candidate visits every word of the maps. One that repeats sets only bits that its first
// occurrence has set, so it needs no mask of its own.
static TARGET void choose(ntru_choice *choice, uint16_t *ranks, const uint16_t *candidates,
                          size_t count) {
    size_t distinct = choice->distinct;
    for (size_t i = 0; i < count; i++) {
        const uint16_t word = candidates[i] / 16, bit = (uint16_t)(1u << candidates[i] % 16);
        const uint16_t plus = (uint16_t)below_mask(distinct, choice->want_plus);
        const uint16_t nonzero = (uint16_t)below_mask(distinct, choice->want_nonzero);
        vector added = {0};
        UNROLL for (size_t at = 0; at < NTRU_ROOM / 16; at += LANES) {
            const vector place = (vector)(lane_numbers() + (uint16_t)at == word) & bit;
            added |= place & ~load(choice->seen + at);
            store(choice->seen + at, load(choice->seen + at) | place);
            store(choice->plus + at, load(choice->plus + at) | (place & plus));
            store(choice->nonzero + at, load(choice->nonzero + at) | (place & nonzero));
        }
        const limb is_old = is_zero(added);
        ranks[i] = (uint16_t)(distinct | is_old);
        distinct += 1 + is_old;
    }
    choice->distinct = distinct;
}

static TARGET void spread(ntru_poly *ternary, const ntru_choice *choice, size_t n) {
    static const uint16_t bits[] = {0x1,   0x2,   0x4,   0x8,   0x10,   0x20,   0x40,   0x80,
                                    0x100, 0x200, 0x400, 0x800, 0x1000, 0x2000, 0x4000, 0x8000};
    for (size_t i = 0; i < ntru_padded(n); i += LANES) {
        const vector bit = load(bits + i % 16);
        const vector plus = (vector)((bit & choice->plus[i / 16]) == bit);
        const vector nonzero = (vector)((bit & choice->nonzero[i / 16]) == bit);
        store(ternary->at + i, nonzero - plus - plus);
    }
}

// Each pass moves the values whose gap has one bit. From the lowest bit up, no two ever meet.
static TARGET void close_gaps(ntru_queue *queue, size_t count) {
    for (size_t step = 1; step < count; step *= 2) {
        for (size_t i = 0; i < count; i += LANES) {
            const vector gap = load(queue->gap + i), next_gap = load(queue->gap + i + step);
            const vector stays = (vector)((gap & (uint16_t)step) == 0);
            const vector next_stays = (vector)((next_gap & (uint16_t)step) == 0);
            const vector arrival = load(queue->value + i + step) & ~next_stays;
            store(queue->value + i, (load(queue->value + i) & stays) | arrival);
            store(queue->gap + i, (gap & stays) | (next_gap & ~next_stays));
        }
    }
}

// ---- Trits ----

// Exact below 384, where the product still fits.
INLINE TARGET vector modulo_3(vector x) {
    return x - (x * 171 >> 9) * 3;
}

INLINE TARGET vector signed_trit(vector digit) {
    return (digit & 1) - (digit >> 1);
}

INLINE TARGET limb is_balanced(vector ones, vector twos, size_t n, size_t least) {
    limb counts[2] = {0};
    UNROLL for (size_t i = 0; i < LANES; i++) {
        counts[0] += ones[i];
        counts[1] += twos[i];
    }
    return ~(below_mask(counts[0], least) | below_mask(counts[1], least) |
             below_mask(n - counts[0] - counts[1], least));
}

static TARGET limb conceal(ntru_poly *big_r, const ntru_poly *mtrin, const ntru_poly *mask,
                           size_t n, size_t least) {
    vector ones = {0}, twos = {0};
    for (size_t i = 0; i < n; i += LANES) {
        const vector digit = modulo_3(load(mtrin->at + i) + load(mask->at + i));
        ones += digit & 1;
        twos += digit >> 1;
        store(big_r->at + i, load(big_r->at + i) + signed_trit(digit));
    }
    return is_balanced(ones, twos, n, least);
}

static TARGET limb reveal(ntru_poly *fe, ntru_poly *e, size_t n, size_t least) {
    vector ones = {0}, twos = {0};
    for (size_t i = 0; i < n; i += LANES) {
        // This is the centred a plus 1024. Modulo 3, 64 is 1 and -1024 is 2.
        const vector raised = (load(e->at + i) + load(fe->at + i) * 3 + NTRU_Q / 2) & (NTRU_Q - 1);
        const vector digit = modulo_3((raised >> 6) + (raised & 63) + 2);
        ones += digit & 1;
        twos += digit >> 1;
        store(fe->at + i, digit);
        store(e->at + i, load(e->at + i) - signed_trit(digit));
    }
    return is_balanced(ones, twos, n, least);
}

static const ntru_kernels kernels = {multiply, choose, spread, close_gaps, conceal, reveal};
