// Draws, private keys and the linear root: the parts that all three schemes share.
#include "hidden_ring.h"

void visit_matrix(matrix numbers, const parameters *set, number_visitor *visit) {
    for (int i = 0; i < rows(set); i++) {
        for (int j = 0; j < set->m; j++) {
            visit(numbers[i][j]);
        }
    }
}

void visit_private_key(ring_private_key *key, number_visitor *visit) {
    for (int side = 0; side < SIDES; side++) {
        for (int i = 0; i <= key->set.lambda; i++) {
            visit(key->polynomial[side][i]);
        }
        visit(key->modulus[side]);
        visit(key->inverse[side]);
    }
}

void visit_public_key(ring_public_key *key, number_visitor *visit) {
    for (int side = 0; side < SIDES; side++) {
        visit_matrix(key->element[side], &key->set, visit);
        visit_matrix(key->wide[side], &key->set, visit);
        visit(key->s[side]);
    }
}

static void visit_drawn_key(drawn_key *key, number_visitor *visit) {
    const parameters *set = &key->private_key.set;
    visit_private_key(&key->private_key, visit);
    visit_matrix(key->c, set, visit);
    for (int side = 0; side < SIDES; side++) {
        visit_matrix(key->plain[side], set, visit);
        visit(key->unit[side]);
    }
}

static bool draw_integer(mpz_t value, size_t width, golden_coins *coins) {
    if (coins->len - coins->used < width) {
        return false;
    }
    const uint8_t *cursor = coins->bytes + coins->used;
    read_integer(value, &cursor, width);
    coins->used += width;
    return true;
}

bool draw_element(mpz_t element, const parameters *set, golden_coins *coins) {
    if (!draw_integer(element, set->w, coins)) {
        return false;
    }
    mpz_mod(element, element, set->p);
    return true;
}

bool draw_monomials(matrix v, const mpz_t x, const parameters *set, golden_coins *coins) {
    for (int j = 0; j < set->m; j++) {
        if (!draw_element(v[0][j], set, coins)) {
            return false;
        }
        for (int i = 1; i < rows(set); i++) {
            mpz_mul(v[i][j], v[i - 1][j], x);
            mpz_mod(v[i][j], v[i][j], set->p);
        }
    }
    return true;
}

// Whether f_0 * h_lambda = f_lambda * h_0 mod p.
static bool is_proportional(const ring_private_key *key) {
    const mpz_t *f = key->polynomial[F_SIDE];
    const mpz_t *h = key->polynomial[H_SIDE];
    mpz_t difference;
    mpz_init(difference);
    mpz_mul(difference, f[0], h[key->set.lambda]);
    mpz_submul(difference, f[key->set.lambda], h[0]);
    const bool proportional = mpz_divisible_p(difference, key->set.p);
    mpz_clear(difference);
    return proportional;
}

static golden_result draw_f_and_h(ring_private_key *key, golden_coins *coins) {
    for (unsigned attempt = 0; attempt < PQA_WIRE_DRAW_LIMIT; attempt++) {
        for (int side = 0; side < SIDES; side++) {
            for (int i = 0; i <= key->set.lambda; i++) {
                if (!draw_element(key->polynomial[side][i], &key->set, coins)) {
                    return GOLDEN_OUT_OF_COINS;
                }
            }
        }
        if (!is_proportional(key)) {
            return PQA_CAUSE_NONE;
        }
    }
    return PQA_CAUSE_DRAW_LIMIT;
}

static golden_result draw_base(matrix c, const parameters *set, golden_coins *coins) {
    for (int i = 0; i <= set->n; i++) {
        for (int j = 0; j < set->m; j++) {
            if (!draw_element(c[i][j], set, coins)) {
                return GOLDEN_OUT_OF_COINS;
            }
        }
    }
    return PQA_CAUSE_NONE;
}

// Draws the side's modulus, unless it shares the first, and then its unit.
static golden_result draw_ring(drawn_key *key, int side, golden_coins *coins) {
    const parameters *set = &key->private_key.set;
    mpz_ptr modulus = key->private_key.modulus[side];
    if (side >= set->rings) {
        mpz_set(modulus, key->private_key.modulus[0]);
    } else if (draw_integer(modulus, set->r, coins)) {
        mpz_setbit(modulus, 8 * set->r - 1);
        mpz_setbit(modulus, 0);
    } else {
        return GOLDEN_OUT_OF_COINS;
    }
    for (unsigned attempt = 0; attempt < PQA_WIRE_DRAW_LIMIT; attempt++) {
        if (!draw_integer(key->unit[side], set->r, coins)) {
            return GOLDEN_OUT_OF_COINS;
        }
        mpz_mod(key->unit[side], key->unit[side], modulus);
        if (mpz_invert(key->private_key.inverse[side], key->unit[side], modulus)) {
            return PQA_CAUSE_NONE;
        }
    }
    return PQA_CAUSE_DRAW_LIMIT;
}

