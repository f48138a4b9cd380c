// HQC's operations, step by step as in docs/schemes/hqc/formats.md.
#include "cpu/hqc/hqc.h"

enum { SEED = PQA_HQC_SEED_BYTES, SALT = PQA_HQC_SALT_BYTES };

// ---- Hashes ----

typedef struct {
    const void *bytes;
    size_t len;
} piece;

// Each has its own last byte of input.
typedef enum { HASH_G, HASH_H, HASH_I, HASH_J } hash_name;

// G and I give 64 bytes, and H and J 32.
static void hash(const hqc_set *set, hash_name name, uint8_t *out, const piece *pieces,
                 size_t count) {
    const bool is_wide = name == HASH_G || name == HASH_I;
    pqa_sponge sponge;
    pqa_sponge_init(&sponge, is_wide ? PQA_SHA3_512_RATE : PQA_SHA3_256_RATE, set->portable);
    for (size_t i = 0; i < count; i++) {
        pqa_sponge_absorb(&sponge, pieces[i].bytes, pieces[i].len);
    }
    pqa_sponge_absorb(&sponge, &(uint8_t){name}, 1);
    pqa_sponge_pad(&sponge, PQA_SHA3_SUFFIX);
    pqa_sponge_squeeze(&sponge, out, is_wide ? 2 * SEED : SEED);
}

static void start_stream(const hqc_set *set, pqa_sponge *stream, const uint8_t *seed, size_t len) {
    pqa_sponge_init(stream, PQA_SHAKE256_RATE, set->portable);
    pqa_sponge_absorb(stream, seed, len);
    pqa_sponge_pad(stream, PQA_SHAKE_SUFFIX);
}

// ---- Polynomials ----

static limb *take_polys(const hqc_set *set, limb **work, size_t count) {
    limb *const taken = *work;
    *work += count * set->limbs;
    return taken;
}

static void clear_from_bit_n(const hqc_set *set, limb *poly) {
    const size_t top = set->n / LIMB_BITS;
    poly[top] &= ((limb)1 << set->n % LIMB_BITS) - 1;
    memset(poly + top + 1, 0, (set->limbs - top - 1) * LIMB_BYTES);
}

static void read_poly(const hqc_set *set, limb *poly, const uint8_t *bytes, size_t len) {
    memcpy(poly, bytes, len);
    memset((uint8_t *)poly + len, 0, set->limbs * LIMB_BYTES - len);
}

static void expand(const hqc_set *set, limb *h, const uint8_t *rho) {
    pqa_sponge stream;
    start_stream(set, &stream, rho, SEED);
    pqa_sponge_squeeze(&stream, (uint8_t *)h, (set->n / LIMB_BITS + 1) * LIMB_BYTES);
    clear_from_bit_n(set, h);
}

static void draw_noise(const hqc_set *set, limb *poly, pqa_sponge *stream) {
    hqc_list list;
    pqa_hqc_noise_list(set, &list, stream);
    set->kernels->spread(set, poly, &list, set->r);
}

// ---- Keys ----

// Where key generation writes.
typedef struct {
    limb *h, *s, *y;
    uint8_t *rho, *sigma;
} key_parts;

static void generate(const hqc_set *set, limb *scratch, const key_parts *key, const uint8_t *seed) {
    uint8_t seed_and_k[SEED + 1], a[SEED], d_and_rho[2 * SEED];
    pqa_sponge stream;
    memcpy(seed_and_k, seed, SEED);
    seed_and_k[SEED] = (uint8_t)set->k;
    start_stream(set, &stream, seed_and_k, sizeof seed_and_k);
    pqa_sponge_squeeze(&stream, a, SEED);
    pqa_sponge_squeeze(&stream, key->sigma, set->k);
    hash(set, HASH_I, d_and_rho, &(piece){a, SEED}, 1);
    memcpy(key->rho, d_and_rho + SEED, SEED);

    hqc_list y, x;
    start_stream(set, &stream, d_and_rho, SEED);
    pqa_hqc_key_lists(set, &y, &x, &stream);
    set->kernels->spread(set, key->y, &y, set->w);
    set->kernels->spread(set, key->s, &x, set->w);
    expand(set, key->h, key->rho);
    set->add_product(set, key->s, key->h, key->y, scratch);
}

