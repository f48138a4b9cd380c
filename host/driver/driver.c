// The queue of requests, the wait for the core, and the way back to idle.
#include "driver/streams.h"

// ---- Waiting ----

// Two clocks, either of which may run out. One counts the time without news of the core. The other
// counts only the exchanges that found it at work with nothing to show, so that a slow link, such
// as a simulated board on a loaded machine, is not taken for a core that hangs.
typedef struct {
    uint32_t last_ms;
    uint64_t unheard_ms;
    uint64_t stalled_ms;
} watchdog;

static uint32_t now_ms(const pqa_driver *driver) {
    return driver->system->now_ms(driver->system->context);
}

static pqa_result watch(const pqa_driver *driver, watchdog *dog, pqa_core_state state,
                        bool progressed) {
    const uint32_t now = now_ms(driver), elapsed = now - dog->last_ms;
    // A gap longer than an exchange means that this program was stopped, not the core.
    const uint32_t gap = elapsed < PQA_EXCHANGE_MS ? elapsed : PQA_EXCHANGE_MS;
    if (progressed)
        *dog = (watchdog){now, 0, 0};
    else if (state == PQA_CORE_IS_UNHEARD)
        *dog = (watchdog){now, dog->unheard_ms + gap, dog->stalled_ms};
    else
        *dog = (watchdog){now, 0, dog->stalled_ms + gap};
    const bool is_over =
        dog->unheard_ms >= driver->timeout_ms || dog->stalled_ms >= driver->timeout_ms;
    return is_over ? PQA_RESULT_TIMEOUT : PQA_RESULT_OK;
}

// Coins do not count: a core that takes them for ever has stopped answering too.
static size_t words_moved(const pqa_lane lanes[PQA_STREAMS]) {
    return lanes[PQA_PDI].moved + lanes[PQA_SDI].moved + lanes[PQA_KDI].moved +
           lanes[PQA_PDO].moved + lanes[PQA_SDO].moved;
}

static pqa_result step(pqa_driver *driver, watchdog *dog, bool *is_answered) {
    const size_t before = words_moved(driver->lanes);
    pqa_core_state state = PQA_CORE_IS_UNHEARD;
    pqa_result result = driver->link->exchange(driver->link, driver->lanes, &state);
    if (result == PQA_RESULT_OK)
        result = watch(driver, dog, state, words_moved(driver->lanes) != before);
    if (result == PQA_RESULT_OK)
        result = pqa_read_answer(driver, is_answered);
    return result == PQA_RESULT_OK && !*is_answered ? pqa_offer_requests(driver) : result;
}

// ---- Requests ----

static bool may_overlap(const pqa_driver *driver, const pqa_request *request) {
    const pqa_shape *shape = pqa_shape_of(request->opcode);
    const bool has_fixed_coins =
        request->fixed_coin_bytes &&
        (request->tries_once || PQA_GET(IDENTITY_HAS_FIXED_COINS, driver->identity[0]));
    return pqa_driver_depth(driver) > 1 && !shape->runs_alone &&
           request->key_place != PQA_KEY_KEPT &&
           (!pqa_request_takes_coins(request) || has_fixed_coins);
}

pqa_result pqa_driver_submit(pqa_driver *driver, pqa_request *request) {
    if (driver->fault != PQA_RESULT_OK)
        return driver->fault;
    if (driver->oldest && (request->message_goes_on || driver->youngest->message_goes_on))
        return PQA_RESULT_OUT_OF_ORDER;
    if (request->coins.data && request->coins.len < request->fixed_coin_bytes)
        return driver->fault = PQA_RESULT_FEW_COINS;

    request->overlaps = may_overlap(driver, request);
    request->next = NULL;
    for (unsigned stream = 0; pqa_stream_is_input(stream); stream++)
        if (!driver->cursors[stream].request)
            driver->cursors[stream].request = request;
    if (driver->oldest) {
        driver->youngest->next = request;
    } else {
        driver->oldest = request;
        pqa_await_answer(driver);
    }
    driver->youngest = request;
    return PQA_RESULT_OK;
}

pqa_result pqa_driver_collect(pqa_driver *driver, pqa_request **request) {
    if (request)
        *request = driver->oldest;
    if (driver->fault != PQA_RESULT_OK)
        return driver->fault;
    if (!driver->oldest || driver->oldest->message_goes_on)
        return PQA_RESULT_OUT_OF_ORDER;

    watchdog dog = {now_ms(driver), 0, 0};
    bool is_answered = false;
    pqa_result result = pqa_offer_requests(driver);
    while (result == PQA_RESULT_OK && !is_answered)
        result = step(driver, &dog, &is_answered);
    if (result != PQA_RESULT_OK && result != PQA_RESULT_FAILED)
        return driver->fault = result;
    driver->oldest = driver->oldest->next;
    if (driver->oldest)
        pqa_await_answer(driver);
    return result;
}

