// The arrays of Rainbow's keys: their shapes, loading them as strips, and multiplying by them.
#include "cpu/rainbow/rainbow.h"

rainbow_shape pqa_rainbow_shape(const rainbow_set *set, rainbow_array array) {
    const size_t v = set->v, o1 = set->o1, o2 = set->o2, n = v + o1 + o2;
    const size_t first = bytes_of(set, o1), second = bytes_of(set, o2);
    switch (array) {
    case S1:
    case T3:
        return (rainbow_shape){o2, first, 0};
    case T1:
        return (rainbow_shape){o1, bytes_of(set, v), 0};
    case T4:
        return (rainbow_shape){o2, bytes_of(set, v), 0};
    case A1:
        return (rainbow_shape){v, v * first, first};
    case A2:
        return (rainbow_shape){v, o1 * first, 0};
    case B1:
        return (rainbow_shape){v, v * second, second};
    case B2:
        return (rainbow_shape){v, o1 * second, 0};
    case B3:
        return (rainbow_shape){v, o2 * second, 0};
    case B5:
        return (rainbow_shape){o1, o1 * second, second};
    case B6:
        return (rainbow_shape){o1, o2 * second, 0};
    case PUBLIC_MAP:
        break;
    }
    return (rainbow_shape){n, n * (o1 + o2), o1 + o2};
}

// Where a row begins in the stored array.
INLINE size_t stored_row(rainbow_shape shape, size_t row) {
    return row * shape.width - row * (row - 1) / 2 * shape.indent;
}

rainbow_layout pqa_rainbow_stored_layout(const rainbow_set *set) {
    rainbow_layout layout = {{PQA_RAINBOW_SEED_BYTES}};
    for (rainbow_array array = S1; array < PUBLIC_MAP; array++) {
        const rainbow_shape shape = pqa_rainbow_shape(set, array);
        layout.start[array + 1] = layout.start[array] + stored_row(shape, shape.rows);
    }
    return layout;
}

typedef struct strip {
    size_t at, width; // its columns
    size_t rows;      // those that reach into it
    size_t widest;
} strip;

// Wide strips load the scalars less often, which only a spread array's short loop notices. Narrow
// ones pad a triangle less.
INLINE strip before_strips(const rainbow_set *set, rainbow_array array) {
    return (strip){.widest = RAINBOW_STRIP_BYTES / (is_spread(set, array) ? 1 : 2)};
}

// Returns false after the last.
INLINE bool next_strip(strip *part, rainbow_shape shape) {
    part->at += part->width;
    const size_t left = shape.width - part->at;
    part->width = left < part->widest ? left : part->widest;
    if (shape.indent == 0) {
        part->rows = shape.rows;
    }
    while (part->rows < shape.rows && part->rows * shape.indent < part->at + part->width) {
        part->rows++;
    }
    return left > 0;
}

// Each step parts the four bytes of eight elements further, until each element has a byte.
static void spread(uint8_t *out, const uint8_t *packed, size_t count) {
    for (size_t i = 0; i < count; i += LIMB_BYTES) {
        uint32_t eight;
        memcpy(&eight, packed + i / 2, sizeof eight);
        limb word = ((limb)eight << 16 | eight) & 0x0000ffff0000ffff;
        word = (word << 8 | word) & 0x00ff00ff00ff00ff;
        word = (word << 4 | word) & 0x0f0f0f0f0f0f0f0f;
        memcpy(out + i, &word, sizeof word);
    }
}

// Returns the number of bytes that it wrote.
static size_t cut_into_strips(uint8_t *strips, const uint8_t *stored, const rainbow_set *set,
                              rainbow_array array) {
    const rainbow_shape shape = pqa_rainbow_shape(set, array);
    uint8_t *out = strips;
    for (strip part = before_strips(set, array); next_strip(&part, shape);) {
        memset(out, 0, part.rows * TOWER_PADDED(part.width));
        for (size_t row = 0; row < part.rows; row++, out += TOWER_PADDED(part.width)) {
            const size_t missing = row * shape.indent;
            const size_t first = missing > part.at ? missing : part.at;
            const size_t from = stored_row(shape, row) + (first - missing);
            const size_t len = part.at + part.width - first;
            if (is_spread(set, array)) {
                spread(out + (first - part.at), stored + from / 2, len);
            } else {
                memcpy(out + (first - part.at), stored + from, len);
            }
        }
    }
    return (size_t)(out - strips);
}

void pqa_rainbow_load_public(const rainbow_set *set, uint8_t *strips, const uint8_t *pk) {
    cut_into_strips(strips, pk, set, PUBLIC_MAP);
}

void pqa_rainbow_load_private(const rainbow_set *set, rainbow_private_key *key, const uint8_t *sk) {
    const rainbow_layout stored = pqa_rainbow_stored_layout(set);
    size_t *start = key->layout.start;
    start[0] = 0;
    for (rainbow_array array = S1; array < PUBLIC_MAP; array++) {
        start[array + 1] = start[array] + cut_into_strips(key->strips + start[array],
                                                          sk + stored.start[array], set, array);
    }
}

INLINE tower_combine *combine_for(const rainbow_set *set, rainbow_array array) {
    return is_spread(set, array) ? set->kernels->combine_spread : set->kernels->combine;
}

void pqa_rainbow_multiply(const rainbow_set *set, uint8_t *out, const uint8_t *addend,
                          rainbow_array array, const uint8_t *strips, const tower_scalar *x) {
    const rainbow_shape shape = pqa_rainbow_shape(set, array);
    for (strip part = before_strips(set, array); next_strip(&part, shape);) {
        const size_t stride = TOWER_PADDED(part.width);
        combine_for(set, array)(out + part.at, addend ? addend + part.at : NULL, part.width, strips,
                                stride, x, part.rows);
        strips += part.rows * stride;
    }
}

// Summing over i first leaves the coefficients of each x_j, and needs no product x_i x_j.
void pqa_rainbow_evaluate(const rainbow_set *set, uint8_t *y, rainbow_array array,
                          const uint8_t *strips, const tower_scalar *x) {
    const rainbow_shape shape = pqa_rainbow_shape(set, array);
    TOWER_ALIGNED linear[shape.width + TOWER_LANES];
    pqa_rainbow_multiply(set, linear, NULL, array, strips, x);
    combine_for(set, array)(y, y, shape.indent, linear, shape.indent, x, shape.rows);
}
