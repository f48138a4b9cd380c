#include "udp_window.h"

#include "wipe.h"

static const size_t board_words[PQA_UDP_PORTS] = {
    [PQA_PDI] = PQA_UDP_PDI_WORDS,
    [PQA_SDI] = PQA_UDP_SDI_WORDS,
    [PQA_RDI] = PQA_UDP_RDI_WORDS,
    [PQA_KDI] = PQA_UDP_KDI_WORDS,
};

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool is_full(const pqa_window *window) {
    return (uint16_t)(window->filling - window->accepted) == PQA_WINDOW_REQUESTS;
}

void pqa_window_flush(pqa_window *window) {
    if (!is_full(window) && pqa_window_request(window, window->filling)->body_words > 0)
        window->filling++;
}

static bool add_record(pqa_window *window, pqa_lane *lane, unsigned port) {
    if (is_full(window))
        return false;
    pqa_udp_request *request = pqa_window_request(window, window->filling);
    const size_t on_board = (uint16_t)(window->given[port] - window->taken[port]);
    const size_t count = smaller(smaller(lane->count - lane->moved, board_words[port] - on_board),
                                 PQA_REQUEST_MOST_BODY_WORDS - request->body_words - 1);
    if (count == 0)
        return false;

    uint64_t *record = &request->raw[PQA_REQUEST_HEADER_WORDS + request->body_words];
    for (size_t i = 1; i <= count; i++)
        record[i] = pqa_lane_word(lane, lane->moved++);
    record[0] = PQA_PUT(RECORD_PORT, port) | PQA_PUT(RECORD_WORDS, count) |
                PQA_PUT(RECORD_LAST, lane->last && lane->moved == lane->count) |
                PQA_PUT(RECORD_ROUND, port == PQA_RDI ? window->round : 0);
    window->given[port] += count;
    request->body_words += 1 + count;
    if (request->body_words + 1 >= PQA_REQUEST_MOST_BODY_WORDS)
        pqa_window_flush(window);
    return true;
}

bool pqa_window_fill(pqa_window *window, pqa_lane lanes[PQA_STREAMS]) {
    bool has_moved = false;
    for (unsigned port = 0; port < PQA_UDP_PORTS; port++)
        while (add_record(window, &lanes[port], port))
            has_moved = true;
    return has_moved;
}

static bool is_ahead(uint16_t value, uint16_t last, uint16_t most) {
    return value != last && (uint16_t)(value - last) <= (uint16_t)(most - last);
}

bool pqa_window_accept(pqa_window *window, uint16_t number) {
    if (!is_ahead(number, window->accepted, window->sent))
        return false;
    while (window->accepted != number)
        pqa_clear(pqa_window_request(window, window->accepted++), sizeof(pqa_udp_request));
    return true;
}

bool pqa_window_take(pqa_window *window, unsigned port, uint16_t taken) {
    if (!is_ahead(taken, window->taken[port], window->given[port]))
        return false;
    window->taken[port] = taken;
    return true;
}
