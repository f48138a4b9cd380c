// usage: differential SET PART ROUNDS SEED
// Runs one part of HQC on the cpu device beside the golden model, at every level of code that this
// processor has, and stops at the first difference. Prints each kind of case that it met.
#include <stdio.h>
#include <stdlib.h>

#include "cpu/hqc/hqc.h"
#include "cpu/tests/src/inputs.h"
#include "hqc/hqc.h"

enum { SEED = PQA_HQC_SEED_BYTES, SALT = PQA_HQC_SALT_BYTES, INNER = PQA_HQC_INNER_BYTES };

#define EXPECT(condition)                                                                          \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "level %d, line %d: %s\n", level, __LINE__, #condition),       \
                    exit(EXIT_FAILURE)))

static hqc_level level;
static hqc_set set;
static const hqc_parameters *golden;
// Of the exact size, so that AddressSanitizer sees any overrun.
static limb *work;

static void reached(const char *what, size_t value) {
    printf("%s %zu\n", what, value);
}

static limb *new_polys(size_t count) {
    return must_exist(aligned_alloc(HQC_VECTOR_BYTES, count * set.limbs * LIMB_BYTES));
}

static void flip(uint8_t *bytes, size_t bit) {
    bytes[bit / 8] ^= 1u << bit % 8;
}

// ---- The product ----

static bool holds_exactly(const limb *poly, const uint8_t *expected) {
    uint8_t padded[HQC_POLY_ROOM * LIMB_BYTES] = {0};
    memcpy(padded, expected, set.poly_bytes);
    return memcmp(poly, padded, set.limbs * LIMB_BYTES) == 0;
}

static void fill_poly(limb *poly, bool all_ones) {
    uint8_t *bytes = memset(poly, 0, set.limbs * LIMB_BYTES);
    random_bytes(bytes, set.poly_bytes);
    memset(bytes, UINT8_MAX, all_ones ? set.poly_bytes : 0);
    bytes[set.n / 8] &= (1u << set.n % 8) - 1;
}

// Two dense factors, which no operation has: a sparse one leaves most partial products zero.
static void try_product(size_t round) {
    static uint32_t positions[UINT16_MAX];
    uint8_t expected[HQC_MAX_POLY_BYTES];
    limb *const a = new_polys(1), *const b = new_polys(1), *const sum = new_polys(1);
    limb *const scratch = new_polys(HQC_SCRATCH_POLYS);
    fill_poly(a, round == 1 || round == 2);
    fill_poly(b, round == 1 || round == 3);
    fill_poly(sum, false);
    size_t weight = 0;
    for (uint32_t i = 0; i < set.n; i++) {
        positions[weight] = i;
        weight += b[i / LIMB_BITS] >> i % LIMB_BITS & 1;
    }
    hqc_multiply(golden, expected, (const uint8_t *)a, positions, weight);
    for (size_t i = 0; i < set.poly_bytes; i++) {
        expected[i] ^= ((const uint8_t *)sum)[i];
    }
    set.add_product(&set, sum, a, b, scratch);
    EXPECT(holds_exactly(sum, expected));
    reached("product", 0);
    free(a), free(b), free(sum), free(scratch);
}

// ---- The samplers, on streams that no hash would give ----

enum { CANDIDATES = 40 * PQA_SHAKE256_RATE };
static uint8_t chosen[3 * CANDIDATES];
static size_t chosen_read;

static void next_chosen_block(uint64_t *lanes) {
    memcpy(lanes, chosen + chosen_read, PQA_SHAKE256_RATE);
    chosen_read += PQA_SHAKE256_RATE;
}

static pqa_sponge chosen_stream(void) {
    chosen_read = 0;
    return (pqa_sponge){
        .permute = next_chosen_block, .rate = PQA_SHAKE256_RATE, .position = PQA_SHAKE256_RATE};
}

static void expect_list(const hqc_list *list, const uint32_t *positions, size_t weight) {
    uint8_t expected[HQC_MAX_POLY_BYTES] = {0};
    for (size_t i = 0; i < weight; i++) {
        EXPECT(list->at[i] == positions[i]);
    }
    hqc_add_list(expected, positions, weight);
    limb *const poly = memset(new_polys(1), UINT8_MAX, set.limbs * LIMB_BYTES);
    set.kernels->spread(&set, poly, list, weight);
    EXPECT(holds_exactly(poly, expected));
    free(poly);
}

