// One hardware core behind the driver of host/driver/. This part joins the driver to a transport
// and to the operating system, and brings the core back to idle. core_engine.c runs batches on it.
#ifndef PQA_CORE_H
#define PQA_CORE_H

#include "engine.h"
#include "transport.h"

typedef struct pqa_core {
    pqa_engine engine;
    struct pqa_core *next; // of the same device
    pqa_core_info info;

    pqa_transport *transport;
    bool is_far; // its link buffers requests, and a round trip outlasts several
    pqa_link link;
    pqa_system system;
    pqa_driver driver;
    pqa_error link_error; // why the transport last failed
    pqa_status link_status;
    pqa_coins *coins; // of the batch that is running
    uint8_t random[PQA_RANDOM_BYTES];

    // The key in each of the core's slots, or NULL if it is empty or unknown.
    const pqa_key *slots[PQA_KEY_NONE];
    const pqa_key *kept;   // a private key of which the core has the only copy
    bool has_worked;       // since it was last zeroised
    bool has_held_private; // in its slot, likewise
    bool wipe_due;         // a zeroise waits for an open message to end, or failed
    bool is_silent;        // the last wait for the core timed out
    bool is_settling;      // so an interrupt must not stop the wait
    bool has_answered;     // in this attempt at a call
    bool may_retry;        // the last failure shows only that the core's slots are empty

    // The open message. Its end is held back until more follows, so that its framing, and with it
    // the cycle count, does not depend on the pieces in which the caller gave it.
    bool has_message;
    bool message_is_begun; // the core has taken a part
    pqa_request message_request;
    size_t held_len;
    uint8_t held[PQA_WIRE_SEGMENT_BYTES];
} pqa_core;

// Takes over the transport, even on failure. It zeroises the core and checks its identity.
pqa_status pqa_core_open(pqa_core **core, pqa_context *context, pqa_transport *transport);
void pqa_core_close(pqa_engine *engine);

// Which operations of a set the core runs. 0 if it lacks the set.
unsigned pqa_core_operations(const pqa_core *core, const pqa_set *set);
bool pqa_core_has_set(const pqa_core *core, const pqa_set *set);

// Not while a message is open.
pqa_status pqa_core_zeroise(pqa_core *core);

// ---- Between core.c, core_engine.c and attempts.c ----

// An idle core sees the next instruction word this many cycles after its last status. No status
// counts them, but they are part of a batch's span.
enum { PQA_TURNAROUND_CYCLES = 1 };
// A deeper core still works, with its queue less than full.
enum { PQA_MOST_IN_FLIGHT = 16 };

// Two requests more than the core's depth keep one waiting at its ports, even in the cycle in which
// another ends. A far core needs all that it can get, to cover the round trip.
static inline size_t pqa_core_window(const pqa_core *core) {
    const size_t wanted = core->info.depth + 2;
    return wanted < PQA_MOST_IN_FLIGHT && !core->is_far ? wanted : PQA_MOST_IN_FLIGHT;
}

extern const pqa_engine_calls pqa_core_calls;

// Sends the abort or zeroise that is owed. If the core does not answer, it stays owed.
pqa_status pqa_core_settle(pqa_core *core);
// The same for cleaning up. It keeps the first failure's message, and spares a second timeout.
void pqa_core_try_to_settle(pqa_core *core);

// The status and message for what the driver said of a request.
pqa_status pqa_core_status(pqa_core *core, pqa_result result, const pqa_request *request);

#endif
