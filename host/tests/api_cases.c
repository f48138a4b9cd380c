// The promises of pqaccel.h, through that header alone.
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

enum { BATCH = 3, CT_BYTES = 208, SIG_BYTES = 144, KEM_COINS = 96 };

TEST(sets_are_found_by_name_in_any_case) {
    CHECK(pqa_set_find("HPPK-Kem-64-M2") == pqa_set_find(KEM) && pqa_set_find(KEM));
    CHECK(!pqa_set_find("hppk-kem-64") && !pqa_set_find(KEM "x") && !pqa_set_find(NULL));
    CHECK(strcmp(pqa_security_label(pqa_set_find(KEM)->security), "broken") == 0);
    for (int status = PQA_OK; status <= PQA_ERR_SYSTEM; status++)
        CHECK(strcmp(pqa_status_text((pqa_status)status), "unknown status") != 0);
}

TEST(opening_checks_its_name_and_options) {
    char error[PQA_ERROR_BYTES];
    pqa_device *device;
    EXPECT(PQA_ERR_UNKNOWN_DEVICE, pqa_device_open(&device, error, sizeof error, "gpu", NULL));
    CHECK(!device && strstr(error, "'gpu'"));
    EXPECT(PQA_ERR_ARGUMENT, pqa_device_open(&device, NULL, 0, NULL, NULL));
    EXPECT(PQA_ERR_ARGUMENT, pqa_device_open(&device, NULL, 0, "cpu", &(pqa_options){0}));

    struct {
        pqa_options known;
        uint64_t future;
    } later = {{.size = sizeof later}, 0};
    SUCCEED(pqa_device_open(&device, NULL, 0, "cpu", &later.known));
    pqa_device_close(device);
    later.future = 1;
    EXPECT(PQA_ERR_UNSUPPORTED, pqa_device_open(&device, NULL, 0, "cpu", &later.known));
    pqa_options traced = {.size = sizeof traced, .trace = stdout};
    EXPECT(PQA_ERR_UNSUPPORTED, pqa_device_open(&device, NULL, 0, "cpu", &traced));
}

TEST(requiring_rtl_keeps_work_off_the_cpu) {
    party who = make_party(open_device("cpu", 0), KEM);
    pqa_device *strict = open_device("cpu", PQA_REQUIRE_RTL);
    pqa_key *key;
    EXPECT(PQA_ERR_NOT_IN_RTL, pqa_key_load_public(strict, &key, who.set, PK(who)));
    EXPECT(PQA_ERR_NOT_IN_RTL, pqa_keygen(strict, PK(who), SK(who), who.set, NULL, 0));
    CHECK(!key && is_zero(SK(who)) && pqa_last_report(strict)->ran_on == PQA_RAN_NOWHERE);
    pqa_device_close(strict);
    dismiss(&who);
}

TEST_EACH_DEVICE(misuse_is_an_error_and_clears_the_outputs) {
    party who = make_party(open_device(device_name, 0), KEM);
    pqa_set copy = *who.set;
    pqa_key *key;
    check_round_trip(&who);
    EXPECT(PQA_ERR_LENGTH, pqa_decaps(who.private_key, SS(who), CT(who) - 1));
    CHECK(is_zero(SS(who)) && error_has(who.device, "has 208 bytes, but the buffer has 207"));
    EXPECT(PQA_ERR_LENGTH, pqa_encaps(who.public_key, CT(who), SS(who) - 1, NULL, 0));
    CHECK(is_zero(CT(who)));
    EXPECT(PQA_ERR_LENGTH, pqa_key_load_public(who.device, &key, who.set, PK(who) + 1));
    EXPECT(PQA_ERR_LENGTH,
           pqa_encaps_batch(who.public_key, (SIZE_MAX >> 1) + 2, CT(who), SS(who), NULL, 0));
    EXPECT(PQA_ERR_ARGUMENT, pqa_decaps(who.public_key, SS(who), CT(who)));
    EXPECT(PQA_ERR_ARGUMENT, pqa_decaps(NULL, SS(who), CT(who)));
    EXPECT(PQA_ERR_ARGUMENT, pqa_decaps(who.private_key, NULL, SECRET_BYTES, CT(who)));
    EXPECT(PQA_ERR_ARGUMENT, pqa_encaps(who.public_key, CT(who), SS(who), NULL, KEM_COINS));
    EXPECT(PQA_ERR_ARGUMENT, pqa_key_load_public(who.device, &key, &copy, PK(who)));
    EXPECT(PQA_ERR_ARGUMENT, pqa_key_load_public(who.device, NULL, who.set, PK(who)));
    EXPECT(PQA_ERR_ARGUMENT, pqa_keygen(who.device, PK(who), SK(who), NULL, NULL, 0));
    EXPECT(PQA_ERR_ARGUMENT, pqa_keygen(NULL, PK(who), SK(who), who.set, NULL, 0));
    EXPECT(PQA_ERR_UNSUPPORTED, pqa_sign(who.private_key, SIG(who), NULL, 0, NULL, 0));
    check_round_trip(&who);
    CHECK(*pqa_last_error(who.device) == '\0');
    dismiss(&who);
}

