// Rainbow's sets, formats, signing and verification.
#include "rainbow.h"

#include <string.h>

#define ROW(id, name, bits, v, o1, o2, hash_bytes)                                                 \
    [id] = {bits, v, o1, o2, (v) + (o1) + (o2), (o1) + (o2), HASH_NAME(hash_bytes)},
#define HASH_NAME(bytes) ((bytes) == 64 ? "SHA512" : (bytes) == 48 ? "SHA384" : "SHA256")

static const rainbow_set sets[] = {PQA_RAINBOW_SETS(ROW)};

typedef struct rainbow_key {
    const rainbow_set *set;
    EVP_MD *hash;
    const uint8_t *array[RAINBOW_ARRAYS]; // of a private key
    uint8_t elements[];
} rainbow_key;

void rainbow_layout(size_t start[RAINBOW_ARRAYS + 1], const rainbow_set *set) {
    const size_t v = set->v;
    const size_t o1 = set->o1;
    const size_t o2 = set->o2;
    const size_t sizes[RAINBOW_ARRAYS] = {
        [S1] = o1 * o2,       [T1] = v * o1,         [T4] = v * o2,        [T3] = o1 * o2,
        [A1] = pairs(v) * o1, [A2] = v * o1 * o1,    [B1] = pairs(v) * o2, [B2] = v * o1 * o2,
        [B3] = v * o2 * o2,   [B5] = pairs(o1) * o2, [B6] = o1 * o2 * o2,
    };
    start[0] = 0;
    for (size_t k = 0; k < RAINBOW_ARRAYS; k++) {
        start[k + 1] = start[k] + sizes[k];
    }
}

void rainbow_pack(uint8_t *bytes, const uint8_t *elements, size_t count, const rainbow_set *set) {
    for (size_t i = 0; i < bytes_of(set, count); i++) {
        bytes[i] = set->bits == 8 ? elements[i] : elements[2 * i] | elements[2 * i + 1] << 4;
    }
}

void rainbow_unpack(uint8_t *elements, const uint8_t *bytes, size_t count, const rainbow_set *set) {
    for (size_t i = 0; i < count; i++) {
        elements[i] = set->bits == 8 ? bytes[i] : bytes[i / 2] >> 4 * (i % 2) & 15;
    }
}

void rainbow_expand(uint8_t *out, size_t len, const uint8_t *data, size_t data_len,
                    const EVP_MD *hash) {
    uint8_t block[EVP_MAX_MD_SIZE];
    for (size_t done = 0; done < len; done += data_len) {
        if (!EVP_Digest(data, data_len, block, NULL, hash, NULL)) {
            abort();
        }
        data = block;
        data_len = (size_t)EVP_MD_get_size(hash);
        memcpy(out + done, block, len - done < data_len ? len - done : data_len);
    }
}

static bool has_set(unsigned id) {
    return id < sizeof sets / sizeof sets[0] && sets[id].bits;
}

static golden_result keygen(unsigned set_id, uint8_t *pk, uint8_t *sk, golden_coins *coins) {
    const uint8_t *seed = draw(coins, PQA_RAINBOW_SEED_BYTES);
    if (!seed) {
        return GOLDEN_OUT_OF_COINS;
    }
    rainbow_derive_keys(pk, sk, seed, &sets[set_id]);
    return PQA_CAUSE_NONE;
}

// Any bytes of the right length are a key.
static rainbow_key *load(const rainbow_set *set, const uint8_t *bytes, size_t count) {
    rainbow_key *key = must_exist(malloc(sizeof *key + count));
    key->set = set;
    key->hash = must_exist(EVP_MD_fetch(NULL, set->hash_name, NULL));
    rainbow_unpack(key->elements, bytes, count, set);
    return key;
}

static golden_result load_public(void **key, unsigned set_id, const uint8_t *pk) {
    const rainbow_set *set = &sets[set_id];
    *key = load(set, pk, pairs(set->n) * set->m);
    return PQA_CAUSE_NONE;
}

static golden_result load_private(void **key, unsigned set_id, const uint8_t *sk) {
    size_t start[RAINBOW_ARRAYS + 1];
    rainbow_layout(start, &sets[set_id]);
    rainbow_key *loaded = load(&sets[set_id], sk + PQA_RAINBOW_SEED_BYTES, start[RAINBOW_ARRAYS]);
    for (size_t k = 0; k < RAINBOW_ARRAYS; k++) {
        loaded->array[k] = loaded->elements + start[k];
    }
    *key = loaded;
    return PQA_CAUSE_NONE;
}

static void free_key(void *key) {
    EVP_MD_free(((rainbow_key *)key)->hash);
    free(key);
}

static void find_target(uint8_t *z, const uint8_t *digest, const uint8_t *salt,
                        const rainbow_key *key) {
    const size_t digest_len = (size_t)EVP_MD_get_size(key->hash);
    uint8_t salted[EVP_MAX_MD_SIZE + PQA_RAINBOW_SALT_BYTES];
    uint8_t packed[RAINBOW_MAX_N] = {0};
    memcpy(salted, digest, digest_len);
    memcpy(salted + digest_len, salt, PQA_RAINBOW_SALT_BYTES);
    rainbow_expand(packed, bytes_of(key->set, key->set->m), salted,
                   digest_len + PQA_RAINBOW_SALT_BYTES, key->hash);
    rainbow_unpack(z, packed, key->set->m, key->set);
}

