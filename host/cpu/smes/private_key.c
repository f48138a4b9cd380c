// Inverting the public map, and decapsulation. Every ciphertext takes the same path: a failure is a
// mask that is only looked at in the end.
#include "cpu/smes/smes.h"

enum { PREIMAGES = 2, RATIO_WIDTH = GF31_PADDED(2 * SMES_MAX_S) };

// Where each matrix of a loaded key starts. One that is applied to a vector is stored by columns.
typedef struct layout {
    size_t s_inverse_columns, t_inverse_columns, b_and_c_columns, b_and_c_rows, end;
} layout;

static layout layout_of(const smes_set *set) {
    layout at = {0};
    at.t_inverse_columns = (set->m + 1) * set->padded_m;
    at.b_and_c_columns = at.t_inverse_columns + (set->n + 1) * set->padded_n;
    at.b_and_c_rows = at.b_and_c_columns + set->n * set->padded_m;
    at.end = at.b_and_c_rows + set->m * set->padded_n;
    return at;
}

SMES_OPERATION pqa_smes_load_private(const smes_set *set, void *key, const uint8_t *sk) {
    const size_t n = set->n, m = set->m;
    const layout at = layout_of(set);
    gf31 *loaded = memset(key, 0, at.end * sizeof *loaded);
    limb valid = ~(limb)0;
    for (size_t i = 0; i < m; i++, sk += GF31_BYTES * (m + 1)) {
        valid &= gf31_load(loaded + at.s_inverse_columns + i, set->padded_m, sk, m + 1);
    }
    for (size_t i = 0; i < m; i++, sk += GF31_BYTES * n) {
        valid &= gf31_load(loaded + at.b_and_c_columns + i, set->padded_m, sk, n);
        gf31_load(loaded + at.b_and_c_rows + i * set->padded_n, 1, sk, n);
    }
    for (size_t i = 0; i < n; i++, sk += GF31_BYTES * (n + 1)) {
        valid &= gf31_load(loaded + at.t_inverse_columns + i, set->padded_n, sk, n + 1);
    }
    return make_public(valid) ? PQA_CPU_OK : PQA_CPU_KEY_ELEMENT;
}

// Leaves left^-1 right in columns s to 2s - 1 of `joined`. Returns all ones if left is invertible.
static limb divide(gf31 *joined, const gf31 *left, const gf31 *right, const smes_set *set) {
    const size_t s = set->s, width = GF31_PADDED(2 * s);
    memset(joined, 0, s * width * sizeof *joined);
    for (size_t i = 0; i < s; i++) {
        memcpy(joined + i * width, left + i * s, s * sizeof *left);
        memcpy(joined + i * width + s, right + i * s, s * sizeof *right);
    }
    return pqa_gf31_solve(set->kernels, joined, s, width);
}

// Writes the equations C(u) - B(u) E_1^-1 E_2 = 0, with (E_1, B) and (E_2, C) exchanged if E_1 is
// singular. Returns all ones unless both are.
static limb make_system(gf31 *system, const gf31 *y, const gf31 *b_and_c, const smes_set *set) {
    const size_t s = set->s, width = set->padded_n, half = set->n * width;
    GF31_ALIGNED joined[2][SMES_MAX_S * RATIO_WIDTH];
    const limb usual = divide(joined[0], y, y + set->n, set);
    const limb exchanged = divide(joined[1], y + set->n, y, set);

    gf31 negated_ratio[SMES_MAX_S][SMES_MAX_S]; // by columns
    for (size_t k = 0; k < s; k++) {
        for (size_t j = 0; j < s; j++) {
            const size_t at = k * GF31_PADDED(2 * s) + s + j;
            negated_ratio[j][k] = -gf31_choose((gf31)usual, joined[0][at], joined[1][at]);
        }
    }

    const gf31 b_if_usual[] = {(gf31)usual, 1}, c_if_usual[] = {~(gf31)usual, 1};
    for (size_t i = 0; i < s; i++, system += s * width, b_and_c += s * width) {
        GF31_ALIGNED multiplied[SMES_MAX_S * SMES_N_ROOM];
        set->kernels->select(multiplied, s * width, b_and_c, half, b_if_usual, 2);
        set->kernels->select(system, s * width, b_and_c, half, c_if_usual, 2);
        for (size_t j = 0; j < s; j++) {
            gf31 *row = system + j * width;
            set->kernels->combine(row, row, width, multiplied, width, negated_ratio[j], s);
        }
    }
    return usual | exchanged;
}

