// The protocol driver: its key slots, its wiping, and a core or link that misbehaves.
#include "device.h"
#include "measure/checked.h"
#include "sets.h"
#include "tap.h"

enum { SHORT_TIMEOUT_MS = 20 };

// The words of pdo in an encapsulation.
enum { HEADER_WORD = 0, STATUS_WORD = 1 + 208 / 8 };

TEST(a_key_is_loaded_only_when_it_is_not_in_its_slot) {
    pqa_device *device = open_device("sim", 0);
    const pqa_report *report = pqa_last_report(device);
    party first = make_party(device, KEM);
    uint64_t load_cycles = report->key_load_cycles;
    check_round_trip(&first);
    CHECK(report->key_loads == 0 && report->key_load_cycles == load_cycles && load_cycles > 0);

    party second = make_party(device, SIGNER);
    check_round_trip(&first);
    CHECK(report->key_loads == 1 && report->key_load_cycles == load_cycles);
    check_round_trip(&second);
    CHECK(report->key_loads == 1);

    // A failed load empties the slot.
    pqa_key *bad;
    memset(first.sk, 0, sizeof first.sk);
    EXPECT(PQA_ERR_KEY, pqa_key_load_private(device, &bad, first.set, SK(first)));
    check_round_trip(&second);
    free_keys(&second);
    dismiss(&first);
}

TEST(freeing_a_private_key_zeroises) {
    tap link;
    party first = make_party(open_tapped(&link), KEM);
    party second = make_party(first.device, KEM);
    pqa_key_free(first.public_key);
    CHECK(link.zeroises == 0);
    pqa_key_free(first.private_key);
    CHECK(link.zeroises == 1);
    check_round_trip(&second);
    SUCCEED(pqa_device_zeroise(second.device));
    CHECK(link.zeroises == 2);
    check_round_trip(&second);
    dismiss(&second);
}

TEST(closing_zeroises) {
    tap link;
    party who = {.device = open_tapped(&link), .set = pqa_set_find(KEM)};
    SUCCEED(pqa_keygen(who.device, PK(who), SK(who), who.set, NULL, 0));
    pqa_device_close(who.device);
    CHECK(link.zeroises == 1 && link.closed);
}

TEST(a_zeroise_waits_for_the_open_message) {
    static const uint8_t long_message[2 * PQA_WIRE_SEGMENT_BYTES];
    tap link;
    party other = make_party(open_tapped(&link), KEM);
    party signer = make_party(other.device, SIGNER);
    SUCCEED(pqa_sign_begin(signer.private_key, NULL, 0));
    SUCCEED(pqa_message_update(signer.private_key, long_message, sizeof long_message));
    free_keys(&other);
    CHECK(link.zeroises == 0);
    SUCCEED(pqa_sign_finish(signer.private_key, SIG(signer)));
    CHECK(link.zeroises == 1);
    SUCCEED(pqa_verify(signer.public_key, long_message, sizeof long_message, SIG(signer)));
    dismiss(&signer);
}

TEST(a_core_that_starves_for_coins_is_aborted) {
    static const uint8_t few[1];
    tap link;
    party who = make_party(open_tapped(&link), KEM);
    EXPECT(PQA_ERR_FEW_COINS, pqa_keygen(who.device, PK(who), SK(who), who.set, few, sizeof few));
    CHECK(link.aborts == 1);
    check_round_trip(&who);
    CHECK(pqa_last_report(who.device)->key_loads == 0);
    dismiss(&who);
}

static void freeze(tap *link, pqa_device *device, uint64_t cycles, bool thaw_on_signal) {
    pqa_device_set_timeout(device, SHORT_TIMEOUT_MS);
    pqa_sim_set_faults(link->sim,
                       (pqa_sim_faults){.freeze_after = cycles, .thaw_on_signal = thaw_on_signal});
}

