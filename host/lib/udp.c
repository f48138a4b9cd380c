// Each exchange moves words between the lanes and this side's buffers. Only one that can move none
// sends what is left and waits for a reply, so a stream's requests fill their datagrams.
//
// Nothing is sent again on a timer. The timer sends an empty request, and the reply to that shows
// what was lost. So a board that is merely slow is never flooded.
#include "udp.h"

#include "udp_socket.h"
#include "udp_window.h"
#include "wipe.h"

enum {
    US_PER_MS = 1000,
    // The wait before an empty request doubles from the first to the second while nothing moves.
    LEAST_WAIT_US = 2000,
    MOST_WAIT_US = PQA_EXCHANGE_MS * US_PER_MS,
    // Until it has heard nothing for twice this long, a board keeps its host.
    PAUSE_US = PQA_UDP_GRACE_SECONDS * 500 * US_PER_MS,
    RELEASE_US = 300 * US_PER_MS,
    // A stream's own requests say what has come, unless it has far more output than input.
    MOST_UNREPORTED_WORDS = PQA_UDP_OUTPUT_WORDS / 4,
};

typedef enum {
    GREETING,   // the epoch is unknown
    SIGNALLING, // the board has yet to obey `signal`
    RESUMING,   // after a pause, in which the board may have wiped itself
    WORKING,
    OUSTED, // it has, and only a signal helps
} phase;

// What starts from zero in each epoch.
typedef struct {
    pqa_window window;
    uint16_t received, reported; // output words that have come, and that the board knows of
    // The last reply, and its words that have yet to find room in their lane.
    pqa_udp_reply reply;
    unsigned next_word, end_word;
    bool frees_coins; // see finish_reply()
} streams;

typedef struct {
    pqa_transport transport;
    pqa_socket socket;
    phase phase;
    unsigned signal;
    uint32_t epoch;
    uint32_t stamp;        // of the next request
    uint32_t least_stamp;  // a reply with an earlier one is stale
    uint32_t rewind_stamp; // one with an earlier one was sent before the last rewind
    uint64_t now_us, sent_us, due_us, wait_us;
    bool has_heard_noise;
    streams streams;
} udp;

static bool is_before(uint32_t stamp, uint32_t other) {
    return (int32_t)(stamp - other) < 0;
}

// ---- Requests ----

static pqa_status send_request(udp *self, pqa_error *error, uint64_t *raw, size_t body_words,
                               uint64_t command) {
    command |= PQA_PUT(COMMAND_RECEIVED, self->streams.received);
    const uint64_t session =
        PQA_PUT(SESSION_EPOCH, self->epoch) | PQA_PUT(SESSION_STAMP, self->stamp++);
    self->streams.reported = self->streams.received;
    self->sent_us = self->now_us;
    self->due_us = self->now_us + self->wait_us;
    return pqa_socket_send(&self->socket, error, raw,
                           pqa_datagram_seal(raw, body_words, command, session));
}

static pqa_status send_empty(udp *self, pqa_error *error, bool rewinds) {
    uint64_t raw[PQA_REQUEST_HEADER_WORDS + 1];
    const unsigned signal = self->phase == SIGNALLING ? self->signal : PQA_UDP_SIGNAL_NONE;
    return send_request(self, error, raw, 0,
                        PQA_PUT(COMMAND_SIGNAL, signal) | PQA_PUT(COMMAND_REWIND, rewinds));
}

static pqa_status send_from(udp *self, pqa_error *error, uint16_t number) {
    pqa_window *window = &self->streams.window;
    pqa_status status = PQA_OK;
    for (; status == PQA_OK && number != window->filling; number++) {
        pqa_udp_request *request = pqa_window_request(window, number);
        request->stamp = self->stamp;
        status = send_request(self, error, request->raw, request->body_words,
                              PQA_PUT(COMMAND_NUMBER, number));
    }
    window->sent = window->filling;
    return status;
}

