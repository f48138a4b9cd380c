// An engine does the work: the CPU code, or the protocol driver in front of one hardware core.
// Arguments and lengths have been checked before an engine sees them.
#ifndef PQA_ENGINE_H
#define PQA_ENGINE_H

#include "coins.h"
#include "error.h"

// What a device shares with its engines.
typedef struct pqa_context {
    pqa_error error;
    pqa_report report;
    uint32_t timeout_ms;
} pqa_context;

typedef enum { PQA_KEY_PUBLIC, PQA_KEY_PRIVATE, PQA_KEY_NONE } pqa_key_kind;

// What an instruction takes and gives. 0 stands for no segment.
typedef struct pqa_shape {
    pqa_operation operation;
    pqa_key_kind key;
    bool has_message; // a public one, of any length
    bool takes_coins;
    unsigned public_in;
    unsigned secret_in;
    unsigned public_out;
    unsigned secret_out;
} pqa_shape;

const pqa_shape *pqa_shape_of(pqa_wire_opcode opcode);
// For a message to encrypt, the most.
size_t pqa_segment_bytes(const pqa_set *set, unsigned segment);
const char *pqa_segment_name(unsigned segment);

// One operation. The shape of its opcode says which pointers are in use.
typedef struct pqa_job {
    pqa_wire_opcode opcode;
    const pqa_set *set;
    pqa_key *key;
    pqa_coins *coins;
    const uint8_t *input;
    size_t message_len; // of an input that is a message to encrypt
    uint8_t *public_out;
    uint8_t *secret_out;
    size_t further_items; // beyond the first, in the same pass over the key; outputs are end to end
} pqa_job;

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
    size_t encaps_batch; // the most encapsulations in one job; `load` may raise it from 1
};

// A job is `begin`, `absorb` for each piece of its message if it has one, then `finish` or
// `cancel`. A failure ends it too. Only `finish` reads the job's input and writes its outputs.
typedef struct pqa_engine_calls {
    pqa_ran_on place;
    pqa_status (*load)(pqa_engine *engine, pqa_key *key, const uint8_t *bytes);
    // Wipes what `load` made, whether or not it succeeded.
    void (*forget)(pqa_engine *engine, pqa_key *key);
    pqa_status (*begin)(pqa_engine *engine, const pqa_job *job);
    pqa_status (*absorb)(pqa_engine *engine, const uint8_t *piece, size_t len);
    pqa_status (*finish)(pqa_engine *engine, const pqa_job *job);
    void (*cancel)(pqa_engine *engine);
    void (*close)(pqa_engine *engine);
} pqa_engine_calls;

struct pqa_engine {
    const pqa_engine_calls *calls;
    pqa_context *context;
};

// The code behind a key, with its loaded form in *loaded. NULL unless the key is the CPU engine's.
const pqa_cpu_scheme *pqa_cpu_scheme_of_key(const pqa_key *key, const void **loaded);

// The status and message for a result of the CPU code.
pqa_status pqa_cpu_status(pqa_error *error, pqa_cpu_result result, const pqa_set *set,
                          pqa_wire_opcode opcode);

// Returns NULL when memory is short.
pqa_engine *pqa_cpu_engine_new(pqa_context *context, bool portable);

#endif
