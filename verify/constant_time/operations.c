// usage: valgrind operations [--plant=branch|address|verdict] SET...
//
// Runs everything that the cpu device does with a secret through the library's public calls, in its
// native and its portable code. Prints a line for each step, with the number of Valgrind's reports.
#include <stdlib.h>
#include <string.h>

#include "cpu/ntru/ntru.h"
#include "pqa_set_table.h"
#include "pqaccel.h"
#include "secrecy.h"
#include "sets.h"

enum {
    BATCH = 3,
    MESSAGE_BYTES = 100,
    ZERO_RUN_BYTES = 64,
    // For any output but a key, a sealed file too, and for the coins of an HPPK key.
    ROOM = 3 * PQA_MOST_OUTPUT_BYTES + 4096,
};

static const pqa_set *set;
static const char *variant;
static pqa_device *device;
static pqa_key *public_key, *private_key;
static uint8_t *pk, *sk;
static uint8_t sent[ROOM], secret[ROOM], received[ROOM];

static void require(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "%s, %s: %s. %s\n", set->name, variant, what, pqa_last_error(device));
    exit(2);
}

#define SUCCEEDS(call) require((call) == PQA_OK, #call " failed")
// Valgrind is silent about a secret that it has lost track of.
#define STILL_SECRET(bytes, len) require(holds_secret(bytes, len), #bytes " is not marked secret")

static void step(const char *name, void (*run)(void)) {
    const unsigned before = reports_so_far();
    run();
    printf("%s %s %s %u\n", set->name, variant, name, reports_so_far() - before);
    fflush(stdout);
}

// ---- Keys ----

// Sets the secret bytes of a private key to `fill`, unless that is negative, and marks them.
static void mark_private_key(uint8_t *key, size_t len, int fill) {
    const size_t start = pqa_set_entry_of(set)->public_part_start;
    const size_t end = pqa_set_entry_of(set)->public_part_end;
    mark_public(key, len);
    if (fill >= 0) {
        memset(key, fill, start);
        memset(key + end, fill, len - end);
    }
    mark_secret(key, start);
    mark_secret(key + end, len - end);
}

static pqa_status make_keys(const uint8_t *coins, size_t len) {
    return pqa_keygen(device, pk, set->public_key_bytes, sk, set->private_key_bytes, set, coins,
                      len);
}

// A run of zeros is rejected by whichever draw it falls on.
static void keygen_with_redraws(void) {
    static uint8_t coins[ROOM];
    size_t usual = 1, longer_runs = 0;
    draw_secret(coins, sizeof coins);
    require(make_keys(coins, ZERO_RUN_BYTES / 2) == PQA_ERR_FEW_COINS, "too few coins sufficed");
    for (size_t at = 0; at < usual; at += ZERO_RUN_BYTES / 2) {
        draw_secret(coins, sizeof coins);
        SUCCEEDS(make_keys(coins, sizeof coins));
        usual = pqa_last_report(device)->coin_bytes;
        memset(coins + at, 0, ZERO_RUN_BYTES);
        mark_secret(coins, sizeof coins);
        SUCCEEDS(make_keys(coins, sizeof coins));
        longer_runs += pqa_last_report(device)->coin_bytes > usual;
    }
    require(longer_runs > 0, "nothing was drawn again");
}

static void keygen(void) {
    SUCCEEDS(make_keys(NULL, 0));
    STILL_SECRET(sk, set->private_key_bytes);
    mark_public(pk, set->public_key_bytes);
    SUCCEEDS(pqa_key_load_public(device, &public_key, set, pk, set->public_key_bytes));
}

static void load(void) {
    mark_private_key(sk, set->private_key_bytes, -1);
    SUCCEEDS(pqa_key_load_private(device, &private_key, set, sk, set->private_key_bytes));
}

static pqa_status try_key(const uint8_t *bytes, size_t len) {
    pqa_key *key;
    const pqa_status status = pqa_key_load_private(device, &key, set, bytes, len);
    pqa_key_free(key);
    return status;
}

