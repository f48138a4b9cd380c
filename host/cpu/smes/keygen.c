// Key generation. Only the number of redraws of S and T depends on the coins.
#include <openssl/crypto.h>
#include <stdlib.h>

#include "cpu/smes/smes.h"

// Half a megabyte, which is too much for the stack of a caller's thread.
typedef struct workspace {
    GF31_ALIGNED b_and_c[SMES_MAX_M][SMES_N_ROOM];
    GF31_ALIGNED s_columns[SMES_MAX_M + 1][SMES_M_ROOM];
    // Each row is an affine form in x: the entries of u = T(x), and those of B u and C u.
    GF31_ALIGNED u[SMES_MAX_N][SMES_N_ROOM];
    GF31_ALIGNED b_and_c_of_u[SMES_MAX_M][SMES_N_ROOM];
    // For one i, the coefficient of z_i z_j in equation e of F(u) is central[e][j].
    GF31_ALIGNED central[SMES_MAX_M][SMES_N_ROOM];
    GF31_ALIGNED joined[SMES_MAX_M * GF31_PADDED(2 * SMES_MAX_M + 1)];
} workspace;

static bool draw_row(gf31 *row, size_t count, pqa_coin_source *coins) {
    uint8_t drawn[GF31_BYTES * (SMES_MAX_M + 1)];
    if (!coins->draw(coins, drawn, GF31_BYTES * count)) {
        return false;
    }
    gf31_load(row, 1, drawn, count);
    return true;
}

// Draws [M | k] until M is invertible, putting entry (i, j) at map[i * down + j * across], and
// stores M^-1 [I | -k].
static bool draw_affine(gf31 *map, size_t down, size_t across, uint8_t *inverse, size_t order,
                        workspace *w, const smes_set *set, pqa_coin_source *coins) {
    const size_t width = GF31_PADDED(2 * order + 1);
    for (unsigned attempt = 0; attempt < PQA_WIRE_DRAW_LIMIT; attempt++) {
        memset(w->joined, 0, order * width * sizeof *w->joined);
        for (size_t i = 0; i < order; i++) {
            gf31 *row = w->joined + i * width;
            if (!draw_row(row, order + 1, coins)) {
                return false;
            }
            for (size_t j = 0; j <= order; j++) {
                map[i * down + j * across] = row[j];
            }
            row[2 * order] = -row[order];
            row[order] = 0;
            row[order + i] = 1;
        }
        if (make_public(pqa_gf31_solve(set->kernels, w->joined, order, width))) {
            for (size_t i = 0; i < order; i++, inverse += GF31_BYTES * (order + 1)) {
                gf31_store(inverse, w->joined + i * width + order, order + 1);
            }
            return true;
        }
    }
    return false;
}

// An equation is a sum of s products a b of affine forms, in which z_i z_j has the coefficient
// a_i b_j + b_i a_j. That counts z_i^2 twice.
static void expand_central(workspace *w, size_t i, const smes_set *set) {
    const size_t s = set->s, from = i - i % GF31_LANES, span = GF31_PADDED(set->n + 1) - from;
    const gf31 one_half = -GF31_HALF;
    for (size_t e = 0; e < set->m; e++) {
        const size_t first_a = e % set->n - e % s, first_b = e - e % set->n + e % s;
        gf31 a_i[SMES_MAX_S], b_i[SMES_MAX_S], *out = w->central[e] + from;
        for (size_t k = 0; k < s; k++) {
            a_i[k] = w->u[first_a + k][i];
            b_i[k] = w->b_and_c_of_u[first_b + k * s][i];
        }
        set->kernels->combine(out, NULL, span, w->b_and_c_of_u[first_b] + from, s * SMES_N_ROOM,
                              a_i, s);
        set->kernels->combine(out, out, span, w->u[first_a] + from, SMES_N_ROOM, b_i, s);
        w->central[e][i] = gf31_multiply(w->central[e][i], one_half);
    }
}