static void try_key_lists(size_t round) {
    const uint32_t n = set.n, limit = set.candidate_limit;
    const uint32_t edges[] = {0, n - 1, n, limit - n, limit - 1, limit, 0xffffff};
    static uint32_t z[CANDIDATES];
    for (size_t i = 0; i < CANDIDATES; i++) {
        z[i] = random_below(1 << 24);
        if (i > 0 && random_below(16) < round % 8) {
            const uint32_t repeat = z[random_below(i)] % n + n * random_below(limit / n);
            z[i] = random_below(2) ? repeat : edges[random_below(sizeof edges / sizeof *edges)];
        }
        memcpy(chosen + 3 * i, &z[i], 3);
    }
    uint32_t y[HQC_MAX_WEIGHT], x[HQC_MAX_WEIGHT];
    size_t read = hqc_key_list(golden, y, chosen, CANDIDATES);
    read += hqc_key_list(golden, x, chosen + 3 * read, CANDIDATES - read);

    hqc_list cpu_y, cpu_x;
    pqa_sponge stream = chosen_stream();
    pqa_hqc_key_lists(&set, &cpu_y, &cpu_x, &stream);
    expect_list(&cpu_y, y, set.w);
    expect_list(&cpu_x, x, set.w);
    // The stream is read to the same place unless the fixed number of candidates falls short.
    const size_t always = 2 * set.w + PQA_HQC_SPARE_CANDIDATES;
    EXPECT(chosen_read - PQA_SHAKE256_RATE + stream.position ==
           3 * (read > always ? read : always));
    reached("short", read > always);
}

// Positions crowd into the first few places, where a replacement is itself repeated.
static void try_noise_list(size_t round) {
    const size_t crowds[] = {set.n, 4 * set.r, set.r, 2, 1}, crowd = crowds[round % 5];
    for (size_t i = 0; i < set.r; i++) {
        const uint64_t offset = random_below(crowd < set.n - i ? crowd : set.n - i);
        const uint32_t least = ((offset << 32) + set.n - i - 1) / (set.n - i);
        const uint32_t z = random_below(16) == 0 ? UINT32_MAX : least - (offset && round % 2);
        memcpy(chosen + 4 * i, &z, 4);
    }
    uint32_t positions[HQC_MAX_WEIGHT];
    hqc_noise_list(golden, positions, chosen);
    hqc_list list;
    pqa_sponge stream = chosen_stream();
    pqa_hqc_noise_list(&set, &list, &stream);
    expect_list(&list, positions, set.r);
    reached("noise", 0);
}

// ---- The decoders ----

// Blocks from clean to random, and mixtures of two codewords, whose peaks tie.
static void try_inner_code(size_t round) {
    const size_t block_bytes = INNER * set.copies;
    uint8_t *const noisy = must_exist(malloc(set.code_bytes)), word[HQC_MAX_N1];
    for (size_t i = 0; i < set.n1; i++) {
        uint8_t *block = noisy + i * block_bytes, first[INNER], second[INNER];
        hqc_inner_encode(first, (uint8_t)(round / 3 * set.n1 + i));
        hqc_inner_encode(second, (uint8_t)random_below(256));
        for (size_t j = 0; j < block_bytes; j++) {
            const bool is_mixed = round % 3 == 1 && j % INNER < INNER / 2;
            block[j] = (is_mixed ? second : first)[j % INNER];
        }
        for (size_t flips = round % 3 == 2 ? random_below(16 * block_bytes) : 0; flips--;) {
            flip(block, random_below(8 * block_bytes));
        }
    }
    set.kernels->inner_decode(&set, word, noisy);
    for (size_t i = 0; i < set.n1; i++) {
        EXPECT(word[i] == hqc_inner_decode(golden, noisy + i * block_bytes));
        reached("byte", word[i]);
    }
    free(noisy);
}

// The wrong bytes are anywhere, or together at the start, or together at the end.
static void add_errors(uint8_t *word, size_t count, size_t round) {
    bool is_wrong[HQC_MAX_N1] = {0};
    const uint8_t same_value = round % 2 ? 0 : 1 + random_below(255);
    for (size_t made = 0; made < count;) {
        const size_t places[] = {made, set.n1 - 1 - made};
        const size_t at = round % 7 < 2 ? places[round % 7] : random_below(set.n1);
        if (!is_wrong[at]) {
            is_wrong[at] = true;
            word[at] ^= same_value ? same_value : 1 + random_below(255);
            made++;
        }
    }
}

