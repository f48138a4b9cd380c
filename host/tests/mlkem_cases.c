// ML-KEM through the library. The cpu device is mlkem-native, so agreeing with it is agreeing with
// an outside implementation.
#include <openssl/evp.h>
#include <stdlib.h>

#include "golden.h"
#include "sets.h"
#include "tap.h"

enum { Q = 3329, HASH_BYTES = 32, SEED_BYTES = 64, PK_BYTES = 1568, SK_BYTES = 3168 };
#ifdef __SANITIZE_ADDRESS__
enum { RANDOM_CASES = 10, CORE_CASES = 2 };
#else
enum { RANDOM_CASES = 1000, CORE_CASES = 50 };
#endif

typedef struct {
    const pqa_set *set;
    uint8_t seed[SEED_BYTES], m[SECRET_BYTES];
    uint8_t pk[PK_BYTES], sk[SK_BYTES], ct[PK_BYTES], ss[SECRET_BYTES];
    uint8_t changed_ct[PK_BYTES], rejection[SECRET_BYTES];
} answers;

#define CHANGED_CT(who) (who).changed_ct, (who).set->ciphertext_bytes

static unsigned id_of(const pqa_set *set) {
    return pqa_set_entry_of(set)->wire_id;
}

static size_t coefficients(const pqa_set *set) {
    return (set->public_key_bytes - HASH_BYTES) / 3 * 2;
}

static void set_coefficient(uint8_t *key, size_t index, unsigned value) {
    uint8_t *at = key + 3 * index / 2;
    const unsigned shift = index % 2 * 4;
    const unsigned both = ((at[0] | (unsigned)at[1] << 8) & ~(0xfffu << shift)) | value << shift;
    at[0] = (uint8_t)both;
    at[1] = (uint8_t)(both >> 8);
}

static void rehash(answers *known) {
    uint8_t *hash = known->sk + known->set->private_key_bytes - (size_t)2 * HASH_BYTES;
    const size_t len = known->set->public_key_bytes;
    CHECK(EVP_Digest(hash - len, len, hash, NULL, EVP_sha3_256(), NULL));
}

static void golden_send(answers *known) {
    golden_public_key *key;
    golden_coins coins = {known->m, sizeof known->m, 0};
    CHECK(golden_load_public(&key, id_of(known->set), known->pk) == PQA_CAUSE_NONE);
    CHECK(golden_encaps(key, known->ct, known->ss, &coins) == PQA_CAUSE_NONE);
    golden_free_public(key);
}

static void golden_receive(uint8_t *ss, const answers *known, const uint8_t *ct) {
    golden_private_key *key;
    CHECK(golden_load_private(&key, id_of(known->set), known->sk) == PQA_CAUSE_NONE);
    CHECK(golden_decaps(key, ss, ct) == PQA_CAUSE_NONE);
    golden_free_private(key);
}

static answers random_answers(const char *set_name) {
    answers known = {.set = pqa_set_find(set_name)};
    golden_coins coins = {known.seed, sizeof known.seed, 0};
    random_bytes(known.seed, sizeof known.seed);
    random_bytes(known.m, sizeof known.m);
    CHECK(golden_keygen(id_of(known.set), known.pk, known.sk, &coins) == PQA_CAUSE_NONE);
    golden_send(&known);
    memcpy(known.changed_ct, known.ct, sizeof known.ct);
    known.changed_ct[random_below(known.set->ciphertext_bytes)] ^= (uint8_t)(1 << random_below(8));
    golden_receive(known.rejection, &known, known.changed_ct);
    CHECK(memcmp(known.rejection, known.ss, SECRET_BYTES) != 0);
    return known;
}

// These return the operation's cycles.

