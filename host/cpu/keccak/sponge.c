// The library builds only for little-endian machines, so a state's bytes are in the standard's
// order.
#include <string.h>

#include "cpu/keccak/permutations.h"

enum { LANE_BYTES = sizeof(uint64_t), LAST_PADDING_BIT = 0x80 };

static const keccak_permutations *fastest(bool portable) {
    keccak_variant variant = portable ? KECCAK_PORTABLE : KECCAK_VARIANTS - 1;
    const keccak_permutations *found;
    while (!(found = pqa_keccak_variant(variant))) {
        variant--;
    }
    return found;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static uint64_t lane_at(const uint8_t *bytes) {
    uint64_t lane;
    memcpy(&lane, bytes, sizeof lane);
    return lane;
}

// ---- One sponge ----

void pqa_sponge_init(pqa_sponge *sponge, size_t rate, bool portable) {
    *sponge = (pqa_sponge){.permute = fastest(portable)->one, .rate = rate};
}

static void add_bytes(uint8_t *state, const uint8_t *in, size_t len) {
    size_t at = 0;
    for (; at + LANE_BYTES <= len; at += LANE_BYTES) {
        const uint64_t sum = lane_at(state + at) ^ lane_at(in + at);
        memcpy(state + at, &sum, sizeof sum);
    }
    for (; at < len; at++) {
        state[at] ^= in[at];
    }
}

void pqa_sponge_absorb(pqa_sponge *sponge, const uint8_t *in, size_t len) {
    while (len > 0) {
        const size_t piece = smaller(len, sponge->rate - sponge->position);
        add_bytes((uint8_t *)sponge->lanes + sponge->position, in, piece);
        sponge->position += piece;
        in += piece;
        len -= piece;
        if (sponge->position == sponge->rate) {
            sponge->permute(sponge->lanes);
            sponge->position = 0;
        }
    }
}

void pqa_sponge_pad(pqa_sponge *sponge, uint8_t suffix) {
    uint8_t *state = (uint8_t *)sponge->lanes;
    state[sponge->position] ^= suffix;
    state[sponge->rate - 1] ^= LAST_PADDING_BIT;
    sponge->position = sponge->rate;
}

void pqa_sponge_squeeze(pqa_sponge *sponge, uint8_t *out, size_t len) {
    while (len > 0) {
        if (sponge->position == sponge->rate) {
            sponge->permute(sponge->lanes);
            sponge->position = 0;
        }
        const size_t piece = smaller(len, sponge->rate - sponge->position);
        memcpy(out, (const uint8_t *)sponge->lanes + sponge->position, piece);
        sponge->position += piece;
        out += piece;
        len -= piece;
    }
}

// ---- Four sponges ----

void pqa_sponge4_start(pqa_sponge4 *sponge, size_t rate, bool portable,
                       const uint8_t *const in[PQA_KECCAK_WAYS], size_t len) {
    *sponge = (pqa_sponge4){.permute = fastest(portable)->four, .rate = rate};
    const size_t whole_lanes = len / LANE_BYTES;
    for (unsigned way = 0; way < PQA_KECCAK_WAYS; way++) {
        for (size_t i = 0; i < whole_lanes; i++) {
            sponge->lanes[i][way] = lane_at(in[way] + i * LANE_BYTES);
        }
        uint64_t last = PQA_SHAKE_SUFFIX;
        for (size_t at = len; at > whole_lanes * LANE_BYTES; at--) {
            last = last << 8 | in[way][at - 1];
        }
        sponge->lanes[whole_lanes][way] = last;
    }
    sponge->lanes[rate / LANE_BYTES - 1] ^= (uint64_t)LAST_PADDING_BIT << 56;
}

void pqa_sponge4_squeeze(pqa_sponge4 *sponge, uint8_t *const out[PQA_KECCAK_WAYS], size_t len) {
    for (size_t done = 0; done < len; done += sponge->rate) {
        sponge->permute(sponge->lanes);
        const size_t lanes = smaller(len - done, sponge->rate) / LANE_BYTES;
        for (unsigned way = 0; way < PQA_KECCAK_WAYS; way++) {
            uint8_t *block = out[way] + done;
            for (size_t i = 0; i < lanes; i++) {
                const uint64_t lane = sponge->lanes[i][way];
                memcpy(block + i * LANE_BYTES, &lane, sizeof lane);
            }
        }
    }
}