// The next request goes at once, and only replies to it or to later ones count.
static void begin(udp *self, phase next) {
    self->phase = next;
    self->least_stamp = self->rewind_stamp = self->stamp;
    self->due_us = 0;
    self->wait_us = LEAST_WAIT_US / 2;
}

// ---- Replies ----

static pqa_status fail_ousted(const udp *self, pqa_error *error) {
    return PQA_FAIL(error, PQA_ERR_KEY_LOST,
                    "%s: the board wiped itself while in use: it was reset, its link was silent, "
                    "or another host took over",
                    self->socket.name);
}

static void note_progress(udp *self) {
    self->wait_us = LEAST_WAIT_US;
    self->due_us = self->now_us + self->wait_us;
}

static void hear_of_signal(udp *self) {
    const pqa_udp_reply *reply = &self->streams.reply;
    const bool is_obeyed = reply->epoch == self->epoch + 1 && reply->signal == self->signal;
    if (is_obeyed) {
        self->phase = WORKING;
        note_progress(self);
    } else if (reply->epoch != self->epoch) {
        begin(self, SIGNALLING);
    }
    self->epoch = reply->epoch;
}

static pqa_status hear_of_inputs(udp *self, pqa_error *error) {
    const pqa_udp_reply *reply = &self->streams.reply;
    pqa_window *window = &self->streams.window;
    bool is_news = pqa_window_accept(window, reply->number);
    for (unsigned port = 0; port < PQA_UDP_PORTS; port++)
        is_news |= port != PQA_RDI && pqa_window_take(window, port, reply->taken[port]);
    if (is_news)
        note_progress(self);
    // The board has heard a later request, and takes them only in order.
    const bool is_lost = window->accepted != window->sent && reply->number == window->accepted &&
                         is_before(pqa_window_request(window, reply->number)->stamp, reply->stamp);
    return is_lost ? send_from(self, error, window->accepted) : PQA_OK;
}

static pqa_status hear_of_outputs(udp *self, pqa_error *error) {
    streams *streams = &self->streams;
    const pqa_udp_reply *reply = &streams->reply;
    const int known = (int16_t)(streams->received - reply->offset);
    streams->frees_coins = known >= 0 && reply->words < PQA_UDP_MOST_REPLY_WORDS;
    if (known < 0 && !is_before(reply->stamp, self->rewind_stamp)) {
        self->rewind_stamp = self->stamp;
        return send_empty(self, error, true);
    }
    if (known >= 0 && (unsigned)known < reply->words) {
        streams->next_word = (unsigned)known;
        streams->end_word = reply->words;
        streams->received = (uint16_t)(reply->offset + reply->words);
        note_progress(self);
    }
    return PQA_OK;
}

// The board drops a request's spare coins after its status, and that makes room. The driver would
// take this for hunger, so the room counts only from a reply that has a status or has all there is.
static void finish_reply(udp *self) {
    streams *streams = &self->streams;
    if (streams->frees_coins &&
        pqa_window_take(&streams->window, PQA_RDI, streams->reply.taken[PQA_RDI]))
        note_progress(self);
    pqa_clear(streams->reply.raw, sizeof streams->reply.raw);
    streams->next_word = streams->end_word = 0;
    streams->frees_coins = false;
}

static pqa_status hear(udp *self, pqa_error *error, size_t len, bool *is_heard) {
    pqa_udp_reply *reply = &self->streams.reply;
    const pqa_reply_state found = pqa_datagram_parse(reply, len);
    if (found == PQA_REPLY_OF_ANOTHER_VERSION)
        return PQA_FAIL(error, PQA_ERR_WRONG_CORE,
                        "%s: wrong bitstream: its link has version %u, and this library version %u",
                        self->socket.name, reply->version, PQA_UDP_VERSION);
    self->has_heard_noise |= found == PQA_REPLY_DAMAGED;
    if (found == PQA_REPLY_DAMAGED || is_before(reply->stamp, self->least_stamp) ||
        !is_before(reply->stamp, self->stamp))
        return PQA_OK;
    self->least_stamp = reply->stamp;
    // Stamps wrap, so this one must not fall far behind.
    if (is_before(self->rewind_stamp, reply->stamp))
        self->rewind_stamp = reply->stamp;

    if (self->phase == SIGNALLING) {
        hear_of_signal(self);
        *is_heard = self->phase == WORKING;
        return PQA_OK;
    }
    if (self->phase == GREETING || reply->epoch != self->epoch) {
        const bool was_greeting = self->phase == GREETING;
        self->phase = OUSTED;
        self->epoch = reply->epoch;
        return was_greeting ? PQA_OK : fail_ousted(self, error);
    }
    self->phase = WORKING;
    *is_heard = true;
    const pqa_status status = hear_of_inputs(self, error);
    return status == PQA_OK ? hear_of_outputs(self, error) : status;
}

