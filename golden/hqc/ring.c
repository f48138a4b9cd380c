// HQC's polynomials: how they are sampled and multiplied.
#include <gmp.h>
#include <string.h>

#include "hqc.h"

void hqc_hash(const EVP_MD *hash, uint8_t *out, size_t out_len, const hqc_bytes *pieces,
              size_t count) {
    EVP_MD_CTX *context = must_exist(EVP_MD_CTX_new());
    bool ok = EVP_DigestInit_ex(context, hash, NULL);
    for (size_t i = 0; i < count; i++) {
        ok = ok && EVP_DigestUpdate(context, pieces[i].bytes, pieces[i].len);
    }
    const bool extendable = (EVP_MD_get_flags(hash) & EVP_MD_FLAG_XOF) != 0;
    if (!ok || !(extendable ? EVP_DigestFinalXOF(context, out, out_len)
                            : EVP_DigestFinal_ex(context, out, NULL))) {
        abort();
    }
    EVP_MD_CTX_free(context);
}

// ---- Sampling ----

void hqc_expand(const hqc_parameters *set, uint8_t *h, const uint8_t *rho) {
    hqc_hash(EVP_shake256(), h, set->poly_bytes, &(hqc_bytes){rho, PQA_HQC_SEED_BYTES}, 1);
    h[set->n / 8] &= (1u << set->n % 8) - 1;
}

static uint32_t little_endian(const uint8_t *bytes, size_t len) {
    uint32_t value = 0;
    for (size_t i = 0; i < len; i++) {
        value |= (uint32_t)bytes[i] << 8 * i;
    }
    return value;
}

static bool contains(const uint32_t *positions, size_t count, uint32_t position) {
    for (size_t i = 0; i < count; i++) {
        if (positions[i] == position) {
            return true;
        }
    }
    return false;
}

size_t hqc_key_list(const hqc_parameters *set, uint32_t *positions, const uint8_t *stream,
                    size_t available) {
    const uint32_t threshold = (1u << 24) / set->n * set->n; // T
    size_t read = 0;
    for (size_t kept = 0; kept < set->w; read++) {
        if (read == available) {
            return 0;
        }
        const uint32_t z = little_endian(stream + 3 * read, 3);
        if (z < threshold && !contains(positions, kept, z % set->n)) {
            positions[kept++] = z % set->n;
        }
    }
    return read;
}

void hqc_noise_list(const hqc_parameters *set, uint32_t *positions, const uint8_t *stream) {
    for (size_t i = 0; i < set->r; i++) {
        const uint64_t z = little_endian(stream + 4 * i, 4);
        positions[i] = (uint32_t)(i + (z * (set->n - i) >> 32));
    }
    for (size_t i = set->r - 1; i-- > 0;) {
        if (contains(positions + i + 1, set->r - i - 1, positions[i])) {
            positions[i] = (uint32_t)i;
        }
    }
}

// ---- Arithmetic ----

void hqc_add_list(uint8_t *sum, const uint32_t *positions, size_t weight) {
    for (size_t i = 0; i < weight; i++) {
        sum[positions[i] / 8] ^= 1u << positions[i] % 8;
    }
}

// As an integer, a polynomial is multiplied by X^p when it is shifted left by p.
void hqc_multiply(const hqc_parameters *set, uint8_t *product, const uint8_t *dense,
                  const uint32_t *positions, size_t weight) {
    mpz_t factor, term, sum;
    mpz_inits(factor, term, sum, NULL);
    mpz_import(factor, set->poly_bytes, -1, 1, 0, 0, dense);
    mpz_fdiv_r_2exp(factor, factor, set->n);
    for (size_t i = 0; i < weight; i++) {
        mpz_mul_2exp(term, factor, positions[i]);
        mpz_xor(sum, sum, term);
    }
    // X^n = 1, so the upper half is added to the lower.
    mpz_fdiv_q_2exp(term, sum, set->n);
    mpz_xor(sum, sum, term);
    mpz_fdiv_r_2exp(sum, sum, set->n);
    memset(product, 0, set->poly_bytes);
    mpz_export(product, NULL, -1, 1, 0, 0, sum);
    mpz_clears(factor, term, sum, NULL);
}
