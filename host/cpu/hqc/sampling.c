// Turns a stream of secret bytes into lists of positions.
#include "cpu/hqc/hqc.h"

enum { CANDIDATE_BYTES = 3 };

static void empty_list(hqc_list *list) {
    memset(list, 0xff, sizeof *list);
}

// Reads a candidate. Returns a mask that is set if it is below T.
static limb next_candidate(const hqc_set *set, limb *position, pqa_sponge *stream) {
    uint8_t bytes[CANDIDATE_BYTES];
    pqa_sponge_squeeze(stream, bytes, sizeof bytes);
    const limb z = bytes[0] | (limb)bytes[1] << 8 | (limb)bytes[2] << 16;
    // The quotient is exact, since z n < 2^40. A division's time could depend on z.
    *position = z - (z * set->reciprocal >> HQC_RECIPROCAL_BITS) * set->n;
    return opaque(-((z - set->candidate_limit) >> (LIMB_BITS - 1)));
}

// Where y ends and x begins is secret, so each candidate that either could take is offered to both,
// and masks decide. The spare candidates fall short less than once in 2^94, and only that shows.
void pqa_hqc_key_lists(const hqc_set *set, hqc_list *y, hqc_list *x, pqa_sponge *stream) {
    const size_t w = set->w, spare = PQA_HQC_SPARE_CANDIDATES;
    limb y_count = 0, x_count = 0, position;
    size_t read = 0;
    empty_list(y);
    empty_list(x);
    for (; read < w + spare || make_public(y_count ^ w); read++) {
        const limb in_range = next_candidate(set, &position, stream);
        if (read >= w) {
            const limb y_is_full = zero_mask(y_count ^ w);
            x_count = set->kernels->offer(x, w, x_count, position, in_range & y_is_full);
        }
        y_count = set->kernels->offer(y, w, y_count, position, in_range);
    }
    for (; read < 2 * w + spare || make_public(x_count ^ w); read++) {
        const limb in_range = next_candidate(set, &position, stream);
        x_count = set->kernels->offer(x, w, x_count, position, in_range);
    }
}

void pqa_hqc_noise_list(const hqc_set *set, hqc_list *list, pqa_sponge *stream) {
    uint32_t z[HQC_LIST_ROOM];
    pqa_sponge_squeeze(stream, (uint8_t *)z, set->r * sizeof *z);
    empty_list(list);
    for (size_t i = 0; i < set->r; i++) {
        list->at[i] = (uint16_t)(i + ((uint64_t)z[i] * (set->n - i) >> 32));
    }
    set->kernels->replace_repeats(list, set->r);
}