pqa_result pqa_driver_feed(pqa_driver *driver) {
    pqa_request *request = driver->oldest;
    if (driver->fault != PQA_RESULT_OK)
        return driver->fault;
    if (!request || !request->message_goes_on || request->message.len % PQA_WIRE_WORD_BYTES != 0)
        return PQA_RESULT_OUT_OF_ORDER;

    watchdog dog = {now_ms(driver), 0, 0};
    bool is_answered = false; // never, since any status is early
    pqa_result result = pqa_offer_requests(driver);
    while (result == PQA_RESULT_OK && pqa_lane_is_open(&driver->lanes[PQA_PDI], PQA_PDI))
        result = step(driver, &dog, &is_answered);
    request->message = (pqa_input){0};
    driver->cursors[PQA_PDI].offset = 0;
    return driver->fault = result;
}

// ---- The core as a whole ----

static void clear_streams(pqa_driver *driver) {
    __builtin_memset(driver->lanes, 0, sizeof driver->lanes);
    __builtin_memset(driver->cursors, 0, sizeof driver->cursors);
}

pqa_result pqa_driver_signal(pqa_driver *driver, pqa_signal signal) {
    static const pqa_lane bin = {.heads = 2, .count = 2};
    watchdog dog = {now_ms(driver), 0, 0};
    driver->oldest = driver->youngest = NULL;
    clear_streams(driver);
    pqa_result result = driver->link->signal(driver->link, signal);
    while (result == PQA_RESULT_OK) {
        // What the core still had to say is thrown away.
        pqa_core_state state = PQA_CORE_IS_UNHEARD;
        driver->lanes[PQA_PDO] = driver->lanes[PQA_SDO] = bin;
        result = driver->link->exchange(driver->link, driver->lanes, &state);
        if (result != PQA_RESULT_OK || (state == PQA_CORE_IS_IDLE && !words_moved(driver->lanes)))
            break;
        result = watch(driver, &dog, state, false);
    }
    clear_streams(driver);
    return driver->fault = result;
}

pqa_result pqa_driver_open(pqa_driver *driver, pqa_link *link, const pqa_system *system,
                           uint32_t timeout_ms) {
    *driver = (pqa_driver){.link = link, .system = system, .timeout_ms = timeout_ms};
    pqa_request identify = {.opcode = PQA_OPCODE_IDENTIFY,
                            .public_out = {(uint8_t *)driver->identity, sizeof driver->identity}};
    pqa_result result = pqa_driver_signal(driver, PQA_SIGNAL_ZEROISE);
    if (result == PQA_RESULT_OK)
        result = pqa_driver_submit(driver, &identify);
    if (result == PQA_RESULT_OK)
        result = pqa_driver_collect(driver, NULL);
    driver->oldest = driver->youngest = NULL;
    clear_streams(driver);

    const uint64_t word = driver->identity[0];
    if (result == PQA_RESULT_FAILED || result == PQA_RESULT_REJECTED ||
        (result == PQA_RESULT_OK && PQA_GET(IDENTITY_MAGIC, word) != PQA_WIRE_IDENTITY_MAGIC))
        result = PQA_RESULT_NOT_A_CORE;
    if (result == PQA_RESULT_OK && PQA_GET(IDENTITY_VERSION, word) != PQA_WIRE_PROTOCOL_VERSION)
        result = PQA_RESULT_WRONG_VERSION;
    return driver->fault = result;
}

// A core of release 0.1.0 gives zeros for its depth and its operations.
unsigned pqa_driver_depth(const pqa_driver *driver) {
    const unsigned depth = PQA_GET(IDENTITY_DEPTH, driver->identity[0]);
    return depth ? depth : 1;
}

bool pqa_driver_has_opcode(const pqa_driver *driver, pqa_wire_opcode opcode) {
    const uint32_t opcodes = PQA_GET(IDENTITY_OPERATIONS, driver->identity[0]);
    return opcodes == 0 || opcodes >> opcode & 1;
}

bool pqa_driver_has_set(const pqa_driver *driver, uint8_t set_id) {
    const uint8_t *bitmap = (const uint8_t *)&driver->identity[1];
    return bitmap[set_id / 8] >> set_id % 8 & 1;
}