pqa_cpu_result pqa_hqc_public_of_private(const hqc_set *set, limb *work, uint8_t *pk,
                                         const uint8_t *sk) {
    uint8_t sigma[HQC_MESSAGE_ROOM];
    limb *const h = take_polys(set, &work, 1), *const s = take_polys(set, &work, 1);
    limb *const y = take_polys(set, &work, 1);
    generate(set, work, &(key_parts){h, s, y, pk, sigma}, sk);
    memcpy(pk + SEED, s, set->poly_bytes);
    return PQA_CPU_OK;
}

pqa_cpu_result pqa_hqc_keygen(const hqc_set *set, limb *work, uint8_t *pk, uint8_t *sk,
                              pqa_coin_source *coins) {
    if (!coins->draw(coins, sk, SEED)) {
        return PQA_CPU_DRAW_LIMIT;
    }
    return pqa_hqc_public_of_private(set, work, pk, sk);
}

static void finish_public_key(const hqc_set *set, hqc_public_key *key, const uint8_t *rho) {
    hash(set, HASH_H, key->hash, (piece[]){{rho, SEED}, {key->s, set->poly_bytes}}, 2);
    set->kernels->prepare_code(set, &key->code);
}

pqa_cpu_result pqa_hqc_load_public(const hqc_set *set, hqc_public_key *key, const uint8_t *pk) {
    const uint8_t *s = pk + SEED;
    if (make_public(s[set->n / 8] >> set->n % 8)) {
        return PQA_CPU_KEY_SPARE_BIT;
    }
    expand(set, key->h, pk);
    read_poly(set, key->s, s, set->poly_bytes);
    finish_public_key(set, key, pk);
    return PQA_CPU_OK;
}

pqa_cpu_result pqa_hqc_load_private(const hqc_set *set, limb *work, hqc_private_key *key,
                                    const uint8_t *sk) {
    uint8_t rho[SEED];
    hqc_public_key *const own = &key->public_key;
    generate(set, work, &(key_parts){own->h, own->s, key->y, rho, key->sigma}, sk);
    finish_public_key(set, own, rho);
    return PQA_CPU_OK;
}

// ---- The KEM ----

// v += encode(m). An inner codeword is the sum of one row for each set bit of its byte.
static void add_encoded(const hqc_set *set, const hqc_code *code, limb *v, const uint8_t *m) {
    static const limb rows[8][2] = {{0x5555555555555555, 0x5555555555555555},
                                    {0x3333333333333333, 0x3333333333333333},
                                    {0x0f0f0f0f0f0f0f0f, 0x0f0f0f0f0f0f0f0f},
                                    {0xff00ff00ff00ff00, 0xff00ff00ff00ff00},
                                    {0xffff0000ffff0000, 0xffff0000ffff0000},
                                    {0xffffffff00000000, 0xffffffff00000000},
                                    {0, ~(limb)0},
                                    {~(limb)0, ~(limb)0}};
    uint8_t word[HQC_WORD_ROOM];
    set->kernels->outer_encode(set, code, word, m);
    for (size_t i = 0; i < set->n1; i++) {
        limb low = 0, high = 0;
        UNROLL for (int bit = 0; bit < 8; bit++) {
            const limb is_set = opaque(-(limb)(word[i] >> bit & 1));
            low ^= is_set & rows[bit][0];
            high ^= is_set & rows[bit][1];
        }
        for (size_t copy = 0; copy < set->copies; copy++, v += 2) {
            v[0] ^= low;
            v[1] ^= high;
        }
    }
}

