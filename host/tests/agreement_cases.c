// The CPU code and the RTL, with and without stalls, against the golden model.
#include "golden.h"
#include "tap.h"

enum { CPU, PORTABLE_CPU, SIM, STALLED_SIM, DEVICES };
enum { ROUNDS = 6, COIN_BYTES = BUFFER_BYTES, LONGEST_MESSAGE = 300 };

typedef struct {
    test_set shape;
    party golden; // only its set and buffers are in use
    golden_public_key *public_key;
    golden_private_key *private_key;
    party rivals[DEVICES];
} contest;

static pqa_status status_of(golden_result result) {
    switch (result) {
    case PQA_CAUSE_NONE:
        return PQA_OK;
    case PQA_CAUSE_REFUSED:
        return PQA_REFUSED;
    case PQA_CAUSE_DRAW_LIMIT:
        return PQA_ERR_BAD_COINS;
    case GOLDEN_OUT_OF_COINS:
        return PQA_ERR_FEW_COINS;
    default:
        return PQA_ERR_KEY;
    }
}

static void check_output(golden_result result, const uint8_t *expected, const uint8_t *found,
                         size_t len) {
    CHECK(result == PQA_CAUSE_NONE ? memcmp(expected, found, len) == 0 : is_zero(found, len));
}

// These two return the coins that were used, or 0 after a failure.

static size_t agree_on_keygen(contest *all, const uint8_t *coins, size_t len) {
    golden_coins source = {coins, len, 0};
    golden_result result = golden_keygen(all->shape.id, all->golden.pk, all->golden.sk, &source);
    size_t used = result == PQA_CAUSE_NONE ? source.used : 0;
    for (party *who = all->rivals; who < all->rivals + DEVICES; who++) {
        EXPECT(status_of(result),
               pqa_keygen(who->device, PK(*who), SK(*who), who->set, coins, len));
        check_output(result, all->golden.pk, PK(*who));
        check_output(result, all->golden.sk, SK(*who));
        CHECK(pqa_last_report(who->device)->coin_bytes == used);
    }
    return used;
}

static size_t agree_on_encaps(contest *all, const uint8_t *coins, size_t len) {
    golden_coins source = {coins, len, 0};
    golden_result result = golden_encaps(all->public_key, all->golden.ct, all->golden.ss, &source);
    size_t used = result == PQA_CAUSE_NONE ? source.used : 0;
    for (party *who = all->rivals; who < all->rivals + DEVICES; who++) {
        EXPECT(status_of(result), pqa_encaps(who->public_key, CT(*who), SS(*who), coins, len));
        check_output(result, all->golden.ct, CT(*who));
        check_output(result, all->golden.ss, SS(*who));
        CHECK(pqa_last_report(who->device)->coin_bytes == used);
    }
    return used;
}

static void agree_on_decaps(contest *all) {
    golden_result result = golden_decaps(all->private_key, all->golden.ss, all->golden.ct);
    for (party *who = all->rivals; who < all->rivals + DEVICES; who++) {
        EXPECT(status_of(result), pqa_decaps(who->private_key, SS(*who), CT(all->golden)));
        check_output(result, all->golden.ss, SS(*who));
    }
}

static void agree_on_sign(contest *all, const uint8_t *message, size_t len) {
    golden_result result = golden_sign(all->private_key, all->golden.sig, message, len, NULL);
    for (party *who = all->rivals; who < all->rivals + DEVICES; who++) {
        EXPECT(status_of(result), pqa_sign(who->private_key, SIG(*who), message, len, NULL, 0));
        check_output(result, all->golden.sig, SIG(*who));
    }
}

static void agree_on_verify(contest *all, const uint8_t *message, size_t len) {
    golden_result result = golden_verify(all->public_key, all->golden.sig, message, len);
    for (party *who = all->rivals; who < all->rivals + DEVICES; who++)
        EXPECT(status_of(result), pqa_verify(who->public_key, message, len, SIG(all->golden)));
}

static void drop_keys(contest *all) {
    golden_free_public(all->public_key);
    golden_free_private(all->private_key);
    for (party *who = all->rivals; who < all->rivals + DEVICES; who++)
        free_keys(who);
}

