// MPPK KEM.

// OpenSSL 3 deprecates its direct SHA-256 calls. But the EVP calls that replace them search for the
// algorithm and allocate, which costs more than hashing 32 bytes does, and they can fail.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include "cpu/hppk/private_key.h"
#include "cpu/hppk/segments.h"

enum {
    W = MPPK_W,
    R = KEM_RING_BYTES(W),
    SEGMENT_BYTES = SIDES * (W + SUM_BYTES(W)),
    SECRET_SEGMENTS = SECRET_BYTES / W,
    CHECK_SEGMENT = SECRET_SEGMENTS,
};

// The two hidden rows of the base polynomial take the places of the two sides.
enum { LOW = F_SIDE, HIGH = H_SIDE };

static int inner_rows(const hppk_set *set) {
    return set->n + set->lambda - 1;
}

static int segments(const hppk_set *set) {
    return SECRET_SEGMENTS + (set->lambda == 2);
}

OPERATION pqa_mppk_keygen(const hppk_set *set, uint8_t *pk, uint8_t *sk, pqa_coin_source *coins) {
    drawn_key key;
    if (!draw_key(&key, sk, set, coins, W, R)) {
        return PQA_CPU_DRAW_LIMIT;
    }
    for (int side = 0; side < SIDES; side++) {
        for (int i = 1; i <= inner_rows(set); i++) {
            for (int j = 0; j < set->m; j++, pk += W) {
                field_store(pk, product_coefficient(&key, side, i, j, set->n, set->lambda, W), W);
            }
        }
    }
    for (int end = LOW; end <= HIGH; end++) {
        const element *row = key.base[end == LOW ? 0 : set->n];
        ring_shift(key.unit[end], LIMB_BITS, &key.rings[end], R);
        for (int j = 0; j < set->m; j++, pk += R) {
            write_hidden(pk, row[j], key.unit[end], &key.rings[end], W);
        }
    }
    return PQA_CPU_OK;
}

OPERATION pqa_mppk_load_public(const hppk_set *set, void *key, const uint8_t *bytes) {
    mppk_public_key *loaded = key;
    limb too_large = 0;
    for (int side = 0; side < SIDES; side++) {
        for (int i = 0; i < inner_rows(set); i++) {
            for (int j = 0; j < set->m; j++, bytes += W) {
                loaded->inner[side][i][j] = field_load_checked(bytes, &too_large, W);
            }
        }
    }
    for (int end = LOW; end <= HIGH; end++) {
        for (int j = 0; j < set->m; j++, bytes += R) {
            limbs_load(loaded->hidden[end][j], bytes, R);
        }
    }
    return too_large ? PQA_CPU_KEY_ELEMENT : PQA_CPU_OK;
}

OPERATION pqa_mppk_load_private(const hppk_set *set, void *key, const uint8_t *bytes) {
    return load_private_key(key, bytes, set, SUM_LIMBS, W, R);
}

static element check_of(const void *secret) {
    uint8_t digest[SHA256_DIGEST_LENGTH];
    SHA256_CTX context;
    SHA256_Init(&context);
    SHA256_Update(&context, secret, SECRET_BYTES);
    SHA256_Final(digest, &context);
    return field_load(digest, W);
}

// Phi and Psi are only needed mod p, so each row is summed over u_j first and meets x^i once.
// The hidden rows are summed as integers, and need each monomial reduced.
static void write_segment(uint8_t *ct, element x, const uint8_t *noise, const mppk_public_key *key,
                          const hppk_set *set) {
    element u[MAX_NOISE];
    for (int j = 0; j < set->m; j++) {
        u[j] = field_load(noise + j * W, W);
    }
    element power = x;
    product_sum plain[SIDES] = {{{0}}};
    for (int i = 0; i < inner_rows(set); i++) {
        UNROLL for (int side = 0; side < SIDES; side++) {
            product_sum row = {{0}};
            for (int j = 0; j < set->m; j++) {
                field_accumulate(&row, key->inner[side][i][j], u[j], W);
            }
            field_accumulate(&plain[side], field_total(&row, W), power, W);
        }
        power = field_multiply(power, x, W);
    }
    limb sums[SIDES][SUM_LIMBS] = {{0}};
    for (int j = 0; j < set->m; j++) {
        add_hidden_term(sums[LOW], key->hidden[LOW][j], u[j], W);
        add_hidden_term(sums[HIGH], key->hidden[HIGH][j], field_multiply(u[j], power, W), W);
    }
    UNROLL for (int side = 0; side < SIDES; side++) {
        field_store(ct + side * W, field_total(&plain[side], W), W);
        limbs_store(ct + SIDES * W + side * SUM_BYTES(W), sums[side], SUM_BYTES(W));
    }
}

