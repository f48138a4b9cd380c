// The library on a virtual board. Its Python test starts the board, and gives each case its device.
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "check.h"

#define TEST_ON_BOARD(name) CASE(name, device_name)

static pqa_device *open_board(const char *device_name) {
    enum { PATIENT_MS = 120000 };
    const pqa_options options = {
        .size = sizeof options, .flags = PQA_REQUIRE_RTL, .timeout_ms = PATIENT_MS};
    pqa_device *device;
    SUCCEED(pqa_device_open(&device, NULL, 0, device_name, &options));
    return device;
}

// The board takes the signal before the next byte, and acts as if its host had long been silent.
// The udp device expects a wipe only after a real pause of half a second.
static void let_silence_pass(const char *device_name) {
    enum { PAUSE_US = 600000 };
    if (strncmp(device_name, "udp:", strlen("udp:")) == 0)
        usleep(PAUSE_US);
    const char *board = getenv("BOARD_PROCESS");
    CHECK(board && kill((pid_t)strtol(board, NULL, 10), SIGUSR2) == 0);
}

// One item more than the core's depth, and no more: each byte takes the simulated board 20 cycles.
TEST_ON_BOARD(streams_agree_over_the_serial_link) {
    enum { COUNT = 5, BAD = 1, PK_BYTES = 800, CT_BYTES = 768 };
    static struct {
        uint8_t ct[COUNT * CT_BYTES], ss[COUNT * SECRET_BYTES];
        pqa_status verdicts[COUNT];
    } results[2];
    uint8_t pk[COUNT][PK_BYTES], coins[COUNT * SECRET_BYTES];
    party who = make_party(open_device("cpu", 0), "ml-kem-512");
    pqa_device *devices[] = {who.device, open_board(device_name)};
    random_bytes(coins, sizeof coins);
    for (size_t i = 0; i < COUNT; i++)
        memcpy(pk[i], PK(who));
    memset(pk[BAD], 0xff, 3);
    for (size_t i = 0; i < 2; i++)
        EXPECT(PQA_REFUSED,
               pqa_encaps_with_key_batch(devices[i], COUNT, results[i].verdicts, results[i].ct,
                                         sizeof results[i].ct, results[i].ss, sizeof results[i].ss,
                                         who.set, (uint8_t *)pk, sizeof pk, coins, sizeof coins));
    CHECK(memcmp(&results[0], &results[1], sizeof *results) == 0);
    CHECK(results[1].verdicts[BAD] == PQA_ERR_KEY && results[1].verdicts[BAD + 1] == PQA_OK);
    pqa_device_close(devices[1]);
    dismiss(&who);
}

TEST_ON_BOARD(a_key_is_loaded_again_after_the_board_has_wiped_itself) {
    party who = make_party(open_board(device_name), SIGNER);
    const pqa_report *report = pqa_last_report(who.device);
    let_silence_pass(device_name);
    SUCCEED(pqa_sign(who.private_key, SIG(who), who.ct, 5, NULL, 0));
    CHECK(report->key_loads == 1);
    SUCCEED(pqa_verify(who.public_key, who.ct, 5, SIG(who)));

    // A slow writer of a message, of which the core has seen nothing yet.
    SUCCEED(pqa_verify_begin(who.public_key));
    SUCCEED(pqa_message_update(who.public_key, who.ct, 5));
    let_silence_pass(device_name);
    SUCCEED(pqa_verify_finish(who.public_key, SIG(who)));
    CHECK(report->key_loads == 1);

    let_silence_pass(device_name);
    free_keys(&who);
    let_silence_pass(device_name);
    who = make_party(who.device, KEM);
    dismiss(&who);
}
