// Each exchange is one request and its reply, or a part of the wait for that reply.
#include "serial.h"

#include "serial_line.h"
#include "wipe.h"

enum { MOST_SPOILT_REPLIES = 8 };

_Static_assert(PQA_REQUEST_PDI == PQA_PDI && PQA_REQUEST_SDI == PQA_SDI &&
                   PQA_REQUEST_RDI == PQA_RDI && PQA_REQUEST_KDI == PQA_KDI,
               "an input stream's number is its request's kind");

typedef struct {
    pqa_transport transport;
    pqa_line line;
    // The words of the request that is waiting. They count as moved when the reply says so.
    unsigned stream;
    size_t offered;
    // The last reply, and its words that have yet to find room in their lane.
    pqa_reply reply;
    size_t next_word, end_word;
} serial;

static void drop_reply_words(serial *self) {
    pqa_clear(self->reply.words, sizeof self->reply.words);
    self->next_word = self->end_word = 0;
}

// Offers the first stream whose port on the board is free. With none, it only asks for news.
static void ask(serial *self, const pqa_lane lanes[PQA_STREAMS]) {
    const uint64_t free_ports = PQA_GET(REPLY_FREE, self->reply.header);
    for (unsigned stream = 0; pqa_stream_is_input(stream); stream++) {
        const pqa_lane *lane = &lanes[stream];
        const size_t left = lane->count - lane->moved;
        if (left == 0 || !(free_ports >> stream & 1))
            continue;
        self->stream = stream;
        self->offered = left < PQA_FRAME_MOST_WORDS ? left : PQA_FRAME_MOST_WORDS;
        const bool last = lane->last && self->offered == left;
        uint64_t words[PQA_FRAME_MOST_WORDS];
        for (size_t i = 0; i < self->offered; i++)
            words[i] = pqa_lane_word(lane, lane->moved + i);
        pqa_line_ask(&self->line, PQA_PUT(REQUEST_KIND, stream) | PQA_PUT(REQUEST_LAST, last),
                     words, self->offered);
        pqa_clear(words, sizeof words);
        return;
    }
    self->offered = 0;
    pqa_line_ask(&self->line, PQA_PUT(REQUEST_KIND, PQA_REQUEST_PDI), NULL, 0);
}

static pqa_status accept_reply(serial *self, pqa_lane lanes[PQA_STREAMS], pqa_error *error) {
    const size_t taken = PQA_GET(REPLY_TAKEN, self->reply.header);
    if (PQA_GET(REPLY_WAS_RESET, self->reply.header))
        return PQA_FAIL(error, PQA_ERR_KEY_LOST, "%s: %s", self->line.port.name,
                        PQA_GET(REPLY_WAS_WIPED, self->reply.header)
                            ? "the board wiped itself while in use, because its link was silent"
                            : "the board was reset while in use");
    if (taken > self->offered || taken % pqa_stream_words(self->stream) != 0)
        return PQA_FAIL(error, PQA_ERR_DEVICE, "%s: the board took %zu words of the %zu sent",
                        self->line.port.name, taken, self->offered);
    lanes[self->stream].moved += taken;
    self->end_word = PQA_GET(REPLY_WORDS, self->reply.header);
    return PQA_OK;
}

static pqa_status deliver(serial *self, pqa_lane lanes[PQA_STREAMS], pqa_error *error) {
    const uint64_t header = self->reply.header;
    const pqa_stream stream = PQA_GET(REPLY_SECRET, header) ? PQA_SDO : PQA_PDO;
    pqa_lane *lane = &lanes[stream];
    // Replies keep the order in which words left the core, so the driver must be ready for these.
    if (self->end_word > 0 && !pqa_lane_is_open(lane, stream))
        return PQA_FAIL(error, PQA_ERR_DEVICE, "%s: the core's answer goes on after its end",
                        self->line.port.name);
    while (self->next_word < self->end_word && lane->moved < lane->count) {
        pqa_lane_set_word(lane, lane->moved++, self->reply.words[self->next_word++]);
        lane->last = self->next_word == self->end_word && PQA_GET(REPLY_LAST, header);
    }
    if (self->next_word == self->end_word)
        drop_reply_words(self);
    return PQA_OK;
}