OPERATION pqa_mppk_encaps(const hppk_set *set, const void *key, uint8_t *ct, uint8_t *ss,
                          pqa_coin_source *coins) {
    uint8_t drawn[SECRET_BYTES + (SECRET_SEGMENTS + 1) * MAX_NOISE * W];
    if (!coins->draw(coins, drawn, SECRET_BYTES + (size_t)segments(set) * set->m * W)) {
        return PQA_CPU_DRAW_LIMIT;
    }
    const uint8_t *next = drawn;
    for (int k = 0; k < segments(set); k++, next += set->m * W) {
        const element x = k == CHECK_SEGMENT ? check_of(ss) : field_load(next, W);
        if (k != CHECK_SEGMENT) {
            field_store(ss + k * W, x, W);
            next += W;
        }
        write_segment(ct + k * SEGMENT_BYTES, x, next, key, set);
    }
    return PQA_CPU_OK;
}

// Raises each of the four values to the power 2^squarings and multiplies it by its factor.
// The four chains are independent, so the processor overlaps them.
static void square_and_multiply(element *out, const element *values, int squarings,
                                const element *factors) {
    element x[SECRET_SEGMENTS];
    memcpy(x, values, sizeof x);
    for (int step = 0; step < squarings; step++) {
        UNROLL for (int k = 0; k < SECRET_SEGMENTS; k++) {
            x[k] = field_multiply(x[k], x[k], W);
        }
    }
    for (int k = 0; k < SECRET_SEGMENTS; k++) {
        out[k] = field_multiply(x[k], factors[k], W);
    }
}

// Atkin's method for p = 5 mod 8: with t = (2 square)^((p - 5) / 8), a root is
// square * t * (2 square t^2 - 1). Returns the mask of "all four are squares".
static limb square_roots(element *roots, const element *squares) {
    enum { EXPONENT_ONES = 58, EXPONENT_ZEROS = 3 }; // (p - 5) / 8 in binary
    element twice[SECRET_SEGMENTS], t[SECRET_SEGMENTS], one[SECRET_SEGMENTS];
    for (int k = 0; k < SECRET_SEGMENTS; k++) {
        t[k] = twice[k] = field_add(squares[k], squares[k], W);
        one[k] = (element){{1}};
    }
    // t = twice^(2^ones - 1), where `ones` takes in one more bit of EXPONENT_ONES each time.
    for (int bit = 4; bit >= 0; bit--) {
        square_and_multiply(t, t, EXPONENT_ONES >> (bit + 1), t);
        if (EXPONENT_ONES >> bit & 1) {
            square_and_multiply(t, t, 1, twice);
        }
    }
    square_and_multiply(t, t, EXPONENT_ZEROS, one);

    limb all_squares = ~(limb)0;
    square_and_multiply(roots, t, 1, twice);
    for (int k = 0; k < SECRET_SEGMENTS; k++) {
        roots[k] = field_multiply(field_subtract(roots[k], one[k], W),
                                  field_multiply(squares[k], t[k], W), W);
        all_squares &= field_equal_mask(field_multiply(roots[k], roots[k], W), squares[k], W);
    }
    return all_squares;
}

typedef struct quadratic {
    element c[3];
} quadratic;

typedef struct root_pair {
    element root[2];
    limb is_double;
} root_pair;

