// Requests and replies over a serial port, one at a time: frames, checksums and retries.
#ifndef PQA_SERIAL_LINE_H
#define PQA_SERIAL_LINE_H

#include <stdbool.h>

#include "pqa_frames.h"
#include "serial_port.h"

typedef struct pqa_reply {
    uint64_t header;
    uint64_t words[PQA_FRAME_MOST_WORDS];
} pqa_reply;

typedef struct pqa_line {
    pqa_port port;
    bool waiting;       // a request has no reply yet
    uint16_t number;    // of that request
    uint64_t strays;    // bytes that were part of no intact reply, since it was last sent
    unsigned spoilt;    // the times that it was sent and only strays came back
    unsigned repeats;   // intact replies to earlier requests; the caller resets it
    unsigned retry_ms;  // the silence after which it is sent again, on top of its time on the wire
    uint64_t sent_ms;   // when its latest try began
    uint64_t active_ms; // when a byte last moved
    // Filler, and then the request. A first try starts after the filler.
    size_t out_next, out_end;
    uint8_t out[PQA_FRAME_FILLER_BYTES + PQA_FRAME_MOST_BYTES];
    size_t in_len;
    uint8_t in[PQA_FRAME_MOST_BYTES];
} pqa_line;

pqa_status pqa_line_open(pqa_line *line, pqa_error *error, const char *name);

// Takes the place of any request that is still waiting. `fields` are the header's kind and last.
void pqa_line_ask(pqa_line *line, uint64_t fields, const uint64_t *words, size_t count);

// Works on the request for up to `limit_ms`. If `waiting` is then false, *reply is its reply.
pqa_status pqa_line_wait(pqa_line *line, pqa_error *error, pqa_reply *reply, unsigned limit_ms);

#endif