TEST(a_timeout_at_any_point_leaves_the_handle_usable) {
    tap link;
    party who = make_party(open_tapped(&link), KEM);
    check_round_trip(&who);
    uint64_t cycles = pqa_last_report(who.device)->cycles;
    const uint64_t points[] = {1, 2, 10, cycles / 2, cycles - 3, cycles - 1};
    for (size_t i = 0; i < sizeof points / sizeof *points; i++) {
        freeze(&link, who.device, points[i], true);
        EXPECT(PQA_ERR_TIMEOUT, pqa_decaps(who.private_key, SS(who), CT(who)));
        CHECK(is_zero(SS(who)) && error_has(who.device, "did not answer for 20 ms"));
        CHECK(link.aborts > i);
        pqa_device_set_timeout(who.device, 0);
        pqa_sim_set_faults(link.sim, (pqa_sim_faults){0});
        check_round_trip(&who);
    }
    dismiss(&who);
}

TEST(cleaning_up_after_a_timeout_does_not_wait_it_out_again) {
    tap link;
    party who = make_party(open_tapped(&link), KEM);
    check_round_trip(&who);
    freeze(&link, who.device, 10, false);
    EXPECT(PQA_ERR_TIMEOUT, pqa_decaps(who.private_key, SS(who), CT(who)));
    // A wait of this length would outlast the test.
    pqa_device_set_timeout(who.device, UINT32_MAX);
    pqa_key_free(who.private_key);
    who.private_key = NULL;
    CHECK(link.zeroises == 1 && error_has(who.device, "did not answer for 20 ms"));
    dismiss(&who);
}

TEST(a_core_that_ignores_abort_is_aborted_again_later) {
    static const uint8_t long_message[2 * PQA_WIRE_SEGMENT_BYTES];
    tap link;
    party who = make_party(open_tapped(&link), SIGNER);
    freeze(&link, who.device, 100, false);
    SUCCEED(pqa_sign_begin(who.private_key, NULL, 0));
    EXPECT(PQA_ERR_TIMEOUT, pqa_message_update(who.private_key, long_message, sizeof long_message));
    EXPECT(PQA_ERR_TIMEOUT, pqa_sign(who.private_key, SIG(who), NULL, 0, NULL, 0));
    EXPECT(PQA_ERR_TIMEOUT, pqa_device_zeroise(who.device));

    pqa_device_set_timeout(who.device, 0);
    pqa_sim_set_faults(link.sim, (pqa_sim_faults){0});
    check_round_trip(&who);
    CHECK(link.zeroises == 2);
    dismiss(&who);
}

TEST(a_damaged_answer_is_an_error) {
    static const struct {
        pqa_stream stream;
        size_t skip;
        uint64_t flip;
    } faults[] = {
        {PQA_PDO, HEADER_WORD, PQA_PUT(HEADER_KIND, 1)},
        {PQA_PDO, HEADER_WORD, PQA_PUT(HEADER_LENGTH, 1)},
        {PQA_PDO, HEADER_WORD, PQA_PUT(HEADER_LENGTH, 16)},
        {PQA_PDO, HEADER_WORD, PQA_PUT(HEADER_LENGTH, 0x8000)},
        {PQA_PDO, HEADER_WORD, PQA_PUT(HEADER_END_OF_TYPE, 1)},
        {PQA_PDO, HEADER_WORD, PQA_PUT(HEADER_LAST_SEGMENT, 1)},
        {PQA_SDO, HEADER_WORD, PQA_PUT(HEADER_LENGTH, 64)},
        {PQA_PDO, STATUS_WORD, PQA_PUT(STATUS_OUTCOME, 1)},
        {PQA_PDO, STATUS_WORD, PQA_PUT(STATUS_OUTCOME, 8)},
        {PQA_PDO, STATUS_WORD, PQA_PUT(STATUS_CAUSE, PQA_CAUSE_REFUSED)},
    };
    tap link;
    party who = make_party(open_tapped(&link), KEM);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        link.damage.stream = faults[i].stream;
        link.damage.skip = faults[i].skip;
        link.damage.flip = faults[i].flip;
        EXPECT(PQA_ERR_DEVICE, pqa_encaps(who.public_key, CT(who), SS(who), NULL, 0));
        CHECK(is_zero(CT(who)) && is_zero(SS(who)));
        check_round_trip(&who);
    }
    dismiss(&who);
}

