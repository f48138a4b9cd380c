// The Reed-Solomon code, with an element of GF(256) in each lane. Products are made by shifts and
// masks, since a table of logarithms would show its index. The lowest coefficient comes first.
#ifndef PQA_CPU_HQC_VECTOR_OUTER_H
#define PQA_CPU_HQC_VECTOR_OUTER_H

#include "cpu/hqc/vector.h"

// x^8 in the field, and the order of alpha = x + 1.
enum { FIELD_OVERFLOW = 0x1b, ALPHA_ORDER = 255 };

// ---- GF(256) ----

INLINE TARGET vector_u8 every_lane(uint8_t value) {
    return (vector_u8){0} + value;
}

INLINE TARGET vector_u8 top_bit_mask(vector_u8 a) {
    return (vector_u8)((vector_s8)a < 0);
}

INLINE TARGET vector_u8 times_x(vector_u8 a) {
    return (a + a) ^ (top_bit_mask(a) & FIELD_OVERFLOW);
}

// A chain of products is quickest with the earlier product as b.
INLINE TARGET vector_u8 field_multiply(vector_u8 a, vector_u8 b) {
    vector_u8 product = {0};
    UNROLL for (int bit = 0; bit < 8; bit++) {
        product ^= a & top_bit_mask((vector_u8)((vector_u16)b << (7 - bit)));
        a = times_x(a);
    }
    return product;
}

// The exponent is public.
static TARGET vector_u8 field_power(vector_u8 base, size_t exponent) {
    vector_u8 power = every_lane(1);
    for (; exponent > 0; exponent /= 2, base = field_multiply(base, base)) {
        if (exponent % 2 == 1) {
            power = field_multiply(base, power);
        }
    }
    return power;
}

static TARGET vector_u8 evaluate(const uint8_t *coefficients, size_t count, vector_u8 points) {
    vector_u8 values = {0};
    while (count-- > 0) {
        values = field_multiply(points, values) ^ coefficients[count];
    }
    return values;
}

// ---- The code ----

static TARGET void prepare_code(const hqc_set *set, hqc_code *code) {
    const size_t checks = 2 * set->t;
    uint8_t powers[ALPHA_ORDER] = {1};
    for (size_t i = 1; i < ALPHA_ORDER; i++) {
        const uint8_t last = powers[i - 1];
        powers[i] = (uint8_t)(last ^ last << 1 ^ (last >> 7) * FIELD_OVERFLOW);
    }
    *code = (hqc_code){0};
    memcpy(code->roots, powers + 1, checks);
    for (size_t i = 0; i < set->k; i++) {
        const size_t logarithm = ALPHA_ORDER - (checks + i);
        code->points[i] = powers[logarithm];
        code->scales[i] = powers[logarithm * (checks + 1) % ALPHA_ORDER];
    }

    // Multiplies g by each Y + root. Moving its start down a byte multiplies it by Y.
    uint8_t terms[2 * HQC_CHECK_ROOM + 1] = {0};
    uint8_t *g = terms + checks;
    g[0] = 1;
    for (size_t i = 0; i < checks; i++) {
        g--;
        for (size_t at = 0; at <= i; at += VECTOR_BYTES) {
            const vector_u8 root = every_lane(code->roots[i]);
            store(g + at, load(g + at) ^ field_multiply(root, load(g + at + 1)));
        }
    }
    memcpy(code->generator, g, checks);
}

// Long division of Y^2t m(Y) by g.
static TARGET void outer_encode(const hqc_set *set, const hqc_code *code, uint8_t *word,
                                const uint8_t *m) {
    const size_t checks = 2 * set->t;
    uint8_t rest[HQC_MESSAGE_ROOM + HQC_CHECK_ROOM] = {0};
    memcpy(rest + checks, m, set->k);
    for (size_t i = set->k; i-- > 0;) {
        const vector_u8 quotient = every_lane(rest[i + checks]);
        for (size_t at = 0; at < checks; at += VECTOR_BYTES) {
            const vector_u8 multiple = field_multiply(load(code->generator + at), quotient);
            store(rest + i + at, load(rest + i + at) ^ multiple);
        }
    }
    memcpy(word, rest, checks);
    memcpy(word + checks, m, set->k);
}

// Berlekamp and Massey's algorithm in Sarwate and Shanbhag's form, which has no inversion and no
// sum across lanes. Its 3t + 1 cells start as the syndromes, zeros and a 1. They end as t
// coefficients of an error evaluator, and then the t + 1 of the error locator.
INLINE TARGET void solve_key_equation(uint8_t *cells, size_t t) {
    // The cells before the locator last grew, and the discrepancy that made it grow.
    uint8_t older[HQC_WORD_ROOM];
    vector_u8 older_discrepancy = every_lane(1);
    limb slack = 0; // the steps so far, less twice the locator's length: it may be negative
    memcpy(older, cells, sizeof older);
    for (size_t step = 0; step < 2 * t; step++) {
        const vector_u8 discrepancy = every_lane(cells[0]);
        const limb grows = ~zero_mask(cells[0]) & opaque((slack >> (LIMB_BITS - 1)) - 1);
        const vector_u8 grows_mask = every_lane((uint8_t)grows);
        for (size_t at = 0; at <= 3 * t; at += VECTOR_BYTES) {
            const vector_u8 next = load(cells + at + 1), old = load(older + at);
            store(cells + at,
                  field_multiply(older_discrepancy, next) ^ field_multiply(discrepancy, old));
            store(older + at, SELECT(grows_mask, next, old));
        }
        older_discrepancy = SELECT(grows_mask, discrepancy, older_discrepancy);
        slack = SELECT(grows, ~slack, slack + 1);
    }
}

static TARGET void outer_decode(const hqc_set *set, const hqc_code *code, uint8_t *m,
                                const uint8_t *word) {
    const size_t t = set->t;
    uint8_t syndromes[HQC_CHECK_ROOM], cells[HQC_WORD_ROOM + 1] = {0};
    for (size_t at = 0; at < 2 * t; at += VECTOR_BYTES) {
        store(syndromes + at, evaluate(word, set->n1, load(code->roots + at)));
    }
    memcpy(cells, syndromes, 2 * t);
    cells[3 * t] = 1;
    solve_key_equation(cells, t);

    // Only the message's bytes are corrected. At a root z of the locator, Forney's formula gives
    // the error as z^(2t + 1) evaluator(z) over the locator's odd terms.
    const uint8_t *evaluator = cells, *locator = cells + t;
    uint8_t odd_terms[HQC_CHECK_ROOM / 2 + 1] = {0}, errors[HQC_MESSAGE_ROOM];
    for (size_t i = 1; i <= t; i += 2) {
        odd_terms[i] = locator[i];
    }
    for (size_t at = 0; at < set->k; at += VECTOR_BYTES) {
        const vector_u8 z = load(code->points + at);
        const vector_u8 is_root = (vector_u8)(evaluate(locator, t + 1, z) == 0);
        const vector_u8 above = field_multiply(load(code->scales + at), evaluate(evaluator, t, z));
        const vector_u8 inverse = field_power(evaluate(odd_terms, t + 1, z), ALPHA_ORDER - 1);
        store(errors + at, is_root & field_multiply(above, inverse));
    }
    for (size_t i = 0; i < set->k; i++) {
        m[i] = word[2 * t + i] ^ errors[i];
    }
}

#endif
