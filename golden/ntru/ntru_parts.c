// The parts of NTRUEncrypt: packing, the two hash streams, and the ring.
#include <gmp.h>
#include <openssl/sha.h>
#include <string.h>

#include "ntru.h"

// ---- Packing ----

void ntru_pack(uint8_t *bytes, size_t width, const uint16_t *values, size_t count) {
    memset(bytes, 0, ntru_packed_bytes(width, count));
    for (size_t i = 0, at = 0; i < count; i++) {
        for (size_t bit = width; bit-- > 0; at++) {
            bytes[at / 8] |= (uint8_t)((values[i] >> bit & 1) << (7 - at % 8));
        }
    }
}

void ntru_unpack(uint16_t *values, size_t width, const uint8_t *bytes, size_t count) {
    for (size_t i = 0, at = 0; i < count; i++) {
        unsigned value = 0;
        for (size_t bit = 0; bit < width; bit++, at++) {
            value = value << 1 | (bytes[at / 8] >> (7 - at % 8) & 1);
        }
        values[i] = (uint16_t)value;
    }
}

// ---- Hash streams ----

enum { BLOCK_BITS = 8 * SHA256_DIGEST_LENGTH };

typedef struct stream {
    uint8_t input[SHA256_DIGEST_LENGTH + 4]; // Z, then the counter
    uint8_t block[SHA256_DIGEST_LENGTH];
    uint32_t blocks;
    size_t bits_read;
} stream;

static stream open_stream(const uint8_t *seed, size_t seed_len) {
    stream opened = {0};
    SHA256(seed, seed_len, opened.input);
    return opened;
}

static unsigned read_bits(stream *source, size_t width) {
    unsigned value = 0;
    for (size_t i = 0; i < width; i++) {
        const size_t at = source->bits_read++ % BLOCK_BITS;
        if (at == 0) {
            for (size_t k = 0; k < 4; k++) {
                source->input[SHA256_DIGEST_LENGTH + k] = (uint8_t)(source->blocks >> (24 - 8 * k));
            }
            SHA256(source->input, sizeof source->input, source->block);
            source->blocks++;
        }
        value = value << 1 | (source->block[at / 8] >> (7 - at % 8) & 1);
    }
    return value;
}

uint32_t ntru_positions(uint16_t *positions, size_t count, const uint8_t *seed, size_t seed_len,
                        size_t n) {
    const size_t limit = (1u << NTRU_CANDIDATE_BITS) / n * n;
    bool seen[NTRU_MAX_N] = {false};
    stream source = open_stream(seed, seed_len);
    for (size_t found = 0; found < count;) {
        const unsigned candidate = read_bits(&source, NTRU_CANDIDATE_BITS);
        if (candidate < limit && !seen[candidate % n]) {
            seen[candidate % n] = true;
            positions[found++] = (uint16_t)(candidate % n);
        }
    }
    return source.blocks;
}

uint32_t ntru_mask(uint8_t *mask, const uint16_t *big_r, size_t n) {
    uint8_t seed[NTRU_MAX_N / 4 + 1];
    ntru_pack(seed, 2, big_r, n);
    stream source = open_stream(seed, ntru_packed_bytes(2, n));
    for (size_t found = 0; found < n;) {
        unsigned byte = read_bits(&source, 8);
        if (byte >= 243) {
            continue;
        }
        for (size_t i = 0; i < 5 && found < n; i++, byte /= 3) {
            mask[found++] = byte % 3;
        }
    }
    return source.blocks;
}

// ---- The ring ----

void ntru_ternary(uint16_t *polynomial, const uint16_t *positions, size_t plus, size_t minus,
                  size_t n) {
    memset(polynomial, 0, n * sizeof *polynomial);
    for (size_t i = 0; i < plus + minus; i++) {
        polynomial[positions[i]] = i < plus ? 1 : NTRU_Q - 1;
    }
}

void ntru_multiply(uint16_t *product, const uint16_t *u, const uint16_t *v, size_t n) {
    // A fixed, round length lets the compiler use vectors. The sums wrap at a multiple of q.
    enum { LENGTH = (NTRU_MAX_N + 7) / 8 * 8 };
    uint16_t padded[LENGTH] = {0}, sums[2 * LENGTH] = {0};
    memcpy(padded, v, n * sizeof *v);
    for (size_t i = 0; i < n; i++) {
        const unsigned factor = u[i];
        if (factor == 0) {
            continue;
        }
        for (size_t j = 0; j < LENGTH; j++) {
            sums[i + j] += (uint16_t)(factor * padded[j]);
        }
    }
    for (size_t i = 0; i < n; i++) {
        product[i] = (sums[i] + sums[n + i]) % NTRU_Q;
    }
}

// Euclid's algorithm, with a polynomial over GF(2) in the bits of an integer. Throughout,
// rest[i] = factor[i] f modulo x^N + 1.
static bool invert_modulo_2(uint16_t *inverse, const uint16_t *f, size_t n) {
    mpz_t rest[2], factor[2], shifted;
    mpz_inits(rest[0], rest[1], factor[0], factor[1], shifted, NULL);
    mpz_setbit(rest[0], n);
    mpz_setbit(rest[0], 0);
    mpz_setbit(factor[1], 0);
    for (size_t i = 0; i < n; i++) {
        if (f[i] % 2) {
            mpz_setbit(rest[1], i);
        }
    }
    while (mpz_sgn(rest[1]) != 0) {
        while (mpz_sgn(rest[0]) != 0 && mpz_sizeinbase(rest[0], 2) >= mpz_sizeinbase(rest[1], 2)) {
            const size_t gap = mpz_sizeinbase(rest[0], 2) - mpz_sizeinbase(rest[1], 2);
            mpz_mul_2exp(shifted, rest[1], gap);
            mpz_xor(rest[0], rest[0], shifted);
            mpz_mul_2exp(shifted, factor[1], gap);
            mpz_xor(factor[0], factor[0], shifted);
        }
        mpz_swap(rest[0], rest[1]);
        mpz_swap(factor[0], factor[1]);
    }
    const bool is_unit = mpz_cmp_ui(rest[0], 1) == 0;
    for (size_t i = 0; i < n; i++) {
        inverse[i] = (uint16_t)mpz_tstbit(factor[0], i);
    }
    mpz_clears(rest[0], rest[1], factor[0], factor[1], shifted, NULL);
    return is_unit;
}

// Newton's step, x = x (2 - f x), doubles the number of bits that are right.
bool ntru_invert(uint16_t *inverse, const uint16_t *f, size_t n) {
    if (!invert_modulo_2(inverse, f, n)) {
        return false;
    }
    for (size_t bits = 1; bits < NTRU_BITS; bits *= 2) {
        uint16_t correction[NTRU_MAX_N], next[NTRU_MAX_N];
        ntru_multiply(correction, f, inverse, n);
        for (size_t i = 0; i < n; i++) {
            correction[i] = (NTRU_Q + (i == 0 ? 2 : 0) - correction[i]) % NTRU_Q;
        }
        ntru_multiply(next, inverse, correction, n);
        memcpy(inverse, next, n * sizeof *next);
    }
    return true;
}