// p_ij = the sum of f_s * c_tj over s + t = i, and q_ij likewise from h.
static void convolve(drawn_key *key, int side) {
    const parameters *set = &key->private_key.set;
    for (int i = 0; i < rows(set); i++) {
        for (int j = 0; j < set->m; j++) {
            mpz_ptr sum = key->plain[side][i][j];
            for (int s = 0; s <= set->lambda && s <= i; s++) {
                if (i - s <= set->n) {
                    mpz_addmul(sum, key->private_key.polynomial[side][s], key->c[i - s][j]);
                }
            }
            mpz_mod(sum, sum, set->p);
        }
    }
}

static void write_private_key(uint8_t *sk, const ring_private_key *key) {
    for (int side = 0; side < SIDES; side++) {
        for (int i = 0; i <= key->set.lambda; i++) {
            write_integer(&sk, key->polynomial[side][i], key->set.w);
        }
    }
    for (int side = 0; side < SIDES; side++) {
        if (side < key->set.rings) {
            write_integer(&sk, key->modulus[side], key->set.r);
        }
        write_integer(&sk, key->inverse[side], key->set.r);
    }
}

golden_result generate_key(uint8_t *pk, uint8_t *sk, const parameters *set, golden_coins *coins) {
    drawn_key key;
    key.private_key.set = *set;
    visit_drawn_key(&key, mpz_init);
    golden_result result = draw_f_and_h(&key.private_key, coins);
    if (result == PQA_CAUSE_NONE) {
        result = draw_base(key.c, set, coins);
    }
    for (int side = 0; side < SIDES && result == PQA_CAUSE_NONE; side++) {
        convolve(&key, side);
        result = draw_ring(&key, side, coins);
    }
    if (result == PQA_CAUSE_NONE) {
        write_private_key(sk, &key.private_key);
        result = set->scheme->make_public(pk, &key, coins);
    }
    visit_drawn_key(&key, mpz_clear);
    return result;
}

// Faults are looked for in the order of their causes' numbers.
static golden_result check_private_key(const ring_private_key *key) {
    const parameters *set = &key->set;
    for (int side = 0; side < SIDES; side++) {
        for (int i = 0; i <= set->lambda; i++) {
            if (mpz_cmp(key->polynomial[side][i], set->p) >= 0) {
                return PQA_CAUSE_KEY_ELEMENT;
            }
        }
    }
    for (int side = 0; side < SIDES; side++) {
        if (mpz_even_p(key->modulus[side]) || !mpz_tstbit(key->modulus[side], 8 * set->r - 1)) {
            return PQA_CAUSE_KEY_MODULUS;
        }
    }
    for (int side = 0; side < SIDES; side++) {
        if (mpz_sgn(key->inverse[side]) == 0 ||
            mpz_cmp(key->inverse[side], key->modulus[side]) >= 0) {
            return PQA_CAUSE_KEY_UNIT;
        }
    }
    return is_proportional(key) ? PQA_CAUSE_KEY_PROPORTIONAL : PQA_CAUSE_NONE;
}

golden_result read_private_key(ring_private_key *key, const uint8_t *sk) {
    for (int side = 0; side < SIDES; side++) {
        for (int i = 0; i <= key->set.lambda; i++) {
            read_integer(key->polynomial[side][i], &sk, key->set.w);
        }
    }
    for (int side = 0; side < SIDES; side++) {
        if (side < key->set.rings) {
            read_integer(key->modulus[side], &sk, key->set.r);
        } else {
            mpz_set(key->modulus[side], key->modulus[0]);
        }
        read_integer(key->inverse[side], &sk, key->set.r);
    }
    return check_private_key(key);
}

void hide(mpz_t result, const mpz_t value, const drawn_key *key, int side) {
    mpz_mul(result, value, key->unit[side]);
    mpz_mod(result, result, key->private_key.modulus[side]);
}

void read_and_reveal(mpz_t result, const uint8_t **ct, const ring_private_key *key, int side) {
    read_integer(result, ct, sum_bytes(&key->set));
    mpz_mul(result, result, key->inverse[side]);
    mpz_mod(result, result, key->modulus[side]);
}

// x = (f_0 * b - h_0 * a) / (h_1 * a - f_1 * b) mod p.
bool linear_root(mpz_t x, const mpz_t a, const mpz_t b, const ring_private_key *key) {
    const mpz_t *f = key->polynomial[F_SIDE];
    const mpz_t *h = key->polynomial[H_SIDE];
    mpz_t denominator;
    mpz_init(denominator);
    mpz_mul(denominator, h[1], a);
    mpz_submul(denominator, f[1], b);
    mpz_mod(denominator, denominator, key->set.p);
    const bool solvable = mpz_invert(denominator, denominator, key->set.p);
    if (solvable) {
        mpz_mul(x, f[0], b);
        mpz_submul(x, h[0], a);
        mpz_mul(x, x, denominator);
        mpz_mod(x, x, key->set.p);
    }
    mpz_clear(denominator);
    return solvable;
}
