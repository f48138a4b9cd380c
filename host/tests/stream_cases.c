// Batches, and keys that travel with their requests, on every device.
#include <stdlib.h>

#include "streams.h"
#include "tap.h"

TEST_EACH_SET_OF(mlkem, sim_and_cpu_agree_on_streams_of_good_and_bad_items) {
    pqa_device *device = open_device("sim", 0);
    check_streams_against_cpu(device, set_name);
    pqa_device_close(device);
}

TEST(a_core_that_takes_no_key_with_a_request_agrees_on_streams_too) {
    pqa_device *device = open_device("sim", 0);
    check_streams_against_cpu(device, "mppk-115");
    pqa_device_close(device);
}

TEST(streams_agree_under_stalls) {
    tap link = {.core = "mlkem"};
    pqa_device *device;
    pqa_error error;
    SUCCEED(attach_tap(&link, &device, &error));
    // With only pdo stalling, a status is still waiting when the next secret is ready.
    const pqa_sim_faults faults[] = {
        {.stall_percent = 30, .noise = true, .seed = 1},
        {.stall_percent = 80, .steady_streams = ~(1u << PQA_PDO), .seed = 2},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        pqa_sim_set_faults(link.sim, faults[i]);
        check_streams_against_cpu(device, "ml-kem-512");
    }
    pqa_device_close(device);
}

// The tap reads the simulator's own clock at the first instruction word and at the last status.
static void check_span(const char *core, const char *set_name) {
    enum { COUNT = 9 };
    tap link = {.core = core};
    pqa_device *device;
    pqa_error error;
    SUCCEED(attach_tap(&link, &device, &error));
    party who = make_party(device, set_name);
    const size_t ct_len = COUNT * who.set->ciphertext_bytes;
    uint8_t *ct = malloc(ct_len), ss[COUNT * SECRET_BYTES];
    const pqa_report *report = pqa_last_report(device);
    check_round_trip(&who);

    link.first_instruction_at = 0;
    SUCCEED(pqa_encaps_batch(who.public_key, COUNT, ct, ct_len, ss, sizeof ss, NULL, 0));
    CHECK(report->cycles == link.last_status_at - link.first_instruction_at);
    link.first_instruction_at = 0;
    SUCCEED(pqa_decaps_batch(who.private_key, COUNT, NULL, ss, sizeof ss, ct, ct_len));
    CHECK(report->cycles == link.last_status_at - link.first_instruction_at);
    free(ct);
    dismiss(&who);
}

TEST(a_batch_reports_its_span) {
    check_span("hppk", KEM);
    check_span("mlkem", "ml-kem-512");
}

TEST_EACH_DEVICE(calls_with_their_own_keys_check_their_arguments) {
    party who = make_party(open_device(device_name, 0), "ml-kem-512");
    pqa_device *device = who.device;
    const pqa_set *set = who.set;
    pqa_status verdict = PQA_OK;
    EXPECT(PQA_ERR_LENGTH, pqa_encaps_with_key(device, CT(who), SS(who), set, SK(who), NULL, 0));
    EXPECT(PQA_ERR_LENGTH, pqa_decaps_with_key(device, SS(who), set, who.sk, 64, CT(who)));
    EXPECT(PQA_ERR_ARGUMENT, pqa_decaps_with_key(device, SS(who), NULL, SK(who), CT(who)));
    EXPECT(PQA_ERR_ARGUMENT, pqa_decaps_with_key(NULL, SS(who), set, SK(who), CT(who)));
    EXPECT(PQA_ERR_UNSUPPORTED,
           pqa_decaps_with_key(device, SS(who), pqa_set_find(SIGNER), SK(who), CT(who)));
    EXPECT(PQA_ERR_FEW_COINS, pqa_encaps_with_key_batch(device, 1, &verdict, CT(who), SS(who), set,
                                                        PK(who), who.sig, 31));
    CHECK(verdict == PQA_ERR_FEW_COINS);
    SUCCEED(pqa_decaps_with_key_batch(device, 0, NULL, NULL, 0, set, NULL, 0, NULL, 0));
    dismiss(&who);
}

TEST(a_core_says_what_it_is) {
    pqa_device *sim = open_device("sim", 0), *hls = open_device("sim:hppk-hls", 0);
    pqa_device *cpu = open_device("cpu", 0);
    const pqa_core_info *info;
    SUCCEED(pqa_device_core_info(sim, &info, pqa_set_find(KEM)));
    CHECK(strcmp(info->name, "hppk") == 0 && info->depth == 8 && !info->has_with_key);
    CHECK(info->operations & PQA_OP_SIGN && !(info->operations & PQA_OP_ENCRYPT));
    SUCCEED(pqa_device_core_info(hls, &info, pqa_set_find("hppk-kem-32-m2")));
    CHECK(strcmp(info->name, "hppk-hls") == 0 && info->operations == PQA_OP_ENCAPS);
    SUCCEED(pqa_device_core_info(cpu, &info, pqa_set_find(KEM)));
    CHECK(!info);
    EXPECT(PQA_ERR_ARGUMENT, pqa_device_core_info(sim, NULL, pqa_set_find(KEM)));
    pqa_device_close(sim);
    pqa_device_close(hls);
    pqa_device_close(cpu);
}