static void compose(uint8_t *pk, workspace *w, const smes_set *set) {
    const size_t n = set->n, m = set->m;
    for (size_t e = 0; e < m; e++) {
        set->kernels->combine(w->b_and_c_of_u[e], NULL, GF31_PADDED(n + 1), w->u[0], SMES_N_ROOM,
                              w->b_and_c[e], n);
    }
    for (size_t i = 0; i <= n; i++) {
        expand_central(w, i, set);
        for (size_t j = i; j <= n; j++, pk += GF31_BYTES * m) {
            GF31_ALIGNED y[SMES_M_ROOM], coefficients[SMES_M_ROOM];
            for (size_t e = 0; e < m; e++) {
                y[e] = w->central[e][j];
            }
            y[m] = i == n; // the constant of S goes with the monomial 1
            set->kernels->combine(coefficients, NULL, set->padded_m, w->s_columns[0], SMES_M_ROOM,
                                  y, m + 1);
            gf31_store(pk, coefficients, m);
        }
    }
}

static bool draw_key(uint8_t *sk, workspace *w, const smes_set *set, pqa_coin_source *coins) {
    const size_t n = set->n, m = set->m;
    uint8_t *next = sk + GF31_BYTES * m * (m + 1);
    for (size_t e = 0; e < m; e++, next += GF31_BYTES * n) {
        if (!draw_row(w->b_and_c[e], n, coins)) {
            return false;
        }
        gf31_store(next, w->b_and_c[e], n);
    }
    return draw_affine(w->s_columns[0], 1, SMES_M_ROOM, sk, m, w, set, coins) &&
           draw_affine(w->u[0], SMES_N_ROOM, 1, next, n, w, set, coins);
}

static workspace *new_workspace(void) {
    workspace *w = aligned_alloc(_Alignof(workspace), sizeof *w);
    return w ? memset(w, 0, sizeof *w) : NULL;
}

static void free_workspace(workspace *w) {
    if (w) {
        OPENSSL_cleanse(w, sizeof *w);
    }
    free(w);
}

SMES_OPERATION pqa_smes_keygen(const smes_set *set, uint8_t *pk, uint8_t *sk,
                               pqa_coin_source *coins) {
    workspace *w = new_workspace();
    if (!w) {
        return PQA_CPU_NO_MEMORY;
    }
    const bool drawn = draw_key(sk, w, set, coins);
    if (drawn) {
        compose(pk, w, set);
    }
    free_workspace(w);
    return drawn ? PQA_CPU_OK : PQA_CPU_DRAW_LIMIT;
}

// ---- The public key of a private key ----

typedef struct stored_rows {
    pqa_coin_source source;
    const uint8_t *next;
    size_t left;
} stored_rows;

static bool read_rows(pqa_coin_source *source, uint8_t *out, size_t len) {
    stored_rows *self = (stored_rows *)source;
    if (len > self->left) {
        return false;
    }
    memcpy(out, self->next, len);
    self->next += len;
    self->left -= len;
    return true;
}

static size_t affine_bytes(size_t order) {
    return GF31_BYTES * order * (order + 1);
}

// Fills `map` as draw_affine() did when it stored this inverse. Drawing the inverse gives the map's
// rows, and drawing those puts them in place.
static bool restore_affine(gf31 *map, size_t down, size_t across, const uint8_t *inverse,
                           size_t order, uint8_t *scratch, workspace *w, const smes_set *set) {
    stored_rows of_inverse = {{read_rows}, inverse, affine_bytes(order)};
    stored_rows of_map = {{read_rows}, scratch, affine_bytes(order)};
    return draw_affine(map, down, across, scratch, order, w, set, &of_inverse.source) &&
           draw_affine(map, down, across, scratch, order, w, set, &of_map.source);
}

SMES_OPERATION pqa_smes_public_of_private(const smes_set *set, uint8_t *pk, const uint8_t *sk) {
    const size_t n = set->n, m = set->m;
    workspace *w = new_workspace();
    uint8_t *scratch = OPENSSL_malloc(affine_bytes(m));
    pqa_cpu_result result = PQA_CPU_NO_MEMORY;
    if (w && scratch) {
        const uint8_t *next = sk + affine_bytes(m);
        for (size_t e = 0; e < m; e++, next += GF31_BYTES * n) {
            gf31_load(w->b_and_c[e], 1, next, n);
        }
        const bool restored =
            restore_affine(w->s_columns[0], 1, SMES_M_ROOM, sk, m, scratch, w, set) &&
            restore_affine(w->u[0], SMES_N_ROOM, 1, next, n, scratch, w, set);
        result = restored ? PQA_CPU_OK : PQA_CPU_KEY_SINGULAR;
    }
    if (result == PQA_CPU_OK) {
        compose(pk, w, set);
    }
    OPENSSL_clear_free(scratch, affine_bytes(m));
    free_workspace(w);
    return result;
}
