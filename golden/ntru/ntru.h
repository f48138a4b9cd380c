// NTRUEncrypt SVES, in the symbols of docs/schemes/ntru/formats.md. A coefficient is in 0..2047,
// and a trit is a digit 0, 1 or 2, where 2 stands for -1.
#ifndef PQA_GOLDEN_NTRU_H
#define PQA_GOLDEN_NTRU_H

#include "family.h"

enum { NTRU_Q = 2048, NTRU_BITS = 11, NTRU_CANDIDATE_BITS = 13, NTRU_HEADER_BYTES = 5 };
enum { NTRU_MAX_N = 1499, NTRU_MAX_D = 79, NTRU_MAX_B = 32, NTRU_MAX_L = 247 };

typedef struct ntru_set {
    size_t n, oid, d, dg, b_bytes, longest;
} ntru_set;

// The checks of decryption. The last two are the ones that the reference software lacks.
enum {
    NTRU_FAULT_WEIGHT = 1 << 0,
    NTRU_FAULT_PAIR = 1 << 1,
    NTRU_FAULT_LENGTH = 1 << 2,
    NTRU_FAULT_PADDING = 1 << 3,
    NTRU_FAULT_REENCRYPT = 1 << 4,
    NTRU_FAULT_LAST_TRIT = 1 << 5,
    NTRU_FAULT_SPARE_BITS = 1 << 6
};

// The values inside a decryption, or inside the last attempt of an encryption.
struct ntru_trace {
    uint32_t faults;
    uint32_t igf_blocks, mgf_blocks; // the counter blocks that were needed
    uint32_t sdata_len;
    uint16_t r[2 * NTRU_MAX_D]; // as drawn: the positions of +1, then those of -1
    uint16_t rh[NTRU_MAX_N];    // r h
    uint16_t a[NTRU_MAX_N];     // decryption only: e + 3 F e
    uint16_t big_r[NTRU_MAX_N]; // the source of the mask: r h, or in decryption e - m'
    uint8_t sdata[3 + NTRU_MAX_L + 2 * NTRU_MAX_B];
    uint8_t mask[NTRU_MAX_N], mtrin[NTRU_MAX_N], mprime[NTRU_MAX_N];
};

// NULL for a number that names no set of NTRU.
const ntru_set *ntru_set_of(unsigned set_id);

static inline size_t ntru_packed_bytes(size_t width, size_t count) {
    return (width * count + 7) / 8;
}

void ntru_pack(uint8_t *bytes, size_t width, const uint16_t *values, size_t count);
void ntru_unpack(uint16_t *values, size_t width, const uint8_t *bytes, size_t count);

// IGF-2 and MGF-TP-1. Each returns the number of counter blocks that it read from.
uint32_t ntru_positions(uint16_t *positions, size_t count, const uint8_t *seed, size_t seed_len,
                        size_t n);
uint32_t ntru_mask(uint8_t *mask, const uint16_t *big_r, size_t n);

// The polynomial with +1 at the first `plus` positions and -1 at the next `minus`.
void ntru_ternary(uint16_t *polynomial, const uint16_t *positions, size_t plus, size_t minus,
                  size_t n);
// The product overlaps neither factor.
void ntru_multiply(uint16_t *product, const uint16_t *u, const uint16_t *v, size_t n);
// Returns false if f has no inverse modulo q.
bool ntru_invert(uint16_t *inverse, const uint16_t *f, size_t n);

#endif
