// SMES, in the symbols of docs/schemes/smes/formats.md. Keys stay in their stored form.
#include <string.h>

#include "gf31.h"
#include "pqa_set_table.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "elements are copied as they are stored");

enum { W = sizeof(uint32_t), MAX_S = 9, MAX_N = MAX_S * MAX_S, MAX_M = 2 * MAX_N, HASH_BYTES = 32 };
enum { TAG_DOMAIN, SECRET_DOMAIN };

typedef struct shape {
    size_t s, n, m;
} shape;

typedef struct smes_key {
    shape set;
    EVP_MD *hash;
    uint32_t elements[];
} smes_key;

// Where each matrix of a private key starts, and where the key ends.
typedef struct layout {
    size_t s_inverse, b, c, t_inverse, end;
} layout;

#define ROW(id, name, s) [id] = {s, (size_t)(s) * (s), (size_t)2 * (s) * (s)},
static const shape sets[] = {PQA_SMES_SETS(ROW)};

static bool has_set(unsigned id) {
    return id < sizeof sets / sizeof sets[0] && sets[id].s != 0;
}

static size_t monomials(shape set) {
    return (set.n + 1) * (set.n + 2) / 2;
}

static layout private_layout(shape set) {
    const size_t b = set.m * (set.m + 1), square = set.n * set.n;
    return (layout){0, b, b + square, b + 2 * square, b + 3 * square + set.n};
}

// Returns whether all are below q.
static bool read_elements(uint32_t *elements, const uint8_t *bytes, size_t count) {
    memcpy(elements, bytes, W * count);
    for (size_t i = 0; i < count; i++) {
        if (elements[i] >= Q) {
            return false;
        }
    }
    return true;
}

static bool draw_elements(uint32_t *elements, size_t count, golden_coins *coins) {
    if (coins->len - coins->used < W * count) {
        return false;
    }
    memcpy(elements, coins->bytes + coins->used, W * count);
    coins->used += W * count;
    for (size_t i = 0; i < count; i++) {
        elements[i] = (elements[i] & Q) % Q;
    }
    return true;
}

// Draws [M | k] until M is invertible, and sets inverse = M^-1 [I | -k].
static golden_result draw_affine(uint32_t *map, uint32_t *inverse, size_t size,
                                 golden_coins *coins) {
    uint32_t *square = gf31_zeros(size * size), *right = gf31_zeros(size * (size + 1));
    golden_result result = PQA_CAUSE_DRAW_LIMIT;
    for (unsigned i = 0; i < PQA_WIRE_DRAW_LIMIT && result == PQA_CAUSE_DRAW_LIMIT; i++) {
        if (!draw_elements(map, size * (size + 1), coins)) {
            result = GOLDEN_OUT_OF_COINS;
            break;
        }
        for (size_t row = 0; row < size; row++) {
            memcpy(square + row * size, map + row * (size + 1), W * size);
            right[row * (size + 1) + row] = 1;
            right[row * (size + 1) + size] = gf31_negate(map[row * (size + 1) + size]);
        }
        if (gf31_solve(inverse, square, right, size, size + 1)) {
            result = PQA_CAUSE_NONE;
        }
    }
    free(square);
    free(right);
    return result;
}

static void apply_affine(uint32_t *out, const uint32_t *map, const uint32_t *in, size_t size) {
    uint32_t extended[MAX_M + 1];
    memcpy(extended, in, W * size);
    extended[size] = 1;
    gf31_multiply(out, map, extended, size, size + 1, 1);
}

// y += A(u) B(v), then A(u) C(v), where b_and_c holds B and C in turn. With v = u that is F(u).
static void add_products(uint32_t *y, const uint32_t *u, const uint32_t *b_and_c, shape set) {
    for (size_t half = 0; half < set.m; half += set.n) {
        uint32_t product[MAX_N];
        gf31_multiply(product, u, b_and_c + half, set.s, set.s, set.s);
        for (size_t i = 0; i < set.n; i++) {
            y[half + i] = (y[half + i] + product[i]) % Q;
        }
    }
}

static void central_map(uint32_t *y, const uint32_t *u, const smes_key *key) {
    uint32_t b_and_c[MAX_M];
    gf31_multiply(b_and_c, key->elements + private_layout(key->set).b, u, key->set.m, key->set.n,
                  1);
    memset(y, 0, W * key->set.m);
    add_products(y, u, b_and_c, key->set);
}

