#include "forge.h"

#include "bytes.h"

enum { ROWS = 3 };

static void read_at(mpz_t value, const uint8_t *bytes, size_t width) {
    read_integer(value, &bytes, width);
}

// sum += the sum over i of U_ij x^i, for one side of the public key.
static void add_side(mpz_t sum, const uint8_t *side, size_t j, const mpz_t value, const mpz_t x,
                     const test_set *set) {
    mpz_t s, term, quotient, power;
    mpz_inits(s, term, quotient, power, NULL);
    read_at(s, side, set->w);
    for (size_t i = 0; i < ROWS; i++) {
        const uint8_t *pair = side + set->w + (i * set->m + j) * (set->w + set->barrett_bytes);
        read_at(term, pair, set->w);
        read_at(quotient, pair + set->w, set->barrett_bytes);
        mpz_mul(quotient, quotient, value);
        mpz_fdiv_q_2exp(quotient, quotient, 8 * set->barrett_bytes);
        mpz_mul(term, term, value);
        mpz_submul(term, s, quotient);
        mpz_pow_ui(power, x, i);
        mpz_addmul(sum, term, power);
    }
    mpz_clears(s, term, quotient, power, NULL);
}

void fit_key_to_signature(uint8_t *pk, const uint8_t *sig, const uint8_t *digest,
                          const test_set *set) {
    mpz_t p, x, big_f, big_h, inverse, gap;
    mpz_inits(p, x, big_f, big_h, inverse, gap, NULL);
    mpz_setbit(p, 8 * set->w);
    mpz_sub_ui(p, p, set->offset);
    read_at(x, digest, set->w);
    read_at(big_f, sig, set->r);
    read_at(big_h, sig + set->r, set->r);
    for (size_t j = 0; j < set->m && mpz_invert(inverse, big_h, p); j++) {
        uint8_t *coefficient = pk + set->w + j * (set->w + set->barrett_bytes);
        memset(coefficient, 0, set->w);
        mpz_set_ui(gap, 0);
        add_side(gap, pk, j, big_h, x, set);
        mpz_neg(gap, gap);
        add_side(gap, pk + set->pk_bytes / 2, j, big_f, x, set);
        mpz_mul(gap, gap, inverse);
        mpz_mod(gap, gap, p);
        write_integer(&coefficient, gap, set->w);
    }
    mpz_clears(p, x, big_f, big_h, inverse, gap, NULL);
}