TEST_EACH_DEVICE(keys_outlive_their_device_harmlessly) {
    party who = make_party(open_device(device_name, 0), SIGNER);
    SUCCEED(pqa_sign_begin(who.private_key, NULL, 0));
    pqa_device_close(who.device);
    EXPECT(PQA_ERR_ARGUMENT, pqa_sign_finish(who.private_key, SIG(who)));
    EXPECT(PQA_ERR_ARGUMENT, pqa_verify(who.public_key, NULL, 0, SIG(who)));
    free_keys(&who);
}

TEST_EACH_DEVICE(constant_coins_never_give_a_key) {
    static uint8_t coins[1 << 16];
    party who = make_party(open_device(device_name, 0), KEM);
    for (int value = 0; value <= 0xFF; value += 0x55) {
        memset(coins, value, sizeof coins);
        EXPECT(PQA_ERR_BAD_COINS,
               pqa_keygen(who.device, PK(who), SK(who), who.set, coins, sizeof coins));
        CHECK(is_zero(PK(who)) && is_zero(SK(who)) && error_has(who.device, "constant"));
        EXPECT(PQA_ERR_FEW_COINS, pqa_keygen(who.device, PK(who), SK(who), who.set, coins, 4096));
        CHECK(error_has(who.device, "constant"));
    }
    EXPECT(PQA_ERR_FEW_COINS, pqa_encaps(who.public_key, CT(who), SS(who), coins, 0));
    check_round_trip(&who);
    dismiss(&who);
}

TEST_EACH_DEVICE(a_kem_batch_equals_its_single_calls) {
    party who = make_party(open_device(device_name, 0), KEM);
    const pqa_report *report = pqa_last_report(who.device);
    uint8_t coins[BATCH][KEM_COINS];
    uint8_t cts[BATCH][CT_BYTES];
    uint8_t sent[BATCH][SECRET_BYTES];
    uint8_t received[BATCH][SECRET_BYTES];
    pqa_status verdicts[BATCH];
    random_bytes((uint8_t *)coins, sizeof coins);
    EXPECT(PQA_ERR_FEW_COINS,
           pqa_encaps_batch(who.public_key, BATCH, (uint8_t *)cts, sizeof cts, (uint8_t *)sent,
                            sizeof sent, (uint8_t *)coins, sizeof coins - 1));
    CHECK(is_zero(cts, sizeof cts) && is_zero(sent, sizeof sent));
    SUCCEED(pqa_encaps_batch(who.public_key, BATCH, (uint8_t *)cts, sizeof cts, (uint8_t *)sent,
                             sizeof sent, (uint8_t *)coins, sizeof coins));
    pqa_report whole = *report;
    for (size_t i = 0; i < BATCH; i++) {
        SUCCEED(pqa_encaps(who.public_key, CT(who), SS(who), coins[i], KEM_COINS));
        CHECK(memcmp(cts[i], CT(who)) == 0 && memcmp(sent[i], SS(who)) == 0);
    }
    CHECK(whole.coin_bytes == sizeof coins);
    CHECK(report->cycles ? whole.cycles < BATCH * report->cycles : whole.cycles == 0);

    memset(cts[1], 0, CT_BYTES);
    memset(sent[1], 0, SECRET_BYTES);
    memset(received, 0xAA, sizeof received);
    EXPECT(PQA_REFUSED, pqa_decaps_batch(who.private_key, BATCH, verdicts, (uint8_t *)received,
                                         sizeof received, (uint8_t *)cts, sizeof cts));
    CHECK(verdicts[0] == PQA_OK && verdicts[1] == PQA_REFUSED && verdicts[2] == PQA_OK);
    CHECK(memcmp(sent, received, sizeof sent) == 0);
    SUCCEED(pqa_decaps_batch(who.private_key, 0, NULL, NULL, 0, NULL, 0));
    dismiss(&who);
}

