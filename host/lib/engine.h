// An engine does the work: the CPU code, or the protocol driver in front of one hardware core.
// Arguments and lengths have been checked before an engine sees them.
#ifndef PQA_ENGINE_H
#define PQA_ENGINE_H

#include <stdatomic.h>

#include "batch.h"
#include "fields.h"

// What a device shares with its engines.
typedef struct pqa_context {
    pqa_error error;
    pqa_report report;
    uint32_t timeout_ms;
    atomic_bool interrupted;
} pqa_context;

_Static_assert(ATOMIC_BOOL_LOCK_FREE == 2, "a signal handler sets `interrupted`");

static inline pqa_status pqa_fail_interrupted(pqa_context *context) {
    return PQA_FAIL(&context->error, PQA_ERR_INTERRUPTED, "the call was interrupted");
}

static inline pqa_status pqa_check_interrupt(pqa_context *context) {
    return context->interrupted ? pqa_fail_interrupted(context) : PQA_OK;
}

typedef struct pqa_engine pqa_engine;

struct pqa_key {
    pqa_device *device; // NULL once the device is closed
    pqa_key *previous;
    pqa_key *next;
    const pqa_set *set;
    pqa_key_kind kind;
    pqa_engine *engine;
    void *state; // the engine's own form of the key
    uint64_t load_cycles;
    uint64_t check_cycles;
    size_t encaps_batch; // the most encapsulations in one item; `load` may raise it from 1
};

typedef struct pqa_engine_calls {
    pqa_ran_on place;
    // Whether `run` takes a batch of this set whose items have their own keys.
    bool (*takes_own_keys)(const pqa_engine *engine, const pqa_set *set);
    // A second load into one handle replaces its key.
    pqa_status (*load)(pqa_engine *engine, pqa_key *key, const uint8_t *bytes);
    // Wipes what `load` made, whether or not it succeeded.
    void (*forget)(pqa_engine *engine, pqa_key *key);
    // Gives PQA_OK if every item has reached a verdict.
    pqa_status (*run)(pqa_engine *engine, pqa_batch *batch);
    // A batch of one whose message comes in pieces: `begin`, `absorb` for each piece, then `finish`
    // or `cancel`. A failure ends it too. Only `finish` uses the signature's buffer.
    pqa_status (*begin)(pqa_engine *engine, pqa_batch *batch);
    pqa_status (*absorb)(pqa_engine *engine, pqa_batch *batch, pqa_bytes piece);
    pqa_status (*finish)(pqa_engine *engine, pqa_batch *batch);
    void (*cancel)(pqa_engine *engine);
    void (*close)(pqa_engine *engine);
} pqa_engine_calls;

struct pqa_engine {
    const pqa_engine_calls *calls;
    pqa_context *context;
    bool keeps_keys; // `run` takes a KEYGEN that has a key handle
};

#endif
