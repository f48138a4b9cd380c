// Reference arithmetic for the benches of single units.
#include "bytes.h"
#include "golden.h"

static void init_signed(mpz_t value, const uint8_t *bytes, size_t len) {
    mpz_init(value);
    read_integer(value, &bytes, len);
    if (len > 0 && mpz_tstbit(value, 8 * len - 1)) {
        mpz_cdiv_r_2exp(value, value, 8 * len);
    }
}

static void write_signed(uint8_t *bytes, mpz_t value, size_t len) {
    mpz_fdiv_r_2exp(value, value, 8 * len);
    write_integer(&bytes, value, len);
}

void golden_mul_add(uint8_t *result, const uint8_t *a, const uint8_t *b, const uint8_t *c,
                    size_t len) {
    mpz_t left, right, sum;
    init_signed(left, a, len);
    init_signed(right, b, len);
    init_signed(sum, c, len);
    mpz_addmul(sum, left, right);
    write_signed(result, sum, len);
    mpz_clears(left, right, sum, NULL);
}

bool golden_divmod(uint8_t *quotient, uint8_t *remainder, const uint8_t *dividend,
                   const uint8_t *divisor, size_t len) {
    mpz_t top, bottom, whole, rest;
    init_signed(top, dividend, len);
    init_signed(bottom, divisor, len);
    mpz_inits(whole, rest, NULL);
    const bool defined = mpz_sgn(bottom) != 0;
    if (defined) {
        mpz_fdiv_qr(whole, rest, top, bottom);
        write_signed(quotient, whole, len);
        write_signed(remainder, rest, len);
    }
    mpz_clears(top, bottom, whole, rest, NULL);
    return defined;
}

bool golden_inverse(uint8_t *inverse, const uint8_t *value, const uint8_t *modulus, size_t len) {
    mpz_t x, m;
    init_signed(x, value, len);
    init_signed(m, modulus, len);
    const bool is_unit = mpz_sgn(m) > 0 && mpz_invert(x, x, m);
    if (is_unit) {
        write_signed(inverse, x, len);
    }
    mpz_clears(x, m, NULL);
    return is_unit;
}
