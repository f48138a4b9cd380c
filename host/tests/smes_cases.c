// SMES through the library: key generation, the streamed key, batches, and the basic map.
#include "golden.h"
#include "sets.h"
#include "tap.h"

#define SMALL "smes-80"

enum { CORE_BATCH = 16, MOST_ITEMS = CORE_BATCH + 1 };
enum { TAG_BYTES = 32, ELEMENT_BYTES = 4, Q = 0x7fffffff };

typedef struct {
    const pqa_set *set;
    size_t x_bytes;
    pqa_key *public_key;
    pqa_key *private_key;
    uint8_t pk[2205144];
    uint8_t sk[184680];
    uint8_t coins[2 * 184680];
    uint8_t ct[MOST_ITEMS * 680];
    uint8_t ss[MOST_ITEMS * SECRET_BYTES];
} large_party;

static large_party who;

static void load_keys(pqa_device *device) {
    pqa_key_free(who.public_key);
    pqa_key_free(who.private_key);
    SUCCEED(pqa_key_load_public(device, &who.public_key, who.set, PK(who)));
    SUCCEED(pqa_key_load_private(device, &who.private_key, who.set, SK(who)));
}

static void make_keys(const char *set_name) {
    pqa_device *cpu = open_device("cpu", 0);
    who.set = pqa_set_find(set_name);
    who.x_bytes = (who.set->ciphertext_bytes - TAG_BYTES) / 2;
    random_bytes(who.coins, sizeof who.coins);
    SUCCEED(pqa_keygen(cpu, PK(who), SK(who), who.set, who.coins, sizeof who.coins));
    pqa_device_close(cpu);
}

static pqa_status encapsulate(size_t count, size_t coins_len) {
    return pqa_encaps_batch(who.public_key, count, who.ct, count * who.set->ciphertext_bytes,
                            who.ss, count * SECRET_BYTES, who.coins, coins_len);
}

static void check_against_golden(size_t count) {
    golden_public_key *key;
    golden_coins coins = {who.coins, sizeof who.coins, 0};
    CHECK(golden_load_public(&key, pqa_set_entry_of(who.set)->wire_id, who.pk) == PQA_CAUSE_NONE);
    for (size_t i = 0; i < count; i++) {
        uint8_t ct[BUFFER_BYTES], ss[SECRET_BYTES];
        CHECK(golden_encaps(key, ct, ss, &coins) == PQA_CAUSE_NONE);
        CHECK(memcmp(ct, who.ct + i * who.set->ciphertext_bytes, who.set->ciphertext_bytes) == 0);
        CHECK(memcmp(ss, who.ss + i * SECRET_BYTES, SECRET_BYTES) == 0);
    }
    golden_free_public(key);
}

// Returns the cycles, which an accepted and a refused ciphertext share.
static uint64_t check_decaps(pqa_device *device) {
    uint8_t ss[SECRET_BYTES];
    SUCCEED(pqa_decaps(who.private_key, ss, sizeof ss, CT(who)));
    CHECK(memcmp(ss, who.ss, sizeof ss) == 0);
    uint64_t cycles = pqa_last_report(device)->cycles;
    who.ct[random_below(who.set->ciphertext_bytes)] ^= (uint8_t)(1 << random_below(8));
    EXPECT(PQA_REFUSED, pqa_decaps(who.private_key, ss, sizeof ss, CT(who)));
    CHECK(is_zero(ss, sizeof ss) && pqa_last_report(device)->cycles == cycles);
    return cycles;
}

TEST_EACH_SET_OF(smes, a_random_smes_batch_is_the_same_on_all_devices) {
    pqa_device *devices[] = {open_device("cpu", 0), open_device("cpu", PQA_PORTABLE_CPU),
                             open_device("sim", 0)};
    size_t count = 2 + random_below(CORE_BATCH - 1);
    make_keys(set_name);
    for (size_t i = 0; i < 3; i++) {
        load_keys(devices[i]);
        SUCCEED(encapsulate(count, count * who.x_bytes));
        CHECK(pqa_last_report(devices[i])->coin_bytes == count * who.x_bytes);
        check_against_golden(count);
        CHECK((check_decaps(devices[i]) > 0) == (i == 2));
        pqa_device_close(devices[i]);
    }
}

TEST_EACH_DEVICE(one_more_than_a_full_batch_takes_two_passes_over_the_key) {
    pqa_device *device = open_device(device_name, 0);
    const pqa_report *report = pqa_last_report(device);
    make_keys(SMALL);
    load_keys(device);
    SUCCEED(encapsulate(MOST_ITEMS, sizeof who.coins));
    check_against_golden(MOST_ITEMS);
    CHECK(report->key_loads == 0 && report->key_load_cycles == 0);
    CHECK(report->cycles / (who.set->public_key_bytes / 16) ==
          (report->ran_on == PQA_RAN_ON_RTL ? 2 : 0));
    EXPECT(PQA_ERR_FEW_COINS, encapsulate(2, 2 * who.x_bytes - 1));
    CHECK(is_zero(who.ct, 2 * who.set->ciphertext_bytes) && is_zero(who.ss, 2 * SECRET_BYTES));
    pqa_device_close(device);
}

