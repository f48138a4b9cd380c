// ML-KEM's auxiliary algorithms, from section 4 of FIPS 203: encoding, sampling and the NTT.
#include <string.h>

#include "mlkem.h"

enum { ZETA = 17, INVERSE_OF_128 = 3303 };
// Five blocks of SHAKE128 fall short once in 2^261 (appendix B).
enum { MATRIX_STREAM_BYTES = 5 * 168 };

void mlkem_hash(const EVP_MD *hash, uint8_t *out, size_t out_len, const uint8_t *first,
                size_t first_len, const uint8_t *second, size_t second_len) {
    EVP_MD_CTX *context = must_exist(EVP_MD_CTX_new());
    const bool extendable = (EVP_MD_get_flags(hash) & EVP_MD_FLAG_XOF) != 0;
    if (!EVP_DigestInit_ex(context, hash, NULL) || !EVP_DigestUpdate(context, first, first_len) ||
        !EVP_DigestUpdate(context, second, second_len) ||
        !(extendable ? EVP_DigestFinalXOF(context, out, out_len)
                     : EVP_DigestFinal_ex(context, out, NULL))) {
        abort();
    }
    EVP_MD_CTX_free(context);
}

// ---- Encoding ----

// `count` bits from bit `first` on, the least significant first.
static unsigned read_bits(const uint8_t *bytes, size_t first, unsigned count) {
    unsigned value = 0;
    for (unsigned j = 0; j < count; j++) {
        value |= (bytes[(first + j) / 8] >> (first + j) % 8 & 1u) << j;
    }
    return value;
}

// Algorithm 5.
void mlkem_encode(uint8_t *bytes, const mlkem_poly *f, unsigned bits) {
    memset(bytes, 0, (size_t)MLKEM_N * bits / 8);
    for (size_t i = 0; i < MLKEM_N; i++) {
        for (unsigned j = 0; j < bits; j++) {
            const size_t at = i * bits + j;
            bytes[at / 8] |= (uint8_t)((f->c[i] >> j & 1u) << at % 8);
        }
    }
}

// Algorithm 6. Fewer than 12 bits are below q already.
void mlkem_decode(mlkem_poly *f, const uint8_t *bytes, unsigned bits) {
    for (size_t i = 0; i < MLKEM_N; i++) {
        f->c[i] = read_bits(bytes, i * bits, bits) % MLKEM_Q;
    }
}

// Both round a half upwards: the nearest integer to a / b is (2a + b) / 2b, rounded down.
void mlkem_compress(mlkem_poly *f, unsigned bits) {
    for (size_t i = 0; i < MLKEM_N; i++) {
        f->c[i] = ((2u * f->c[i] << bits) + MLKEM_Q) / (2 * MLKEM_Q) % (1u << bits);
    }
}

void mlkem_decompress(mlkem_poly *f, unsigned bits) {
    for (size_t i = 0; i < MLKEM_N; i++) {
        f->c[i] = (2u * f->c[i] * MLKEM_Q + (1u << bits)) / (2u << bits);
    }
}

// ---- Sampling ----

// Algorithm 7. The column comes first in the seed.
uint32_t mlkem_sample_matrix(mlkem_poly *a_hat, const uint8_t *rho, uint8_t row, uint8_t column) {
    uint8_t stream[MATRIX_STREAM_BYTES];
    const uint8_t position[] = {column, row};
    mlkem_hash(EVP_shake128(), stream, sizeof stream, rho, MLKEM_SEED_BYTES, position, 2);
    size_t read = 0;
    for (size_t kept = 0; kept < MLKEM_N; read++) {
        if (read == 8 * sizeof stream / MLKEM_BITS) {
            abort();
        }
        const unsigned candidate = read_bits(stream, read * MLKEM_BITS, MLKEM_BITS);
        if (candidate < MLKEM_Q) {
            a_hat->c[kept++] = (uint16_t)candidate;
        }
    }
    return (uint32_t)read;
}

