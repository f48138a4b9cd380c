// HPPK KEM: every coefficient of both product polynomials is hidden in a ring.
#include "hidden_ring.h"

// pk = all P_ij, then all Q_ij.
static golden_result make_public(uint8_t *pk, const drawn_key *key, golden_coins *coins) {
    (void)coins;
    const parameters *set = &key->private_key.set;
    mpz_t hidden;
    mpz_init(hidden);
    for (int side = 0; side < SIDES; side++) {
        for (int i = 0; i < rows(set); i++) {
            for (int j = 0; j < set->m; j++) {
                hide(hidden, key->plain[side][i][j], key, side);
                write_integer(&pk, hidden, set->r);
            }
        }
    }
    mpz_clear(hidden);
    return PQA_CAUSE_NONE;
}

static golden_result read_public(ring_public_key *key, const uint8_t *pk) {
    for (int side = 0; side < SIDES; side++) {
        for (int i = 0; i < rows(&key->set); i++) {
            for (int j = 0; j < key->set.m; j++) {
                read_integer(key->wide[side][i][j], &pk, key->set.r);
            }
        }
    }
    return PQA_CAUSE_NONE;
}

// Appends x to a secret that holds `filled` bytes. The last segment's x may be cut short.
static void append_to_secret(uint8_t *ss, size_t filled, mpz_t x, const parameters *set) {
    const size_t width = SECRET_BYTES - filled < set->w ? SECRET_BYTES - filled : set->w;
    uint8_t *cursor = ss + filled;
    mpz_fdiv_r_2exp(x, x, 8 * width);
    write_integer(&cursor, x, width);
}

static golden_result encaps(const ring_public_key *key, uint8_t *ct, uint8_t *ss,
                            golden_coins *coins) {
    const parameters *set = &key->set;
    golden_result result = PQA_CAUSE_NONE;
    mpz_t x, sum;
    matrix v;
    mpz_inits(x, sum, NULL);
    visit_matrix(v, set, mpz_init);
    for (size_t filled = 0; filled < SECRET_BYTES; filled += set->w) {
        if (!draw_element(x, set, coins) || !draw_monomials(v, x, set, coins)) {
            result = GOLDEN_OUT_OF_COINS;
            break;
        }
        for (int side = 0; side < SIDES; side++) {
            mpz_set_ui(sum, 0);
            for (int i = 0; i < rows(set); i++) {
                for (int j = 0; j < set->m; j++) {
                    mpz_addmul(sum, key->wide[side][i][j], v[i][j]);
                }
            }
            write_integer(&ct, sum, sum_bytes(set));
        }
        append_to_secret(ss, filled, x, set);
    }
    visit_matrix(v, set, mpz_clear);
    mpz_clears(x, sum, NULL);
    return result;
}

static golden_result decaps(const ring_private_key *key, uint8_t *ss, const uint8_t *ct) {
    golden_result result = PQA_CAUSE_NONE;
    mpz_t a, b, x;
    mpz_inits(a, b, x, NULL);
    for (size_t filled = 0; filled < SECRET_BYTES; filled += key->set.w) {
        read_and_reveal(a, &ct, key, F_SIDE);
        read_and_reveal(b, &ct, key, H_SIDE);
        if (!linear_root(x, a, b, key)) {
            result = PQA_CAUSE_REFUSED;
            break;
        }
        append_to_secret(ss, filled, x, &key->set);
    }
    mpz_clears(a, b, x, NULL);
    return result;
}

const scheme hppk_kem = {
    .make_public = make_public, .read_public = read_public, .encaps = encaps, .decaps = decaps};
