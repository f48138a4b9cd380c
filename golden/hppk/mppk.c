// MPPK KEM: only the first and last rows of the base polynomial are hidden in a ring.
#include <stdlib.h>

#include "hidden_ring.h"

enum { SECRET_SEGMENTS = 4, CHECK_SEGMENT = SECRET_SEGMENTS };

// The two hidden rows take the places of the two sides.
enum { LOW = F_SIDE, HIGH = H_SIDE };

// pk = the inner rows of p, the inner rows of q, all N_0j, all N_nj.
static golden_result make_public(uint8_t *pk, const drawn_key *key, golden_coins *coins) {
    (void)coins;
    const parameters *set = &key->private_key.set;
    for (int side = 0; side < SIDES; side++) {
        for (int i = 1; i < rows(set) - 1; i++) {
            for (int j = 0; j < set->m; j++) {
                write_integer(&pk, key->plain[side][i][j], set->w);
            }
        }
    }
    mpz_t hidden;
    mpz_init(hidden);
    for (int end = LOW; end <= HIGH; end++) {
        for (int j = 0; j < set->m; j++) {
            hide(hidden, key->c[end == LOW ? 0 : set->n][j], key, end);
            write_integer(&pk, hidden, set->r);
        }
    }
    mpz_clear(hidden);
    return PQA_CAUSE_NONE;
}

static golden_result read_public(ring_public_key *key, const uint8_t *pk) {
    const parameters *set = &key->set;
    bool too_large = false;
    for (int side = 0; side < SIDES; side++) {
        for (int i = 1; i < rows(set) - 1; i++) {
            for (int j = 0; j < set->m; j++) {
                read_integer(key->element[side][i][j], &pk, set->w);
                too_large |= mpz_cmp(key->element[side][i][j], set->p) >= 0;
            }
        }
    }
    for (int end = LOW; end <= HIGH; end++) {
        for (int j = 0; j < set->m; j++) {
            read_integer(key->wide[end][0][j], &pk, set->r);
        }
    }
    return too_large ? PQA_CAUSE_KEY_ELEMENT : PQA_CAUSE_NONE;
}

// The check is the first w bytes of the secret's SHA-256, mod p.
static void compute_check(mpz_t check, const uint8_t *ss, const EVP_MD *hash,
                          const parameters *set) {
    uint8_t digest[EVP_MAX_MD_SIZE];
    const uint8_t *cursor = digest;
    if (!EVP_Digest(ss, SECRET_BYTES, digest, NULL, hash, NULL)) {
        abort();
    }
    read_integer(check, &cursor, set->w);
    mpz_mod(check, check, set->p);
}

// A segment is Phi, Psi, the sum of N_0j * v_0j and the sum of N_nj * v_dj.
static void write_segment(uint8_t **ct, mpz_t sum, matrix v, const ring_public_key *key) {
    const parameters *set = &key->set;
    const int d = rows(set) - 1;
    for (int side = 0; side < SIDES; side++) {
        mpz_set_ui(sum, 0);
        for (int i = 1; i < d; i++) {
            for (int j = 0; j < set->m; j++) {
                mpz_addmul(sum, key->element[side][i][j], v[i][j]);
            }
        }
        mpz_mod(sum, sum, set->p);
        write_integer(ct, sum, set->w);
    }
    for (int end = LOW; end <= HIGH; end++) {
        mpz_set_ui(sum, 0);
        for (int j = 0; j < set->m; j++) {
            mpz_addmul(sum, key->wide[end][0][j], v[end == LOW ? 0 : d][j]);
        }
        write_integer(ct, sum, sum_bytes(set));
    }
}

static golden_result encaps(const ring_public_key *key, uint8_t *ct, uint8_t *ss,
                            golden_coins *coins) {
    const parameters *set = &key->set;
    const int segments = SECRET_SEGMENTS + (set->lambda == 2);
    uint8_t *secret_end = ss;
    bool enough = true;
    mpz_t x, sum;
    matrix v;
    mpz_inits(x, sum, NULL);
    visit_matrix(v, set, mpz_init);
    for (int segment = 0; segment < segments && enough; segment++) {
        if (segment == CHECK_SEGMENT) {
            compute_check(x, ss, key->hash, set);
        } else {
            enough = draw_element(x, set, coins);
            write_integer(&secret_end, x, set->w);
        }
        enough = enough && draw_monomials(v, x, set, coins);
        write_segment(&ct, sum, v, key);
    }
    visit_matrix(v, set, mpz_clear);
    mpz_clears(x, sum, NULL);
    return enough ? PQA_CAUSE_NONE : GOLDEN_OUT_OF_COINS;
}

// a = f_0 * lo + Phi + f_lambda * hi, and b likewise from h and Psi.
static void read_segment(mpz_t a, mpz_t b, mpz_t revealed, const uint8_t **ct,
                         const ring_private_key *key) {
    read_integer(a, ct, key->set.w);
    read_integer(b, ct, key->set.w);
    for (int end = LOW; end <= HIGH; end++) {
        const int i = end == LOW ? 0 : key->set.lambda;
        read_and_reveal(revealed, ct, key, end);
        mpz_addmul(a, key->polynomial[F_SIDE][i], revealed);
        mpz_addmul(b, key->polynomial[H_SIDE][i], revealed);
    }
    mpz_mod(a, a, key->set.p);
    mpz_mod(b, b, key->set.p);
}

