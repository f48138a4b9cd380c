// HQC-KEM v5.1.0, in the symbols of docs/schemes/hqc/formats.md. A polynomial is held as it is
// sent: the coefficient of X^i is bit i % 8 of byte i / 8.
#ifndef PQA_GOLDEN_HQC_H
#define PQA_GOLDEN_HQC_H

#include "family.h"
#include "pqa_set_table.h"

// Those of HQC-5.
enum { HQC_MAX_WEIGHT = 150, HQC_MAX_K = 32, HQC_MAX_N1 = 90, HQC_MAX_T = 29 };
enum { HQC_MAX_POLY_BYTES = 7205, HQC_MAX_CT_BYTES = 14421 };

typedef struct hqc_parameters {
    unsigned id;
    uint32_t n;        // the ring's length
    size_t w, r;       // the weights of a key's lists, and of an encryption's
    size_t k, n1;      // bytes of a message, and of its outer codeword
    size_t copies;     // of an inner codeword
    size_t t;          // wrong bytes that the outer code corrects
    size_t poly_bytes; // N
    size_t code_bytes; // V
} hqc_parameters;

// NULL for a number that names no set of HQC.
const hqc_parameters *hqc_parameters_of(unsigned set_id);

// ---- Hashes and sampling ----

typedef struct hqc_bytes {
    const uint8_t *bytes;
    size_t len;
} hqc_bytes;

// The hash of `count` pieces, end to end. `out_len` is the hash's own size, or any for SHAKE.
void hqc_hash(const EVP_MD *hash, uint8_t *out, size_t out_len, const hqc_bytes *pieces,
              size_t count);
void hqc_expand(const hqc_parameters *set, uint8_t *h, const uint8_t *rho);
// Makes w positions from at most `available` candidates of 3 bytes. Returns how many it read, or 0
// if they fell short.
size_t hqc_key_list(const hqc_parameters *set, uint32_t *positions, const uint8_t *stream,
                    size_t available);
// Makes r positions from 4r bytes.
void hqc_noise_list(const hqc_parameters *set, uint32_t *positions, const uint8_t *stream);

// ---- The ring. A list of positions stands for the polynomial with ones there. ----

void hqc_add_list(uint8_t *sum, const uint32_t *positions, size_t weight);
// product = dense * list, modulo X^n - 1. The spare bits of `dense` are ignored.
void hqc_multiply(const hqc_parameters *set, uint8_t *product, const uint8_t *dense,
                  const uint32_t *positions, size_t weight);

// ---- The code ----

uint8_t hqc_field_multiply(uint8_t a, uint8_t b);
// The inverse of 0 is 0.
uint8_t hqc_field_inverse(uint8_t a);

// The values inside the outer decoder.
typedef struct hqc_correction {
    uint8_t syndromes[2 * HQC_MAX_T];   // the word's values at alpha to alpha^2t
    uint8_t locator[2 * HQC_MAX_T + 1]; // the lowest coefficient first, which is 1
    uint8_t errors[HQC_MAX_N1];         // what was added to each byte of the word
} hqc_correction;

void hqc_outer_encode(const hqc_parameters *set, uint8_t *codeword, const uint8_t *m);
// Returns whether a codeword lies within t bytes of `word`. If none does, m means nothing, and
// another decoder may give another.
bool hqc_outer_decode(const hqc_parameters *set, uint8_t *m, const uint8_t *word,
                      hqc_correction *found);

// One copy, of 16 bytes.
void hqc_inner_encode(uint8_t *codeword, uint8_t byte);
// The Hadamard transform F of a block of all the copies: 128 values.
void hqc_inner_transform(const hqc_parameters *set, int32_t *transform, const uint8_t *block);
uint8_t hqc_inner_decode(const hqc_parameters *set, const uint8_t *block);

// Both codes: k bytes to V.
void hqc_encode(const hqc_parameters *set, uint8_t *encoded, const uint8_t *m);

// ---- Whole operations ----

// The values inside an operation. Loading a private key generates it, so a decapsulation has all.
typedef struct hqc_trace {
    // Key generation.
    uint32_t y[HQC_MAX_WEIGHT], x[HQC_MAX_WEIGHT];
    uint32_t y_candidates, x_candidates; // that each list read
    // Encryption, which decapsulation repeats.
    uint32_t r2[HQC_MAX_WEIGHT], e[HQC_MAX_WEIGHT], r1[HQC_MAX_WEIGHT];
    uint8_t a[PQA_HQC_SEED_BYTES], d[PQA_HQC_SEED_BYTES], rho[PQA_HQC_SEED_BYTES],
        ek_hash[PQA_HQC_SEED_BYTES];
    uint8_t theta[PQA_HQC_SEED_BYTES];
    uint8_t accepted[PQA_HQC_SEED_BYTES], rejected[PQA_HQC_SEED_BYTES]; // K, and J's secret
    uint8_t sigma[HQC_MAX_K], m[HQC_MAX_K];
    uint8_t h[HQC_MAX_POLY_BYTES], s[HQC_MAX_POLY_BYTES];
    // Decryption: what the inner decoder is given, and what it gives the outer.
    uint8_t noisy[HQC_MAX_POLY_BYTES], outer_word[HQC_MAX_N1];
    uint8_t reencrypted[HQC_MAX_CT_BYTES];
} hqc_trace;

// The operations of golden.h, with a trace. The set and the keys must be HQC's.
golden_result hqc_trace_keygen(unsigned set_id, uint8_t *pk, uint8_t *sk, golden_coins *coins,
                               hqc_trace *trace);
golden_result hqc_trace_encaps(const golden_public_key *key, uint8_t *ct, uint8_t *ss,
                               golden_coins *coins, hqc_trace *trace);
golden_result hqc_trace_decaps(const golden_private_key *key, uint8_t *ss, const uint8_t *ct,
                               hqc_trace *trace);

#endif
