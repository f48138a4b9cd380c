// Signing and verification. The steps are numbered as in docs/schemes/rainbow/formats.md.
#include "cpu/rainbow/rainbow.h"

// A local vector of so many elements, with the room that the kernels need beyond any part of it.
#define VECTOR(name, elements) TOWER_ALIGNED name[bytes_of(set, elements) + TOWER_LANES]

typedef struct signer {
    const rainbow_set *set;
    const rainbow_private_key *key;
    pqa_coin_source *coins;
    unsigned attempts;
    uint8_t *central;      // u, a and b, packed
    tower_scalar *scalars; // the same, prepared
    uint8_t *first_system; // L1, factored
} signer;

static void find_target(const rainbow_set *set, uint8_t *z, const uint8_t *digest,
                        const uint8_t *salt) {
    uint8_t salted[RAINBOW_MAX_HASH_BYTES + PQA_RAINBOW_SALT_BYTES];
    memcpy(salted, digest, set->hash_bytes);
    memcpy(salted + set->hash_bytes, salt, PQA_RAINBOW_SALT_BYTES);
    pqa_rainbow_expand(set, z, bytes_of(set, set->o1 + set->o2), salted,
                       set->hash_bytes + PQA_RAINBOW_SALT_BYTES);
}

static bool draw(signer *self, uint8_t *out, size_t len) {
    return self->coins->draw(self->coins, out, len) && ++self->attempts < PQA_RAINBOW_ATTEMPT_LIMIT;
}

static void multiply(const signer *self, uint8_t *out, const uint8_t *addend, rainbow_array array,
                     const tower_scalar *x) {
    const uint8_t *strips = self->key->strips + self->key->layout.start[array];
    pqa_rainbow_multiply(self->set, out, addend, array, strips, x);
}

static void evaluate(const signer *self, uint8_t *y, rainbow_array array, const tower_scalar *x) {
    const uint8_t *strips = self->key->strips + self->key->layout.start[array];
    pqa_rainbow_evaluate(self->set, y, array, strips, x);
}

// Finds the `size` central variables that begin with number `first`.
static void solve(const signer *self, size_t first, size_t size, const uint8_t *system,
                  const uint8_t *y) {
    const rainbow_set *set = self->set;
    uint8_t *packed = self->central + bytes_of(set, first);
    uint8_t x[TOWER_MAX_UNKNOWNS];
    set->kernels->solve(x, system, y, size, set->bits);
    for (size_t i = 0; i < bytes_of(set, size); i++) {
        packed[i] = set->bits == 8 ? x[i] : (uint8_t)(x[2 * i] | x[2 * i + 1] << 4);
    }
    set->kernels->prepare(self->scalars + first, packed, size, set->bits);
}

// Step 1. Like the next, it returns false at the limit, or if the coins run out.
static __attribute__((noinline)) bool choose_vinegar(signer *self) {
    const rainbow_set *set = self->set;
    VECTOR(l1, set->o1 * set->o1);
    do {
        if (!draw(self, self->central, bytes_of(set, set->v))) {
            return false;
        }
        set->kernels->prepare(self->scalars, self->central, set->v, set->bits);
        multiply(self, l1, NULL, A2, self->scalars);
    } while (!make_public(set->kernels->factor(self->first_system, l1, set->o1, set->bits)));
    return true;
}

// Steps 2 to 5. What depends only on u is found once, before the first salt.
static bool choose_salt(signer *self, uint8_t *salt, const uint8_t *digest) {
    const rainbow_set *set = self->set;
    const size_t v = set->v, o1 = set->o1, o2 = set->o2, m = o1 + o2;
    const size_t second = bytes_of(set, o1); // where the second layer's equations begin
    const tower_scalar *u = self->scalars, *a = u + v;
    VECTOR(constant, m);
    VECTOR(b2_at_u, o1 * o2);
    VECTOR(b3_at_u, o2 * o2);
    memset(constant, 0, sizeof constant);
    evaluate(self, constant, A1, u);
    evaluate(self, constant + second, B1, u);
    multiply(self, b2_at_u, NULL, B2, u);
    multiply(self, b3_at_u, NULL, B3, u);

    VECTOR(y, m);
    VECTOR(l2, o2 * o2);
    TOWER_ALIGNED system[TOWER_SYSTEM_BYTES(o2)];
    tower_scalar *z2 = self->scalars + v + o1; // in the place that b takes afterwards
    do {
        if (!draw(self, salt, PQA_RAINBOW_SALT_BYTES)) {
            return false;
        }
        find_target(set, y, digest, salt);
        set->kernels->prepare(z2, y + second, o2, set->bits);
        for (size_t i = 0; i < bytes_of(set, m); i++) {
            y[i] ^= constant[i];
        }
        multiply(self, y, y, S1, z2);
        solve(self, v, o1, self->first_system, y);
        multiply(self, l2, b3_at_u, B6, a);
    } while (!make_public(set->kernels->factor(system, l2, o2, set->bits)));

    uint8_t *y2 = y + second;
    set->kernels->combine(y2, y2, bytes_of(set, o2), b2_at_u, bytes_of(set, o2), a, o1);
    evaluate(self, y2, B5, a);
    solve(self, v + o1, o2, system, y2);
    return true;
}

pqa_cpu_result pqa_rainbow_sign(const rainbow_set *set, const rainbow_private_key *key,
                                uint8_t *sig, const uint8_t *digest, pqa_coin_source *coins) {
    const size_t n = set->v + set->o1 + set->o2;
    VECTOR(w, n);
    tower_scalar scalars[n];
    TOWER_ALIGNED first_system[TOWER_SYSTEM_BYTES(set->o1)];
    signer self = {set, key, coins, 0, w, scalars, first_system};
    if (!choose_vinegar(&self) || !choose_salt(&self, sig + bytes_of(set, n), digest)) {
        return PQA_CPU_DRAW_LIMIT;
    }
    // Step 6.
    const tower_scalar *a = scalars + set->v, *b = a + set->o1;
    uint8_t *middle = w + bytes_of(set, set->v);
    multiply(&self, w, w, T1, a);
    multiply(&self, w, w, T4, b);
    multiply(&self, middle, middle, T3, b);
    memcpy(sig, w, bytes_of(set, n));
    return PQA_CPU_OK;
}

pqa_cpu_result pqa_rainbow_verify(const rainbow_set *set, const uint8_t *strips, const uint8_t *sig,
                                  const uint8_t *digest) {
    const size_t m = set->o1 + set->o2, n = set->v + m;
    tower_scalar w[n];
    VECTOR(z, m);
    TOWER_ALIGNED image[TOWER_PADDED(m)];
    memset(image, 0, sizeof image);
    find_target(set, z, digest, sig + bytes_of(set, n));
    set->kernels->prepare(w, sig, n, set->bits);
    pqa_rainbow_evaluate(set, image, PUBLIC_MAP, strips, w);
    unsigned any = 0;
    for (size_t i = 0; i < m; i++) {
        any |= image[i] ^ tower_element(z, i, set->bits);
    }
    return any ? PQA_CPU_REFUSED : PQA_CPU_OK;
}