// Returns the mask of "each of the four has a leading coefficient and a root".
static limb solve_quadratics(root_pair *pairs, const quadratic *g, const hppk_set *set) {
    element denominators[SECRET_SEGMENTS], discriminants[SECRET_SEGMENTS], roots[SECRET_SEGMENTS];
    for (int k = 0; k < SECRET_SEGMENTS; k++) {
        const element *c = g[k].c;
        denominators[k] = field_add(c[2], c[2], W);
        discriminants[k] =
            field_determinant(c[1], c[1], denominators[k], field_add(c[0], c[0], W), W);
    }
    const limb solved = invert_all(denominators, set, W) & square_roots(roots, discriminants);
    for (int k = 0; k < SECRET_SEGMENTS; k++) {
        for (int which = 0; which < 2; which++) {
            const element numerator = field_subtract(roots[k], g[k].c[1], W);
            pairs[k].root[which] = field_multiply(numerator, denominators[k], W);
            roots[k] = field_negate(roots[k], W);
        }
        pairs[k].is_double = field_zero_mask(discriminants[k], W);
    }
    return solved;
}

// Hashes all 16 choices, and keeps by mask the one whose check is a root of the fifth quadratic.
// Evaluating that quadratic is cheaper than solving it. Returns the mask of "exactly one matched".
static limb choose_roots(uint8_t *ss, const root_pair *pairs, const quadratic *fifth) {
    limb secret[SECRET_SEGMENTS] = {0};
    limb matches = 0;
    for (int choice = 0; choice < 1 << SECRET_SEGMENTS; choice++) {
        limb candidate[SECRET_SEGMENTS];
        limb repeated = 0;
        UNROLL for (int k = 0; k < SECRET_SEGMENTS; k++) {
            const int which = choice >> k & 1;
            candidate[k] = pairs[k].root[which].limbs[0];
            repeated |= pairs[k].is_double & -(limb)which;
        }
        const element x = check_of(candidate);
        const element slope = field_multiply_add(fifth->c[2], x, fifth->c[1], W);
        const limb match = field_zero_mask(field_multiply_add(slope, x, fifth->c[0], W), W);
        limbs_replace(secret, candidate, match, SECRET_SEGMENTS);
        matches += match & ~repeated & 1;
    }
    limbs_store(ss, secret, SECRET_BYTES);
    return zero_mask(matches ^ 1);
}

static pqa_cpu_result solve_quadratic(uint8_t *ss, const element *a, const element *b,
                                      const hppk_private_key *key, const hppk_set *set) {
    quadratic g[SECRET_SEGMENTS + 1]; // b f - a h
    for (int k = 0; k <= CHECK_SEGMENT; k++) {
        for (int i = 0; i <= 2; i++) {
            g[k].c[i] = field_determinant(b[k], key->polynomial[F_SIDE][i], a[k],
                                          key->polynomial[H_SIDE][i], W);
        }
    }
    root_pair pairs[SECRET_SEGMENTS];
    limb solved = solve_quadratics(pairs, g, set);
    solved &= ~field_zero_mask(g[CHECK_SEGMENT].c[2], W);
    solved &= choose_roots(ss, pairs, &g[CHECK_SEGMENT]);
    return refused_unless(solved);
}

OPERATION pqa_mppk_decaps(const hppk_set *set, const void *key, uint8_t *ss, const uint8_t *ct) {
    const hppk_private_key *loaded = key;
    element values[SIDES][SECRET_SEGMENTS + 1];
    for (int k = 0; k < segments(set); k++, ct += SEGMENT_BYTES) {
        element ends[SIDES];
        for (int end = LOW; end <= HIGH; end++) {
            ends[end] = reveal(ct + SIDES * W + end * SUM_BYTES(W), loaded, end, W);
        }
        for (int side = 0; side < SIDES; side++) {
            product_sum sum = {{0}};
            limbs_load(sum.limbs, ct + side * W, W);
            field_accumulate(&sum, loaded->polynomial[side][0], ends[LOW], W);
            field_accumulate(&sum, loaded->polynomial[side][set->lambda], ends[HIGH], W);
            values[side][k] = field_total(&sum, W);
        }
    }
    return set->lambda == 2 ? solve_quadratic(ss, values[F_SIDE], values[H_SIDE], loaded, set)
                            : solve_linear(ss, values[F_SIDE], values[H_SIDE], loaded, set, W);
}