// Rows are written in order, so the surplus of each is overwritten by the next.
static void central_map(gf31 *y, const gf31 *u, const gf31 *b_and_c_columns, const smes_set *set) {
    const size_t s = set->s;
    GF31_ALIGNED b_and_c[SMES_M_ROOM + GF31_LANES] = {0};
    set->kernels->combine(b_and_c, NULL, set->padded_m, b_and_c_columns, set->padded_m, u, set->n);
    for (size_t half = 0; half < set->m; half += set->n) {
        for (size_t i = 0; i < set->n; i += s) {
            set->kernels->combine(y + half + i, NULL, GF31_PADDED(s), b_and_c + half, s, u + i, s);
        }
    }
}

// Finds k, and returns all ones if k^2 image = y. That fails for a zero image, since y is not zero.
static limb find_scale(gf31 *k, gf31 *image, const gf31 *y, const smes_set *set) {
    gf31 numerator = 0, denominator = 0, difference = 0;
    for (size_t i = 0; i < set->m; i++) {
        const gf31 unusable = gf31_zero_mask(image[i]);
        numerator = gf31_choose(unusable, numerator, y[i]);
        denominator = gf31_choose(unusable, denominator, image[i]);
    }
    *k = gf31_root(gf31_multiply(numerator, gf31_invert(denominator)));
    set->kernels->scale(image, image, set->padded_m, gf31_multiply(*k, *k));
    for (size_t i = 0; i < set->m; i++) {
        difference |= image[i] ^ y[i];
    }
    return zero_mask((uint32_t)difference);
}

// Stores both preimages, and returns all ones if there are any.
static limb invert(uint8_t *preimages, const uint8_t *ct, const gf31 *key, const smes_set *set) {
    const gf31_kernels *kernels = set->kernels;
    const size_t n = set->n, m = set->m;
    const layout at = layout_of(set);
    GF31_ALIGNED c[SMES_M_ROOM], y[SMES_M_ROOM], image[SMES_M_ROOM + GF31_LANES] = {0};
    GF31_ALIGNED v[SMES_N_ROOM], direction[SMES_N_ROOM], x[SMES_N_ROOM];
    GF31_ALIGNED system[n * set->padded_n];

    limb valid = gf31_load(c, 1, ct, m);
    c[m] = 1;
    kernels->combine(y, NULL, set->padded_m, key + at.s_inverse_columns, set->padded_m, c, m + 1);
    valid &= make_system(system, y, key + at.b_and_c_rows, set);
    valid &= pqa_gf31_find_line(kernels, v, system, n);
    central_map(image, v, key + at.b_and_c_columns, set);
    gf31 k;
    valid &= find_scale(&k, image, y, set);

    const gf31 *t_inverse = key + at.t_inverse_columns, *constant = t_inverse + n * set->padded_n;
    kernels->combine(direction, NULL, set->padded_n, t_inverse, set->padded_n, v, n);
    for (size_t i = 0; i < PREIMAGES; i++, k = -k) {
        kernels->combine(x, constant, set->padded_n, direction, 0, &k, 1);
        gf31_store(preimages + i * GF31_BYTES * n, x, n);
    }
    return valid;
}

SMES_OPERATION pqa_smes_invert_map(const smes_set *set, const void *key, uint8_t *preimages,
                                   const uint8_t *c) {
    return make_public(invert(preimages, c, key, set)) ? PQA_CPU_OK : PQA_CPU_REFUSED;
}

SMES_OPERATION pqa_smes_decaps(const smes_set *set, const void *key, uint8_t *ss,
                               const uint8_t *ct) {
    uint8_t preimages[PREIMAGES * GF31_BYTES * SMES_MAX_N];
    const limb valid = invert(preimages, ct, key, set);
    limb found = 0;
    memset(ss, 0, SMES_HASH_BYTES);
    for (size_t i = 0; i < PREIMAGES; i++) {
        uint8_t tag[SMES_HASH_BYTES], secret[SMES_HASH_BYTES], difference = 0;
        pqa_smes_hash(tag, secret, preimages + i * GF31_BYTES * set->n, set->n);
        for (size_t j = 0; j < SMES_HASH_BYTES; j++) {
            difference |= tag[j] ^ ct[GF31_BYTES * set->m + j];
        }
        const limb matches = valid & zero_mask(difference);
        for (size_t j = 0; j < SMES_HASH_BYTES; j++) {
            ss[j] |= secret[j] & (uint8_t)matches;
        }
        found |= matches;
    }
    return make_public(found) ? PQA_CPU_OK : PQA_CPU_REFUSED;
}
