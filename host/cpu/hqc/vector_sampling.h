// Lists of secret positions. Every step passes over the whole list, or the whole polynomial, so
// that no address shows a position.
#ifndef PQA_CPU_HQC_VECTOR_SAMPLING_H
#define PQA_CPU_HQC_VECTOR_SAMPLING_H

#include "cpu/hqc/vector.h"

INLINE TARGET vector_u16 first_places(void) {
    static const uint16_t counting[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (vector_u16)load(counting);
}

static TARGET limb offer(hqc_list *list, size_t weight, limb count, limb position, limb wanted) {
    vector_u16 *const held = (vector_u16 *)list->at;
    const size_t vectors = (weight + LANES_16 - 1) / LANES_16;
    vector_limbs matches = {0};
    for (size_t i = 0; i < vectors; i++) {
        matches |= (vector_limbs)(held[i] == (uint16_t)position);
    }
    limb any_match = 0;
    UNROLL for (size_t i = 0; i < VECTOR_BYTES / LIMB_BYTES; i++) {
        any_match |= matches[i];
    }
    const limb taken = wanted & zero_mask(any_match) & ~zero_mask(count ^ weight);

    // An empty place is all ones, so it is filled by clearing the position's zeros.
    const uint16_t zeros = (uint16_t)(~position & taken);
    vector_u16 places = first_places();
    for (size_t i = 0; i < vectors; i++, places += LANES_16) {
        held[i] ^= (vector_u16)(places == (uint16_t)count) & zeros;
    }
    return count + (taken & 1);
}

// Once all later positions have had their turn, position j is final, and displaces its copies
// among the earlier ones.
static TARGET void replace_repeats(hqc_list *list, size_t weight) {
    vector_u16 *const held = (vector_u16 *)list->at;
    for (size_t j = weight - 1; j > 0; j--) {
        const uint16_t position = list->at[j];
        vector_u16 places = first_places();
        for (size_t i = 0; i * LANES_16 < j; i++, places += LANES_16) {
            const vector_s16 repeats = (held[i] == position) & ((vector_s16)places < (int16_t)j);
            held[i] = SELECT((vector_u16)repeats, places, held[i]);
        }
    }
}

// Builds a tile of the polynomial at a time, in registers.
static TARGET void spread(const hqc_set *set, limb *poly, const hqc_list *list, size_t weight) {
    enum { TILE = 4, WORD_BITS = 32 };
    uint32_t words[HQC_LIST_ROOM], bits[HQC_LIST_ROOM];
    for (size_t i = 0; i < weight; i++) {
        words[i] = list->at[i] / WORD_BITS;
        bits[i] = (uint32_t)1 << list->at[i] % WORD_BITS;
    }
    static const uint32_t counting[] = {0, 1, 2, 3, 4, 5, 6, 7};
    memset(poly, 0, set->limbs * LIMB_BYTES);
    for (uint32_t first = 0; first * WORD_BITS < set->n; first += TILE * LANES_32) {
        vector_u32 tile[TILE], places[TILE];
        UNROLL for (uint32_t j = 0; j < TILE; j++) {
            tile[j] = (vector_u32){0};
            places[j] = (vector_u32)load(counting) + first + j * LANES_32;
        }
        for (size_t i = 0; i < weight; i++) {
            UNROLL for (size_t j = 0; j < TILE; j++) {
                tile[j] |= (vector_u32)(places[j] == words[i]) & bits[i];
            }
        }
        UNROLL for (size_t j = 0; j < TILE; j++) {
            ((vector_u32 *)poly)[first / LANES_32 + j] = tile[j];
        }
    }
}

#endif
