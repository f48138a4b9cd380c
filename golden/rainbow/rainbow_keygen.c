// Rainbow's key generation: expand the seed, then compose the three maps.
#include <string.h>

#include "rainbow.h"

enum { BLOCK = 16, KEY = 32, STATE = KEY + BLOCK };

// AES-256 CTR_DRBG without a derivation function: the key K, then the counter V.
typedef struct generator {
    uint8_t state[STATE];
} generator;

static void make_blocks(uint8_t *out, size_t len, generator *source) {
    EVP_CIPHER_CTX *aes = must_exist(EVP_CIPHER_CTX_new());
    if (!EVP_EncryptInit(aes, EVP_aes_256_ecb(), source->state, NULL)) {
        abort();
    }
    for (size_t done = 0; done < len; done += BLOCK) {
        for (size_t i = STATE - 1; ++source->state[i] == 0 && i > KEY;) {
            i--;
        }
        uint8_t block[BLOCK];
        int written = 0;
        if (!EVP_EncryptUpdate(aes, block, &written, source->state + KEY, BLOCK)) {
            abort();
        }
        memcpy(out + done, block, len - done < BLOCK ? len - done : BLOCK);
    }
    EVP_CIPHER_CTX_free(aes);
}

static void update(generator *source, const uint8_t provided[STATE]) {
    uint8_t blocks[STATE];
    make_blocks(blocks, STATE, source);
    for (size_t i = 0; i < STATE; i++) {
        source->state[i] = blocks[i] ^ provided[i];
    }
}

static void draw_arrays(uint8_t *packed, const size_t *start, const uint8_t *seed,
                        const rainbow_set *set) {
    uint8_t extended[STATE];
    memcpy(extended, seed, PQA_RAINBOW_SEED_BYTES);
    rainbow_expand(extended + PQA_RAINBOW_SEED_BYTES, STATE - PQA_RAINBOW_SEED_BYTES, seed,
                   PQA_RAINBOW_SEED_BYTES, EVP_get_digestbyname(set->hash_name));
    generator source = {0};
    update(&source, extended);
    for (size_t k = 0; k < RAINBOW_ARRAYS; k++) {
        make_blocks(packed + bytes_of(set, start[k]), bytes_of(set, start[k + 1] - start[k]),
                    &source);
        update(&source, (uint8_t[STATE]){0});
    }
}

// Quadratic forms as a full square: cell (i, j) holds the m coefficients of x_i x_j.
static uint8_t *cell(uint8_t *square, size_t i, size_t j, const rainbow_set *set) {
    return square + (i * set->n + j) * set->m;
}

static void place_central_map(uint8_t *square, const uint8_t *elements, const size_t *start,
                              const rainbow_set *set) {
    // Where each group of variables begins, and each layer of equations.
    const size_t group[] = {0, set->v, set->v + set->o1, set->n};
    const size_t layer[] = {0, set->o1, set->m};
    static const struct {
        size_t array, layer, left, right;
    } parts[] = {{A1, 0, 0, 0}, {A2, 0, 0, 1}, {B1, 1, 0, 0}, {B2, 1, 0, 1},
                 {B3, 1, 0, 2}, {B5, 1, 1, 1}, {B6, 1, 1, 2}};
    for (size_t p = 0; p < sizeof parts / sizeof parts[0]; p++) {
        const uint8_t *from = elements + start[parts[p].array];
        const size_t first = layer[parts[p].layer];
        const size_t count = layer[parts[p].layer + 1] - first;
        const size_t left = parts[p].left;
        const size_t right = parts[p].right;
        for (size_t i = group[left]; i < group[left + 1]; i++) {
            for (size_t j = left == right ? i : group[right]; j < group[right + 1]; j++) {
                memcpy(cell(square, i, j, set) + first, from, count);
                from += count;
            }
        }
    }
}

// Puts x_old + factor * x_new in the place of x_old.
static void substitute(uint8_t *square, size_t old, size_t new, uint8_t factor,
                       const rainbow_set *set) {
    for (size_t k = 0; k < set->n; k++) {
        tower_add_scaled(cell(square, new, k, set), cell(square, old, k, set), factor, set->m);
    }
    for (size_t k = 0; k < set->n; k++) {
        tower_add_scaled(cell(square, k, new, set), cell(square, k, old, set), factor, set->m);
    }
}

// The same for two groups of variables, and a matrix stored column after column.
static void substitute_group(uint8_t *square, size_t old, size_t rows, size_t new, size_t columns,
                             const uint8_t *matrix, const rainbow_set *set) {
    for (size_t j = 0; j < columns; j++) {
        for (size_t i = 0; i < rows; i++) {
            substitute(square, old + i, new + j, matrix[j * rows + i], set);
        }
    }
}

static void write_public_key(uint8_t *pk, uint8_t *square, const uint8_t *s1,
                             const rainbow_set *set) {
    for (size_t i = 0; i < set->n; i++) {
        for (size_t j = i; j < set->n; j++, pk += bytes_of(set, set->m)) {
            uint8_t *pair = cell(square, i, j, set);
            if (i < j) {
                tower_add_scaled(pair, cell(square, j, i, set), 1, set->m);
            }
            add_product(pair, s1, pair + set->o1, set->o1, set->o2);
            rainbow_pack(pk, pair, set->m, set);
        }
    }
}

void rainbow_derive_keys(uint8_t *pk, uint8_t *sk, const uint8_t *seed, const rainbow_set *set) {
    const size_t v = set->v;
    const size_t o1 = set->o1;
    const size_t o2 = set->o2;
    size_t start[RAINBOW_ARRAYS + 1];
    rainbow_layout(start, set);
    uint8_t *packed = sk + PQA_RAINBOW_SEED_BYTES;
    uint8_t *elements = must_exist(malloc(start[RAINBOW_ARRAYS]));
    memcpy(sk, seed, PQA_RAINBOW_SEED_BYTES);
    draw_arrays(packed, start, seed, set);
    rainbow_unpack(elements, packed, start[RAINBOW_ARRAYS], set);

    const uint8_t *t1 = elements + start[T1];
    uint8_t *t2 = elements + start[T4];
    const uint8_t *t3 = elements + start[T3];
    uint8_t *square = must_exist(calloc(set->n * set->n, set->m));
    place_central_map(square, elements, start, set);
    // a goes first, because the w1 that u brings in must not be replaced again.
    substitute_group(square, v, o1, v + o1, o2, t3, set);
    substitute_group(square, 0, v, v, o1, t1, set);
    substitute_group(square, 0, v, v + o1, o2, t2, set);
    write_public_key(pk, square, elements + start[S1], set);

    for (size_t j = 0; j < o2; j++) {
        add_product(t2 + j * v, t1, t3 + j * o1, v, o1);
    }
    rainbow_pack(packed, elements, start[RAINBOW_ARRAYS], set);
    free(square);
    free(elements);
}
