// What HPPK KEM, HPPK DS and MPPK share: sets, keys, draws and the linear root.
// The symbols are those of docs/schemes/hppk/formats.md, except that j counts from 0.
#ifndef PQA_GOLDEN_HIDDEN_RING_H
#define PQA_GOLDEN_HIDDEN_RING_H

#include <gmp.h>
#include <openssl/evp.h>

#include "bytes.h"
#include "family.h"

enum { MAX_LAMBDA = 2, MAX_ROWS = 6, MAX_NOISE = 7, SECRET_BYTES = 32 };

// Much of each scheme is done twice: once for f, P and the first ring, once for h, Q and the
// second. Arrays of length SIDES hold the two.
enum { F_SIDE, H_SIDE, SIDES };

typedef mpz_t matrix[MAX_ROWS][MAX_NOISE];
typedef struct scheme scheme;
typedef struct ring_public_key ring_public_key;
typedef struct ring_private_key ring_private_key;

typedef struct parameters {
    const scheme *scheme;
    size_t w, r;
    int n, lambda, m, rings;
    size_t barrett_bits;
    mpz_t p;
} parameters;

struct ring_private_key {
    parameters set;
    EVP_MD *hash;
    mpz_t polynomial[SIDES][MAX_LAMBDA + 1]; // f and h
    mpz_t modulus[SIDES];                    // S_1 and S_2, equal if the set has one ring
    mpz_t inverse[SIDES];                    // W_1 and W_2, or MPPK's W_0 and W_n
};

struct ring_public_key {
    parameters set;
    EVP_MD *hash;
    matrix element[SIDES]; // below p. DS: p' and q'. MPPK: the inner rows of p and q.
    matrix wide[SIDES];    // any value. KEM: P and Q. DS: mu and nu. MPPK: N_0 and N_n, in row 0.
    mpz_t s[SIDES];        // DS only
};

// Everything that key generation draws before the schemes part ways.
typedef struct drawn_key {
    ring_private_key private_key;
    matrix c;
    matrix plain[SIDES]; // p_ij and q_ij
    mpz_t unit[SIDES];   // R_1 and R_2, or MPPK's R_0 and R_n
} drawn_key;

// The operations that a scheme lacks are NULL.
struct scheme {
    golden_result (*make_public)(uint8_t *pk, const drawn_key *key, golden_coins *coins);
    golden_result (*read_public)(ring_public_key *key, const uint8_t *pk);
    golden_result (*encaps)(const ring_public_key *, uint8_t *ct, uint8_t *ss, golden_coins *);
    golden_result (*decaps)(const ring_private_key *key, uint8_t *ss, const uint8_t *ct);
    golden_result (*sign)(const ring_private_key *key, uint8_t *sig, const uint8_t *digest);
    golden_result (*verify)(const ring_public_key *, const uint8_t *sig, const uint8_t *digest);
};

extern const scheme hppk_kem, hppk_ds, mppk;

static inline int rows(const parameters *set) {
    return set->n + set->lambda + 1;
}

static inline size_t sum_bytes(const parameters *set) {
    return 3 * set->w + 2;
}

// Calls mpz_init or mpz_clear on each number that the set uses.
typedef void number_visitor(mpz_ptr number);
void visit_matrix(matrix numbers, const parameters *set, number_visitor *visit);
void visit_private_key(ring_private_key *key, number_visitor *visit);
void visit_public_key(ring_public_key *key, number_visitor *visit);

// The draws return false when the coins run out.
bool draw_element(mpz_t element, const parameters *set, golden_coins *coins);
// Draws u_j, and sets v_ij = u_j * x^i mod p.
bool draw_monomials(matrix v, const mpz_t x, const parameters *set, golden_coins *coins);

golden_result generate_key(uint8_t *pk, uint8_t *sk, const parameters *set, golden_coins *coins);
golden_result read_private_key(ring_private_key *key, const uint8_t *sk);

// result = the side's R * value mod its S.
void hide(mpz_t result, const mpz_t value, const drawn_key *key, int side);
// Reads an unreduced sum, and sets result = sum * the side's W mod its S.
void read_and_reveal(mpz_t result, const uint8_t **ct, const ring_private_key *key, int side);
// Solves f(x) / h(x) = a / b for lambda = 1. Returns false if the denominator is zero.
bool linear_root(mpz_t x, const mpz_t a, const mpz_t b, const ring_private_key *key);

#endif
