// ML-KEM, in the symbols of FIPS 203, whose algorithms the comments cite by number. A coefficient
// is in 0..3328, and a name that ends in _hat is in the NTT domain.
#ifndef PQA_GOLDEN_MLKEM_H
#define PQA_GOLDEN_MLKEM_H

#include "family.h"

enum { MLKEM_N = 256, MLKEM_Q = 3329, MLKEM_BITS = 12, MLKEM_ETA2 = 2 };
enum { MLKEM_SEED_BYTES = 32, MLKEM_POLY_BYTES = 384 };
enum { MLKEM_MAX_K = 4, MLKEM_MAX_ETA = 3, MLKEM_MAX_CT_BYTES = 1568 };

typedef struct mlkem_poly {
    uint16_t c[MLKEM_N];
} mlkem_poly;

// The values inside an operation. Those that it does not have are left as they were.
typedef struct mlkem_trace {
    uint32_t candidates[MLKEM_MAX_K][MLKEM_MAX_K]; // that each entry of the matrix took
    mlkem_poly a_hat[MLKEM_MAX_K][MLKEM_MAX_K];
    mlkem_poly s[MLKEM_MAX_K], e[MLKEM_MAX_K], s_hat[MLKEM_MAX_K], e_hat[MLKEM_MAX_K];
    mlkem_poly t_hat[MLKEM_MAX_K];
    // Encryption, which decapsulation repeats. u and v are not yet compressed.
    mlkem_poly y[MLKEM_MAX_K], e1[MLKEM_MAX_K], y_hat[MLKEM_MAX_K], u[MLKEM_MAX_K], e2, v;
    mlkem_poly w; // decryption: the message before it is rounded
    uint8_t rho[MLKEM_SEED_BYTES], sigma[MLKEM_SEED_BYTES], h[MLKEM_SEED_BYTES];
    uint8_t m[MLKEM_SEED_BYTES], r[MLKEM_SEED_BYTES];
    uint8_t accepted[MLKEM_SEED_BYTES], rejected[MLKEM_SEED_BYTES]; // K' and K-bar
    uint8_t reencrypted[MLKEM_MAX_CT_BYTES];
} mlkem_trace;

// The operations of golden.h, with a trace. The set and the keys must be ML-KEM's.
golden_result mlkem_trace_keygen(unsigned set_id, uint8_t *pk, uint8_t *sk, golden_coins *coins,
                                 mlkem_trace *trace);
golden_result mlkem_trace_encaps(const golden_public_key *key, uint8_t *ct, uint8_t *ss,
                                 golden_coins *coins, mlkem_trace *trace);
golden_result mlkem_trace_decaps(const golden_private_key *key, uint8_t *ss, const uint8_t *ct,
                                 mlkem_trace *trace);

// The hash of `first` and then `second`. `out_len` is the hash's own size, or any for SHAKE.
void mlkem_hash(const EVP_MD *hash, uint8_t *out, size_t out_len, const uint8_t *first,
                size_t first_len, const uint8_t *second, size_t second_len);

// ByteEncode and ByteDecode, on 32 * bits bytes. Decoding 12 bits reduces modulo q.
void mlkem_encode(uint8_t *bytes, const mlkem_poly *f, unsigned bits);
void mlkem_decode(mlkem_poly *f, const uint8_t *bytes, unsigned bits);
void mlkem_compress(mlkem_poly *f, unsigned bits);
void mlkem_decompress(mlkem_poly *f, unsigned bits);

// Entry (row, column) of the matrix. Returns how many 12-bit candidates it read.
uint32_t mlkem_sample_matrix(mlkem_poly *a_hat, const uint8_t *rho, uint8_t row, uint8_t column);
// SamplePolyCBD, on 64 * eta bytes.
void mlkem_sample_cbd(mlkem_poly *f, const uint8_t *bytes, unsigned eta);

// These stop after `layers` of the 7. Only the whole inverse is scaled by 1/128.
enum { MLKEM_LAYERS = 7 };
void mlkem_ntt(mlkem_poly *f, unsigned layers);
void mlkem_inverse_ntt(mlkem_poly *f, unsigned layers);
// sum += f g, in the NTT domain.
void mlkem_multiply_add(mlkem_poly *sum, const mlkem_poly *f, const mlkem_poly *g);
void mlkem_add(mlkem_poly *sum, const mlkem_poly *f);
void mlkem_subtract(mlkem_poly *difference, const mlkem_poly *f);

#endif
