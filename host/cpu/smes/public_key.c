// The public map and encapsulation.
//
// The loaded key is cut into tiles that fit the first-level cache, and stored in the order of use.
// A band is the monomials z_i z_j of a few whole values of i, and a tile is TILE_WIDTH equations of
// a band. A batch uses each tile for all its members before it reads the next.
#include "cpu/smes/smes.h"

enum { BAND_MONOMIALS = 256, TILE_WIDTH = 2 * GF31_LANES };

typedef struct band {
    size_t first, end; // values of i
    size_t monomials;
} band;

// After the last band, gives one with no monomials.
static band band_from(size_t first, size_t n) {
    band next = {first, first, 0};
    for (; next.end <= n && next.monomials + n + 1 - next.end <= BAND_MONOMIALS; next.end++) {
        next.monomials += n + 1 - next.end;
    }
    return next;
}

static size_t tile_width(size_t at, size_t width) {
    return width - at < TILE_WIDTH ? width - at : TILE_WIDTH;
}

SMES_OPERATION pqa_smes_load_public(const smes_set *set, void *key, const uint8_t *pk) {
    gf31 *tiles = key;
    limb valid = ~(limb)0;
    for (band b = band_from(0, set->n); b.monomials != 0; b = band_from(b.end, set->n)) {
        for (size_t k = 0; k < b.monomials; k++, pk += GF31_BYTES * set->m) {
            GF31_ALIGNED row[SMES_M_ROOM] = {0};
            valid &= gf31_load(row, 1, pk, set->m);
            for (size_t at = 0; at < set->padded_m; at += GF31_LANES) {
                const size_t tile = at - at % TILE_WIDTH;
                gf31 *in_tile = tiles + tile * b.monomials + k * tile_width(tile, set->padded_m);
                memcpy(in_tile + at - tile, row + at, GF31_LANES * sizeof *row);
            }
        }
        tiles += b.monomials * set->padded_m;
    }
    return valid ? PQA_CPU_OK : PQA_CPU_KEY_ELEMENT;
}

typedef struct evaluation {
    GF31_ALIGNED sums[SMES_M_ROOM];
    // Whole vectors are read from z and written to the monomials, at any offset.
    GF31_ALIGNED z[SMES_N_ROOM + GF31_LANES];
    GF31_ALIGNED monomials[BAND_MONOMIALS + GF31_LANES];
} evaluation;

static limb start(evaluation *e, const uint8_t *x, const smes_set *set) {
    memset(e->sums, 0, sizeof e->sums);
    memset(e->z, 0, sizeof e->z);
    e->z[set->n] = 1;
    return gf31_load(e->z, 1, x, set->n);
}

static void evaluate(evaluation *batch, size_t count, const gf31 *tile, const smes_set *set) {
    const size_t n = set->n;
    for (band b = band_from(0, n); b.monomials != 0; b = band_from(b.end, n)) {
        for (evaluation *e = batch; e < batch + count; e++) {
            gf31 *next = e->monomials;
            for (size_t i = b.first; i < b.end; next += n + 1 - i, i++) {
                set->kernels->scale(next, e->z + i, GF31_PADDED(n + 1 - i), e->z[i]);
            }
        }
        for (size_t at = 0; at < set->padded_m; at += TILE_WIDTH) {
            const size_t width = tile_width(at, set->padded_m);
            for (evaluation *e = batch; e < batch + count; e++) {
                set->kernels->combine(e->sums + at, e->sums + at, width, tile, width, e->monomials,
                                      b.monomials);
            }
            tile += width * b.monomials;
        }
    }
}

SMES_OPERATION pqa_smes_apply_map(const smes_set *set, const void *key, uint8_t *c,
                                  const uint8_t *x) {
    evaluation e;
    const limb valid = start(&e, x, set);
    evaluate(&e, 1, key, set);
    gf31_store(c, e.sums, set->m);
    return make_public(valid) ? PQA_CPU_OK : PQA_CPU_REFUSED;
}

SMES_OPERATION pqa_smes_encaps(const smes_set *set, const void *key, size_t count, uint8_t *ct,
                               uint8_t *ss, pqa_coin_source *coins) {
    const size_t tag_at = GF31_BYTES * set->m, ct_bytes = tag_at + SMES_HASH_BYTES;
    evaluation batch[count];
    for (size_t i = 0; i < count; i++) {
        uint8_t x[GF31_BYTES * SMES_MAX_N];
        if (!coins->draw(coins, x, GF31_BYTES * set->n)) {
            return PQA_CPU_DRAW_LIMIT;
        }
        start(&batch[i], x, set);
        gf31_store(x, batch[i].z, set->n);
        pqa_smes_hash(ct + i * ct_bytes + tag_at, ss + i * SMES_HASH_BYTES, x, set->n);
    }
    evaluate(batch, count, key, set);
    for (size_t i = 0; i < count; i++) {
        gf31_store(ct + i * ct_bytes, batch[i].sums, set->m);
    }
    return PQA_CPU_OK;
}
