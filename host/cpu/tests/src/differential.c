// usage: differential SET ROUNDS SEED
// Runs both variants of the cpu device beside the golden model, and stops at the first difference.
// Prints how often each operation ended with each result, so that the caller can tell that the
// inputs reached them all.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "forge.h"
#include "golden.h"
#include "inputs.h"

enum { VARIANTS = 2, COIN_BYTES = 32768, POINTS = 4, UNWRITTEN = 0xa5, RESULTS = 64 };

typedef enum { KEYGEN, LOAD_PUBLIC, LOAD_PRIVATE, ENCAPS, DECAPS, SIGN, VERIFY, FITTED } operation;
static const char *const operation_names[] = {"keygen", "load_public", "load_private", "encaps",
                                              "decaps", "sign",        "verify",       "fitted"};

typedef struct outcome {
    golden_result result;
    size_t coin_bytes;
    uint8_t first[BUFFER_BYTES], second[BUFFER_BYTES];
} outcome;

static test_set set;
static unsigned long round_number;
static unsigned long tally[FITTED + 1][RESULTS];
static const pqa_cpu_scheme *variants[VARIANTS];
static uint8_t coin_bytes[COIN_BYTES];

// The keys that were loaded last.
static golden_public_key *golden_public;
static golden_private_key *golden_private;
static _Alignas(64) uint8_t cpu_public[VARIANTS][BUFFER_BYTES], cpu_private[VARIANTS][BUFFER_BYTES];

static void run_golden(outcome *out, operation op, const uint8_t *in, const uint8_t *digest,
                       size_t coin_len) {
    golden_coins coins = {coin_bytes, coin_len, 0};
    switch (op) {
    case KEYGEN:
        out->result = golden_keygen(set.id, out->first, out->second, &coins);
        break;
    case LOAD_PUBLIC:
        golden_free_public(golden_public);
        out->result = golden_load_public(&golden_public, set.id, in);
        break;
    case LOAD_PRIVATE:
        golden_free_private(golden_private);
        out->result = golden_load_private(&golden_private, set.id, in);
        break;
    case ENCAPS:
        out->result = golden_encaps(golden_public, out->first, out->second, &coins);
        break;
    case DECAPS:
        out->result = golden_decaps(golden_private, out->first, in);
        break;
    case SIGN:
        out->result = golden_sign_digest(golden_private, out->first, digest, NULL);
        break;
    default:
        out->result = golden_verify_digest(golden_public, in, digest);
    }
    out->coin_bytes = coins.used;
}

static void run_cpu(outcome *out, int variant, operation op, const uint8_t *in,
                    const uint8_t *digest, size_t coin_len) {
    const pqa_cpu_scheme *cpu = variants[variant];
    buffer_coins coins = coins_from(coin_bytes, coin_len);
    switch (op) {
    case KEYGEN:
        out->result = cpu->keygen(out->first, out->second, &coins.source);
        break;
    case LOAD_PUBLIC:
        random_bytes(cpu_public[variant], cpu->loaded_public_bytes);
        out->result = cpu->load_public(cpu_public[variant], in);
        break;
    case LOAD_PRIVATE:
        random_bytes(cpu_private[variant], cpu->loaded_private_bytes);
        out->result = cpu->load_private(cpu_private[variant], in);
        break;
    case ENCAPS:
        out->result = cpu->encaps(cpu_public[variant], out->first, out->second, &coins.source);
        break;
    case DECAPS:
        out->result = cpu->decaps(cpu_private[variant], out->first, in);
        break;
    case SIGN:
        out->result = cpu->sign(cpu_private[variant], out->first, digest);
        break;
    default:
        out->result = cpu->verify(cpu_public[variant], in, digest);
    }
    if (coins.ran_out && out->result == PQA_CAUSE_DRAW_LIMIT) {
        out->result = GOLDEN_OUT_OF_COINS;
    }
    out->coin_bytes = coins.used;
}

// Comparing whole buffers also catches a write beyond an output's end.
static const char *difference(const outcome *a, const outcome *b) {
    if (a->result != b->result) {
        return "result";
    }
    if (a->result != GOLDEN_OUT_OF_COINS && a->coin_bytes != b->coin_bytes) {
        return "count of coins";
    }
    if (a->result == PQA_CAUSE_NONE && (memcmp(a->first, b->first, BUFFER_BYTES) != 0 ||
                                        memcmp(a->second, b->second, BUFFER_BYTES) != 0)) {
        return "output";
    }
    return NULL;
}

