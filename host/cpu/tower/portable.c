// The kernels in plain C, on eight bytes to a word. A product is linear in each operand, so it is
// the sum of one operand's multiples by 1, 2, 4 .. 128, chosen by the bits of the other.
#include "cpu/tower/kernels.h"

#define EACH_BYTE(value) ((limb)(value) * 0x0101010101010101u)

INLINE limb load(const uint8_t *at) {
    limb word;
    memcpy(&word, at, sizeof word);
    return word;
}

INLINE void store(uint8_t *at, limb word) {
    memcpy(at, &word, sizeof word);
}

// A root r with r^2 = r + c takes (a1, a0) to (a1 + a0, c a1).
INLINE limb times_2(limb x) {
    const limb high = x & EACH_BYTE(0xaa);
    return high ^ (x ^ high) << 1 ^ high >> 1;
}

INLINE limb times_4(limb x) {
    const limb high = x & EACH_BYTE(0xcc);
    return high ^ (x ^ high) << 2 ^ times_2(high >> 2);
}

INLINE limb times_16(limb x) {
    const limb high = x & EACH_BYTE(0xf0);
    return high ^ (x ^ high) << 4 ^ times_2(times_4(high >> 4));
}

// Byte b of the result is the element times 2^b.
INLINE limb multiples_of(uint8_t element) {
    limb multiples = element | times_2(element) << 8;
    multiples |= times_4(multiples) << 16;
    return multiples | times_16(multiples) << 32;
}

INLINE limb scale(limb word, limb multiples) {
    limb product = 0;
    UNROLL for (int bit = 0; bit < 8; bit++) {
        product ^= (word >> bit & EACH_BYTE(1)) * (multiples >> 8 * bit & 0xff);
    }
    return product;
}

// The product of an element and its conjugate is in GF(16), where the inverse is the 14th power.
static uint8_t invert(uint8_t element) {
    limb inverse = element ^ element >> 4;
    limb power = scale(inverse, multiples_of(element));
    for (int i = 0; i < 3; i++) {
        power = scale(power, multiples_of((uint8_t)power));
        inverse = scale(inverse, multiples_of((uint8_t)power));
    }
    return (uint8_t)inverse;
}

static void prepare(tower_scalar *scalars, const uint8_t *packed, size_t count, size_t bits) {
    for (size_t k = 0; k < count; k++) {
        store(scalars[k].bytes, multiples_of(tower_element(packed, k, bits)));
    }
}

static void combine(uint8_t *out, const uint8_t *addend, size_t width, const uint8_t *matrix,
                    size_t stride, const tower_scalar *scalars, size_t count) {
    for (size_t at = 0; at < width; at += LIMB_BYTES) {
        limb sum = 0;
        for (size_t k = 0; k < count; k++) {
            sum ^= scale(load(matrix + k * stride + at), load(scalars[k].bytes));
        }
        if (width - at < LIMB_BYTES) {
            sum &= ((limb)1 << 8 * (width - at)) - 1;
        }
        store(out + at, addend ? sum ^ load(addend + at) : sum);
    }
}

static void unpack_column(uint8_t *column, const uint8_t *packed, size_t size, size_t bits) {
    memset(column, 0, TOWER_PADDED(size));
    for (size_t k = 0; k < size; k++) {
        column[k] = tower_element(packed, k, bits);
    }
}

// Word `at / 8` of the vector e_row.
INLINE limb unit_word(size_t at, uint8_t row) {
    return zero_mask(at / LIMB_BYTES ^ row / LIMB_BYTES) & (limb)1 << 8 * (row % LIMB_BYTES);
}

static uint8_t element_at(const uint8_t *column, size_t size, uint8_t row) {
    limb word = 0;
    for (size_t at = 0; at < size; at += LIMB_BYTES) {
        word |= load(column + at) & zero_mask(at / LIMB_BYTES ^ row / LIMB_BYTES);
    }
    return (uint8_t)(word >> 8 * (row % LIMB_BYTES));
}

static void repeat_step(uint8_t *column, const uint8_t *step, size_t size, uint8_t row) {
    const limb multiples = multiples_of(element_at(column, size, row));
    for (size_t at = 0; at < size; at += LIMB_BYTES) {
        store(column + at, load(column + at) ^ scale(load(step + at), multiples));
    }
}

static limb factor(uint8_t *system, const uint8_t *matrix, size_t size, size_t bits) {
    const size_t stride = TOWER_PADDED(size);
    uint8_t *rows = system + size * stride;
    tower_pivots pivots = tower_no_pivots(size);
    for (size_t c = 0; c < size; c++) {
        uint8_t *column = system + c * stride;
        unpack_column(column, matrix + c * size * bits / 8, size, bits);
        for (size_t earlier = 0; earlier < c; earlier++) {
            repeat_step(column, system + earlier * stride, size, rows[earlier]);
        }
        limb nonzero = 0;
        for (size_t k = 0; k < size; k++) {
            nonzero |= ~zero_mask(column[k]) & (limb)1 << k;
        }
        rows[c] = tower_take_pivot(&pivots, nonzero);
        const limb inverse = multiples_of(invert(element_at(column, size, rows[c])));
        for (size_t at = 0; at < size; at += LIMB_BYTES) {
            store(column + at, scale(load(column + at) ^ unit_word(at, rows[c]), inverse));
        }
    }
    return pivots.regular;
}

static void solve(uint8_t *x, const uint8_t *system, const uint8_t *y, size_t size, size_t bits) {
    const size_t stride = TOWER_PADDED(size);
    const uint8_t *rows = system + size * stride;
    uint8_t column[TOWER_MAX_UNKNOWNS];
    unpack_column(column, y, size, bits);
    for (size_t c = 0; c < size; c++) {
        repeat_step(column, system + c * stride, size, rows[c]);
    }
    for (size_t c = 0; c < size; c++) {
        x[c] = element_at(column, size, rows[c]);
    }
}

const tower_kernels *pqa_tower_portable(void) {
    static const tower_kernels kernels = {prepare, combine, combine, factor, solve};
    return &kernels;
}