// u = T z is the sum of z_i t_i over the columns t_i of T, so the coefficient of z_i z_j in F(u)
// comes from the pairs (t_i, t_j) and (t_j, t_i). S's constant goes with the monomial 1.
static void compose(uint8_t *pk, const uint32_t *s, const uint32_t *b_and_c, const uint32_t *t,
                    shape set) {
    uint32_t columns[MAX_N + 1][MAX_N], images[MAX_N + 1][MAX_M];
    for (size_t i = 0; i <= set.n; i++) {
        for (size_t row = 0; row < set.n; row++) {
            columns[i][row] = t[row * (set.n + 1) + i];
        }
        gf31_multiply(images[i], b_and_c, columns[i], set.m, set.n, 1);
    }
    for (size_t i = 0; i <= set.n; i++) {
        for (size_t j = i; j <= set.n; j++, pk += W * set.m) {
            uint32_t y[MAX_M + 1] = {0}, coefficients[MAX_M];
            add_products(y, columns[i], images[j], set);
            if (j != i) {
                add_products(y, columns[j], images[i], set);
            }
            y[set.m] = i == set.n;
            gf31_multiply(coefficients, s, y, set.m, set.m + 1, 1);
            memcpy(pk, coefficients, W * set.m);
        }
    }
}

static golden_result keygen(unsigned set_id, uint8_t *pk, uint8_t *sk, golden_coins *coins) {
    const shape set = sets[set_id];
    const layout at = private_layout(set);
    uint32_t *key = gf31_zeros(at.end);
    uint32_t *s = gf31_zeros(set.m * (set.m + 1)), *t = gf31_zeros(set.n * (set.n + 1));
    golden_result result = GOLDEN_OUT_OF_COINS;
    if (draw_elements(key + at.b, set.m * set.n, coins)) {
        result = draw_affine(s, key + at.s_inverse, set.m, coins);
    }
    if (result == PQA_CAUSE_NONE) {
        result = draw_affine(t, key + at.t_inverse, set.n, coins);
    }
    if (result == PQA_CAUSE_NONE) {
        compose(pk, s, key + at.b, t, set);
        memcpy(sk, key, W * at.end);
    }
    free(key);
    free(s);
    free(t);
    return result;
}

static golden_result load(void **key, shape set, const uint8_t *bytes, size_t count) {
    smes_key *loaded = must_exist(malloc(sizeof *loaded + W * count));
    *key = loaded;
    loaded->set = set;
    loaded->hash = must_exist(EVP_MD_fetch(NULL, "SHA256", NULL));
    return read_elements(loaded->elements, bytes, count) ? PQA_CAUSE_NONE : PQA_CAUSE_KEY_ELEMENT;
}

static golden_result load_public(void **key, unsigned set_id, const uint8_t *pk) {
    return load(key, sets[set_id], pk, monomials(sets[set_id]) * sets[set_id].m);
}

static golden_result load_private(void **key, unsigned set_id, const uint8_t *sk) {
    return load(key, sets[set_id], sk, private_layout(sets[set_id]).end);
}

static void free_key(void *key) {
    EVP_MD_free(((smes_key *)key)->hash);
    free(key);
}

static void public_map(uint8_t *c, const uint32_t *x, const smes_key *key) {
    const shape set = key->set;
    uint32_t values[(MAX_N + 1) * (MAX_N + 2) / 2], *next = values, sums[MAX_M];
    for (size_t i = 0; i <= set.n; i++) {
        for (size_t j = i; j <= set.n; j++) {
            *next++ = gf31_mul_add(i < set.n ? x[i] : 1, j < set.n ? x[j] : 1, 0);
        }
    }
    gf31_multiply(sums, values, key->elements, 1, monomials(set), set.m);
    memcpy(c, sums, W * set.m);
}

// Solves first(u) ratio - second(u) = 0. Returns false unless the solutions form one line.
static bool find_line(uint32_t *v, const uint32_t *first, const uint32_t *second,
                      const uint32_t *ratio, shape set) {
    const size_t s = set.s, n = set.n;
    uint32_t system[MAX_N * MAX_N];
    for (size_t equation = 0; equation < n; equation++) {
        const size_t row = equation / s, column = equation % s;
        for (size_t j = 0; j < n; j++) {
            uint32_t sum = gf31_negate(second[equation * n + j]);
            for (size_t k = 0; k < s; k++) {
                sum = gf31_mul_add(first[(row * s + k) * n + j], ratio[k * s + column], sum);
            }
            system[equation * n + j] = sum;
        }
    }
    return golden_gf31_reduce(system, n, n) == n - 1 && golden_gf31_kernel(v, system, n, n);
}

