// usage: smes_differential SET ROUNDS SEED
// Runs both variants of SMES on the cpu device, and the linear algebra beneath them, beside the
// golden model, and stops at the first difference. Prints how often each outcome was reached.
#include <stdio.h>
#include <stdlib.h>

#include "cpu/smes/smes.h"
#include "golden.h"
#include "inputs.h"
#include "pqa_set_table.h"

enum { VARIANTS = 2, KEY_BYTES = 2400000, COIN_BYTES = 7200000, MAX_BATCH = SMES_MAX_BATCH };
enum { ITEM_BYTES = GF31_BYTES * SMES_MAX_M + SMES_HASH_BYTES };

#define EXPECT(condition)                                                                          \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(EXIT_FAILURE)))

static unsigned set_id;
static size_t s, n, m, pk_bytes, sk_bytes, ct_bytes;
static const pqa_cpu_scheme *variants[VARIANTS];
static uint8_t coins[COIN_BYTES], pk[KEY_BYTES], sk[KEY_BYTES];
static golden_public_key *golden_public;
static golden_private_key *golden_private;
static void *cpu_public[VARIANTS], *cpu_private[VARIANTS];

static void reached(const char *what, int outcome) {
    printf("%s %d\n", what, outcome);
}

// With a chance of `edge_eighths` in 8, a value at the edge of the stored or the centred range.
static uint32_t any_element(unsigned edge_eighths) {
    static const uint32_t edges[] = {0, 0, 0, 1, GF31_Q - 1, GF31_HALF, GF31_HALF + 1};
    return random_below(8) < edge_eighths ? edges[random_below(7)] : random_below(GF31_Q);
}

static void put(uint8_t *bytes, size_t index, uint32_t value) {
    memcpy(bytes + GF31_BYTES * index, &value, GF31_BYTES);
}

static void fill(uint8_t *bytes, size_t count, unsigned edge_eighths) {
    for (size_t i = 0; i < count; i++) {
        put(bytes, i, any_element(edge_eighths));
    }
}

static gf31 centred(uint32_t stored) {
    return stored > GF31_HALF ? (gf31)stored - GF31_Q : (gf31)stored;
}

// The longest sums of the largest products of each sign, where a bound that is wrong would show.
static void try_longest_sums(void) {
    static gf31 matrix[GF31_MAX_TERMS * GF31_LANES], factors[GF31_MAX_TERMS];
    const uint32_t values[GF31_LANES] = {GF31_HALF, GF31_HALF + 1, 0,
                                         1,         GF31_Q - 1,    any_element(0)};
    const uint32_t factor = random_below(2) ? GF31_HALF : any_element(4), addend = any_element(4);
    const uint32_t count = random_below(2) ? GF31_MAX_TERMS : random_below(GF31_MAX_TERMS);
    for (size_t i = 0; i < GF31_MAX_TERMS * GF31_LANES; i++) {
        matrix[i] = centred(values[i % GF31_LANES]);
        factors[i / GF31_LANES] = centred(factor);
    }
    EXPECT(gf31_invert(centred(factor)) == centred(golden_gf31_inverse(factor)));
    for (int variant = 0; variant < VARIANTS; variant++) {
        gf31 sums[GF31_LANES], scaled[GF31_LANES], doubled[GF31_LANES];
        for (size_t j = 0; j < GF31_LANES; j++) {
            sums[j] = centred(addend);
        }
        const gf31_kernels *kernels = gf31_best_kernels(variant);
        kernels->combine(sums, sums, GF31_LANES, matrix, GF31_LANES, factors, count);
        kernels->scale(scaled, matrix, GF31_LANES, factors[0]);
        memcpy(doubled, matrix, sizeof doubled);
        kernels->cancel(doubled, GF31_LANES, 0, (gf31[]){-factors[0]}, 1, matrix, factors[0]);
        for (size_t j = 0; j < GF31_LANES; j++) {
            const uint32_t product = golden_gf31_mul_add(values[j], factor, 0);
            EXPECT(scaled[j] == centred(product));
            EXPECT(doubled[j] == centred(golden_gf31_mul_add(product, 2, 0)));
            EXPECT(sums[j] == centred(golden_gf31_mul_add(product, count, addend)));
        }
    }
}