// Steps 1 to 4 of encapsulation. Only the first V bytes of v count.
static void derive_and_encrypt(const hqc_set *set, limb *work, const hqc_public_key *key, limb *u,
                               limb *v, uint8_t *secret, const uint8_t *m, const uint8_t *salt) {
    uint8_t k_and_theta[2 * SEED];
    hash(set, HASH_G, k_and_theta, (piece[]){{key->hash, SEED}, {m, set->k}, {salt, SALT}}, 3);
    memcpy(secret, k_and_theta, SEED);

    pqa_sponge stream;
    limb *const r2 = take_polys(set, &work, 1);
    start_stream(set, &stream, k_and_theta + SEED, SEED);
    draw_noise(set, r2, &stream);
    draw_noise(set, v, &stream); // e
    draw_noise(set, u, &stream); // r1
    set->add_product(set, u, key->h, r2, work);
    set->add_product(set, v, key->s, r2, work);
    add_encoded(set, &key->code, v, m);
}

pqa_cpu_result pqa_hqc_encaps(const hqc_set *set, limb *work, const hqc_public_key *key,
                              uint8_t *ct, uint8_t *ss, pqa_coin_source *coins) {
    uint8_t m[HQC_MESSAGE_ROOM + SALT];
    if (!coins->draw(coins, m, set->k + SALT)) {
        return PQA_CPU_DRAW_LIMIT;
    }
    const uint8_t *salt = m + set->k;
    limb *const u = take_polys(set, &work, 1), *const v = take_polys(set, &work, 1);
    derive_and_encrypt(set, work, key, u, v, ss, m, salt);
    memcpy(ct, u, set->poly_bytes);
    memcpy(ct + set->poly_bytes, v, set->code_bytes);
    memcpy(ct + set->poly_bytes + set->code_bytes, salt, SALT);
    return PQA_CPU_OK;
}

// Zero if the bytes are equal.
static limb difference(const limb *poly, const uint8_t *bytes, size_t len) {
    limb bits = 0, sent = 0;
    for (size_t i = 0; i < len / LIMB_BYTES; i++) {
        memcpy(&sent, bytes + i * LIMB_BYTES, LIMB_BYTES);
        bits |= poly[i] ^ sent;
    }
    for (size_t i = len - len % LIMB_BYTES; i < len; i++) {
        bits |= ((const uint8_t *)poly)[i] ^ bytes[i];
    }
    return bits;
}

pqa_cpu_result pqa_hqc_decaps(const hqc_set *set, limb *work, const hqc_private_key *key,
                              uint8_t *ss, const uint8_t *ct) {
    const hqc_public_key *const own = &key->public_key;
    const uint8_t *sent_v = ct + set->poly_bytes, *salt = sent_v + set->code_bytes;
    limb *const u = take_polys(set, &work, 1), *const v = take_polys(set, &work, 1);
    uint8_t word[HQC_WORD_ROOM], m[HQC_MESSAGE_ROOM], accepted[SEED], rejected[SEED];

    read_poly(set, u, ct, set->poly_bytes);
    clear_from_bit_n(set, u);
    read_poly(set, v, sent_v, set->code_bytes);
    set->add_product(set, v, u, key->y, work);
    set->kernels->inner_decode(set, word, (const uint8_t *)v);
    set->kernels->outer_decode(set, &own->code, m, word);

    derive_and_encrypt(set, work, own, u, v, accepted, m, salt);
    const size_t ct_bytes = set->poly_bytes + set->code_bytes + SALT;
    hash(set, HASH_J, rejected, (piece[]){{own->hash, SEED}, {key->sigma, set->k}, {ct, ct_bytes}},
         3);
    const limb same =
        zero_mask(difference(u, ct, set->poly_bytes) | difference(v, sent_v, set->code_bytes));
    for (size_t i = 0; i < SEED; i++) {
        ss[i] = (uint8_t)(rejected[i] ^ (same & (accepted[i] ^ rejected[i])));
    }
    return PQA_CPU_OK;
}