// Any bytes are a key of Rainbow, and any zeros one of SMES.
static void load_damaged(void) {
    for (int fill = 0; fill <= UINT8_MAX; fill += UINT8_MAX) {
        mark_private_key(sk, set->private_key_bytes, fill);
        const pqa_status status = try_key(sk, set->private_key_bytes);
        require(status == PQA_OK || status == PQA_ERR_KEY, "a damaged key gave another error");
    }
}

static void load_seed(void) {
    draw_secret(secret, set->seed_bytes);
    SUCCEEDS(try_key(secret, set->seed_bytes));
}

// Valgrind follows where a value goes, not what it is, so any F of the right weights will do.
static void load_trits(void) {
    enum { TRITS_TAG = 0xfe, TRITS_PER_BYTE = 5 };
    const size_t weight = pqa_ntru_set(pqa_set_entry_of(set)->wire_id, true).d;
    const size_t len = set->long_private_key_bytes;
    memset(secret, 0, len);
    memcpy(secret, pk, set->public_key_bytes);
    secret[0] = TRITS_TAG;
    for (size_t i = 2 * weight; i-- > 0;) {
        uint8_t *byte = &secret[set->public_key_bytes + i / TRITS_PER_BYTE];
        *byte = (uint8_t)(3 * *byte + 1 + i / weight);
    }
    mark_private_key(secret, len, -1);
    SUCCEEDS(try_key(secret, len));
    mark_private_key(secret, len, 0);
    require(try_key(secret, len) == PQA_ERR_KEY, "an F of zeros was accepted");
}

// ---- Operations ----

static void encaps(void) {
    const size_t ct_len = set->ciphertext_bytes, ss_len = set->secret_bytes;
    SUCCEEDS(
        pqa_encaps_batch(public_key, BATCH, sent, BATCH * ct_len, secret, BATCH * ss_len, NULL, 0));
    SUCCEEDS(pqa_encaps(public_key, sent, ct_len, secret, ss_len, NULL, 0));
    STILL_SECRET(secret, ss_len);
    mark_public(sent, ct_len);
}

static void decaps(void) {
    const size_t ct_len = set->ciphertext_bytes, ss_len = set->secret_bytes;
    SUCCEEDS(pqa_decaps(private_key, received, ss_len, sent, ct_len));
    STILL_SECRET(received, ss_len);
    mark_public(secret, ss_len);
    mark_public(received, ss_len);
    require(memcmp(secret, received, ss_len) == 0, "the two secrets differ");
    memset(sent, 0, ct_len);
    const pqa_status status = pqa_decaps(private_key, received, ss_len, sent, ct_len);
    require(status == PQA_OK || status == PQA_REFUSED, "a bad ciphertext gave another error");
}

static void encrypt(void) {
    draw_secret(secret, MESSAGE_BYTES);
    SUCCEEDS(pqa_encrypt(public_key, sent, set->ciphertext_bytes, secret, MESSAGE_BYTES, NULL, 0));
    mark_public(sent, set->ciphertext_bytes);
}

static void decrypt(void) {
    size_t len;
    SUCCEEDS(pqa_decrypt(private_key, received, ROOM, &len, sent, set->ciphertext_bytes));
    STILL_SECRET((const uint8_t *)&len, sizeof len);
    sent[0] ^= 1;
    require(pqa_decrypt(private_key, received, ROOM, &len, sent, set->ciphertext_bytes) ==
                PQA_REFUSED,
            "a changed ciphertext was accepted");
}

static void sign(void) {
    draw_secret(secret, MESSAGE_BYTES);
    SUCCEEDS(pqa_sign(private_key, sent, set->signature_bytes, secret, MESSAGE_BYTES, NULL, 0));
    // ML-DSA's rejections must branch on most of a signature, so its code makes that public itself.
    if (strcmp(set->scheme, "ML-DSA") != 0)
        STILL_SECRET(sent, set->signature_bytes);
    mark_public(secret, MESSAGE_BYTES);
    mark_public(sent, set->signature_bytes);
    SUCCEEDS(pqa_verify(public_key, secret, MESSAGE_BYTES, sent, set->signature_bytes));
}