// Algorithm 8.
void mlkem_sample_cbd(mlkem_poly *f, const uint8_t *bytes, unsigned eta) {
    for (size_t i = 0; i < MLKEM_N; i++) {
        const int x = __builtin_popcount(read_bits(bytes, 2 * i * eta, eta));
        const int y = __builtin_popcount(read_bits(bytes, (2 * i + 1) * eta, eta));
        f->c[i] = (uint16_t)((MLKEM_Q + x - y) % MLKEM_Q);
    }
}

// ---- The NTT ----

// zeta to the power BitRev7(i).
static uint32_t twiddle(size_t i) {
    uint32_t power = 1;
    for (unsigned bit = 0; bit < MLKEM_LAYERS; bit++) {
        power = power * power % MLKEM_Q * (i >> bit & 1 ? ZETA : 1) % MLKEM_Q;
    }
    return power;
}

// Algorithm 9.
void mlkem_ntt(mlkem_poly *f, unsigned layers) {
    size_t i = 1;
    for (size_t len = 128; len >= 2 && layers > 0; len /= 2, layers--) {
        for (size_t start = 0; start < MLKEM_N; start += 2 * len) {
            const uint32_t zeta = twiddle(i++);
            for (size_t j = start; j < start + len; j++) {
                const uint32_t t = zeta * f->c[j + len] % MLKEM_Q;
                f->c[j + len] = (f->c[j] + MLKEM_Q - t) % MLKEM_Q;
                f->c[j] = (f->c[j] + t) % MLKEM_Q;
            }
        }
    }
}

// Algorithm 10.
void mlkem_inverse_ntt(mlkem_poly *f, unsigned layers) {
    const uint32_t scale = layers >= MLKEM_LAYERS ? INVERSE_OF_128 : 1;
    size_t i = 127;
    for (size_t len = 2; len <= 128 && layers > 0; len *= 2, layers--) {
        for (size_t start = 0; start < MLKEM_N; start += 2 * len) {
            const uint32_t zeta = twiddle(i--);
            for (size_t j = start; j < start + len; j++) {
                const uint32_t t = f->c[j];
                f->c[j] = (t + f->c[j + len]) % MLKEM_Q;
                f->c[j + len] = zeta * (f->c[j + len] + MLKEM_Q - t) % MLKEM_Q;
            }
        }
    }
    for (size_t j = 0; j < MLKEM_N; j++) {
        f->c[j] = f->c[j] * scale % MLKEM_Q;
    }
}

// Algorithms 11 and 12.
void mlkem_multiply_add(mlkem_poly *sum, const mlkem_poly *f, const mlkem_poly *g) {
    for (size_t i = 0; i < MLKEM_N / 2; i++) {
        const uint64_t gamma = twiddle(i) * twiddle(i) * ZETA % MLKEM_Q;
        const uint64_t a0 = f->c[2 * i], a1 = f->c[2 * i + 1];
        const uint64_t b0 = g->c[2 * i], b1 = g->c[2 * i + 1];
        sum->c[2 * i] = (sum->c[2 * i] + a0 * b0 + a1 * b1 * gamma) % MLKEM_Q;
        sum->c[2 * i + 1] = (sum->c[2 * i + 1] + a0 * b1 + a1 * b0) % MLKEM_Q;
    }
}

void mlkem_add(mlkem_poly *sum, const mlkem_poly *f) {
    for (size_t i = 0; i < MLKEM_N; i++) {
        sum->c[i] = (sum->c[i] + f->c[i]) % MLKEM_Q;
    }
}

void mlkem_subtract(mlkem_poly *difference, const mlkem_poly *f) {
    for (size_t i = 0; i < MLKEM_N; i++) {
        difference->c[i] = (difference->c[i] + MLKEM_Q - f->c[i]) % MLKEM_Q;
    }
}
