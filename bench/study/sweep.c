// Figure 1 of the SMES paper: the cost of a multiply-add in the library's two long loops, as the
// number of variables grows. Both are constant-time, so the values in the matrices do not matter.
#include <stdlib.h>

#include "cpu/gf31/eliminate.h"
#include "study.h"

enum { STEP = 16, LARGEST = 160, TILE_WIDTH = 16, TILE_TERMS = 256, SWEEP_RUNS = 31 };

typedef struct {
    const gf31_kernels *kernels;
    size_t n;
    gf31 *memory;
} loop;

static size_t monomials(size_t n) {
    return (n + 1) * (n + 2) / 2;
}

// The Macaulay matrix of 2n equations, in the tiles of an encapsulation.
static void multiply(void *context) {
    const loop *self = context;
    GF31_ALIGNED sums[2 * LARGEST] = {0}, factors[TILE_TERMS] = {0};
    const gf31 *tile = self->memory;
    for (size_t left = monomials(self->n), terms; left > 0; left -= terms) {
        terms = left < TILE_TERMS ? left : TILE_TERMS;
        for (size_t at = 0; at < 2 * self->n; at += TILE_WIDTH, tile += TILE_WIDTH * terms)
            self->kernels->combine(sums + at, sums + at, TILE_WIDTH, tile, TILE_WIDTH, factors,
                                   terms);
    }
}

static void eliminate(void *context) {
    const loop *self = context;
    GF31_ALIGNED v[LARGEST];
    pqa_gf31_find_line(self->kernels, v, self->memory, self->n);
}

pqa_status study_sweep(study *self) {
    static const char *const columns[] = {"MVM avx2", "MVM portable", "GE avx2", "GE portable",
                                          NULL};
    const size_t size = monomials(LARGEST) * 2 * LARGEST * sizeof(gf31);
    gf31 *memory = aligned_alloc(64, size);
    if (!memory)
        return PQA_FAIL_MEMORY(self->error);
    // Untouched pages would all be the same page of zeros, and never leave the cache.
    memset(memory, 1, size);
    study_begin_table(self, "figure_1",
                      "Figure 1: cycles a multiply-add, in the public map's matrix-vector product "
                      "(MVM) and in the\n"
                      "n^3 / 3 of constant-time elimination (GE)",
                      columns);
    for (size_t n = STEP; n <= LARGEST; n += STEP) {
        loop avx2 = {pqa_gf31_avx2(), n, memory}, portable = {pqa_gf31_portable(), n, memory};
        study_rival rivals[] = {{multiply, &avx2, 0},
                                {multiply, &portable, 0},
                                {eliminate, &avx2, 0},
                                {eliminate, &portable, 0}};
        double values[4];
        study_time(self, rivals, 4, SWEEP_RUNS);
        for (size_t i = 0; i < 4; i++)
            values[i] = rivals[i].cycles /
                        (i < 2 ? (double)(2 * n * monomials(n)) : (double)(n * n * n) / 3);
        char what[16];
        snprintf(what, sizeof what, "n = %zu", n);
        study_row(self, "gf31", what, values);
    }
    free(memory);
    return PQA_OK;
}
