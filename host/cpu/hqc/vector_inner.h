// The Reed-Muller decoder. Each lane has a block of its own, so nothing moves between lanes.
#ifndef PQA_CPU_HQC_VECTOR_INNER_H
#define PQA_CPU_HQC_VECTOR_INNER_H

#include "cpu/hqc/vector.h"

enum { INNER_BITS = 8 * PQA_HQC_INNER_BYTES };

// Step 1 of decoding, for `blocks` blocks: f[j ^ 7] is the number of copies, less twice the number
// in which bit j is set.
INLINE TARGET void count_votes(vector_s16 *f, const uint8_t *noisy, size_t blocks, size_t copies) {
    for (size_t word = 0; word < PQA_HQC_INNER_BYTES / 2; word++) {
        // Four bits hold a count, so sums[s] counts bits s, s + 4, s + 8 and s + 12 of the word.
        vector_u16 sums[4] = {0};
        for (size_t copy = 0; copy < copies; copy++) {
            uint16_t words[LANES_16] = {0};
            for (size_t block = 0; block < blocks; block++) {
                memcpy(&words[block],
                       noisy + PQA_HQC_INNER_BYTES * (block * copies + copy) + 2 * word,
                       sizeof words[block]);
            }
            UNROLL for (int s = 0; s < 4; s++) {
                sums[s] += (vector_u16)load(words) >> s & 0x1111;
            }
        }
        UNROLL for (int bit = 0; bit < 16; bit++) {
            const vector_s16 ones = (vector_s16)(sums[bit % 4] >> bit / 4 * 4 & 15);
            f[(16 * word + bit) ^ 7] = (int16_t)copies - ones - ones;
        }
    }
}

// Step 2.
INLINE TARGET void hadamard_transform(vector_s16 *f) {
    for (size_t half = 1; half < INNER_BITS; half *= 2) {
        for (size_t start = 0; start < INNER_BITS; start += 2 * half) {
            for (size_t j = start; j < start + half; j++) {
                const vector_s16 low = f[j], high = f[j + half];
                f[j] = low + high;
                f[j + half] = low - high;
            }
        }
    }
}

// Step 3.
INLINE TARGET vector_s16 first_peak(const vector_s16 *transform) {
    vector_s16 byte = {0}, height = byte - 1;
    for (int b = 0; b < INNER_BITS; b++) {
        const vector_s16 negative = transform[b] >> 15;
        const vector_s16 size = (transform[b] ^ negative) - negative;
        const vector_s16 higher = size > height;
        height = SELECT(higher, size, height);
        byte = SELECT(higher, (negative & 128) | (int16_t)b, byte);
    }
    return byte;
}

static TARGET void inner_decode(const hqc_set *set, uint8_t *word, const uint8_t *noisy) {
    for (size_t first = 0; first < set->n1; first += LANES_16) {
        const size_t blocks = set->n1 - first < LANES_16 ? set->n1 - first : LANES_16;
        vector_s16 f[INNER_BITS];
        count_votes(f, noisy + PQA_HQC_INNER_BYTES * set->copies * first, blocks, set->copies);
        hadamard_transform(f);
        const vector_s16 bytes = first_peak(f);
        for (size_t block = 0; block < blocks; block++) {
            word[first + block] = (uint8_t)bytes[block];
        }
    }
}

#endif