static uint64_t check_encaps(pqa_device *device, const answers *known) {
    answers made = {.set = known->set};
    pqa_key *key;
    SUCCEED(pqa_key_load_public(device, &key, known->set, PK(*known)));
    SUCCEED(pqa_encaps(key, CT(made), SS(made), known->m, sizeof known->m));
    CHECK(memcmp(known->ct, CT(made)) == 0 && memcmp(known->ss, SS(made)) == 0);
    pqa_key_free(key);
    return pqa_last_report(device)->cycles;
}

static uint64_t check_decaps(pqa_device *device, const answers *known) {
    answers made = {.set = known->set};
    pqa_key *key;
    SUCCEED(pqa_key_load_private(device, &key, known->set, SK(*known)));
    SUCCEED(pqa_decaps(key, SS(made), CT(*known)));
    CHECK(memcmp(known->ss, SS(made)) == 0);
    const uint64_t cycles = pqa_last_report(device)->cycles;
    SUCCEED(pqa_decaps(key, SS(made), CHANGED_CT(*known)));
    CHECK(memcmp(known->rejection, SS(made)) == 0 && pqa_last_report(device)->cycles == cycles);
    pqa_key_free(key);
    return cycles;
}

static void check_keygen(pqa_device *device, const answers *known) {
    answers made = {.set = known->set};
    SUCCEED(pqa_keygen(device, PK(made), SK(made), made.set, known->seed, sizeof known->seed));
    CHECK(memcmp(known->pk, PK(made)) == 0 && memcmp(known->sk, SK(made)) == 0);
}

// The simulator needs minutes for all the cases, so it runs them only if ALL_CASES is set.
TEST_EACH_SET_OF(mlkem, the_core_agrees_with_mlkem_native_and_golden_in_constant_time) {
    pqa_device *cpus[] = {open_device("cpu", 0), open_device("cpu", PQA_PORTABLE_CPU)};
    pqa_device *core = open_device("sim", 0);
    uint64_t first[2] = {0};
    for (unsigned i = 0; i < RANDOM_CASES; i++) {
        const answers known = random_answers(set_name);
        for (size_t variant = 0; variant < 2; variant++) {
            check_keygen(cpus[variant], &known);
            check_encaps(cpus[variant], &known);
            check_decaps(cpus[variant], &known);
        }
        if (i >= CORE_CASES && !getenv("ALL_CASES"))
            continue;
        check_keygen(core, &known);
        const uint64_t cycles[2] = {check_encaps(core, &known), check_decaps(core, &known)};
        if (i == 0)
            memcpy(first, cycles, sizeof first);
        CHECK(cycles[0] > 0 && memcmp(first, cycles, sizeof first) == 0);
    }
    pqa_device_close(cpus[0]);
    pqa_device_close(cpus[1]);
    pqa_device_close(core);
}

TEST_EACH_SET_OF(mlkem, the_core_agrees_under_stalls) {
    tap link = {.core = "mlkem"};
    pqa_device *device;
    pqa_error error;
    SUCCEED(attach_tap(&link, &device, &error));
    for (unsigned percent = 10; percent < 100; percent += 40) {
        const answers known = random_answers(set_name);
        answers made = {.set = known.set};
        pqa_key *key;
        pqa_sim_set_faults(link.sim, (pqa_sim_faults){.stall_percent = percent, .seed = percent});
        check_keygen(device, &known);
        check_encaps(device, &known);
        SUCCEED(pqa_key_load_private(device, &key, known.set, SK(known)));
        SUCCEED(pqa_decaps(key, SS(made), CT(known)));
        CHECK(memcmp(known.ss, SS(made)) == 0);
        pqa_key_free(key);
    }
    pqa_device_close(device);
}

static const char *const set_names[] = {"ml-kem-512", "ml-kem-768", "ml-kem-1024"};
enum { SETS = sizeof set_names / sizeof *set_names };