// Returns whether both keys were accepted. A malformed one gets the same words everywhere.
static bool agree_on_keys(contest *all) {
    drop_keys(all);
    golden_result public = golden_load_public(&all->public_key, all->shape.id, all->golden.pk);
    golden_result private = golden_load_private(&all->private_key, all->shape.id, all->golden.sk);
    for (party *who = all->rivals; who < all->rivals + DEVICES; who++) {
        EXPECT(status_of(public),
               pqa_key_load_public(who->device, &who->public_key, who->set, PK(all->golden)));
        EXPECT(status_of(private),
               pqa_key_load_private(who->device, &who->private_key, who->set, SK(all->golden)));
        CHECK(strcmp(pqa_last_error(who->device), pqa_last_error(all->rivals[CPU].device)) == 0);
    }
    return public == PQA_CAUSE_NONE && private == PQA_CAUSE_NONE;
}

static void make_coins(const contest *all, uint8_t coins[COIN_BYTES]) {
    random_bytes(coins, COIN_BYTES);
    any_elements(coins, COIN_BYTES / 2 / all->shape.w, &all->shape);
}

static void exercise_kem(contest *all) {
    uint8_t coins[COIN_BYTES];
    make_coins(all, coins);
    size_t used = agree_on_encaps(all, coins, sizeof coins);
    CHECK(agree_on_encaps(all, coins, used - 1) == 0 && agree_on_encaps(all, coins, used) == used);
    agree_on_decaps(all);
    all->golden.ct[random_below(all->shape.ct_bytes)] ^= (uint8_t)(1 << random_below(8));
    agree_on_decaps(all);
    any_integers(all->golden.ct, 2, all->shape.ct_bytes / 2);
    agree_on_decaps(all);
}

static void exercise_signatures(contest *all) {
    uint8_t message[LONGEST_MESSAGE];
    size_t len = random_below(sizeof message);
    random_bytes(message, sizeof message);
    agree_on_sign(all, message, len);
    agree_on_verify(all, message, len);
    agree_on_verify(all, message, len + 1);
    all->golden.sig[random_below(all->shape.sig_bytes)] ^= (uint8_t)(1 << random_below(8));
    agree_on_verify(all, message, len);
    any_integers(all->golden.sig, all->shape.sig_bytes / all->shape.r, all->shape.r);
    agree_on_verify(all, message, len);
}

static void overwrite_a_stretch(uint8_t *key, size_t len, size_t width) {
    any_integers(key + random_below(len / width) * width, 1, width);
}

static void play_round(contest *all, unsigned round) {
    uint8_t coins[COIN_BYTES];
    // Rounds are random, or favour the edges a little, or much.
    seed_inputs(random_below(SIZE_MAX) + all->shape.id, round % 3 * 3);
    make_coins(all, coins);
    size_t used = agree_on_keygen(all, coins, sizeof coins);
    CHECK(used > 0);
    if (round == 0)
        CHECK(agree_on_keygen(all, coins, used - 1) == 0 &&
              agree_on_keygen(all, coins, used) == used);
    if (round >= ROUNDS - 2) {
        overwrite_a_stretch(PK(all->golden), all->shape.w);
        overwrite_a_stretch(SK(all->golden), all->shape.w);
    }
    if (!agree_on_keys(all))
        CHECK(round >= ROUNDS - 2);
    else if (all->shape.sig_bytes)
        exercise_signatures(all);
    else
        exercise_kem(all);
}

TEST_EACH_SET(all_devices_agree_with_the_golden_model) {
    static contest all;
    tap link;
    pqa_device *devices[DEVICES] = {
        [CPU] = open_device("cpu", 0),
        [PORTABLE_CPU] = open_device("cpu", PQA_PORTABLE_CPU),
        [SIM] = open_device("sim", 0),
        [STALLED_SIM] = open_tapped(&link),
    };
    all.shape = find_set(set_name);
    all.golden.set = pqa_set_find(set_name);
    for (size_t i = 0; i < DEVICES; i++)
        all.rivals[i] = (party){.device = devices[i], .set = all.golden.set};
    for (unsigned round = 0; round < ROUNDS; round++) {
        pqa_sim_set_faults(link.sim, (pqa_sim_faults){.stall_percent = 90 - 15 * round,
                                                      .seed = random_below(SIZE_MAX)});
        play_round(&all, round);
        // Both have just done the same thing, so the stalls are real if they cost cycles.
        if (round == 0)
            CHECK(pqa_last_report(devices[STALLED_SIM])->cycles >
                  pqa_last_report(devices[SIM])->cycles);
    }
    drop_keys(&all);
    for (size_t i = 0; i < DEVICES; i++)
        pqa_device_close(devices[i]);
}
