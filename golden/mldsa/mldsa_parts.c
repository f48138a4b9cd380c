// ML-DSA's auxiliary algorithms, from section 7 of FIPS 204: encoding, sampling, rounding and the
// NTT.
#include <pthread.h>
#include <string.h>

#include "mldsa.h"

enum { N = MLDSA_N, Q = MLDSA_Q, ZETA = 1753, INVERSE_OF_256 = 8347681 };

// ---- SHAKE ----

static EVP_MD_CTX *absorb(const EVP_MD *shake, const mldsa_bytes *parts, size_t count) {
    EVP_MD_CTX *sponge = must_exist(EVP_MD_CTX_new());
    bool ok = EVP_DigestInit_ex(sponge, shake, NULL);
    for (size_t i = 0; i < count; i++) {
        ok = ok && EVP_DigestUpdate(sponge, parts[i].data, parts[i].len);
    }
    return must_exist(ok ? sponge : NULL);
}

static void squeeze(EVP_MD_CTX *sponge, uint8_t *out, size_t len) {
    if (!EVP_DigestSqueeze(sponge, out, len)) {
        abort();
    }
}

void mldsa_hash(uint8_t *out, size_t out_len, const mldsa_bytes *parts, size_t count) {
    EVP_MD_CTX *sponge = absorb(EVP_shake256(), parts, count);
    squeeze(sponge, out, out_len);
    EVP_MD_CTX_free(sponge);
}

// ---- Integers ----

int32_t mldsa_mod_q(int64_t value) {
    const int32_t rest = (int32_t)(value % Q);
    return rest < 0 ? rest + Q : rest;
}

int32_t mldsa_centred(int32_t value, int32_t modulus) {
    const int32_t rest = value % modulus;
    return rest > modulus / 2 ? rest - modulus : rest;
}

int32_t mldsa_bit_length(int32_t value) {
    return value ? 1 + mldsa_bit_length(value / 2) : 0;
}

int32_t mldsa_norm(const mldsa_poly *vector, int32_t count) {
    int32_t norm = 0;
    for (int32_t i = 0; i < count; i++) {
        for (size_t j = 0; j < N; j++) {
            const int32_t size = abs(mldsa_centred(vector[i].c[j], Q));
            norm = size > norm ? size : norm;
        }
    }
    return norm;
}

// ---- Encoding ----

// Algorithm 16.
size_t mldsa_simple_pack(uint8_t *bytes, const mldsa_poly *f, int32_t bits) {
    const size_t len = (size_t)N * bits / 8;
    memset(bytes, 0, len);
    for (int32_t i = 0, at = 0; i < N; i++) {
        for (int32_t j = 0; j < bits; j++, at++) {
            bytes[at / 8] |= (uint8_t)((f->c[i] >> j & 1) << at % 8);
        }
    }
    return len;
}

// Algorithm 18.
size_t mldsa_simple_unpack(mldsa_poly *f, const uint8_t *bytes, int32_t bits) {
    for (int32_t i = 0, at = 0; i < N; i++) {
        f->c[i] = 0;
        for (int32_t j = 0; j < bits; j++, at++) {
            f->c[i] |= (bytes[at / 8] >> at % 8 & 1) << j;
        }
    }
    return (size_t)N * bits / 8;
}

static mldsa_poly taken_from(int32_t top, const mldsa_poly *f) {
    mldsa_poly difference;
    for (size_t i = 0; i < N; i++) {
        difference.c[i] = mldsa_mod_q(top - f->c[i]);
    }
    return difference;
}

// Algorithm 17.
size_t mldsa_pack(uint8_t *bytes, const mldsa_poly *f, int32_t top, int32_t bits) {
    const mldsa_poly fields = taken_from(top, f);
    return mldsa_simple_pack(bytes, &fields, bits);
}

// Algorithm 19.
size_t mldsa_unpack(mldsa_poly *f, const uint8_t *bytes, int32_t top, int32_t bits) {
    const size_t len = mldsa_simple_unpack(f, bytes, bits);
    *f = taken_from(top, f);
    return len;
}