// Errors whose first syndromes are zero, so that the locator grows by many terms in one step: a
// multiple of (Y + alpha) ... (Y + alpha^zeros).
static void add_hidden_errors(uint8_t *word, size_t zeros) {
    uint8_t errors[HQC_MAX_N1] = {0}, root = 1;
    errors[random_below(set.n1 - zeros)] = 1 + random_below(255);
    while (zeros-- > 0) {
        root = hqc_field_multiply(root, 3);
        for (size_t j = set.n1; j-- > 0;) {
            errors[j] = hqc_field_multiply(errors[j], root) ^ (j > 0 ? errors[j - 1] : 0);
        }
    }
    for (size_t j = 0; j < set.n1; j++) {
        word[j] ^= errors[j];
    }
}

static void try_outer_code(size_t round) {
    hqc_code code;
    set.kernels->prepare_code(&set, &code);
    uint8_t *const m = must_exist(malloc(set.k)), *const decoded = must_exist(malloc(set.k));
    uint8_t *const word = must_exist(malloc(set.n1)), codeword[HQC_MAX_N1], expected[HQC_MAX_K];
    random_bytes(m, set.k);
    memset(m, round == 1 ? UINT8_MAX : 0, round < 2 ? set.k : 0);
    hqc_outer_encode(golden, codeword, m);
    set.kernels->outer_encode(&set, &code, word, m);
    EXPECT(memcmp(word, codeword, set.n1) == 0);

    for (size_t count = 0; count <= set.n1; count++) {
        add_errors(memcpy(word, codeword, set.n1), count, round);
        set.kernels->outer_decode(&set, &code, decoded, word);
        const bool is_near = hqc_outer_decode(golden, expected, word, &(hqc_correction){0});
        EXPECT(!is_near || memcmp(decoded, expected, set.k) == 0);
        EXPECT(count > set.t || (is_near && memcmp(decoded, m, set.k) == 0));
        reached(is_near ? "corrected" : "beyond", count);
    }
    for (size_t zeros = 1; zeros < set.t; zeros++) {
        add_hidden_errors(memcpy(word, codeword, set.n1), zeros);
        set.kernels->outer_decode(&set, &code, decoded, word);
        EXPECT(memcmp(decoded, m, set.k) == 0);
    }
    free(m), free(decoded), free(word);
}

// ---- Whole operations ----

static hqc_public_key public_key;
static hqc_private_key private_key;

static void try_keygen(uint8_t *pk, uint8_t *sk, const uint8_t *seed) {
    uint8_t expected_pk[SEED + HQC_MAX_POLY_BYTES], expected_sk[SEED];
    buffer_coins coins = coins_from(seed, SEED - 1);
    EXPECT(pqa_hqc_keygen(&set, work, pk, sk, &coins.source) == PQA_CPU_DRAW_LIMIT);
    coins = coins_from(seed, SEED + 1);
    EXPECT(pqa_hqc_keygen(&set, work, pk, sk, &coins.source) == PQA_CPU_OK && coins.used == SEED);
    EXPECT(golden_keygen(golden->id, expected_pk, expected_sk, &(golden_coins){seed, SEED, 0}) ==
           0);
    EXPECT(memcmp(pk, expected_pk, SEED + set.poly_bytes) == 0 && !memcmp(sk, expected_sk, SEED));

    for (size_t spare = set.n; spare < 8 * set.poly_bytes; spare++) {
        golden_public_key *refused;
        flip(expected_pk + SEED, spare);
        EXPECT(pqa_hqc_load_public(&set, &public_key, expected_pk) == PQA_CPU_KEY_SPARE_BIT);
        EXPECT(golden_load_public(&refused, golden->id, expected_pk) == PQA_CAUSE_KEY_SPARE_BIT);
        flip(expected_pk + SEED, spare);
    }
}

static void try_encaps(uint8_t *ct, uint8_t *ss, size_t ct_bytes, const uint8_t *pk,
                       const uint8_t *m_and_salt) {
    const size_t len = set.k + SALT;
    uint8_t expected_ct[HQC_MAX_CT_BYTES], expected_ss[SEED];
    golden_public_key *key;
    EXPECT(golden_load_public(&key, golden->id, pk) == 0);
    EXPECT(golden_encaps(key, expected_ct, expected_ss, &(golden_coins){m_and_salt, len, 0}) == 0);
    golden_free_public(key);

    EXPECT(pqa_hqc_load_public(&set, &public_key, pk) == PQA_CPU_OK);
    buffer_coins coins = coins_from(m_and_salt, len - 1);
    EXPECT(pqa_hqc_encaps(&set, work, &public_key, ct, ss, &coins.source) == PQA_CPU_DRAW_LIMIT);
    coins = coins_from(m_and_salt, len + 1);
    EXPECT(pqa_hqc_encaps(&set, work, &public_key, ct, ss, &coins.source) == PQA_CPU_OK);
    EXPECT(coins.used == len && !memcmp(ct, expected_ct, ct_bytes) &&
           !memcmp(ss, expected_ss, SEED));
}

