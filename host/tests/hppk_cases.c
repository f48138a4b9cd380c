// Batches of HPPK and MPPK, which fill the hppk core's queue, against the cpu device.
#include "check.h"
#include "sets.h"

// More items than the core has slots. About a third of all keys need a redraw.
enum { COUNT = 11, KEY_COINS = 1024, MESSAGE_BYTES = 40 };

typedef struct {
    pqa_status status;
    uint64_t coin_bytes;
    uint8_t pk[COUNT * BUFFER_BYTES], sk[COUNT * BUFFER_BYTES];
} key_batch;

static key_batch expected, found;
static uint8_t coins[COUNT * KEY_COINS];

static void make_keys(key_batch *made, pqa_device *device, const pqa_set *set, const uint8_t *given,
                      size_t len) {
    memset(made, 0, sizeof *made);
    made->status = pqa_keygen_batch(device, COUNT, made->pk, COUNT * set->public_key_bytes,
                                    made->sk, COUNT * set->private_key_bytes, set, given, len);
    made->coin_bytes = pqa_last_report(device)->coin_bytes;
}

static void agree_on_keys(pqa_device *sim, pqa_device *cpu, const pqa_set *set, size_t len,
                          pqa_status status) {
    make_keys(&expected, cpu, set, coins, len);
    make_keys(&found, sim, set, coins, len);
    CHECK(expected.status == status && found.status == status);
    CHECK(found.coin_bytes == expected.coin_bytes);
    CHECK(memcmp(found.pk, expected.pk, sizeof found.pk) == 0);
    CHECK(memcmp(found.sk, expected.sk, sizeof found.sk) == 0);
}

// Zero is no unit, so this costs the first key a redraw of that R.
static void reject(pqa_draw draw) {
    memset(coins + draw.start, 0, draw.len);
}

TEST(a_batch_of_hidden_ring_keys_takes_the_callers_coins_in_order) {
    static const char *const names[] = {KEM, "hppk-kem-32-m3-thr", "hppk-ds-96-m2", "mppk-417"};
    pqa_device *sim = open_device("sim", 0), *cpu = open_device("cpu", 0);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const pqa_set *set = pqa_set_find(names[i]);
        const pqa_attempt_shape *shape = &pqa_set_entry_of(set)->keygen_attempt;
        random_bytes(coins, sizeof coins);
        reject(i % 2 ? shape->first_draw : shape->second_draw);
        agree_on_keys(sim, cpu, set, sizeof coins, PQA_OK);
        CHECK(found.coin_bytes > COUNT * shape->coin_bytes);
    }
    pqa_device_close(sim);
    pqa_device_close(cpu);
}

TEST(a_batch_of_hidden_ring_keys_survives_poor_coins_or_names_them) {
    pqa_device *sim = open_device("sim", 0), *cpu = open_device("cpu", 0);
    const pqa_set *set = pqa_set_find("hppk-kem-32-m2");
    // f and h are equal, which no retry of an attempt mends.
    random_bytes(coins, sizeof coins);
    memset(coins, 7, 16);
    agree_on_keys(sim, cpu, set, sizeof coins, PQA_OK);

    random_bytes(coins, sizeof coins);
    agree_on_keys(sim, cpu, set, sizeof coins, PQA_OK);
    const size_t needed = found.coin_bytes;
    agree_on_keys(sim, cpu, set, needed, PQA_OK);
    agree_on_keys(sim, cpu, set, needed - 1, PQA_ERR_FEW_COINS);

    const size_t r_1 = pqa_set_entry_of(set)->keygen_attempt.first_draw.start;
    reject((pqa_draw){r_1, sizeof coins - r_1});
    agree_on_keys(sim, cpu, set, sizeof coins, PQA_ERR_BAD_COINS);
    pqa_device_close(sim);
    pqa_device_close(cpu);
}