TEST_EACH_DEVICE(each_key_of_a_batch_takes_the_next_coins) {
    party who = {.device = open_device(device_name, 0), .set = pqa_set_find(KEM)};
    uint8_t coins[BUFFER_BYTES];
    uint8_t pks[BATCH][204];
    uint8_t sks[BATCH][83];
    size_t used = 0;
    random_bytes(coins, sizeof coins);
    SUCCEED(pqa_keygen_batch(who.device, BATCH, (uint8_t *)pks, sizeof pks, (uint8_t *)sks,
                             sizeof sks, who.set, coins, sizeof coins));
    for (size_t i = 0; i < BATCH; i++) {
        SUCCEED(
            pqa_keygen(who.device, PK(who), SK(who), who.set, coins + used, sizeof coins - used));
        CHECK(memcmp(pks[i], PK(who)) == 0 && memcmp(sks[i], SK(who)) == 0);
        used += pqa_last_report(who.device)->coin_bytes;
    }
    CHECK(memcmp(sks[0], sks[1], sizeof *sks) != 0);
    dismiss(&who);
}

TEST_EACH_DEVICE(a_signature_batch_gives_a_verdict_for_each) {
    party who = make_party(open_device(device_name, 0), SIGNER);
    const uint8_t text[] = "one and two";
    const pqa_bytes messages[BATCH] = {{text, 3}, {NULL, 0}, {text, sizeof text}};
    uint8_t sigs[BATCH][SIG_BYTES];
    pqa_status verdicts[BATCH];
    SUCCEED(
        pqa_sign_batch(who.private_key, BATCH, (uint8_t *)sigs, sizeof sigs, messages, NULL, 0));
    sigs[0][5] ^= 1;
    EXPECT(PQA_REFUSED, pqa_verify_batch(who.public_key, BATCH, verdicts, messages, (uint8_t *)sigs,
                                         sizeof sigs));
    CHECK(verdicts[0] == PQA_REFUSED && verdicts[1] == PQA_OK && verdicts[2] == PQA_OK);
    EXPECT(PQA_ERR_ARGUMENT,
           pqa_verify_batch(who.public_key, BATCH, verdicts, NULL, (uint8_t *)sigs, sizeof sigs));
    CHECK(verdicts[2] == PQA_ERR_ARGUMENT);
    dismiss(&who);
}

TEST_EACH_DEVICE(pieces_give_the_same_signature_and_cycles_as_one_call) {
    enum { SEGMENT = PQA_WIRE_SEGMENT_BYTES };
    static uint8_t message[2 * SEGMENT + 9];
    const size_t lengths[] = {0, 1, 32, SEGMENT - 1, SEGMENT, SEGMENT + 1, sizeof message};
    party who = make_party(open_device(device_name, 0), SIGNER);
    party checker = who;
    checker.device = open_device("cpu", 0);
    SUCCEED(pqa_key_load_public(checker.device, &checker.public_key, who.set, PK(who)));
    checker.private_key = NULL;
    random_bytes(message, sizeof message);

    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        SUCCEED(pqa_sign(who.private_key, SIG(checker), message, lengths[i], NULL, 0));
        uint64_t cycles = pqa_last_report(who.device)->cycles;
        SUCCEED(pqa_verify(checker.public_key, message, lengths[i], SIG(checker)));
        SUCCEED(pqa_sign_begin(who.private_key, NULL, 0));
        for (size_t at = 0, part; at < lengths[i]; at += part) {
            part = random_below((lengths[i] - at) + 1);
            SUCCEED(pqa_message_update(who.private_key, message + at, part));
        }
        SUCCEED(pqa_sign_finish(who.private_key, SIG(who)));
        CHECK(memcmp(checker.sig, SIG(who)) == 0 && pqa_last_report(who.device)->cycles == cycles);
    }
    dismiss(&checker);
    dismiss(&who);
}