// Returns whether the ciphertext gave the sender's secret.
static bool try_decaps(const golden_private_key *key, const uint8_t *ct, const uint8_t *sent) {
    uint8_t ss[SEED], expected[SEED];
    EXPECT(golden_decaps(key, expected, ct) == 0);
    EXPECT(pqa_hqc_decaps(&set, work, &private_key, ss, ct) == PQA_CPU_OK);
    EXPECT(memcmp(ss, expected, SEED) == 0);
    const bool accepted = memcmp(ss, sent, SEED) == 0;
    reached("accepted", accepted);
    return accepted;
}

static void try_kem(size_t round) {
    const size_t u_bits = 8 * set.poly_bytes, v_end = u_bits + 8 * set.code_bytes;
    const size_t ct_bytes = v_end / 8 + SALT;
    uint8_t *const pk = must_exist(malloc(SEED + set.poly_bytes)), sk[SEED], ss[SEED];
    uint8_t *const ct = must_exist(malloc(ct_bytes)), coins[SEED + HQC_MAX_K + SALT + 1];
    random_bytes(coins, sizeof coins);
    memset(coins, round == 1 ? UINT8_MAX : 0, round < 2 ? sizeof coins : 0);
    // Nothing may rely on what a handle or the work memory held before.
    random_bytes((uint8_t *)&public_key, sizeof public_key);
    random_bytes((uint8_t *)&private_key, sizeof private_key);
    random_bytes((uint8_t *)work, HQC_WORK_POLYS * set.limbs * LIMB_BYTES);
    try_keygen(pk, sk, coins);
    try_encaps(ct, ss, ct_bytes, pk, coins + SEED);

    golden_private_key *key;
    EXPECT(golden_load_private(&key, golden->id, sk) == 0);
    EXPECT(pqa_hqc_load_private(&set, work, &private_key, sk) == PQA_CPU_OK);
    EXPECT(try_decaps(key, ct, ss));
    // One wrong bit leaves m as it was, so only the comparison can notice.
    const size_t bits[] = {0,      set.n - 1, set.n, u_bits - 1,
                           u_bits, v_end - 1, v_end, random_below(8 * ct_bytes)};
    for (size_t i = 0; i < sizeof bits / sizeof *bits; i++) {
        flip(ct, bits[i]);
        EXPECT(!try_decaps(key, ct, ss));
        flip(ct, bits[i]);
    }
    random_bytes(ct, ct_bytes);
    memset(ct, round == 1 ? UINT8_MAX : 0, round < 2 ? ct_bytes : 0);
    EXPECT(!try_decaps(key, ct, ss));
    golden_free_private(key);
    free(pk), free(ct);
}

static unsigned id_of(const char *wanted) {
#define MATCH(id, name, ...) strcmp(wanted, name) == 0 ? (id):
    return PQA_HQC_SETS(MATCH) 0;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(size_t round);
    } parts[] = {{"product", try_product},  {"key", try_key_lists},    {"noise", try_noise_list},
                 {"inner", try_inner_code}, {"outer", try_outer_code}, {"kem", try_kem}};
    EXPECT(argc == 5 && id_of(argv[1]));
    size_t part = 0;
    while (strcmp(parts[part].name, argv[2]) != 0) {
        EXPECT(++part < sizeof parts / sizeof *parts);
    }
    golden = hqc_parameters_of(id_of(argv[1]));
    seed_inputs(strtoull(argv[4], NULL, 0), 0);
    for (int next = HQC_PORTABLE; next <= (int)pqa_hqc_best_level(); next++) {
        level = (hqc_level)next;
        set = pqa_hqc_set(golden->id, level);
        work = new_polys(HQC_WORK_POLYS);
        for (size_t round = 0; round < strtoull(argv[3], NULL, 0); round++) {
            parts[part].run(round);
        }
        free(work);
    }
    return EXIT_SUCCESS;
}
