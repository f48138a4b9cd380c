// The requests that the board has yet to accept, and the room that is left in its buffers.
#ifndef PQA_UDP_WINDOW_H
#define PQA_UDP_WINDOW_H

#include "udp_datagram.h"

// A power of two. Full requests fill the board's buffers before they fill this.
enum { PQA_WINDOW_REQUESTS = 32 };

typedef struct pqa_udp_request {
    uint64_t raw[PQA_DATAGRAM_WORDS];
    size_t body_words;
    uint32_t stamp; // with which it last went
} pqa_udp_request;

// Zeroed, it is that of a new epoch. Numbers and counts wrap, as on the wire.
typedef struct pqa_window {
    // Requests from `accepted` up to `sent` are on their way, those from there up to `filling` wait
    // to go, and that one is taking words.
    uint16_t accepted, sent, filling;
    uint16_t given[PQA_UDP_PORTS], taken[PQA_UDP_PORTS];
    uint8_t round; // of the coins
    pqa_udp_request requests[PQA_WINDOW_REQUESTS];
} pqa_window;

static inline pqa_udp_request *pqa_window_request(pqa_window *window, uint16_t number) {
    return &window->requests[number % PQA_WINDOW_REQUESTS];
}

// Copies what the board has room for from the input lanes. Returns whether there was any.
bool pqa_window_fill(pqa_window *window, pqa_lane lanes[PQA_STREAMS]);
// Lets the request that is taking words go as it is.
void pqa_window_flush(pqa_window *window);

// What a reply says. A value that is not between the last one and what was sent changes nothing.
// Each returns whether it was news.
bool pqa_window_accept(pqa_window *window, uint16_t number);
bool pqa_window_take(pqa_window *window, unsigned port, uint16_t taken);

#endif
