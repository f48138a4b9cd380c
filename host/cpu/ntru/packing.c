// Coefficients and trits to and from bytes. The most significant bit always comes first.
#include "cpu/ntru/ntru.h"

enum { GROUP = 8, GROUP_BYTES = NTRU_BITS, HALF_BITS = 4 * NTRU_BITS };

// Four values as 44 bits, by way of two pairs.
INLINE limb join(const uint16_t *values) {
    const limb four = ntru_load_four(values), low = (NTRU_Q - 1) * 0x100000001u;
    const limb pairs = (four & low) << NTRU_BITS | (four >> 16 & low);
    return (pairs & 0xffffffff) << 2 * NTRU_BITS | pairs >> 32;
}

// From the low 44 bits.
INLINE void part(uint16_t *values, limb bits) {
    const limb low = (NTRU_Q - 1) * 0x100000001u;
    const limb pairs = (bits >> 2 * NTRU_BITS & 0xffffffff) | bits << 32;
    const limb four = (pairs >> NTRU_BITS & low) | (pairs & low) << 16;
    memcpy(values, &four, sizeof four);
}

// A group's 88 bits are covered by two words, which start at bytes 0 and 3.
INLINE void pack_group(uint8_t *bytes, const uint16_t *values) {
    const limb first = join(values), second = join(values + 4);
    const limb front = __builtin_bswap64(first << (LIMB_BITS - HALF_BITS));
    const limb back = __builtin_bswap64(first << HALF_BITS | second);
    memcpy(bytes, &front, sizeof front);
    memcpy(bytes + GROUP_BYTES - sizeof back, &back, sizeof back);
}

INLINE void unpack_group(uint16_t *values, const uint8_t *bytes) {
    limb front, back;
    memcpy(&front, bytes, sizeof front);
    memcpy(&back, bytes + GROUP_BYTES - sizeof back, sizeof back);
    part(values, __builtin_bswap64(front) >> (LIMB_BITS - HALF_BITS));
    part(values + 4, __builtin_bswap64(back));
}

void pqa_ntru_pack(uint8_t *bytes, const uint16_t *values, size_t count) {
    for (; count >= GROUP; count -= GROUP, values += GROUP, bytes += GROUP_BYTES) {
        pack_group(bytes, values);
    }
    if (count > 0) {
        uint8_t last[GROUP_BYTES];
        pack_group(last, values);
        memcpy(bytes, last, ntru_packed_bytes(count));
    }
}

void pqa_ntru_unpack(uint16_t *values, const uint8_t *bytes, size_t count) {
    for (; count >= GROUP; count -= GROUP, values += GROUP, bytes += GROUP_BYTES) {
        unpack_group(values, bytes);
    }
    if (count > 0) {
        uint8_t last[GROUP_BYTES] = {0};
        memcpy(last, bytes, ntru_packed_bytes(count));
        unpack_group(values, last);
        memset(values + count, 0, (GROUP - count) * sizeof *values);
    }
}

void pqa_ntru_unpack_poly(ntru_poly *poly, const uint8_t *bytes, size_t n) {
    pqa_ntru_unpack(poly->at, bytes, n);
    memset(poly->at + n, 0, (ntru_padded(n) - n) * sizeof *poly->at);
}

// Eight trits from the low 12 bits. A product brings each number to the top of two lanes.
INLINE void eight_trits(uint16_t *trits, unsigned bits) {
    const ntru_eight raise = {1 << 4, 1 << 4, 1 << 7, 1 << 7, 1 << 10, 1 << 10, 1 << 13, 1 << 13};
    const ntru_eight is_second = {0, 0xffff, 0, 0xffff, 0, 0xffff, 0, 0xffff};
    const ntru_eight number = raise * (uint16_t)bits >> 13, third = number * 11 >> 5;
    const ntru_eight digits = third + ((number - third * 4) & is_second);
    memcpy(trits, &digits, sizeof digits);
}

void pqa_ntru_trits_of(ntru_poly *mtrin, const uint8_t *m, size_t n) {
    for (size_t i = 0; i < n; i += 16, m += 3) {
        const unsigned bits = (unsigned)m[0] << 16 | (unsigned)m[1] << 8 | m[2];
        eight_trits(mtrin->at + i, bits >> 12);
        eight_trits(mtrin->at + i + 8, bits);
    }
}

limb pqa_ntru_bytes_of(uint8_t *m, const ntru_poly *mprime, const ntru_poly *mask, size_t n) {
    const limb firsts = 0x0000ffff0000ffffu;
    limb every_pair = 0;
    memset(m, 0, NTRU_M_ROOM);
    for (size_t i = 0; i < n; i += 16, m += 3) {
        limb bits = 0;
        UNROLL for (size_t at = i; at < i + 16; at += 4) {
            limb trits =
                ntru_load_four(mprime->at + at) + NTRU_FOUR(3) - ntru_load_four(mask->at + at);
            trits -= 3 * ((trits + NTRU_FOUR(1)) >> 2 & NTRU_FOUR(1));
            const limb pairs = 3 * (trits & firsts) + (trits >> 16 & firsts);
            every_pair |= pairs;
            bits = bits << 6 | (pairs & 7) << 3 | (pairs >> 32 & 7);
        }
        m[0] = (uint8_t)(bits >> 16);
        m[1] = (uint8_t)(bits >> 8);
        m[2] = (uint8_t)bits;
    }
    return zero_mask(every_pair & NTRU_FOUR(8));
}