// A ciphertext of SMES is the map's value and a hash.
static void map_and_invert(void) {
    const size_t c_len = set->ciphertext_bytes - set->secret_bytes, x_len = c_len / 2;
    draw_secret(secret, x_len);
    for (size_t top = 3; top < x_len; top += 4)
        secret[top] &= 0x3f;
    SUCCEEDS(pqa_smes_map(public_key, sent, c_len, secret, x_len));
    mark_public(sent, c_len);
    SUCCEEDS(pqa_smes_invert(private_key, received, 2 * x_len, sent, c_len));
    STILL_SECRET(received, 2 * x_len);
}

static void seal_and_open(void) {
    const size_t sealed_len = pqa_sealed_bytes(set, MESSAGE_BYTES);
    size_t len;
    draw_secret(secret, MESSAGE_BYTES);
    SUCCEEDS(pqa_seal(public_key, sent, sealed_len, secret, MESSAGE_BYTES, NULL, 0));
    mark_public(sent, sealed_len);
    SUCCEEDS(pqa_open(private_key, received, ROOM, &len, sent, sealed_len));
    STILL_SECRET(received, len);
}

static void run_steps(void) {
    if (strcmp(set->core, "hppk") == 0)
        step("redraws", keygen_with_redraws);
    step("keygen", keygen);
    step("load", load);
    if (set->operations & PQA_OP_DECAPS) {
        step("encaps", encaps);
        step("decaps", decaps);
        step("seal", seal_and_open);
    }
    if (set->operations & PQA_OP_DECRYPT) {
        step("encrypt", encrypt);
        step("decrypt", decrypt);
    }
    if (set->operations & PQA_OP_SIGN)
        step("sign", sign);
    if (strcmp(set->scheme, "SMES") == 0)
        step("map", map_and_invert);
    if (set->seed_bytes)
        step("seed", load_seed);
    if (set->long_private_key_bytes)
        step("trits", load_trits);
    step("damaged", load_damaged);
}

static void check_set(bool portable) {
    pqa_options options = PQA_OPTIONS_INIT;
    options.flags = PQA_ALLOW_INSECURE | (portable ? PQA_PORTABLE_CPU : 0);
    variant = portable ? "portable" : "native";
    pk = malloc(set->public_key_bytes);
    sk = malloc(set->private_key_bytes);
    require(pk && sk, "out of memory");
    SUCCEEDS(pqa_device_open(&device, NULL, 0, "cpu", &options));
    run_steps();
    pqa_key_free(public_key);
    pqa_key_free(private_key);
    pqa_device_close(device);
    free(pk);
    free(sk);
}

static bool choose_leak(const char *option) {
    static const char *const options[] = {[LEAK_BY_BRANCH] = "--plant=branch",
                                          [LEAK_BY_ADDRESS] = "--plant=address",
                                          [LEAK_OF_VERDICT] = "--plant=verdict"};
    for (planted_leak leak = LEAK_BY_BRANCH; leak <= LEAK_OF_VERDICT; leak++)
        planted = strcmp(option, options[leak]) == 0 ? leak : planted;
    return planted != NO_LEAK;
}

int main(int argc, char **argv) {
    if (argc < 2 || !is_under_valgrind()) {
        fputs("usage: valgrind operations [--plant=branch|address|verdict] SET...\n", stderr);
        return 2;
    }
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2"))
        fputs("warning: this processor lacks AVX2, so that code is not checked\n", stderr);
#endif
    for (int i = 1 + choose_leak(argv[1]); i < argc; i++) {
        set = pqa_set_find(argv[i]);
        if (!set) {
            fprintf(stderr, "unknown set '%s'\n", argv[i]);
            return 2;
        }
        check_set(false);
        check_set(true);
    }
    return 0;
}
