// Key generation: expand the seed into the private key, then compose the public map from it.
#include <openssl/crypto.h>
#include <openssl/evp.h>

#include "cpu/rainbow/rainbow.h"

enum { BLOCK_BYTES = 16, KEY_BYTES = 32, STATE_BYTES = KEY_BYTES + BLOCK_BYTES };

// ---- The generator: AES-256 CTR_DRBG without a derivation function ----

typedef struct generator {
    EVP_CIPHER_CTX *aes; // holds K
    double_limb counter; // V
} generator;

// The counter is secret, and OpenSSL's counter mode branches on its carries.
static bool make_blocks(generator *source, uint8_t *out, size_t len) {
    uint8_t batch[32 * BLOCK_BYTES];
    bool made = true;
    for (size_t done = 0; done < len && made; done += sizeof batch) {
        const size_t wanted = len - done < sizeof batch ? len - done : sizeof batch;
        int filled = 0;
        for (; (size_t)filled < wanted; filled += BLOCK_BYTES) {
            // Without `opaque`, the compiler may end this loop by comparing the counter.
            source->counter += opaque(1);
            const limb halves[] = {__builtin_bswap64((limb)(source->counter >> LIMB_BITS)),
                                   __builtin_bswap64((limb)source->counter)};
            memcpy(batch + filled, halves, BLOCK_BYTES);
        }
        made = EVP_EncryptUpdate(source->aes, batch, &filled, batch, filled);
        memcpy(out + done, batch, wanted);
    }
    return made;
}

static bool update(generator *source, const uint8_t provided[STATE_BYTES]) {
    uint8_t state[STATE_BYTES];
    const bool made = make_blocks(source, state, STATE_BYTES);
    for (size_t i = 0; i < STATE_BYTES; i++) {
        state[i] ^= provided[i];
    }
    for (size_t i = KEY_BYTES; i < STATE_BYTES; i++) {
        source->counter = source->counter << 8 | state[i];
    }
    return made && EVP_EncryptInit_ex2(source->aes, NULL, state, NULL, NULL);
}

// Fills the private key from the seed at its front. The place of t4 receives t2.
static bool draw_arrays(const rainbow_set *set, uint8_t *sk, const size_t *start) {
    static const uint8_t zeros[STATE_BYTES];
    uint8_t seed[STATE_BYTES];
    memcpy(seed, sk, PQA_RAINBOW_SEED_BYTES);
    pqa_rainbow_expand(set, seed + PQA_RAINBOW_SEED_BYTES, STATE_BYTES - PQA_RAINBOW_SEED_BYTES, sk,
                       PQA_RAINBOW_SEED_BYTES);
    generator source = {EVP_CIPHER_CTX_new(), 0};
    bool made = source.aes &&
                EVP_EncryptInit_ex2(source.aes, EVP_aes_256_ecb(), zeros, NULL, NULL) &&
                update(&source, seed);
    for (rainbow_array array = S1; array < PUBLIC_MAP && made; array++) {
        made = make_blocks(&source, sk + start[array], start[array + 1] - start[array]) &&
               update(&source, zeros);
    }
    EVP_CIPHER_CTX_free(source.aes);
    return made;
}

// ---- The public map ----

// Quadratic forms as a full square: cell (i, j) holds the m coefficients of x_i x_j.
typedef struct composer {
    const rainbow_set *set;
    uint8_t *sk;
    const size_t *start;
    size_t n, cell_bytes;
    uint8_t *square;
} composer;

INLINE uint8_t *cell(const composer *self, size_t i, size_t j) {
    return self->square + (i * self->n + j) * self->cell_bytes;
}

static void place(const composer *self, rainbow_array array, size_t top, size_t left) {
    const rainbow_set *set = self->set;
    const rainbow_shape shape = pqa_rainbow_shape(set, array);
    const size_t offset = array < B1 ? 0 : bytes_of(set, set->o1);
    const size_t len = bytes_of(set, array < B1 ? set->o1 : set->o2);
    const uint8_t *from = self->sk + self->start[array];
    for (size_t i = 0; i < shape.rows; i++) {
        for (size_t j = shape.indent ? i : 0; j * len < shape.width; j++, from += len) {
            memcpy(cell(self, top + i, left + j) + offset, from, len);
        }
    }
}

// Column j of s1, t1, t2 or t3.
static uint8_t *column(const composer *self, rainbow_array array, size_t j) {
    return self->sk + self->start[array] + j * pqa_rainbow_shape(self->set, array).width;
}

// Rewrites the first factor of every product in terms of w. The rows of w2 go first, because they
// need those of a unchanged.
static void substitute_rows(const composer *self) {
    const rainbow_set *set = self->set;
    const size_t v = set->v, o1 = set->o1, row_bytes = self->n * self->cell_bytes;
    tower_scalar factors[v + o1];
    for (size_t i = self->n; i-- > v;) {
        const bool in_w2 = i >= v + o1;
        const uint8_t *of_u = in_w2 ? column(self, T4, i - v - o1) : column(self, T1, i - v);
        set->kernels->prepare(factors, of_u, v, set->bits);
        if (in_w2) {
            set->kernels->prepare(factors + v, column(self, T3, i - v - o1), o1, set->bits);
        }
        set->kernels->combine(cell(self, i, 0), cell(self, i, 0), row_bytes, self->square,
                              row_bytes, factors, in_w2 ? v + o1 : v);
    }
}

