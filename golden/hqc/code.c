// HQC's code: Reed-Solomon outside, and copies of a Reed-Muller code inside.
#include <string.h>

#include "hqc.h"

enum { FIELD_POLYNOMIAL = 0x11b, ALPHA = 3, ALPHA_ORDER = 255 };
enum { INNER_BITS = 8 * PQA_HQC_INNER_BYTES };

// ---- GF(256) ----

uint8_t hqc_field_multiply(uint8_t a, uint8_t b) {
    unsigned product = 0;
    for (int bit = 7; bit >= 0; bit--) {
        product <<= 1;
        product ^= product >> 8 ? FIELD_POLYNOMIAL : 0;
        product ^= b >> bit & 1 ? a : 0;
    }
    return (uint8_t)product;
}

static uint8_t power(uint8_t base, size_t exponent) {
    uint8_t result = 1;
    for (; exponent > 0; exponent /= 2, base = hqc_field_multiply(base, base)) {
        result = exponent % 2 ? hqc_field_multiply(result, base) : result;
    }
    return result;
}

uint8_t hqc_field_inverse(uint8_t a) {
    return power(a, ALPHA_ORDER - 1);
}

static uint8_t divide(uint8_t a, uint8_t b) {
    return hqc_field_multiply(a, hqc_field_inverse(b));
}

// The lowest coefficient comes first, here and below.
static uint8_t evaluate(const uint8_t *coefficients, size_t count, uint8_t point) {
    uint8_t value = 0;
    while (count-- > 0) {
        value = hqc_field_multiply(value, point) ^ coefficients[count];
    }
    return value;
}

// One coefficient of f g, given that many of each and one more.
static uint8_t product_coefficient(const uint8_t *f, const uint8_t *g, size_t degree) {
    uint8_t sum = 0;
    for (size_t i = 0; i <= degree; i++) {
        sum ^= hqc_field_multiply(f[i], g[degree - i]);
    }
    return sum;
}

// ---- The outer code ----

void hqc_outer_encode(const hqc_parameters *set, uint8_t *codeword, const uint8_t *m) {
    const size_t checks = 2 * set->t;
    // g(Y) = (Y - alpha) ... (Y - alpha^2t)
    uint8_t g[2 * HQC_MAX_T + 1] = {1};
    for (size_t i = 1; i <= checks; i++) {
        const uint8_t root = power(ALPHA, i);
        for (size_t j = i + 1; j-- > 0;) {
            g[j] = hqc_field_multiply(g[j], root) ^ (j > 0 ? g[j - 1] : 0);
        }
    }
    // Long division of Y^2t m(Y) by g leaves the remainder, with zeros above it.
    memset(codeword, 0, checks);
    memcpy(codeword + checks, m, set->k);
    for (size_t i = set->k; i-- > 0;) {
        const uint8_t quotient = codeword[i + checks];
        for (size_t j = 0; j <= checks; j++) {
            codeword[i + j] ^= hqc_field_multiply(quotient, g[j]);
        }
    }
    memcpy(codeword + checks, m, set->k);
}

// Berlekamp and Massey's shortest recurrence for the syndromes. Returns its length.
static size_t find_locator(hqc_correction *found, size_t checks) {
    enum { TERMS = sizeof found->locator };
    uint8_t *locator = found->locator;
    // The locator before it last grew, the discrepancy that made it grow, and the steps since.
    uint8_t older[TERMS] = {1}, older_discrepancy = 1;
    size_t steps = 1, length = 0;
    locator[0] = 1;
    for (size_t i = 0; i < checks; i++, steps++) {
        const uint8_t discrepancy = product_coefficient(locator, found->syndromes, i);
        const uint8_t scale = divide(discrepancy, older_discrepancy);
        uint8_t before[TERMS];
        memcpy(before, locator, TERMS);
        for (size_t j = steps; j < TERMS; j++) {
            locator[j] ^= hqc_field_multiply(scale, older[j - steps]);
        }
        if (discrepancy != 0 && 2 * length <= i) {
            length = i + 1 - length;
            memcpy(older, before, TERMS);
            older_discrepancy = discrepancy;
            steps = 0;
        }
    }
    return length;
}

