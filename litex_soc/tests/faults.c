// Firmware for the SoC with the mlkem core: every other way to use it, and the ways to misuse it.
#include "driver/direct.h"
#include "known_exchange.h"
#include "soc_core.h"

enum { TIMEOUT_MS = 8, GUARD_BYTES = 16, GUARD = 0xa5 };

static _Alignas(4) uint8_t key[sizeof known_sk + GUARD_BYTES];
static _Alignas(4) uint8_t ct[sizeof known_ct + GUARD_BYTES];
static _Alignas(4) uint8_t ss[sizeof known_ss + GUARD_BYTES];

#define CHECK(fact) soc_require(fact, #fact)

// Reading the buffers puts them in the data cache, where a driver that forgot it would leave them.
static bool is_untouched(const uint8_t *bytes, size_t len) {
    for (size_t i = 0; i < len; i++)
        if (((const volatile uint8_t *)bytes)[i] != GUARD)
            return false;
    return true;
}

static pqa_request encapsulation(void) {
    memset(ct, GUARD, sizeof ct);
    memset(ss, GUARD, sizeof ss);
    CHECK(is_untouched(ss, sizeof ss));
    return (pqa_request){
        .opcode = PQA_OPCODE_ENCAPS,
        .set_id = SET_ID,
        .key_place = PQA_KEY_WITH_REQUEST,
        .key = {known_pk, sizeof known_pk},
        .coins = {known_encaps_coins, sizeof known_encaps_coins},
        .fixed_coin_bytes = sizeof known_encaps_coins,
        .public_out = {ct, sizeof known_ct},
        .secret_out = {ss, sizeof known_ss},
    };
}

static void check_it_works(void) {
    pqa_request request = encapsulation();
    CHECK(core_run(&request) == PQA_RESULT_OK);
    CHECK(memcmp(ss, known_ss, sizeof known_ss) == 0);
    CHECK(request.coin_bytes == sizeof known_encaps_coins);
    CHECK(is_untouched(ct + sizeof known_ct, GUARD_BYTES));
    CHECK(is_untouched(ss + sizeof known_ss, GUARD_BYTES));
}

static void bad_key(void) {
    pqa_request request = encapsulation();
    memcpy(key, known_pk, sizeof known_pk);
    key[0] = key[1] = UINT8_MAX;
    request.key.data = key;
    CHECK(core_run(&request) == PQA_RESULT_FAILED && request.cause == PQA_CAUSE_KEY_ELEMENT);
    CHECK(is_untouched(ss, sizeof ss) && is_untouched(ct, GUARD_BYTES));
}

static void unknown_set(void) {
    pqa_request request = encapsulation();
    request.set_id = UINT8_MAX;
    request.coins.data = known_keygen_coins; // the next request must not find them
    CHECK(core_run(&request) == PQA_RESULT_REJECTED && request.cause == PQA_CAUSE_BAD_SET);
}

static void short_buffer(void) {
    enum { LEN = 13 };
    pqa_request request = encapsulation();
    request.secret_out.len = LEN;
    CHECK(core_run(&request) == PQA_RESULT_LONG_ANSWER);
    CHECK(is_untouched(ss + LEN, sizeof ss - LEN));
}

static void long_buffer(void) {
    pqa_request request = encapsulation();
    request.secret_out.len += PQA_WIRE_WORD_BYTES;
    CHECK(core_run(&request) == PQA_RESULT_BAD_ANSWER);
}

static void unfit_buffers(void) {
    pqa_request request = encapsulation();
    request.secret_out.data = ss + 2;
    CHECK(core_run(&request) == PQA_RESULT_UNFIT_BUFFER && is_untouched(ss, sizeof ss));
    request.secret_out.data = ss;
    request.key.len = PQA_WIRE_SEGMENT_BYTES + 1;
    CHECK(core_run(&request) == PQA_RESULT_UNFIT_BUFFER && is_untouched(ss, sizeof ss));
}

static void few_coins(void) {
    pqa_request request = encapsulation();
    request.coins.len -= PQA_WIRE_WORD_BYTES;
    CHECK(core_run(&request) == PQA_RESULT_FEW_COINS);
    request.fixed_coin_bytes = 0;
    CHECK(core_run(&request) == PQA_RESULT_TIMEOUT);
    request.coins.data = NULL;
    CHECK(core_run(&request) == PQA_RESULT_NO_RANDOM);
}

static void loaded_key(void) {
    pqa_request load = {
        .opcode = PQA_OPCODE_LOAD_PRIVATE, .set_id = SET_ID, .input = {known_sk, sizeof known_sk}};
    pqa_request request = {.opcode = PQA_OPCODE_DECAPS,
                           .set_id = SET_ID,
                           .input = {known_ct, sizeof known_ct},
                           .secret_out = {ss, sizeof known_ss}};
    CHECK(core_run(&load) == PQA_RESULT_OK);
    short_buffer(); // its abort keeps the key
    CHECK(core_run(&request) == PQA_RESULT_OK && memcmp(ss, known_ss, sizeof known_ss) == 0);
    CHECK(core_zeroise() == PQA_RESULT_OK);
    CHECK(core_run(&request) == PQA_RESULT_REJECTED && request.cause == PQA_CAUSE_NO_KEY);
}

static void other_device(void) {
    pqa_direct direct = {.base = &SOC_REGISTER(SOC_UART_TXFULL)};
    CHECK(pqa_direct_open(&direct) == PQA_RESULT_NOT_A_CORE);
}

#define RUN(name) (soc_print(#name "\n"), name())

void soc_main(void) {
    CHECK(core_open(TIMEOUT_MS) == PQA_RESULT_OK);
    RUN(other_device);
    RUN(bad_key);
    RUN(unknown_set);
    RUN(check_it_works);
    RUN(long_buffer);
    RUN(unfit_buffers);
    RUN(few_coins);
    RUN(loaded_key);
    RUN(check_it_works);
}