// Returns whether the operation succeeded.
static bool compare(outcome *expected, operation op, const uint8_t *in, const uint8_t *digest,
                    size_t coin_len) {
    memset(expected, UNWRITTEN, sizeof *expected);
    run_golden(expected, op, in, digest, coin_len);
    for (int variant = 0; variant < VARIANTS; variant++) {
        outcome found;
        memset(&found, UNWRITTEN, sizeof found);
        run_cpu(&found, variant, op, in, digest, coin_len);
        const char *what = difference(expected, &found);
        if (what) {
            fprintf(stderr, "%s, round %lu, %s %s: the %s differs (golden result %d, cpu %d)\n",
                    set.name, round_number, variant ? "portable" : "native", operation_names[op],
                    what, expected->result, found.result);
            exit(EXIT_FAILURE);
        }
    }
    tally[op][expected->result - GOLDEN_OUT_OF_COINS]++;
    return expected->result == PQA_CAUSE_NONE;
}

static bool load(operation op, const uint8_t *key) {
    outcome unused;
    return compare(&unused, op, key, NULL, 0);
}

static void flip_a_bit(uint8_t *bytes, size_t len) {
    bytes[random_below(len)] ^= 1U << random_below(8);
}

static void exercise_kem(void) {
    outcome sent, received;
    any_elements(coin_bytes, BUFFER_BYTES / set.w / 4, &set);
    compare(&sent, ENCAPS, NULL, NULL, BUFFER_BYTES);
    compare(&received, ENCAPS, NULL, NULL, sent.coin_bytes - random_below(2));
    compare(&received, DECAPS, sent.first, NULL, 0);
    flip_a_bit(sent.first, set.ct_bytes);
    compare(&received, DECAPS, sent.first, NULL, 0);
    for (uint8_t *next = sent.first; next < sent.first + set.ct_bytes;) {
        next = any_elements(next, set.is_mppk ? 2 : 0, &set);
        next = any_integers(next, 2, 3 * set.w + 2);
    }
    compare(&received, DECAPS, sent.first, NULL, 0);
}

static void exercise_signatures(uint8_t *pk) {
    outcome signature, verdict;
    uint8_t digest[DIGEST_BYTES];
    uint8_t *sig = signature.first;
    any_elements(digest, POINTS, &set);
    compare(&signature, SIGN, NULL, digest, 0);
    compare(&verdict, VERIFY, sig, digest, 0);
    flip_a_bit(sig, set.sig_bytes);
    compare(&verdict, VERIFY, sig, digest, 0);

    any_integers(sig, 2, set.r);
    for (size_t point = 1; point < POINTS; point++) {
        memcpy(sig + point * 2 * set.r, sig, 2 * set.r);
        memcpy(digest + point * set.w, digest, set.w);
    }
    fit_key_to_signature(pk, sig, digest, &set);
    if (load(LOAD_PUBLIC, pk)) {
        compare(&verdict, FITTED, sig, digest, 0);
    }
}

static void exercise(uint8_t *pk, const uint8_t *sk) {
    const bool has_public = load(LOAD_PUBLIC, pk);
    if (!load(LOAD_PRIVATE, sk) || !has_public) {
        return;
    }
    if (set.sig_bytes) {
        exercise_signatures(pk);
    } else {
        exercise_kem();
    }
}

static void try_generated_keys(void) {
    outcome keys, unused;
    const size_t elements = 2 * (set.lambda + 1) + (set.n + 1) * set.m;
    uint8_t *next = any_elements(coin_bytes, elements, &set);
    uint8_t *first_unit = next + set.r;
    next = any_integers(next, set.rings + 2, set.r);
    if (round_number % 2) { // often passes the sieve, and so makes the cpu device read coins twice
        memset(first_unit, 0, set.r);
    }
    next = any_elements(next, 2, &set);
    random_bytes(next, BUFFER_BYTES / 4);
    if (compare(&keys, KEYGEN, NULL, NULL, BUFFER_BYTES)) {
        compare(&unused, KEYGEN, NULL, NULL, keys.coin_bytes - random_below(2));
        exercise(keys.first, keys.second);
    }
}

// Elements for a key, which are seldom p or more.
static uint8_t *key_elements(uint8_t *out, size_t count, bool valid) {
    for (size_t i = 0; i < count; i++, out += set.w) {
        any_elements(out, 1, &set);
        if (valid || random_below(4) != 0) {
            clamp_element(out, &set);
        }
    }
    return out;
}