bool hqc_outer_decode(const hqc_parameters *set, uint8_t *m, const uint8_t *word,
                      hqc_correction *found) {
    const size_t checks = 2 * set->t;
    *found = (hqc_correction){0};
    for (size_t i = 0; i < checks; i++) {
        found->syndromes[i] = evaluate(word, set->n1, power(ALPHA, i + 1));
    }
    const size_t length = find_locator(found, checks);

    // Byte i is wrong if the locator vanishes at alpha^-i. Forney's formula gives the error there:
    // (syndromes * locator mod Y^2t) / locator'.
    uint8_t evaluator[2 * HQC_MAX_T], derivative[2 * HQC_MAX_T];
    for (size_t i = 0; i < checks; i++) {
        evaluator[i] = product_coefficient(found->locator, found->syndromes, i);
        derivative[i] = i % 2 == 0 ? found->locator[i + 1] : 0;
    }
    size_t roots = 0;
    for (size_t i = 0; i < set->n1; i++) {
        const uint8_t point = power(ALPHA, ALPHA_ORDER - i);
        if (evaluate(found->locator, checks + 1, point) == 0) {
            found->errors[i] =
                divide(evaluate(evaluator, checks, point), evaluate(derivative, checks, point));
            roots++;
        }
    }
    for (size_t i = 0; i < set->k; i++) {
        m[i] = word[checks + i] ^ found->errors[checks + i];
    }
    return length <= set->t && roots == length;
}

// ---- The inner code ----

void hqc_inner_encode(uint8_t *codeword, uint8_t byte) {
    memset(codeword, 0, PQA_HQC_INNER_BYTES);
    for (unsigned j = 0; j < INNER_BITS; j++) {
        codeword[j / 8] |= (byte >> 7 ^ __builtin_parity(byte & (j ^ 7))) << j % 8;
    }
}

void hqc_inner_transform(const hqc_parameters *set, int32_t *transform, const uint8_t *block) {
    for (unsigned j = 0; j < INNER_BITS; j++) {
        transform[j ^ 7] = 0;
        for (size_t copy = 0; copy < set->copies; copy++) {
            transform[j ^ 7] += block[PQA_HQC_INNER_BYTES * copy + j / 8] >> j % 8 & 1 ? -1 : 1;
        }
    }
    // The sum over j of f[j] (-1)^parity(b & j), one bit of j at a time.
    for (unsigned bit = 1; bit < INNER_BITS; bit *= 2) {
        for (unsigned j = 0; j < INNER_BITS; j++) {
            if ((j & bit) == 0) {
                const int32_t clear = transform[j], raised = transform[j | bit];
                transform[j] = clear + raised;
                transform[j | bit] = clear - raised;
            }
        }
    }
}

uint8_t hqc_inner_decode(const hqc_parameters *set, const uint8_t *block) {
    int32_t transform[INNER_BITS];
    hqc_inner_transform(set, transform, block);
    unsigned best = 0;
    for (unsigned b = 1; b < INNER_BITS; b++) {
        best = abs(transform[b]) > abs(transform[best]) ? b : best;
    }
    return (uint8_t)(best + (transform[best] < 0 ? 128 : 0));
}

// ---- Both ----

void hqc_encode(const hqc_parameters *set, uint8_t *encoded, const uint8_t *m) {
    uint8_t codeword[HQC_MAX_N1];
    hqc_outer_encode(set, codeword, m);
    for (size_t i = 0; i < set->n1 * set->copies; i++) {
        hqc_inner_encode(encoded + PQA_HQC_INNER_BYTES * i, codeword[i / set->copies]);
    }
}