TEST_EACH_DEVICE(an_smes_key_with_a_large_element_is_refused) {
    pqa_device *device = open_device(device_name, 0);
    make_keys(SMALL);
    memcpy(who.pk + who.set->public_key_bytes - ELEMENT_BYTES, &(uint32_t){Q}, ELEMENT_BYTES);
    memcpy(who.sk + who.set->private_key_bytes - ELEMENT_BYTES, &(uint32_t){Q}, ELEMENT_BYTES);
    EXPECT(PQA_ERR_KEY, pqa_key_load_private(device, &who.private_key, who.set, SK(who)));
    pqa_status status = pqa_key_load_public(device, &who.public_key, who.set, PK(who));
    EXPECT(PQA_ERR_KEY, status == PQA_OK ? encapsulate(1, who.x_bytes) : status);
    CHECK(error_has(device, "not below the prime") && is_zero(who.ss, SECRET_BYTES));
    pqa_device_close(device);
}

TEST(the_key_stream_survives_a_timeout_and_stalls) {
    tap link = {.core = "smes"};
    pqa_device *device;
    pqa_error error;
    SUCCEED(attach_tap(&link, &device, &error));
    make_keys(SMALL);
    load_keys(device);
    pqa_device_set_timeout(device, 20);
    pqa_sim_set_faults(link.sim, (pqa_sim_faults){.freeze_after = 3000, .thaw_on_signal = true});
    EXPECT(PQA_ERR_TIMEOUT, encapsulate(3, sizeof who.coins));
    pqa_device_set_timeout(device, 0);
    pqa_sim_set_faults(link.sim, (pqa_sim_faults){.stall_percent = 30, .seed = 1});
    SUCCEED(encapsulate(3, sizeof who.coins));
    check_against_golden(3);
    pqa_device_close(device);
}

// The first S and the first T are singular. The second of each has its pivots out of order.
static size_t spoil_draws(uint8_t *coins) {
    const size_t n = who.x_bytes / ELEMENT_BYTES, orders[] = {2 * n, n};
    uint8_t *next = coins + ELEMENT_BYTES * 2 * n * n;
    for (size_t i = 0; i < 2; i++) {
        const size_t order = orders[i], row_bytes = ELEMENT_BYTES * (order + 1);
        memcpy(next + (order - 1) * row_bytes, next, ELEMENT_BYTES * order);
        next += order * row_bytes;
        for (size_t row = 0; row < order; row++, next += row_bytes)
            memset(next, row % 2 ? 0 : UINT8_MAX, ELEMENT_BYTES * (row * 5 % order));
    }
    return (size_t)(next - coins);
}

// Only the smallest set, since the others are slow to simulate. `make soak` compares those.
TEST(an_smes_key_with_redraws_is_the_cpu_s_and_takes_the_slot_s_room) {
    static uint8_t pk[499800], sk[67816];
    pqa_device *cpu = open_device("cpu", 0), *sim = open_device("sim", 0);
    const pqa_report *report = pqa_last_report(sim);
    make_keys(SMALL);
    load_keys(sim);
    SUCCEED(encapsulate(1, who.x_bytes));
    const size_t used = spoil_draws(who.coins);
    SUCCEED(pqa_keygen(sim, pk, sizeof pk, sk, sizeof sk, who.set, who.coins, sizeof who.coins));
    CHECK(report->ran_on == PQA_RAN_ON_RTL && report->coin_bytes == used);
    SUCCEED(pqa_keygen(cpu, PK(who), SK(who), who.set, who.coins, used));
    CHECK(memcmp(pk, who.pk, sizeof pk) == 0 && memcmp(sk, who.sk, sizeof sk) == 0);

    uint8_t ss[SECRET_BYTES];
    SUCCEED(pqa_decaps(who.private_key, ss, sizeof ss, CT(who)));
    CHECK(memcmp(ss, who.ss, sizeof ss) == 0 && report->key_loads == 1);
    EXPECT(PQA_ERR_FEW_COINS, pqa_keygen(sim, PK(who), SK(who), who.set, who.coins, 1000));
    CHECK(is_zero(who.sk, who.set->private_key_bytes));
    EXPECT(PQA_ERR_UNSUPPORTED, pqa_smes_map(who.public_key, who.ct, 392, who.pk, 196));
    pqa_device_close(cpu);
    pqa_device_close(sim);
}

TEST(the_basic_map_and_its_inverse) {
    pqa_device *cpu = open_device("cpu", 0);
    make_keys(SMALL);
    load_keys(cpu);
    const size_t len = who.x_bytes;
    const uint8_t *x = who.pk;
    uint8_t both[BUFFER_BYTES];
    SUCCEED(pqa_smes_map(who.public_key, who.ct, 2 * len, x, len));
    SUCCEED(pqa_smes_invert(who.private_key, both, 2 * len, who.ct, 2 * len));
    CHECK((memcmp(both, x, len) == 0) != (memcmp(both + len, x, len) == 0));
    who.ct[0] ^= 1;
    EXPECT(PQA_REFUSED, pqa_smes_invert(who.private_key, both, 2 * len, who.ct, 2 * len));
    CHECK(is_zero(both, 2 * len));
    EXPECT(PQA_ERR_LENGTH, pqa_smes_map(who.public_key, who.ct, 2 * len, x, len + 1));
    EXPECT(PQA_ERR_ARGUMENT, pqa_smes_map(who.private_key, who.ct, 2 * len, x, len));
    party other = make_party(cpu, KEM);
    EXPECT(PQA_ERR_UNSUPPORTED, pqa_smes_map(other.public_key, who.ct, 2 * len, x, len));
    dismiss(&other);
}