// Sparse matrices need row exchanges, and a copied column puts the free variable anywhere.
static void try_elimination(size_t order) {
    static uint32_t matrix[SMES_MAX_N * SMES_MAX_N], line[SMES_MAX_N];
    static gf31 work[VARIANTS][2][SMES_MAX_N * SMES_N_ROOM];
    const size_t width = GF31_PADDED(order), zero_eighths = random_below(8);
    const size_t from = random_below(order), to = random_below(order);
    memset(work, 0, sizeof work);
    for (size_t i = 0; i < order; i++) {
        uint32_t *row = matrix + i * order;
        for (size_t j = 0; j < order; j++) {
            row[j] = random_below(8) < zero_eighths ? 0 : any_element(2);
        }
        row[to] = row[from];
        for (size_t j = 0; j < order; j++) {
            work[0][0][i * width + j] = work[0][1][i * width + j] = centred(row[j]);
        }
    }
    memcpy(work[1], work[0], sizeof work[0]);
    const size_t nullity = order - golden_gf31_reduce(matrix, order, order);
    golden_gf31_kernel(line, matrix, order, order);
    for (int variant = 0; variant < VARIANTS; variant++) {
        const gf31_kernels *kernels = gf31_best_kernels(variant);
        gf31 v[SMES_N_ROOM];
        EXPECT(!pqa_gf31_solve(kernels, work[variant][0], order, width) == (nullity != 0));
        EXPECT(!pqa_gf31_find_line(kernels, v, work[variant][1], order) == (nullity != 1));
        for (size_t j = 0; nullity == 1 && j < order; j++) {
            EXPECT(v[j] == centred(line[j]));
        }
    }
    reached("nullity", nullity < 2 ? (int)nullity : 2);
}

static golden_result as_golden(pqa_cpu_result cause, const buffer_coins *source) {
    return source->ran_out && cause == PQA_CPU_DRAW_LIMIT ? GOLDEN_OUT_OF_COINS : (int)cause;
}

static void try_keygen(size_t coin_len) {
    static uint8_t found_pk[KEY_BYTES], found_sk[KEY_BYTES];
    golden_coins given = {coins, coin_len, 0};
    const golden_result result = golden_keygen(set_id, pk, sk, &given);
    for (int variant = 0; variant < VARIANTS; variant++) {
        buffer_coins source = coins_from(coins, coin_len);
        const pqa_cpu_result cause = variants[variant]->keygen(found_pk, found_sk, &source.source);
        EXPECT(as_golden(cause, &source) == result);
        EXPECT(source.ran_out || source.used == given.used);
        EXPECT(cause || (!memcmp(found_pk, pk, pk_bytes) && !memcmp(found_sk, sk, sk_bytes)));
    }
    reached("keygen", result);
}

static void load_keys(void) {
    golden_free_public(golden_public);
    golden_free_private(golden_private);
    const golden_result public_result = golden_load_public(&golden_public, set_id, pk);
    const golden_result private_result = golden_load_private(&golden_private, set_id, sk);
    for (int variant = 0; variant < VARIANTS; variant++) {
        EXPECT((int)variants[variant]->load_public(cpu_public[variant], pk) == public_result);
        EXPECT((int)variants[variant]->load_private(cpu_private[variant], sk) == private_result);
    }
    reached("load_public", public_result);
    reached("load_private", private_result);
}

static void try_bad_keys(void) {
    static const uint32_t too_large[] = {GF31_Q, 1U << 31, UINT32_MAX};
    const size_t ends[] = {sk_bytes / GF31_BYTES, m * (m + 1 + n), m * (m + 1)};
    for (size_t i = 0; i < 3; i++) {
        const size_t in_pk =
            i == 0 ? pk_bytes / GF31_BYTES - 1 : random_below(pk_bytes / GF31_BYTES);
        put(pk, in_pk, too_large[i]);
        put(sk, ends[i] - 1, too_large[i]);
        load_keys();
        put(pk, in_pk, 0);
        put(sk, ends[i] - 1, 0);
    }
}

static void try_decaps(const uint8_t *ct) {
    uint8_t ss[2][SMES_HASH_BYTES], preimages[2][2 * GF31_BYTES * SMES_MAX_N];
    const golden_result opened = golden_decaps(golden_private, ss[0], ct);
    const golden_result inverted = golden_smes_invert(golden_private, preimages[0], ct);
    for (int variant = 0; variant < VARIANTS; variant++) {
        EXPECT((int)variants[variant]->decaps(cpu_private[variant], ss[1], ct) == opened);
        EXPECT(opened || !memcmp(ss[0], ss[1], SMES_HASH_BYTES));
        EXPECT((int)variants[variant]->invert(cpu_private[variant], preimages[1], ct) == inverted);
        EXPECT(inverted || !memcmp(preimages[0], preimages[1], 2 * GF31_BYTES * n));
    }
    reached("decaps", opened);
    reached("invert", inverted);
}