static void transpose(const composer *self) {
    uint8_t held[self->cell_bytes];
    for (size_t i = 0; i < self->n; i++) {
        for (size_t j = 0; j < i; j++) {
            memcpy(held, cell(self, i, j), sizeof held);
            memcpy(cell(self, i, j), cell(self, j, i), sizeof held);
            memcpy(cell(self, j, i), held, sizeof held);
        }
    }
}

// Folds the square into a triangle, and adds s1 F2 to F1.
static void write_public_key(const composer *self, uint8_t *pk) {
    const rainbow_set *set = self->set;
    const size_t first = bytes_of(set, set->o1);
    tower_scalar one;
    tower_scalar second_layer[set->o2];
    set->kernels->prepare(&one, (const uint8_t[]){1}, 1, set->bits);
    for (size_t i = 0; i < self->n; i++) {
        for (size_t j = i; j < self->n; j++, pk += self->cell_bytes) {
            uint8_t *pair = cell(self, i, j);
            set->kernels->combine(pair, pair, self->cell_bytes, cell(self, j, i), 0, &one, i < j);
            set->kernels->prepare(second_layer, pair + first, set->o2, set->bits);
            set->kernels->combine(pair, pair, first, column(self, S1, 0), first, second_layer,
                                  set->o2);
            memcpy(pk, pair, self->cell_bytes);
        }
    }
}

// t4 is t2 + t1 t3, and the field has characteristic 2, so this turns either into the other.
static void exchange_t2_and_t4(const composer *self) {
    const rainbow_set *set = self->set;
    const size_t height = bytes_of(set, set->v);
    tower_scalar t3[set->o1];
    for (size_t j = 0; j < set->o2; j++) {
        set->kernels->prepare(t3, column(self, T3, j), set->o1, set->bits);
        set->kernels->combine(column(self, T4, j), column(self, T4, j), height, column(self, T1, 0),
                              height, t3, set->o1);
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): the key is changed through the struct.
static composer composer_of(const rainbow_set *set, uint8_t *sk, const rainbow_layout *layout) {
    const size_t m = set->o1 + set->o2;
    return (composer){set, sk, layout->start, set->v + m, bytes_of(set, m), NULL};
}

// For a key that holds t2.
static pqa_cpu_result compose(composer *self, uint8_t *pk) {
    const size_t a = self->set->v, b = a + self->set->o1; // where each group begins
    const size_t square_bytes = self->n * self->n * self->cell_bytes + TOWER_LANES;
    self->square = OPENSSL_zalloc(square_bytes);
    if (!self->square) {
        return PQA_CPU_NO_MEMORY;
    }
    place(self, A1, 0, 0);
    place(self, A2, 0, a);
    place(self, B1, 0, 0);
    place(self, B2, 0, a);
    place(self, B3, 0, b);
    place(self, B5, a, a);
    place(self, B6, a, b);
    substitute_rows(self);
    transpose(self);
    substitute_rows(self);
    write_public_key(self, pk);
    OPENSSL_clear_free(self->square, square_bytes);
    return PQA_CPU_OK;
}

pqa_cpu_result pqa_rainbow_keygen(const rainbow_set *set, uint8_t *pk, uint8_t *sk,
                                  pqa_coin_source *coins) {
    const rainbow_layout layout = pqa_rainbow_stored_layout(set);
    if (!coins->draw(coins, sk, PQA_RAINBOW_SEED_BYTES)) {
        return PQA_CPU_DRAW_LIMIT;
    }
    if (!draw_arrays(set, sk, layout.start)) {
        return PQA_CPU_LIBRARY_FAILED;
    }
    composer self = composer_of(set, sk, &layout);
    const pqa_cpu_result result = compose(&self, pk);
    exchange_t2_and_t4(&self);
    return result;
}

// From the arrays and not from the seed, because signing reads only the arrays.
pqa_cpu_result pqa_rainbow_public_of_private(const rainbow_set *set, uint8_t *pk,
                                             const uint8_t *sk) {
    const rainbow_layout layout = pqa_rainbow_stored_layout(set);
    const size_t key_bytes = layout.start[PUBLIC_MAP];
    uint8_t *copy = OPENSSL_memdup(sk, key_bytes);
    if (!copy) {
        return PQA_CPU_NO_MEMORY;
    }
    composer self = composer_of(set, copy, &layout);
    exchange_t2_and_t4(&self);
    const pqa_cpu_result result = compose(&self, pk);
    OPENSSL_clear_free(copy, key_bytes);
    return result;
}