static pqa_status await_reply(udp *self, pqa_error *error, bool *is_heard) {
    streams *streams = &self->streams;
    pqa_status status = PQA_OK;
    if (self->now_us >= self->due_us) {
        self->wait_us = 2 * self->wait_us < MOST_WAIT_US ? 2 * self->wait_us : MOST_WAIT_US;
        status = send_empty(self, error, false);
    } else if ((uint16_t)(streams->received - streams->reported) >= MOST_UNREPORTED_WORDS) {
        status = send_empty(self, error, false);
    }
    size_t len = 0;
    if (status == PQA_OK)
        status = pqa_socket_receive(&self->socket, error, streams->reply.raw,
                                    sizeof streams->reply.raw, &len, self->due_us - self->now_us);
    self->now_us = pqa_socket_now_us();
    if (status == PQA_OK && len > 0)
        status = hear(self, error, len, is_heard);
    if (streams->end_word == 0)
        finish_reply(self);
    return status;
}

// It stops after a status, since the words that follow are the next request's.
static pqa_status deliver(udp *self, pqa_lane lanes[PQA_STREAMS], pqa_error *error) {
    streams *streams = &self->streams;
    const unsigned first = streams->next_word;
    bool has_status = false;
    while (streams->next_word < streams->end_word && !has_status) {
        const unsigned tag = pqa_datagram_tag(&streams->reply, streams->next_word);
        const pqa_stream stream = tag >> PQA_UDP_TAG_SECRET & 1 ? PQA_SDO : PQA_PDO;
        pqa_lane *lane = &lanes[stream];
        if (!pqa_lane_is_open(lane, stream))
            break;
        pqa_lane_set_word(lane, lane->moved++,
                          pqa_datagram_word(&streams->reply, streams->next_word++));
        lane->last = tag >> PQA_UDP_TAG_LAST & 1;
        streams->window.round += tag >> PQA_UDP_TAG_ENDS_ROUND & 1;
        has_status = lane->last && stream == PQA_PDO;
    }
    streams->frees_coins |= has_status;
    // Words keep the order in which they left the core, so the driver must be ready for the first.
    if (streams->next_word == first)
        return PQA_FAIL(error, PQA_ERR_DEVICE, "%s: the core's answer goes on after its end",
                        self->socket.name);
    if (streams->next_word == streams->end_word)
        finish_reply(self);
    return PQA_OK;
}

// ---- The transport ----

// The library repeats a call that found the board wiped, unless the core was heard in it. Words
// that have gone may have run, so they count as hearing it: nothing runs twice on the same coins.
// After a pause, no word goes before the board has shown that it is still in this epoch.
static pqa_status exchange(pqa_transport *transport, pqa_lane lanes[PQA_STREAMS],
                           pqa_core_state *state, pqa_error *error) {
    udp *self = (udp *)transport;
    streams *streams = &self->streams;
    *state = PQA_CORE_IS_UNHEARD;
    if (self->phase == OUSTED)
        return fail_ousted(self, error);
    self->now_us = pqa_socket_now_us();
    if (self->phase == WORKING && streams->end_word == 0 && self->now_us - self->sent_us > PAUSE_US)
        begin(self, RESUMING);

    pqa_status status = PQA_OK;
    bool has_moved = false, is_heard = false;
    if (self->phase == WORKING) {
        has_moved = pqa_window_fill(&streams->window, lanes) || streams->end_word > 0;
        if (!has_moved)
            pqa_window_flush(&streams->window);
        status = send_from(self, error, streams->window.sent);
    }
    if (status == PQA_OK && !has_moved)
        status = await_reply(self, error, &is_heard);
    // The waits between replies count as the core's, or a board that answers and does nothing else
    // would never time out.
    if (self->phase == WORKING)
        *state = is_heard && !streams->reply.is_busy ? PQA_CORE_IS_IDLE : PQA_CORE_IS_BUSY;
    return status == PQA_OK && streams->end_word > 0 ? deliver(self, lanes, error) : status;
}