// Algorithm 20.
void mldsa_pack_hints(uint8_t *bytes, const mldsa_poly *h, const mldsa_set *set) {
    memset(bytes, 0, (size_t)set->omega + set->k);
    uint8_t index = 0;
    for (int32_t i = 0; i < set->k; i++) {
        for (size_t j = 0; j < N; j++) {
            if (h[i].c[j]) {
                bytes[index++] = (uint8_t)j;
            }
        }
        bytes[set->omega + i] = index;
    }
}

// Algorithm 21. Its three checks leave each set of hints one encoding.
bool mldsa_unpack_hints(mldsa_poly *h, const uint8_t *bytes, const mldsa_set *set) {
    memset(h, 0, set->k * sizeof *h);
    int32_t index = 0;
    for (int32_t i = 0; i < set->k; i++) {
        const int32_t end = bytes[set->omega + i];
        if (end < index || end > set->omega) {
            return false;
        }
        for (const int32_t first = index; index < end; index++) {
            if (index > first && bytes[index - 1] >= bytes[index]) {
                return false;
            }
            h[i].c[bytes[index]] = 1;
        }
    }
    for (; index < set->omega; index++) {
        if (bytes[index] != 0) {
            return false;
        }
    }
    return true;
}

// ---- Sampling ----

// Algorithm 29.
int32_t mldsa_sample_in_ball(mldsa_poly *c, const uint8_t *c_tilde, const mldsa_set *set) {
    EVP_MD_CTX *sponge = absorb(EVP_shake256(), &(mldsa_bytes){c_tilde, set->c_tilde_bytes}, 1);
    uint8_t signs[8];
    squeeze(sponge, signs, sizeof signs);
    *c = (mldsa_poly){0};
    int32_t read = 0;
    for (int32_t i = N - set->tau, bit = 0; i < N; i++, bit++) {
        uint8_t j;
        do {
            squeeze(sponge, &j, 1);
            read++;
        } while (j > i);
        c->c[i] = c->c[j];
        c->c[j] = signs[bit / 8] >> bit % 8 & 1 ? Q - 1 : 1;
    }
    EVP_MD_CTX_free(sponge);
    return read;
}

// Algorithms 30 and 14, with the seed of algorithm 32: the column comes first.
int32_t mldsa_sample_matrix(mldsa_poly *a_hat, const uint8_t *rho, uint8_t row, uint8_t column) {
    const mldsa_bytes seed[] = {{rho, MLDSA_SEED_BYTES}, {&column, 1}, {&row, 1}};
    EVP_MD_CTX *sponge = absorb(EVP_shake128(), seed, 3);
    int32_t read = 0;
    for (size_t kept = 0; kept < N; read++) {
        uint8_t b[3];
        squeeze(sponge, b, sizeof b);
        const int32_t candidate = (b[2] & 0x7f) << 16 | b[1] << 8 | b[0];
        if (candidate < Q) {
            a_hat->c[kept++] = candidate;
        }
    }
    EVP_MD_CTX_free(sponge);
    return read;
}

// Algorithms 31 and 15, with the seed of algorithm 33.
int32_t mldsa_sample_bounded(mldsa_poly *s, const uint8_t *rho_prime, uint16_t index, int32_t eta) {
    const uint8_t suffix[] = {index & 0xff, index >> 8};
    const mldsa_bytes seed[] = {{rho_prime, MLDSA_HASH_BYTES}, {suffix, sizeof suffix}};
    EVP_MD_CTX *sponge = absorb(EVP_shake256(), seed, 2);
    int32_t read = 0;
    uint8_t byte = 0;
    for (size_t kept = 0; kept < N; read++) {
        if (read % 2 == 0) {
            squeeze(sponge, &byte, 1);
        }
        const int32_t b = read % 2 == 0 ? byte % 16 : byte / 16;
        if (eta == 2 && b < 15) {
            s->c[kept++] = mldsa_mod_q(2 - b % 5);
        } else if (eta == 4 && b < 9) {
            s->c[kept++] = mldsa_mod_q(4 - b);
        }
    }
    EVP_MD_CTX_free(sponge);
    return read;
}

