// ML-DSA, in the symbols of FIPS 204, whose algorithms the comments cite by number. A coefficient
// of a polynomial is in 0..q-1, and a name that ends in _hat is in the NTT domain.
#ifndef PQA_GOLDEN_MLDSA_H
#define PQA_GOLDEN_MLDSA_H

#include "family.h"

enum { MLDSA_N = 256, MLDSA_Q = 8380417, MLDSA_D = 13, MLDSA_LAYERS = 8 };
enum { MLDSA_SEED_BYTES = 32, MLDSA_HASH_BYTES = 64 };
enum { MLDSA_MAX_K = 8, MLDSA_MAX_L = 7 };

typedef struct mldsa_set {
    int32_t id, k, l, eta, tau, gamma1, gamma2, omega, c_tilde_bytes;
} mldsa_set;

typedef struct mldsa_poly {
    int32_t c[MLDSA_N];
} mldsa_poly;

// A decoded key, with its matrix. A public key has zeros for K, s1, s2 and t0, and a private key
// for t1, unless it has just been generated.
typedef struct mldsa_key {
    const mldsa_set *set;
    uint8_t rho[MLDSA_SEED_BYTES], key[MLDSA_SEED_BYTES], tr[MLDSA_HASH_BYTES];
    uint8_t rho_prime[MLDSA_HASH_BYTES]; // only from key generation
    mldsa_poly a_hat[MLDSA_MAX_K][MLDSA_MAX_L];
    mldsa_poly s1[MLDSA_MAX_L], s2[MLDSA_MAX_K], t0[MLDSA_MAX_K], t1[MLDSA_MAX_K];
} mldsa_key;

// One pass of the signing loop. Every value is computed, whichever check fails.
typedef struct mldsa_attempt {
    mldsa_poly y[MLDSA_MAX_L], w[MLDSA_MAX_K], w1[MLDSA_MAX_K], c;
    mldsa_poly z[MLDSA_MAX_L], r0[MLDSA_MAX_K], ct0[MLDSA_MAX_K], h[MLDSA_MAX_K];
    int32_t z_norm, r0_norm, ct0_norm, hints;
    // Coefficients where r0 + c t0 is -gamma2 and w1 is 0. Only these have no hint at that value.
    int32_t wrapped_edges;
    int32_t is_accepted;
    uint8_t c_tilde[MLDSA_HASH_BYTES];
} mldsa_attempt;

// ---- mldsa.c ----

// NULL for a number that names no set of ML-DSA.
const mldsa_set *mldsa_find_set(unsigned set_id);

void mldsa_generate(mldsa_key *key, uint8_t *pk, uint8_t *sk, const mldsa_set *set,
                    const uint8_t *xi);
// Like the core, these check nothing: every string of the right length is a key.
void mldsa_decode_public(mldsa_key *key, const mldsa_set *set, const uint8_t *pk);
void mldsa_decode_private(mldsa_key *key, const mldsa_set *set, const uint8_t *sk);

// The attempt with this number, from 0, so that kappa is l times it.
void mldsa_try(mldsa_attempt *attempt, const mldsa_key *key, const uint8_t *mu, const uint8_t *rnd,
               int32_t number);
golden_result mldsa_sign(const mldsa_key *key, uint8_t *sig, const uint8_t *mu, const uint8_t *rnd);
golden_result mldsa_verify(const mldsa_key *key, const uint8_t *sig, const uint8_t *mu);
// The verifier's A z - c t1 2^d.
void mldsa_approximate(mldsa_poly *w, const mldsa_key *key, const mldsa_poly *z,
                       const uint8_t *c_tilde);

// ---- mldsa_parts.c ----

typedef struct mldsa_bytes {
    const uint8_t *data;
    size_t len;
} mldsa_bytes;

// SHAKE256 of the parts, end to end.
void mldsa_hash(uint8_t *out, size_t out_len, const mldsa_bytes *parts, size_t count);
#define MLDSA_H(out, out_len, ...)                                                                 \
    mldsa_hash(out, out_len, (const mldsa_bytes[]){__VA_ARGS__},                                   \
               sizeof(const mldsa_bytes[]){__VA_ARGS__} / sizeof(mldsa_bytes))

int32_t mldsa_mod_q(int64_t value);
// The standard's mod+-, in (-modulus / 2, modulus / 2].
int32_t mldsa_centred(int32_t value, int32_t modulus);
int32_t mldsa_bit_length(int32_t value);
int32_t mldsa_norm(const mldsa_poly *vector, int32_t count);

// Each returns the bytes that it wrote or read. The first pair holds the coefficients themselves,
// and the second `top` less each.
size_t mldsa_simple_pack(uint8_t *bytes, const mldsa_poly *f, int32_t bits);
size_t mldsa_simple_unpack(mldsa_poly *f, const uint8_t *bytes, int32_t bits);
size_t mldsa_pack(uint8_t *bytes, const mldsa_poly *f, int32_t top, int32_t bits);
size_t mldsa_unpack(mldsa_poly *f, const uint8_t *bytes, int32_t top, int32_t bits);
// There are at most omega hints.
void mldsa_pack_hints(uint8_t *bytes, const mldsa_poly *h, const mldsa_set *set);
// Returns false if the bytes are malformed.
bool mldsa_unpack_hints(mldsa_poly *h, const uint8_t *bytes, const mldsa_set *set);

// Each returns how many candidates it read: of 3 bytes, of half a byte, and of 1 byte.
int32_t mldsa_sample_matrix(mldsa_poly *a_hat, const uint8_t *rho, uint8_t row, uint8_t column);
int32_t mldsa_sample_bounded(mldsa_poly *s, const uint8_t *rho_prime, uint16_t index, int32_t eta);
int32_t mldsa_sample_in_ball(mldsa_poly *c, const uint8_t *c_tilde, const mldsa_set *set);
void mldsa_sample_mask(mldsa_poly *y, const uint8_t *seed, uint16_t index, int32_t gamma1);

// r = high * step + low modulo q, where `low` is centred.
typedef struct mldsa_split {
    int32_t high, low;
} mldsa_split;

mldsa_split mldsa_power2round(int32_t r);
mldsa_split mldsa_decompose(int32_t r, int32_t gamma2);
int32_t mldsa_make_hint(int32_t z, int32_t r, int32_t gamma2);
int32_t mldsa_use_hint(int32_t hint, int32_t r, int32_t gamma2);

// These stop after `layers` of the 8. Only the whole inverse is scaled by 1/256.
void mldsa_ntt(mldsa_poly *f, int32_t layers);
void mldsa_inverse_ntt(mldsa_poly *f, int32_t layers);
// sum += f g, in the NTT domain.
void mldsa_multiply_add(mldsa_poly *sum, const mldsa_poly *f, const mldsa_poly *g);

#endif