static bool invert(uint32_t x[2][MAX_N], const uint8_t *ct, const smes_key *key) {
    const shape set = key->set;
    const layout at = private_layout(set);
    const uint32_t *b = key->elements + at.b, *c = key->elements + at.c;
    uint32_t given[MAX_M], y[MAX_M], ratio[MAX_N], v[MAX_N], image[MAX_M];
    if (!read_elements(given, ct, set.m)) {
        return false;
    }
    apply_affine(y, key->elements + at.s_inverse, given, set.m);

    const uint32_t *e1 = y, *e2 = y + set.n;
    if (gf31_solve(ratio, e1, e2, set.s, set.s)) {
        if (!find_line(v, b, c, ratio, set)) {
            return false;
        }
    } else if (!gf31_solve(ratio, e2, e1, set.s, set.s) || !find_line(v, c, b, ratio, set)) {
        return false;
    }

    central_map(image, v, key);
    size_t place = 0;
    while (place < set.m && image[place] == 0) {
        place++;
    }
    if (place == set.m) {
        return false;
    }
    const uint32_t square = gf31_mul_add(y[place], golden_gf31_inverse(image[place]), 0);
    uint32_t k = gf31_power(square, 1U << 29);
    for (int sign = 0; sign < 2; sign++, k = gf31_negate(k)) {
        uint32_t u[MAX_N];
        gf31_multiply(u, v, &k, set.n, 1, 1);
        central_map(image, u, key);
        if (memcmp(image, y, W * set.m) != 0) {
            return false;
        }
        apply_affine(x[sign], key->elements + at.t_inverse, u, set.n);
    }
    return true;
}

static void hash(uint8_t *digest, const uint32_t *x, uint8_t domain, const smes_key *key) {
    uint8_t message[W * MAX_N + 1];
    const size_t len = W * key->set.n;
    memcpy(message, x, len);
    message[len] = domain;
    if (!EVP_Digest(message, len + 1, digest, NULL, key->hash, NULL)) {
        abort();
    }
}

static golden_result encaps(const void *public_key, uint8_t *ct, uint8_t *ss, golden_coins *coins) {
    const smes_key *key = public_key;
    uint32_t x[MAX_N];
    if (!draw_elements(x, key->set.n, coins)) {
        return GOLDEN_OUT_OF_COINS;
    }
    public_map(ct, x, key);
    hash(ct + W * key->set.m, x, TAG_DOMAIN, key);
    hash(ss, x, SECRET_DOMAIN, key);
    return PQA_CAUSE_NONE;
}

static golden_result decaps(const void *private_key, uint8_t *ss, const uint8_t *ct) {
    const smes_key *key = private_key;
    uint32_t x[2][MAX_N];
    if (!invert(x, ct, key)) {
        return PQA_CAUSE_REFUSED;
    }
    for (int sign = 0; sign < 2; sign++) {
        uint8_t tag[HASH_BYTES];
        hash(tag, x[sign], TAG_DOMAIN, key);
        if (memcmp(tag, ct + W * key->set.m, HASH_BYTES) == 0) {
            hash(ss, x[sign], SECRET_DOMAIN, key);
            return PQA_CAUSE_NONE;
        }
    }
    return PQA_CAUSE_REFUSED;
}

golden_result golden_smes_map(const golden_public_key *key, uint8_t *c, const uint8_t *x) {
    if (key->family != &smes_family) {
        return PQA_CAUSE_BAD_OPCODE;
    }
    const smes_key *own = key->own;
    uint32_t elements[MAX_N];
    if (!read_elements(elements, x, own->set.n)) {
        return PQA_CAUSE_REFUSED;
    }
    public_map(c, elements, own);
    return PQA_CAUSE_NONE;
}

golden_result golden_smes_invert(const golden_private_key *key, uint8_t *preimages,
                                 const uint8_t *c) {
    if (key->family != &smes_family) {
        return PQA_CAUSE_BAD_OPCODE;
    }
    const smes_key *own = key->own;
    uint32_t x[2][MAX_N];
    if (!invert(x, c, own)) {
        return PQA_CAUSE_REFUSED;
    }
    memcpy(preimages, x[0], W * own->set.n);
    memcpy(preimages + W * own->set.n, x[1], W * own->set.n);
    return PQA_CAUSE_NONE;
}

const family smes_family = {
    .has_set = has_set,
    .keygen = keygen,
    .load_public = load_public,
    .load_private = load_private,
    .free_public = free_key,
    .free_private = free_key,
    .encaps = encaps,
    .decaps = decaps,
};