TEST(a_batch_of_hidden_ring_keys_from_the_systems_coins_has_only_good_pairs) {
    pqa_device *sim = open_device("sim", 0);
    party who = {.device = open_device("cpu", 0), .set = pqa_set_find(KEM)};
    const size_t pk_len = who.set->public_key_bytes, sk_len = who.set->private_key_bytes;
    make_keys(&found, sim, who.set, NULL, 0);
    SUCCEED(found.status);
    for (size_t i = 0; i < COUNT; i++) {
        const uint8_t *pk = found.pk + i * pk_len, *sk = found.sk + i * sk_len;
        CHECK(i == 0 || memcmp(sk, sk - sk_len, sk_len) != 0);
        SUCCEED(pqa_key_load_public(who.device, &who.public_key, who.set, pk, pk_len));
        SUCCEED(pqa_key_load_private(who.device, &who.private_key, who.set, sk, sk_len));
        check_round_trip(&who);
        free_keys(&who);
    }
    pqa_device_close(sim);
    dismiss(&who);
}

TEST(encapsulations_whose_coins_are_not_whole_words_keep_their_places) {
    static uint8_t ct[COUNT * BUFFER_BYTES], ss[COUNT * SECRET_BYTES];
    party who = make_party(open_device("sim", 0), "hppk-kem-48-m2");
    const pqa_report *report = pqa_last_report(who.device);
    const size_t each = who.set->ciphertext_bytes;
    random_bytes(coins, sizeof coins);
    SUCCEED(pqa_encaps_batch(who.public_key, COUNT, ct, COUNT * each, ss, sizeof ss, coins,
                             sizeof coins));
    const pqa_report whole = *report;
    size_t used = 0;
    for (size_t i = 0; i < COUNT; i++) {
        SUCCEED(pqa_encaps(who.public_key, CT(who), SS(who), coins + used, KEY_COINS));
        CHECK(memcmp(ct + i * each, CT(who)) == 0 && memcmp(ss + i * SECRET_BYTES, SS(who)) == 0);
        used += report->coin_bytes;
    }
    CHECK(whole.coin_bytes == used && used % 8 != 0 &&
          whole.cycles < COUNT * report->cycles * 2 / 3);
    dismiss(&who);
}

static void check_signatures(const char *set_name) {
    static uint8_t texts[COUNT][MESSAGE_BYTES], sigs[COUNT * BUFFER_BYTES];
    party who = make_party(open_device("sim", 0), set_name);
    const pqa_report *report = pqa_last_report(who.device);
    const size_t each = who.set->signature_bytes;
    pqa_bytes messages[COUNT];
    pqa_status verdicts[COUNT];
    random_bytes(&texts[0][0], sizeof texts);
    for (size_t i = 0; i < COUNT; i++)
        messages[i] = (pqa_bytes){texts[i], random_below(MESSAGE_BYTES + 1)};

    SUCCEED(pqa_sign_batch(who.private_key, COUNT, sigs, COUNT * each, messages, NULL, 0));
    const uint64_t span = report->cycles;
    for (size_t i = 0; i < COUNT; i++) {
        SUCCEED(pqa_sign(who.private_key, SIG(who), messages[i].data, messages[i].len, NULL, 0));
        CHECK(memcmp(sigs + i * each, SIG(who)) == 0);
    }
    CHECK(span < COUNT * report->cycles * 2 / 3);

    for (size_t i = 0; i < COUNT; i += 3)
        sigs[i * each + random_below(each)] ^= 1;
    EXPECT(PQA_REFUSED,
           pqa_verify_batch(who.public_key, COUNT, verdicts, messages, sigs, COUNT * each));
    for (size_t i = 0; i < COUNT; i++)
        CHECK(verdicts[i] == (i % 3 ? PQA_OK : PQA_REFUSED));
    dismiss(&who);
}

TEST(hidden_ring_signatures_overlap_and_each_has_its_verdict) {
    check_signatures(SIGNER);
    check_signatures("hppk-ds-96-m2");
}

TEST(every_attempt_fits_the_librarys_buffer) {
    for (size_t i = 0; pqa_set_at(i); i++) {
        const pqa_set_entry *entry = pqa_set_entry_of(pqa_set_at(i));
        CHECK(entry->keygen_attempt.coin_bytes <= PQA_MOST_ATTEMPT_COIN_BYTES);
        CHECK(entry->encaps_attempt.coin_bytes <= PQA_MOST_ATTEMPT_COIN_BYTES);
    }
}