static pqa_status exchange(pqa_transport *transport, pqa_lane lanes[PQA_STREAMS],
                           pqa_core_state *state, pqa_error *error) {
    serial *self = (serial *)transport;
    pqa_line *line = &self->line;
    *state = PQA_CORE_IS_UNHEARD;
    if (self->end_word == 0) {
        if (!line->waiting)
            ask(self, lanes);
        pqa_status status = pqa_line_wait(line, error, &self->reply, PQA_EXCHANGE_MS);
        if (status == PQA_OK && !line->waiting)
            status = accept_reply(self, lanes, error);
        else if (status == PQA_OK && line->spoilt >= MOST_SPOILT_REPLIES)
            status = PQA_FAIL(error, PQA_ERR_DEVICE,
                              "%s: the line is too noisy: %u replies in a row were damaged",
                              line->port.name, line->spoilt);
        // A repeat of an earlier reply shows that the board is alive, and working through retries.
        if (line->repeats > 0)
            *state = PQA_CORE_IS_BUSY;
        line->repeats = 0;
        if (status != PQA_OK || line->waiting)
            return status;
    }
    *state = PQA_GET(REPLY_BUSY, self->reply.header) ? PQA_CORE_IS_BUSY : PQA_CORE_IS_IDLE;
    return deliver(self, lanes, error);
}

// The next exchange sends it, under the driver's timeout.
static pqa_status pulse(pqa_transport *transport, pqa_signal signal, pqa_error *error) {
    serial *self = (serial *)transport;
    const unsigned kind = signal == PQA_SIGNAL_ABORT ? PQA_REQUEST_ABORT : PQA_REQUEST_ZEROISE;
    (void)error;
    drop_reply_words(self);
    self->offered = 0;
    pqa_line_ask(&self->line, PQA_PUT(REQUEST_KIND, kind), NULL, 0);
    return PQA_OK;
}

static void close_serial(pqa_transport *transport) {
    serial *self = (serial *)transport;
    pqa_port_close(&self->line.port);
    pqa_clear_and_free(self, sizeof *self);
}

// It zeroises, because a host that died may have left its keys behind.
static pqa_status greet(serial *self, pqa_error *error, uint32_t timeout_ms) {
    const pqa_line *line = &self->line;
    const pqa_port *port = &line->port;
    pqa_status status = pulse(&self->transport, PQA_SIGNAL_ZEROISE, error);
    for (uint64_t waited_ms = 0; status == PQA_OK && line->waiting && waited_ms < timeout_ms;
         waited_ms += PQA_EXCHANGE_MS)
        status = pqa_line_wait(&self->line, error, &self->reply, PQA_EXCHANGE_MS);
    if (status != PQA_OK)
        return status;

    if (line->waiting && line->spoilt + line->strays + line->in_len > 0)
        return PQA_FAIL(error, PQA_ERR_WRONG_CORE,
                        "%s: wrong bitstream or baud rate: what answers at %u baud is not a "
                        "pqaccel link",
                        port->name, port->baud);
    if (line->waiting)
        return PQA_FAIL(error, PQA_ERR_TIMEOUT,
                        "%s: the board is silent: no answer in %u ms at %u baud. Load a bitstream "
                        "with `make program`",
                        port->name, (unsigned)timeout_ms, port->baud);
    const unsigned version = PQA_GET(REPLY_VERSION, self->reply.header);
    if (version != PQA_FRAME_VERSION)
        return PQA_FAIL(error, PQA_ERR_WRONG_CORE,
                        "%s: wrong bitstream: its link has version %u, and this library version %u",
                        port->name, version, PQA_FRAME_VERSION);
    return PQA_OK;
}

pqa_status pqa_serial_open(pqa_transport **transport, pqa_error *error, const char *name,
                           uint32_t timeout_ms) {
    serial *self = calloc(1, sizeof *self);
    if (!self)
        return PQA_FAIL_MEMORY(error);
    self->transport = (pqa_transport){exchange, pulse, close_serial};
    pqa_status status = pqa_line_open(&self->line, error, name);
    if (status != PQA_OK) {
        free(self);
        return status;
    }
    status = greet(self, error, timeout_ms ? timeout_ms : PQA_DEFAULT_TIMEOUT_MS);
    if (status == PQA_OK)
        *transport = &self->transport;
    else
        close_serial((pqa_transport *)self);
    return status;
}