// One polynomial of algorithm 34.
void mldsa_sample_mask(mldsa_poly *y, const uint8_t *seed, uint16_t index, int32_t gamma1) {
    enum { MOST_BITS = 20 };
    const int32_t bits = mldsa_bit_length(gamma1);
    const uint8_t suffix[] = {index & 0xff, index >> 8};
    uint8_t stream[N * MOST_BITS / 8];
    MLDSA_H(stream, (size_t)N * bits / 8, {seed, MLDSA_HASH_BYTES}, {suffix, sizeof suffix});
    mldsa_unpack(y, stream, gamma1, bits);
}

// ---- Rounding ----

// Algorithm 35.
mldsa_split mldsa_power2round(int32_t r) {
    const int32_t low = mldsa_centred(r, 1 << MLDSA_D);
    return (mldsa_split){(r - low) >> MLDSA_D, low};
}

// Algorithm 36. The top half step belongs to the high part 0.
mldsa_split mldsa_decompose(int32_t r, int32_t gamma2) {
    const int32_t low = mldsa_centred(r, 2 * gamma2);
    if (r - low == Q - 1) {
        return (mldsa_split){0, low - 1};
    }
    return (mldsa_split){(r - low) / (2 * gamma2), low};
}

// Algorithm 39.
int32_t mldsa_make_hint(int32_t z, int32_t r, int32_t gamma2) {
    return mldsa_decompose(r, gamma2).high != mldsa_decompose(mldsa_mod_q(r + z), gamma2).high;
}

// Algorithm 40.
int32_t mldsa_use_hint(int32_t hint, int32_t r, int32_t gamma2) {
    const int32_t m = (Q - 1) / (2 * gamma2);
    const mldsa_split parts = mldsa_decompose(r, gamma2);
    if (!hint) {
        return parts.high;
    }
    return (parts.low > 0 ? parts.high + 1 : parts.high - 1 + m) % m;
}

// ---- The NTT ----

// Appendix B: zeta to the power of each index with its 8 bits reversed.
static int32_t zetas[N];

static void fill_zetas(void) {
    for (int32_t exponent = 0, power = 1; exponent < N; exponent++) {
        size_t reversed = 0;
        for (int32_t bit = 0; bit < MLDSA_LAYERS; bit++) {
            reversed = 2 * reversed + (exponent >> bit & 1);
        }
        zetas[reversed] = power;
        power = mldsa_mod_q((int64_t)power * ZETA);
    }
}

static int64_t zeta_at(size_t m) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_zetas);
    return zetas[m];
}

// Algorithm 41.
void mldsa_ntt(mldsa_poly *f, int32_t layers) {
    size_t m = 0;
    for (size_t len = N / 2; layers > 0; len /= 2, layers--) {
        for (size_t start = 0; start < N; start += 2 * len) {
            const int64_t z = zeta_at(++m);
            for (size_t j = start; j < start + len; j++) {
                const int64_t t = z * f->c[j + len];
                f->c[j + len] = mldsa_mod_q(f->c[j] - t);
                f->c[j] = mldsa_mod_q(f->c[j] + t);
            }
        }
    }
}

// Algorithm 42.
void mldsa_inverse_ntt(mldsa_poly *f, int32_t layers) {
    size_t m = N;
    for (size_t len = 1; len < (size_t)1 << layers; len *= 2) {
        for (size_t start = 0; start < N; start += 2 * len) {
            const int64_t z = -zeta_at(--m);
            for (size_t j = start; j < start + len; j++) {
                const int32_t t = f->c[j];
                f->c[j] = mldsa_mod_q(t + f->c[j + len]);
                f->c[j + len] = mldsa_mod_q(z * (t - f->c[j + len]));
            }
        }
    }
    for (size_t j = 0; layers == MLDSA_LAYERS && j < N; j++) {
        f->c[j] = mldsa_mod_q((int64_t)INVERSE_OF_256 * f->c[j]);
    }
}

// Algorithms 44 and 45.
void mldsa_multiply_add(mldsa_poly *sum, const mldsa_poly *f, const mldsa_poly *g) {
    for (size_t i = 0; i < N; i++) {
        sum->c[i] = mldsa_mod_q(sum->c[i] + (int64_t)f->c[i] * g->c[i]);
    }
}