// y += the value at x of Tri(d, e).
static void add_triangle(uint8_t *y, const uint8_t *forms, const uint8_t *x, size_t d, size_t e) {
    for (size_t i = 0; i < d; i++) {
        for (size_t j = i; j < d; j++, forms += e) {
            tower_add_scaled(y, forms, golden_tower_multiply(x[i], x[j]), e);
        }
    }
}

// Solves L x = y, for L stored column after column.
static bool solve(uint8_t *x, const uint8_t *l, const uint8_t *y, size_t size) {
    uint8_t rows[RAINBOW_MAX_O * (RAINBOW_MAX_O + 1)];
    for (size_t k = 0; k < size; k++) {
        for (size_t j = 0; j < size; j++) {
            rows[k * (size + 1) + j] = l[j * size + k];
        }
        rows[k * (size + 1) + size] = y[k];
    }
    return golden_tower_solve(x, rows, size);
}

// Step 1. Fixing the first group of a Rect(a, b, e) leaves a Mat(e, b).
static bool first_layer_is_regular(uint8_t *l1, const uint8_t *u, const rainbow_key *key) {
    const size_t o1 = key->set->o1;
    uint8_t zeros[RAINBOW_MAX_O] = {0};
    memset(l1, 0, o1 * o1);
    add_product(l1, key->array[A2], u, o1 * o1, key->set->v);
    return solve(zeros, l1, zeros, o1);
}

// Steps 2 to 5: finds a and b, which follow u in `central`. Returns false if L2 is singular.
static bool solve_layers(uint8_t *central, const uint8_t *l1, uint8_t *z, const rainbow_key *key) {
    const size_t v = key->set->v;
    const size_t o1 = key->set->o1;
    const size_t o2 = key->set->o2;
    const uint8_t *u = central;
    uint8_t *a = central + v;
    uint8_t *y1 = z;
    uint8_t *y2 = z + o1;
    add_product(y1, key->array[S1], y2, o1, o2);
    add_triangle(y1, key->array[A1], u, v, o1);
    solve(a, l1, y1, o1);

    uint8_t l2[RAINBOW_MAX_O * RAINBOW_MAX_O] = {0};
    add_product(l2, key->array[B3], u, o2 * o2, v);
    add_product(l2, key->array[B6], a, o2 * o2, o1);
    uint8_t b2_at_u[RAINBOW_MAX_O * RAINBOW_MAX_O] = {0};
    add_product(b2_at_u, key->array[B2], u, o1 * o2, v);
    add_triangle(y2, key->array[B1], u, v, o2);
    add_product(y2, b2_at_u, a, o2, o1);
    add_triangle(y2, key->array[B5], a, o1, o2);
    return solve(a + o1, l2, y2, o2);
}

// Step 6, in place.
static void undo_change_of_variables(uint8_t *u, const rainbow_key *key) {
    const rainbow_set *set = key->set;
    uint8_t *a = u + set->v;
    const uint8_t *b = a + set->o1;
    add_product(u, key->array[T1], a, set->v, set->o1);
    add_product(u, key->array[T4], b, set->v, set->o2);
    add_product(a, key->array[T3], b, set->o1, set->o2);
}

static golden_result sign(const void *private_key, uint8_t *sig, const uint8_t *digest,
                          golden_coins *coins) {
    const rainbow_key *key = private_key;
    const rainbow_set *set = key->set;
    uint8_t w[RAINBOW_MAX_N] = {0};
    uint8_t l1[RAINBOW_MAX_O * RAINBOW_MAX_O];
    bool has_u = false;
    for (unsigned attempts = 1;; attempts++) {
        const uint8_t *drawn = draw(coins, has_u ? PQA_RAINBOW_SALT_BYTES : bytes_of(set, set->v));
        if (!drawn) {
            return GOLDEN_OUT_OF_COINS;
        }
        if (attempts == PQA_RAINBOW_ATTEMPT_LIMIT) {
            return PQA_CAUSE_DRAW_LIMIT;
        }
        if (!has_u) {
            rainbow_unpack(w, drawn, set->v, set);
            has_u = first_layer_is_regular(l1, w, key);
            continue;
        }
        uint8_t z[RAINBOW_MAX_N] = {0};
        find_target(z, digest, drawn, key);
        if (solve_layers(w, l1, z, key)) {
            undo_change_of_variables(w, key);
            rainbow_pack(sig, w, set->n, set);
            memcpy(sig + bytes_of(set, set->n), drawn, PQA_RAINBOW_SALT_BYTES);
            return PQA_CAUSE_NONE;
        }
    }
}

static golden_result verify(const void *public_key, const uint8_t *sig, const uint8_t *digest) {
    const rainbow_key *key = public_key;
    const rainbow_set *set = key->set;
    uint8_t w[RAINBOW_MAX_N];
    uint8_t z[RAINBOW_MAX_N];
    uint8_t image[RAINBOW_MAX_N] = {0};
    rainbow_unpack(w, sig, set->n, set);
    find_target(z, digest, sig + bytes_of(set, set->n), key);
    add_triangle(image, key->elements, w, set->n, set->m);
    return memcmp(image, z, set->m) == 0 ? PQA_CAUSE_NONE : PQA_CAUSE_REFUSED;
}

static void digest_of(const void *key, uint8_t *digest, const uint8_t *message, size_t len) {
    plain_digest(((const rainbow_key *)key)->hash, digest, message, len);
}

const family rainbow_family = {
    .has_set = has_set,
    .keygen = keygen,
    .load_public = load_public,
    .load_private = load_private,
    .free_public = free_key,
    .free_private = free_key,
    .sign = sign,
    .verify = verify,
    .signer_digest = digest_of,
    .verifier_digest = digest_of,
};