static golden_result decaps_linear(const ring_private_key *key, uint8_t *ss, const uint8_t *ct) {
    bool solved = true;
    mpz_t a, b, x;
    mpz_inits(a, b, x, NULL);
    for (int segment = 0; segment < SECRET_SEGMENTS && solved; segment++) {
        read_segment(a, b, x, &ct, key);
        solved = linear_root(x, a, b, key);
        if (solved) {
            write_integer(&ss, x, key->set.w);
        }
    }
    mpz_clears(a, b, x, NULL);
    return solved ? PQA_CAUSE_NONE : PQA_CAUSE_REFUSED;
}

// Atkin's method for p = 5 mod 8: with t = (2 * square)^((p - 5) / 8), the root is
// square * t * (2 * square * t^2 - 1). Returns false if there is none.
static bool square_root(mpz_t root, const mpz_t square, const mpz_t p) {
    mpz_t twice, t;
    mpz_inits(twice, t, NULL);
    mpz_mul_2exp(twice, square, 1);
    mpz_fdiv_q_2exp(t, p, 3);
    mpz_powm(t, twice, t, p);
    mpz_mul(root, t, t);
    mpz_mul(root, root, twice);
    mpz_sub_ui(root, root, 1);
    mpz_mul(root, root, t);
    mpz_mul(root, root, square);
    mpz_mod(root, root, p);
    mpz_mul(t, root, root);
    const bool exists = mpz_congruent_p(t, square, p);
    mpz_clears(twice, t, NULL);
    return exists;
}

// The roots of g = b * f - a * h. Returns how many distinct ones there are, or 0 if g_2 is zero.
static int quadratic_roots(mpz_t roots[2], const mpz_t a, const mpz_t b,
                           const ring_private_key *key) {
    mpz_srcptr p = key->set.p;
    mpz_t g[3], discriminant, root;
    mpz_inits(g[0], g[1], g[2], discriminant, root, NULL);
    for (int i = 0; i <= 2; i++) {
        mpz_mul(g[i], b, key->polynomial[F_SIDE][i]);
        mpz_submul(g[i], a, key->polynomial[H_SIDE][i]);
        mpz_mod(g[i], g[i], p);
    }
    mpz_mul(discriminant, g[0], g[2]);
    mpz_mul_si(discriminant, discriminant, -4);
    mpz_addmul(discriminant, g[1], g[1]);
    mpz_mod(discriminant, discriminant, p);
    mpz_mul_2exp(g[2], g[2], 1);

    int count = 0;
    if (mpz_invert(g[2], g[2], p) && square_root(root, discriminant, p)) {
        count = mpz_sgn(root) == 0 ? 1 : 2;
        for (int k = 0; k < 2; k++) {
            mpz_sub(roots[k], root, g[1]);
            mpz_mul(roots[k], roots[k], g[2]);
            mpz_mod(roots[k], roots[k], p);
            mpz_neg(root, root);
        }
    }
    mpz_clears(g[0], g[1], g[2], discriminant, root, NULL);
    return count;
}

static golden_result decaps_quadratic(const ring_private_key *key, uint8_t *ss, const uint8_t *ct) {
    mpz_t a, b, x, roots[SECRET_SEGMENTS + 1][2];
    int count[SECRET_SEGMENTS + 1];
    mpz_inits(a, b, x, NULL);
    for (int segment = 0; segment <= CHECK_SEGMENT; segment++) {
        mpz_inits(roots[segment][0], roots[segment][1], NULL);
        read_segment(a, b, x, &ct, key);
        count[segment] = quadratic_roots(roots[segment], a, b, key);
    }

    int matches = 0;
    for (int choice = 0; choice < 1 << SECRET_SEGMENTS; choice++) {
        uint8_t candidate[SECRET_BYTES];
        uint8_t *cursor = candidate;
        bool exists = count[CHECK_SEGMENT] > 0;
        for (int segment = 0; segment < SECRET_SEGMENTS; segment++) {
            const int k = choice >> segment & 1;
            exists &= k < count[segment];
            write_integer(&cursor, roots[segment][k], key->set.w);
        }
        compute_check(x, candidate, key->hash, &key->set);
        if (exists && (mpz_cmp(x, roots[CHECK_SEGMENT][0]) == 0 ||
                       mpz_cmp(x, roots[CHECK_SEGMENT][1]) == 0)) {
            memcpy(ss, candidate, SECRET_BYTES);
            matches++;
        }
    }

    for (int segment = 0; segment <= CHECK_SEGMENT; segment++) {
        mpz_clears(roots[segment][0], roots[segment][1], NULL);
    }
    mpz_clears(a, b, x, NULL);
    return matches == 1 ? PQA_CAUSE_NONE : PQA_CAUSE_REFUSED;
}

static golden_result decaps(const ring_private_key *key, uint8_t *ss, const uint8_t *ct) {
    return key->set.lambda == 1 ? decaps_linear(key, ss, ct) : decaps_quadratic(key, ss, ct);
}

const scheme mppk = {
    .make_public = make_public, .read_public = read_public, .encaps = encaps, .decaps = decaps};