TEST_EACH_DEVICE(an_open_message_holds_the_device_until_it_ends) {
    static const uint8_t message[PQA_WIRE_SEGMENT_BYTES + 1];
    party who = make_party(open_device(device_name, 0), SIGNER);
    EXPECT(PQA_ERR_ARGUMENT, pqa_message_update(who.private_key, message, 1));
    SUCCEED(pqa_sign_begin(who.private_key, NULL, 0));
    SUCCEED(pqa_message_update(who.private_key, message, sizeof message));
    EXPECT(PQA_ERR_BUSY, pqa_verify_begin(who.public_key));
    EXPECT(PQA_ERR_ARGUMENT, pqa_message_update(who.public_key, message, 1));
    EXPECT(PQA_ERR_BUSY, pqa_keygen(who.device, PK(who), SK(who), who.set, NULL, 0));
    pqa_message_cancel(who.private_key);
    check_round_trip(&who);

    SUCCEED(pqa_verify_begin(who.public_key));
    EXPECT(PQA_ERR_LENGTH, pqa_verify_finish(who.public_key, SIG(who) - 1));
    SUCCEED(pqa_verify_begin(who.public_key));
    EXPECT(PQA_ERR_ARGUMENT, pqa_sign_finish(who.public_key, SIG(who)));
    CHECK(is_zero(SIG(who)));
    check_round_trip(&who);

    SUCCEED(pqa_sign_begin(who.private_key, NULL, 0));
    pqa_key_free(who.private_key);
    who.private_key = NULL;
    SUCCEED(pqa_verify_begin(who.public_key));
    SUCCEED(pqa_message_update(who.public_key, message, SECRET_BYTES));
    SUCCEED(pqa_verify_finish(who.public_key, SIG(who)));
    dismiss(&who);
}

TEST(a_forked_child_does_not_repeat_its_parents_coins) {
    party who = make_party(open_device("cpu", 0), KEM);
    uint8_t childs[SECRET_BYTES];
    int channel[2];
    CHECK(pipe(channel) == 0);
    pid_t child = fork();
    CHECK(child >= 0);
    check_round_trip(&who);
    if (child == 0)
        _exit(write(channel[1], SS(who)) != SECRET_BYTES);
    close(channel[1]);
    CHECK(read(channel[0], childs, sizeof childs) == sizeof childs && wait(NULL) == child);
    CHECK(memcmp(childs, SS(who)) != 0);
    dismiss(&who);
}

TEST(the_systems_coins_never_repeat) {
    enum { COUNT = 500 }; // a dozen refills of the pool
    static uint8_t cts[COUNT][CT_BYTES];
    static uint64_t secrets[COUNT * SECRET_BYTES / 8];
    party who = make_party(open_device("cpu", 0), KEM);
    SUCCEED(pqa_encaps_batch(who.public_key, COUNT, (uint8_t *)cts, sizeof cts, (uint8_t *)secrets,
                             sizeof secrets, NULL, 0));
    for (size_t i = 0; i < sizeof secrets / sizeof *secrets; i++)
        for (size_t j = 0; j < i; j++)
            CHECK(secrets[i] != secrets[j]);
    dismiss(&who);
}

static void *work_and_close(void *opaque) {
    for (int i = 0; i < 20; i++)
        check_round_trip(opaque);
    dismiss(opaque);
    return NULL;
}

TEST_EACH_DEVICE(devices_move_to_other_threads_and_work_at_once) {
    party parties[] = {make_party(open_device(device_name, 0), KEM),
                       make_party(open_device(device_name, 0), SIGNER)};
    pthread_t threads[2];
    for (size_t i = 0; i < 2; i++)
        CHECK(pthread_create(&threads[i], NULL, work_and_close, &parties[i]) == 0);
    for (size_t i = 0; i < 2; i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
}