static void begin_signal(udp *self, unsigned signal) {
    pqa_clear(&self->streams, sizeof self->streams);
    self->signal = signal;
    begin(self, SIGNALLING);
}

// The next exchange sends it, under the driver's timeout.
static pqa_status pulse(pqa_transport *transport, pqa_signal signal, pqa_error *error) {
    (void)error;
    begin_signal((udp *)transport,
                 signal == PQA_SIGNAL_ABORT ? PQA_UDP_SIGNAL_ABORT : PQA_UDP_SIGNAL_ZEROISE);
    return PQA_OK;
}

// Returns once the phase or the epoch has changed, or the time is over.
static pqa_status await_change(udp *self, pqa_error *error, uint64_t most_us) {
    const phase first_phase = self->phase;
    const uint32_t first_epoch = self->epoch;
    const uint64_t end_us = self->now_us + most_us;
    pqa_status status = PQA_OK;
    bool is_heard;
    while (status == PQA_OK && self->phase == first_phase && self->epoch == first_epoch &&
           self->now_us < end_us)
        status = await_reply(self, error, &is_heard);
    return status;
}

// A release spares the next host the wait for this one's silence. After a pause there is no such
// wait, and the board may be another's by now.
static void close_udp(pqa_transport *transport) {
    udp *self = (udp *)transport;
    self->now_us = pqa_socket_now_us();
    if (self->phase != GREETING && self->now_us - self->sent_us <= 2 * (uint64_t)PAUSE_US) {
        pqa_error ignored;
        begin_signal(self, PQA_UDP_SIGNAL_RELEASE);
        (void)await_change(self, &ignored, RELEASE_US);
    }
    pqa_socket_close(&self->socket);
    pqa_clear_and_free(self, sizeof *self);
}

static pqa_status greet(udp *self, pqa_error *error, uint32_t timeout_ms) {
    self->stamp = self->socket.first_stamp;
    self->now_us = pqa_socket_now_us();
    begin(self, GREETING);
    const pqa_status status = await_change(self, error, (uint64_t)timeout_ms * US_PER_MS);
    if (status != PQA_OK || self->phase != GREETING)
        return status;
    if (self->has_heard_noise)
        return PQA_FAIL(error, PQA_ERR_WRONG_CORE,
                        "%s: what answers is not a pqaccel link, or every reply is damaged",
                        self->socket.name);
    return PQA_FAIL(error, PQA_ERR_TIMEOUT,
                    "%s: the board is silent: no answer in %u ms. It may be serving another host, "
                    "or need a bitstream from `make program`",
                    self->socket.name, (unsigned)timeout_ms);
}

pqa_status pqa_udp_open(pqa_transport **transport, pqa_error *error, const char *name,
                        uint32_t timeout_ms) {
    udp *self = calloc(1, sizeof *self);
    if (!self)
        return PQA_FAIL_MEMORY(error);
    self->transport = (pqa_transport){exchange, pulse, close_udp};
    pqa_status status = pqa_socket_open(&self->socket, error, name);
    if (status != PQA_OK) {
        free(self);
        return status;
    }
    status = greet(self, error, timeout_ms ? timeout_ms : PQA_DEFAULT_TIMEOUT_MS);
    if (status == PQA_OK)
        *transport = &self->transport;
    else
        close_udp((pqa_transport *)self);
    return status;
}
