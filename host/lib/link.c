#include "link.h"

#include <time.h>

#include "framing.h"
#include "wipe.h"

enum {
    COIN_WORDS = 32,
    // A core reads ahead, so that it is hungry does not show that it is short of coins. Zeros
    // follow the caller's last coin, and the status word tells whether any was used. No core or
    // transport buffers this many, so one that has taken them all is aborted without waiting.
    COIN_PADDING_BYTES = 2048,
    DISCARD_WORDS = 16,
};

// Measures how long a core has been silent.
typedef struct {
    uint64_t last_ns;
    uint64_t silent_ns;
} watchdog;

static uint64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

static pqa_status watch(watchdog *dog, bool progressed, uint32_t timeout_ms, pqa_error *error) {
    // A gap longer than an exchange means that this process was stopped, not the core.
    const uint64_t longest_gap = PQA_EXCHANGE_MS * 1000000ull;
    uint64_t now = now_ns();
    uint64_t gap = now - dog->last_ns;
    dog->last_ns = now;
    dog->silent_ns = progressed ? 0 : dog->silent_ns + (gap < longest_gap ? gap : longest_gap);
    if (dog->silent_ns < timeout_ms * 1000000ull)
        return PQA_OK;
    return PQA_FAIL(error, PQA_ERR_TIMEOUT, "timed out: the device did not answer for %u ms",
                    (unsigned)timeout_ms);
}

static bool is_drained(const pqa_lane *lane) {
    return lane->moved == lane->count;
}

pqa_status pqa_link_prepare(pqa_link *link, const size_t words[PQA_STREAMS], pqa_coins *coins) {
    for (unsigned stream = 0; stream < PQA_STREAMS; stream++) {
        pqa_lane *lane = &link->lanes[stream];
        size_t wanted = stream == PQA_RDI ? COIN_WORDS : words[stream];
        if (wanted > link->capacity[stream]) {
            uint64_t *larger = malloc(wanted * sizeof *larger);
            if (!larger)
                return PQA_FAIL_MEMORY(&link->context->error);
            free(lane->words);
            lane->words = larger;
            link->capacity[stream] = wanted;
        }
        *lane = (pqa_lane){.words = lane->words, .count = pqa_stream_is_input(stream) ? 0 : wanted};
    }
    link->coins = coins;
    link->coins_offered = 0;
    return PQA_OK;
}

static pqa_status offer_coins(pqa_link *link) {
    pqa_lane *rdi = &link->lanes[PQA_RDI];
    if (!link->coins || !is_drained(rdi) || link->lanes[PQA_PDO].last)
        return PQA_OK;
    size_t len = COIN_WORDS * sizeof *rdi->words;
    bool starved = link->coins_offered >= COIN_PADDING_BYTES &&
                   pqa_coins_exceeded(link->coins, link->coins_offered - COIN_PADDING_BYTES);
    if (starved || !pqa_coins_peek(link->coins, (uint8_t *)rdi->words, len, link->coins_offered))
        return pqa_coins_fail(link->coins, &link->context->error);
    link->coins_offered += len;
    rdi->count = COIN_WORDS;
    rdi->moved = 0;
    return PQA_OK;
}

// Coins do not count: a core that takes them for ever has stopped answering too.
static size_t words_moved(const pqa_lane lanes[PQA_STREAMS]) {
    return lanes[PQA_PDI].moved + lanes[PQA_SDI].moved + lanes[PQA_KDI].moved +
           lanes[PQA_PDO].moved + lanes[PQA_SDO].moved;
}

static pqa_status check_order(pqa_link *link) {
    const pqa_lane *lanes = link->lanes;
    pqa_error *error = &link->context->error;
    for (unsigned stream = PQA_PDO; stream < PQA_STREAMS; stream++)
        if (is_drained(&lanes[stream]) && !lanes[stream].last)
            return PQA_FAIL(error, PQA_ERR_DEVICE, "the core's answer is too long");
    bool all_sent = lanes[PQA_PDI].last && is_drained(&lanes[PQA_PDI]) &&
                    is_drained(&lanes[PQA_SDI]) && is_drained(&lanes[PQA_KDI]);
    if (lanes[PQA_PDO].last && !all_sent)
        return PQA_FAIL(error, PQA_ERR_DEVICE, "the core answered before the instruction's end");
    return PQA_OK;
}

static pqa_status step(pqa_link *link, watchdog *dog) {
    pqa_error *error = &link->context->error;
    size_t before = words_moved(link->lanes);
    bool busy;
    pqa_status status = offer_coins(link);
    if (status == PQA_OK)
        status = link->transport->exchange(link->transport, link->lanes, &busy, error);
    if (status == PQA_OK)
        status = check_order(link);
    if (status == PQA_OK)
        status = watch(dog, words_moved(link->lanes) != before, link->context->timeout_ms, error);
    return status;
}

pqa_status pqa_link_send(pqa_link *link) {
    pqa_lane *pdi = &link->lanes[PQA_PDI];
    watchdog dog = {now_ns(), 0};
    pqa_status status = PQA_OK;
    while (status == PQA_OK && !is_drained(pdi))
        status = step(link, &dog);
    pdi->count = pdi->moved = 0;
    return status;
}

static bool is_complete(const pqa_link *link, bool has_secret_out) {
    const pqa_lane *pdo = &link->lanes[PQA_PDO];
    const pqa_lane *sdo = &link->lanes[PQA_SDO];
    if (!pdo->last)
        return false;
    bool succeeded = PQA_GET(STATUS_OUTCOME, pdo->words[pdo->moved - 1]) == PQA_OUTCOME_SUCCESS;
    return !succeeded || !has_secret_out || sdo->last;
}

pqa_status pqa_link_complete(pqa_link *link, bool has_secret_out) {
    watchdog dog = {now_ns(), 0};
    pqa_status status = PQA_OK;
    while (status == PQA_OK && !is_complete(link, has_secret_out))
        status = step(link, &dog);
    return status;
}

pqa_status pqa_link_signal(pqa_link *link, pqa_signal signal, uint32_t timeout_ms,
                           pqa_error *error) {
    uint64_t discarded[2][DISCARD_WORDS];
    watchdog dog = {now_ns(), 0};
    pqa_status status = link->transport->signal(link->transport, signal, error);
    while (status == PQA_OK) {
        pqa_lane lanes[PQA_STREAMS] = {
            [PQA_PDO] = {.words = discarded[0], .count = DISCARD_WORDS},
            [PQA_SDO] = {.words = discarded[1], .count = DISCARD_WORDS},
        };
        bool busy = true;
        status = link->transport->exchange(link->transport, lanes, &busy, error);
        if (status != PQA_OK || (!busy && words_moved(lanes) == 0))
            break;
        status = watch(&dog, false, timeout_ms, error);
    }
    pqa_clear(discarded, sizeof discarded);
    return status;
}

void pqa_link_wipe(pqa_link *link) {
    static const pqa_stream secret[] = {PQA_SDI, PQA_RDI, PQA_SDO};
    for (size_t i = 0; i < sizeof secret / sizeof *secret; i++)
        pqa_clear(link->lanes[secret[i]].words, link->capacity[secret[i]] * sizeof(uint64_t));
    link->coins = NULL;
}

void pqa_link_close(pqa_link *link) {
    for (unsigned stream = 0; stream < PQA_STREAMS; stream++)
        pqa_clear_and_free(link->lanes[stream].words, link->capacity[stream] * sizeof(uint64_t));
    link->transport->close(link->transport);
}