TEST_EACH_DEVICE(mlkem_takes_extreme_public_keys_and_checks_every_coefficient) {
    pqa_device *device = open_device(device_name, 0);
    for (size_t s = 0; s < SETS; s++) {
        answers known = random_answers(set_names[s]);
        for (unsigned value = 0; value < Q; value += Q - 1) {
            for (size_t i = 0; i < coefficients(known.set); i++)
                set_coefficient(known.pk, i, value);
            golden_send(&known);
            check_encaps(device, &known);
        }
        // A stride of 17 meets every place in a word of the bus, and in a word of the core's RAM.
        for (size_t left = coefficients(known.set) + 16; left >= 17; left -= 17) {
            pqa_key *key;
            set_coefficient(known.pk, left - 17, left % 3 ? Q : 4095);
            EXPECT(PQA_ERR_KEY, pqa_key_load_public(device, &key, known.set, PK(known)));
            CHECK(!key && error_has(device, "not below the prime modulus"));
            set_coefficient(known.pk, left - 17, Q - 1);
        }
    }
    pqa_device_close(device);
}

TEST_EACH_DEVICE(mlkem_checks_every_word_of_the_stored_hash) {
    pqa_device *device = open_device(device_name, 0);
    for (size_t s = 0; s < SETS; s++) {
        const answers known = random_answers(set_names[s]);
        const size_t z = known.set->private_key_bytes - HASH_BYTES, hash = z - HASH_BYTES;
        const size_t places[] = {
            hash - known.set->public_key_bytes, hash - 1, hash, hash + 8, hash + 16, z - 1};
        for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
            answers damaged = known;
            pqa_key *key;
            damaged.sk[places[i]] ^= (uint8_t)(1 << random_below(8));
            EXPECT(PQA_ERR_KEY, pqa_key_load_private(device, &key, known.set, SK(damaged)));
            CHECK(!key && error_has(device, "stored hash"));
        }
        check_decaps(device, &known);
    }
    pqa_device_close(device);
}

// The standard checks only the hash. Without the pairwise check, every device follows it.
TEST_EACH_DEVICE(only_the_pairwise_check_refuses_a_private_key_whose_hash_is_right) {
    pqa_device *device = open_device(device_name, PQA_SKIP_KEY_CHECK);
    pqa_device *checking = open_device(device_name, 0);
    const answers good = random_answers("ml-kem-768");
    const size_t t_start = coefficients(good.set);
    const struct {
        size_t index;
        unsigned value;
    } faults[] = {{0, Q}, {t_start - 1, 4095}, {t_start, 4095}, {2 * t_start - 1, Q}, {1, 0}};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        answers known = good;
        set_coefficient(known.sk, faults[i].index, faults[i].value);
        rehash(&known);
        golden_receive(known.ss, &known, known.ct);
        golden_receive(known.rejection, &known, known.changed_ct);
        check_decaps(device, &known);

        pqa_key *key;
        EXPECT(PQA_ERR_KEY, pqa_key_load_private(checking, &key, known.set, SK(known)));
        CHECK(!key && error_has(checking, faults[i].index < t_start ? "does not belong"
                                                                    : "not below the prime"));
    }
    pqa_device_close(checking);
    pqa_device_close(device);
}

