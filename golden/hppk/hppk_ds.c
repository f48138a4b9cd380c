// HPPK DS: the verifier reduces by the hidden moduli through published Barrett constants.
#include "hidden_ring.h"

enum { POINTS = 4 };

static golden_result draw_beta(mpz_t beta, const parameters *set, golden_coins *coins) {
    for (unsigned attempt = 0; attempt < PQA_WIRE_DRAW_LIMIT; attempt++) {
        if (!draw_element(beta, set, coins)) {
            return GOLDEN_OUT_OF_COINS;
        }
        if (mpz_sgn(beta) != 0) {
            return PQA_CAUSE_NONE;
        }
    }
    return PQA_CAUSE_DRAW_LIMIT;
}

// pk = s_1, each (p'_ij, mu_ij), s_2, each (q'_ij, nu_ij).
static golden_result make_public(uint8_t *pk, const drawn_key *key, golden_coins *coins) {
    const parameters *set = &key->private_key.set;
    mpz_t beta, hidden, value;
    mpz_inits(beta, hidden, value, NULL);
    const golden_result result = draw_beta(beta, set, coins);
    for (int side = 0; side < SIDES && result == PQA_CAUSE_NONE; side++) {
        mpz_srcptr modulus = key->private_key.modulus[side];
        mpz_mul(value, beta, modulus);
        mpz_mod(value, value, set->p);
        write_integer(&pk, value, set->w);
        for (int i = 0; i < rows(set); i++) {
            for (int j = 0; j < set->m; j++) {
                hide(hidden, key->plain[side][i][j], key, side);
                mpz_mul(value, beta, hidden);
                mpz_mod(value, value, set->p);
                write_integer(&pk, value, set->w);
                mpz_mul_2exp(hidden, hidden, set->barrett_bits);
                mpz_cdiv_q(value, hidden, modulus);
                write_integer(&pk, value, set->barrett_bits / 8);
            }
        }
    }
    mpz_clears(beta, hidden, value, NULL);
    return result;
}

static golden_result read_public(ring_public_key *key, const uint8_t *pk) {
    const parameters *set = &key->set;
    bool too_large = false;
    for (int side = 0; side < SIDES; side++) {
        read_integer(key->s[side], &pk, set->w);
        too_large |= mpz_cmp(key->s[side], set->p) >= 0;
        for (int i = 0; i < rows(set); i++) {
            for (int j = 0; j < set->m; j++) {
                read_integer(key->element[side][i][j], &pk, set->w);
                too_large |= mpz_cmp(key->element[side][i][j], set->p) >= 0;
                read_integer(key->wide[side][i][j], &pk, set->barrett_bits / 8);
            }
        }
    }
    return too_large ? PQA_CAUSE_KEY_ELEMENT : PQA_CAUSE_NONE;
}

static void read_point(mpz_t x, const uint8_t **digest, const parameters *set) {
    read_integer(x, digest, set->w);
    mpz_mod(x, x, set->p);
}

// F = f(x) * W_2 mod S_2 and H = h(x) * W_1 mod S_1: each polynomial meets the other's ring.
static golden_result sign(const ring_private_key *key, uint8_t *sig, const uint8_t *digest) {
    mpz_t x, value;
    mpz_inits(x, value, NULL);
    for (int point = 0; point < POINTS; point++) {
        read_point(x, &digest, &key->set);
        for (int side = 0; side < SIDES; side++) {
            const int other = SIDES - 1 - side;
            mpz_mul(value, key->polynomial[side][1], x);
            mpz_add(value, value, key->polynomial[side][0]);
            mpz_mod(value, value, key->set.p);
            mpz_mul(value, value, key->inverse[other]);
            mpz_mod(value, value, key->modulus[other]);
            write_integer(&sig, value, key->set.r);
        }
    }
    mpz_clears(x, value, NULL);
    return PQA_CAUSE_NONE;
}

// The sum over i of U_ij * x^i mod p, by Horner's rule, where for `factor` = H
// U_ij = H * p'_ij - s_1 * floor(H * mu_ij / 2^K). The other side gives the sum of V_ij from F.
static void evaluate(mpz_t sum, mpz_t quotient, const ring_public_key *key, int side, int j,
                     const mpz_t factor, const mpz_t x) {
    mpz_set_ui(sum, 0);
    for (int i = rows(&key->set) - 1; i >= 0; i--) {
        mpz_mul(quotient, factor, key->wide[side][i][j]);
        mpz_fdiv_q_2exp(quotient, quotient, key->set.barrett_bits);
        mpz_mul(sum, sum, x);
        mpz_addmul(sum, factor, key->element[side][i][j]);
        mpz_submul(sum, key->s[side], quotient);
    }
    mpz_mod(sum, sum, key->set.p);
}

static golden_result verify(const ring_public_key *key, const uint8_t *sig, const uint8_t *digest) {
    bool accepted = true;
    mpz_t x, big_f, big_h, u, v, scratch;
    mpz_inits(x, big_f, big_h, u, v, scratch, NULL);
    for (int point = 0; point < POINTS; point++) {
        read_point(x, &digest, &key->set);
        read_integer(big_f, &sig, key->set.r);
        read_integer(big_h, &sig, key->set.r);
        bool any_non_zero = false;
        for (int j = 0; j < key->set.m; j++) {
            evaluate(u, scratch, key, F_SIDE, j, big_h, x);
            evaluate(v, scratch, key, H_SIDE, j, big_f, x);
            accepted &= mpz_cmp(u, v) == 0;
            any_non_zero |= mpz_sgn(u) != 0;
        }
        accepted &= any_non_zero;
    }
    mpz_clears(x, big_f, big_h, u, v, scratch, NULL);
    return accepted ? PQA_CAUSE_NONE : PQA_CAUSE_REFUSED;
}

const scheme hppk_ds = {
    .make_public = make_public, .read_public = read_public, .sign = sign, .verify = verify};