TEST(a_failed_link_can_come_back) {
    tap link;
    party who = make_party(open_tapped(&link), KEM);
    link.unplugged = true;
    EXPECT(PQA_ERR_DEVICE, pqa_encaps(who.public_key, CT(who), SS(who), NULL, 0));
    CHECK(error_has(who.device, "unplugged"));
    link.unplugged = false;
    check_round_trip(&who);
    dismiss(&who);
}

TEST(a_core_that_lost_its_keys_gets_them_again) {
    tap link;
    pqa_error error;
    party who = make_party(open_tapped(&link), KEM);
    SUCCEED(link.sim->signal(link.sim, PQA_SIGNAL_ZEROISE, &error));
    SUCCEED(pqa_encaps(who.public_key, CT(who), SS(who), NULL, 0));
    CHECK(pqa_last_report(who.device)->key_loads == 1 && !*pqa_last_error(who.device));
    check_round_trip(&who);
    dismiss(&who);
}

TEST(another_core_or_protocol_is_refused) {
    const uint64_t flips[] = {PQA_PUT(IDENTITY_MAGIC, 1), PQA_PUT(IDENTITY_VERSION, 2)};
    const char *const causes[] = {"not a pqaccel core", "protocol version 3"};
    for (size_t i = 0; i < 2; i++) {
        tap link = {.damage = {PQA_PDO, 1, flips[i]}};
        pqa_device *device;
        pqa_error error;
        EXPECT(PQA_ERR_WRONG_CORE, attach_tap(&link, &device, &error));
        CHECK(!device && link.closed && strstr(error.text, causes[i]));
    }
}

TEST(a_set_that_the_core_lacks_runs_on_the_cpu_and_says_so) {
    party who = {.set = pqa_set_find(KEM)};
    tap link = {.damage = {PQA_PDO, 2, 1ull << pqa_set_entry_of(who.set)->wire_id}};
    pqa_error error;
    unsigned in_rtl;
    SUCCEED(attach_tap(&link, &who.device, &error));
    SUCCEED(pqa_device_rtl_operations(who.device, &in_rtl, who.set));
    CHECK(in_rtl == 0);
    EXPECT(PQA_ERR_NOT_IN_RTL, pqa_keygen(who.device, PK(who), SK(who), who.set, NULL, 0));

    who.device->flags &= ~(uint32_t)PQA_REQUIRE_RTL;
    const pqa_report *report = pqa_last_report(who.device);
    party on_rtl = make_party(who.device, SIGNER);
    who = make_party(who.device, KEM);
    check_round_trip(&who);
    CHECK(report->ran_on == PQA_RAN_ON_CPU && report->cycles == 0);
    check_round_trip(&on_rtl);
    CHECK(report->ran_on == PQA_RAN_ON_RTL && report->cycles > 0);
    free_keys(&on_rtl);
    dismiss(&who);
}

TEST(the_benchmark_fails_on_a_wrong_output) {
    tap link;
    pqa_device *device = open_tapped(&link);
    const contender hardware = {.device = device};
    workload work;
    bench_count count;
    pqa_error error;
    CHECK(workload_make(&work, pqa_set_find(KEM), BENCH_OTHER_INPUTS, false));
    link.damage.stream = PQA_SDO;
    link.damage.skip = 1;
    link.damage.flip = 1;
    EXPECT(PQA_ERR_DEVICE,
           bench_count_cycles(&error, &count, &work, &hardware, workload_single(PQA_OP_KEYGEN, 0)));
    CHECK(strstr(error.text, "mismatch: keygen of " KEM " on rtl"));
    workload_free(&work);
    pqa_device_close(device);
}