TEST_EACH_DEVICE(a_seed_loads_as_its_private_key) {
    pqa_device *device = open_device(device_name, 0);
    const pqa_report *report = pqa_last_report(device);
    const answers known = random_answers("ml-kem-768");
    answers made = {.set = known.set};
    pqa_key *whole, *key;
    check_keygen(device, &known);
    const pqa_report keygen = *report;
    SUCCEED(pqa_key_load_private(device, &whole, known.set, SK(known)));
    const uint64_t both = keygen.cycles + report->key_load_cycles;

    SUCCEED(pqa_key_load_private(device, &key, known.set, known.seed, known.set->seed_bytes));
    CHECK(report->ran_on == keygen.ran_on && report->key_load_cycles == both);
    SUCCEED(pqa_decaps(key, SS(made), CHANGED_CT(known)));
    CHECK(memcmp(known.rejection, SS(made)) == 0 && report->key_load_cycles == both);
    // The key comes back after another has taken its slot.
    SUCCEED(pqa_decaps(whole, SS(made), CT(known)));
    SUCCEED(pqa_decaps(key, SS(made), CT(known)));
    CHECK(memcmp(known.ss, SS(made)) == 0);
    pqa_key_free(key);
    pqa_key_free(whole);

    EXPECT(PQA_ERR_LENGTH, pqa_key_load_private(device, &key, known.set, known.seed, 63));
    EXPECT(PQA_ERR_LENGTH, pqa_key_load_public(device, &key, known.set, known.seed, 64));
    EXPECT(PQA_ERR_LENGTH, pqa_key_load_private(device, &key, pqa_set_find(KEM), known.seed, 64));
    EXPECT(PQA_ERR_ARGUMENT, pqa_key_load_private(device, &key, known.set, NULL, 64));
    EXPECT(PQA_ERR_ARGUMENT, pqa_key_load_private(device, NULL, known.set, known.seed, 64));
    EXPECT(PQA_ERR_ARGUMENT, pqa_key_load_private(NULL, &key, known.set, known.seed, 64));
    CHECK(!key);
    pqa_device_close(device);
}

// Both slots hold a matrix, and key generation makes a third.
TEST_EACH_DEVICE(mlkem_keys_of_different_sets_survive_each_other) {
    pqa_device *device = open_device(device_name, 0);
    const answers sender = random_answers("ml-kem-1024"), receiver = random_answers("ml-kem-512");
    answers sent = {.set = sender.set}, received = {.set = receiver.set};
    pqa_key *public_key, *private_key;
    SUCCEED(pqa_key_load_public(device, &public_key, sender.set, PK(sender)));
    SUCCEED(pqa_key_load_private(device, &private_key, receiver.set, SK(receiver)));
    for (size_t s = 0; s < SETS; s++) {
        const answers other = random_answers(set_names[s]);
        SUCCEED(pqa_encaps(public_key, CT(sent), SS(sent), sender.m, sizeof sender.m));
        check_keygen(device, &other);
        SUCCEED(pqa_decaps(private_key, SS(received), CT(receiver)));
        CHECK(memcmp(sender.ct, CT(sent)) == 0 && memcmp(receiver.ss, SS(received)) == 0);
    }
    pqa_key_free(public_key);
    pqa_key_free(private_key);
    pqa_device_close(device);
}

TEST_EACH_DEVICE(mlkem_counts_its_coins_and_never_repeats_the_systems) {
    pqa_device *device = open_device(device_name, 0);
    answers known = random_answers("ml-kem-512");
    uint8_t ct[2 * 768], ss[2 * SECRET_BYTES], back[sizeof ss];
    pqa_key *public_key, *private_key;
    SUCCEED(pqa_key_load_public(device, &public_key, known.set, PK(known)));
    SUCCEED(pqa_key_load_private(device, &private_key, known.set, SK(known)));
    EXPECT(PQA_ERR_FEW_COINS, pqa_keygen(device, PK(known), SK(known), known.set, known.seed, 63));
    EXPECT(PQA_ERR_FEW_COINS,
           pqa_encaps_batch(public_key, 2, ct, sizeof ct, ss, sizeof ss, known.seed, 63));
    CHECK(is_zero(SK(known)) && is_zero(ss, sizeof ss));
    for (size_t given = 0; given <= SEED_BYTES; given += SEED_BYTES) {
        SUCCEED(pqa_encaps_batch(public_key, 2, ct, sizeof ct, ss, sizeof ss,
                                 given ? known.seed : NULL, given));
        CHECK(pqa_last_report(device)->coin_bytes == 64);
        SUCCEED(pqa_decaps_batch(private_key, 2, NULL, back, sizeof back, ct, sizeof ct));
        CHECK(memcmp(ss, back, sizeof ss) == 0 && memcmp(ss, ss + SECRET_BYTES, SECRET_BYTES) != 0);
    }
    pqa_key_free(public_key);
    pqa_key_free(private_key);
    pqa_device_close(device);
}