// Keys that no key generation would make, of which some are malformed.
static void try_arbitrary_keys(void) {
    uint8_t pk[BUFFER_BYTES], sk[BUFFER_BYTES];
    const bool valid = random_below(2);
    uint8_t *next = key_elements(sk, 2 * (set.lambda + 1), valid);
    for (size_t side = 0; side < 2; side++) {
        if (side < set.rings) {
            any_integers(next, 1, set.r);
            next[0] |= valid || random_below(4) != 0;
            next[set.r - 1] |= (valid || random_below(4) != 0) << 7;
            next += set.r;
        }
        any_integers(next, 1, set.r);
        if (random_below(8) == 0) { // W = S or S - 1, when the modulus comes just before
            memcpy(next, next - set.r, set.r);
            next[0] ^= random_below(2);
        } else if (valid) {
            next[set.r - 1] &= 0x7f;
        }
        next += set.r;
    }

    if (set.sig_bytes) {
        next = pk;
        for (size_t side = 0; side < 2; side++) {
            next = key_elements(next, 1, valid);
            for (size_t pair = 0; pair < 3 * set.m; pair++) {
                next = any_integers(key_elements(next, 1, valid), 1, set.barrett_bytes);
            }
        }
    } else {
        next = key_elements(pk, set.is_mppk ? 2 * (set.n + set.lambda - 1) * set.m : 0, valid);
        any_integers(next, (size_t)(pk + set.pk_bytes - next) / set.r, set.r);
    }
    exercise(pk, sk);
}

// A run of zeros that starts at a draw rejects it until the run ends. Each kind of draw gets runs
// that end on either side of the limit.
static void try_stuck_coins(void) {
    const size_t widths[] = {2 * (set.lambda + 1) * set.w, set.r, set.w};
    outcome keys, unused;
    uint8_t good[BUFFER_BYTES];
    random_bytes(good, sizeof good);
    memcpy(coin_bytes, good, sizeof good);
    compare(&keys, KEYGEN, NULL, NULL, sizeof good);
    const size_t beta = set.sig_bytes ? set.w : 0;
    const size_t starts[] = {0, keys.coin_bytes - beta - set.r, keys.coin_bytes - beta};
    for (size_t kind = 0; kind < 3; kind++) {
        for (size_t run = PQA_WIRE_DRAW_LIMIT - 2; run <= PQA_WIRE_DRAW_LIMIT; run++) {
            const size_t start = starts[kind], len = run * widths[kind];
            memcpy(coin_bytes, good, start);
            memset(coin_bytes + start, 0, len);
            memcpy(coin_bytes + start + len, good + start, sizeof good - start);
            compare(&unused, KEYGEN, NULL, NULL, sizeof good + len);
        }
    }
    memset(coin_bytes, 0xff, COIN_BYTES);
    compare(&unused, KEYGEN, NULL, NULL, COIN_BYTES);
    memcpy(coin_bytes, good, sizeof good);
    for (size_t len = 0; len < keys.coin_bytes; len++) {
        compare(&unused, KEYGEN, NULL, NULL, len);
    }
}

int main(int argc, char **argv) {
    set = find_set(argc == 4 ? argv[1] : "");
    if (!set.name) {
        fputs("usage: differential SET ROUNDS SEED\n", stderr);
        return EXIT_FAILURE;
    }
    const unsigned long rounds = strtoul(argv[2], NULL, 0);
    const uint64_t seed = strtoull(argv[3], NULL, 0);
    for (int variant = 0; variant < VARIANTS; variant++) {
        variants[variant] = pqa_cpu_scheme_find(set.id, variant);
    }
    seed_inputs(seed, 0);
    try_stuck_coins();
    for (round_number = 1; round_number <= rounds; round_number++) {
        seed_inputs(seed << 32 ^ round_number, round_number % 9);
        try_generated_keys();
        try_arbitrary_keys();
    }
    for (int op = KEYGEN; op <= FITTED; op++) {
        for (int i = 0; i < RESULTS; i++) {
            if (tally[op][i] != 0) {
                printf("%s %d %lu\n", operation_names[op], i + GOLDEN_OUT_OF_COINS, tally[op][i]);
            }
        }
    }
    return EXIT_SUCCESS;
}