static void try_kem(size_t count, unsigned edge_eighths) {
    uint8_t ct[2][MAX_BATCH * ITEM_BYTES], ss[2][MAX_BATCH * SMES_HASH_BYTES];
    const size_t len = count * n * GF31_BYTES;
    golden_coins given = {coins, len, 0};
    fill(coins, count * n, edge_eighths);
    coins[random_below(count * n) * GF31_BYTES + 3] |= 0x80;
    put(coins, random_below(2 * count * n), GF31_Q);
    for (size_t i = 0; i < count; i++) {
        EXPECT(!golden_encaps(golden_public, ct[0] + i * ct_bytes, ss[0] + i * SMES_HASH_BYTES,
                              &given));
    }
    const golden_result mapped = golden_smes_map(golden_public, ct[1], coins);
    for (int variant = 0; variant < VARIANTS; variant++) {
        const pqa_cpu_scheme *cpu = variants[variant];
        buffer_coins source = coins_from(coins, len), too_few = coins_from(coins, len - 1);
        EXPECT((int)cpu->map(cpu_public[variant], ct[1], coins) == mapped);
        EXPECT(mapped || !memcmp(ct[0], ct[1], GF31_BYTES * m));
        EXPECT(!cpu->encaps_batch(cpu_public[variant], count, ct[1], ss[1], &source.source));
        EXPECT(!memcmp(ct[0], ct[1], count * ct_bytes));
        EXPECT(!memcmp(ss[0], ss[1], count * SMES_HASH_BYTES) && source.used == len);
        EXPECT(cpu->encaps_batch(cpu_public[variant], count, ct[1], ss[1], &too_few.source));
    }
    reached("map", mapped);
    try_decaps(ct[0]);
    ct[0][random_below(2) ? ct_bytes - 1 : random_below(ct_bytes)] ^= 1U << random_below(8);
    try_decaps(ct[0]);
}

// With T the identity, u is x. Edge values then make A(u) singular or need row exchanges. If B's
// first s rows only read u_1, B(u) is singular whenever that is 0.
static void plan_transparent_key(size_t t_start) {
    memset(coins + GF31_BYTES * t_start, 0, GF31_BYTES * n * (n + 1));
    for (size_t i = 0; i < n; i++) {
        put(coins, t_start + i * (n + 2), 1);
    }
    for (size_t i = 0; i < s; i++) {
        memset(coins + GF31_BYTES * (i * n + 1), 0, GF31_BYTES * (n - 1));
    }
}

int main(int argc, char **argv) {
#define MATCH(id, name, side)                                                                      \
    if (argc == 4 && strcmp(argv[1], name) == 0) {                                                 \
        set_id = (id), s = (side);                                                                 \
    }
    PQA_SMES_SETS(MATCH)
    if (s == 0) {
        fputs("usage: smes_differential SET ROUNDS SEED\n", stderr);
        return EXIT_FAILURE;
    }
    n = s * s, m = 2 * n;
    pk_bytes = GF31_BYTES * m * (n + 1) * (n + 2) / 2;
    sk_bytes = GF31_BYTES * (m * (m + 1) + m * n + n * (n + 1));
    ct_bytes = GF31_BYTES * m + SMES_HASH_BYTES;
    for (int variant = 0; variant < VARIANTS; variant++) {
        variants[variant] = pqa_cpu_scheme_find(set_id, variant);
        cpu_public[variant] = aligned_alloc(32, variants[variant]->loaded_public_bytes);
        cpu_private[variant] = aligned_alloc(32, variants[variant]->loaded_private_bytes);
    }
    const unsigned long rounds = strtoul(argv[2], NULL, 0);
    seed_inputs(strtoull(argv[3], NULL, 0), 0);

    const size_t t_start = m * n + m * (m + 1);
    random_bytes(coins, GF31_BYTES * t_start);
    const size_t t_bytes = GF31_BYTES * n * (n + 1);
    try_keygen(sk_bytes + PQA_WIRE_DRAW_LIMIT * t_bytes); // every T is zero
    try_keygen(sk_bytes - 1);
    for (int transparent = 0; transparent < 2; transparent++) {
        random_bytes(coins, 2 * sk_bytes);
        if (transparent) {
            plan_transparent_key(t_start);
        } else {
            memset(coins + GF31_BYTES * m * n, 0, GF31_BYTES * m); // S is drawn twice
        }
        try_keygen(2 * sk_bytes);
        load_keys();
        for (unsigned round = 0; round < rounds; round++) {
            try_kem(round % 4 == 0 ? 1 + round / 4 % MAX_BATCH : 1, round % 9);
            try_elimination(round % 8 == 0 ? n : 1 + random_below(20));
            try_longest_sums();
        }
    }
    try_bad_keys();
    return EXIT_SUCCESS;
}
