#include "driver.h"

#include "framing.h"
#include "link.h"
#include "sets.h"
#include "wipe.h"

// A wipe takes some 2,100 cycles, so this is long even for a virtual board.
enum { LAST_TRY_MS = 500 };

typedef struct {
    pqa_engine engine;
    pqa_link link;
    uint8_t identity[PQA_WIRE_IDENTITY_BYTES];
    // The key in each of the core's slots, or NULL if it is empty or unknown.
    const pqa_key *slots[PQA_KEY_NONE];
    bool job_open;       // between a job's begin and its end
    bool in_instruction; // the core has one that it has neither answered nor given up
    bool has_worked;     // since it was last zeroised
    bool wipe_due;       // a zeroise waits for an open message to end, or failed
    bool is_silent;      // the last wait for the core timed out
    // The end of a message is held back until more follows, so that its framing, and with it the
    // cycle count, does not depend on the pieces in which the caller gave it.
    size_t held_len;
    uint8_t held[PQA_WIRE_SEGMENT_BYTES];
} driver;

static pqa_error *error_of(const driver *self) {
    return &self->engine.context->error;
}

// ---- Getting back to idle ----

static void forget_slots(driver *self) {
    self->slots[PQA_KEY_PUBLIC] = self->slots[PQA_KEY_PRIVATE] = NULL;
}

// Sends the abort or zeroise that is owed. If the core does not answer, it stays owed.
static pqa_status settle_within(driver *self, uint32_t timeout_ms, pqa_error *error) {
    if (!self->in_instruction && !self->wipe_due)
        return PQA_OK;
    if (self->wipe_due)
        forget_slots(self);
    pqa_signal signal = self->wipe_due ? PQA_SIGNAL_ZEROISE : PQA_SIGNAL_ABORT;
    pqa_status status = pqa_link_signal(&self->link, signal, timeout_ms, error);
    self->is_silent = status == PQA_ERR_TIMEOUT;
    if (status == PQA_OK) {
        self->has_worked = self->has_worked && !self->wipe_due;
        self->in_instruction = self->wipe_due = false;
    }
    return status;
}

static pqa_status settle(driver *self) {
    return settle_within(self, self->engine.context->timeout_ms, error_of(self));
}

// For cleaning up. It keeps the first failure's message, and spares the caller a second timeout.
static void try_to_settle(driver *self) {
    pqa_error later_failure;
    const uint32_t timeout_ms = self->engine.context->timeout_ms;
    const bool is_brief = self->is_silent && timeout_ms > LAST_TRY_MS;
    (void)settle_within(self, is_brief ? LAST_TRY_MS : timeout_ms, &later_failure);
}

// Every instruction leaves through here.
static pqa_status end_instruction(driver *self, pqa_status status) {
    // A core that misbehaved may have lost its keys too.
    if (status == PQA_ERR_TIMEOUT || status == PQA_ERR_DEVICE)
        forget_slots(self);
    pqa_link_wipe(&self->link);
    self->job_open = false;
    self->is_silent = status == PQA_ERR_TIMEOUT;
    try_to_settle(self);
    return status;
}

// ---- One instruction ----

// A core may cut its output into more segments than it must. This allows one for each word.
static size_t answer_words(size_t len) {
    return 2 * pqa_framed_words(len) + 2;
}

static size_t output_bytes(const pqa_job *job, unsigned segment) {
    return (1 + job->further_items) * pqa_segment_bytes(job->set, segment);
}

static bool is_streamed(const pqa_key *key) {
    return key && key->kind == PQA_KEY_PUBLIC && pqa_set_entry_of(key->set)->kdi_batch != 0;
}

// A streamed key has no header, and zeros fill its last transfer.
static size_t kdi_words(const pqa_job *job) {
    const size_t transfer = pqa_stream_words(PQA_KDI) * PQA_WIRE_WORD_BYTES;
    if (!job->key || !is_streamed(job->key))
        return 0;
    return (job->key->set->public_key_bytes + transfer - 1) / transfer * pqa_stream_words(PQA_KDI);
}

static pqa_status start_instruction(driver *self, const pqa_job *job) {
    const pqa_shape *shape = pqa_shape_of(job->opcode);
    size_t message_words = shape->has_message ? pqa_framed_words(sizeof self->held) : 0;
    const size_t words[PQA_STREAMS] = {
        [PQA_PDI] =
            1 + message_words + pqa_framed_words(pqa_segment_bytes(job->set, shape->public_in)),
        [PQA_SDI] = pqa_framed_words(pqa_segment_bytes(job->set, shape->secret_in)),
        [PQA_KDI] = kdi_words(job),
        [PQA_PDO] = answer_words(output_bytes(job, shape->public_out)),
        [PQA_SDO] = answer_words(output_bytes(job, shape->secret_out)),
    };
    pqa_status status =
        pqa_link_prepare(&self->link, words, shape->takes_coins ? job->coins : NULL);
    if (status != PQA_OK)
        return status;

    pqa_lane *pdi = &self->link.lanes[PQA_PDI];
    pdi->words[pdi->count++] =
        PQA_PUT(INSTRUCTION_OPCODE, job->opcode) |
        PQA_PUT(INSTRUCTION_SET_ID, job->set ? pqa_set_entry_of(job->set)->wire_id : 0) |
        PQA_PUT(INSTRUCTION_BATCH, 1 + job->further_items) |
        PQA_PUT(INSTRUCTION_HAS_KDI, is_streamed(job->key)) |
        PQA_PUT(INSTRUCTION_HAS_SDI, shape->secret_in != 0);
    self->held_len = 0;
    self->in_instruction = self->job_open = true;
    self->has_worked = self->has_worked || job->opcode != PQA_OPCODE_IDENTIFY;
    return PQA_OK;
}

static void frame_inputs(driver *self, const pqa_job *job) {
    const pqa_shape *shape = pqa_shape_of(job->opcode);
    pqa_lane *pdi = &self->link.lanes[PQA_PDI];
    if (shape->has_message)
        pqa_frame(pdi, PQA_SEGMENT_MESSAGE, self->held, self->held_len,
                  shape->public_in ? PQA_ANOTHER_FIELD : PQA_END_OF_PACKET);
    if (shape->public_in)
        pqa_frame(pdi, shape->public_in, job->input, pqa_segment_bytes(job->set, shape->public_in),
                  PQA_END_OF_PACKET);
    if (shape->secret_in)
        pqa_frame(&self->link.lanes[PQA_SDI], shape->secret_in, job->input,
                  shape->secret_in == PQA_SEGMENT_MESSAGE
                      ? job->message_len
                      : pqa_segment_bytes(job->set, shape->secret_in),
                  PQA_END_OF_PACKET);
    if (job->key && is_streamed(job->key)) {
        pqa_lane *kdi = &self->link.lanes[PQA_KDI];
        *kdi = (pqa_lane){.words = kdi->words, .count = kdi_words(job), .last = true};
        kdi->words[kdi->count - 2] = kdi->words[kdi->count - 1] = 0;
        memcpy(kdi->words, job->key->state, job->key->set->public_key_bytes);
    }
    pdi->last = true;
}

static bool unframe_outputs(const driver *self, const pqa_job *job) {
    const pqa_shape *shape = pqa_shape_of(job->opcode);
    const pqa_lane *pdo = &self->link.lanes[PQA_PDO];
    const pqa_lane *sdo = &self->link.lanes[PQA_SDO];
    return pqa_unframe(job->public_out, output_bytes(job, shape->public_out), shape->public_out,
                       pdo->words, pdo->moved - 1) &&
           pqa_unframe(job->secret_out, output_bytes(job, shape->secret_out), shape->secret_out,
                       sdo->words, sdo->moved);
}

static pqa_status read_answer(driver *self, const pqa_job *job, uint64_t *cycles) {
    const pqa_lane *pdo = &self->link.lanes[PQA_PDO];
    uint64_t word = pdo->words[pdo->moved - 1];
    uint64_t outcome = PQA_GET(STATUS_OUTCOME, word);
    pqa_wire_cause cause = (pqa_wire_cause)PQA_GET(STATUS_CAUSE, word);
    bool well_formed = outcome == PQA_OUTCOME_SUCCESS
                           ? cause == PQA_CAUSE_NONE && unframe_outputs(self, job)
                           : outcome == PQA_OUTCOME_FAILURE && self->link.lanes[PQA_SDO].moved == 0;
    if (!well_formed)
        return PQA_FAIL(error_of(self), PQA_ERR_DEVICE,
                        "the core's answer breaks the protocol (its last word is %016llx)",
                        (unsigned long long)word);

    self->in_instruction = false;
    *cycles += PQA_GET(STATUS_CYCLES, word);
    pqa_coins *coins = self->link.coins;
    if (coins && pqa_coins_exceeded(coins, PQA_GET(STATUS_COIN_BYTES, word)))
        return pqa_coins_fail(coins, error_of(self));
    if (coins)
        coins->used += PQA_GET(STATUS_COIN_BYTES, word);
    return outcome == PQA_OUTCOME_SUCCESS ? PQA_OK
                                          : pqa_fail_cause(error_of(self), cause, job->opcode);
}

static pqa_status finish_instruction(driver *self, const pqa_job *job, uint64_t *cycles) {
    frame_inputs(self, job);
    pqa_status status = pqa_link_complete(&self->link, pqa_shape_of(job->opcode)->secret_out != 0);
    if (status == PQA_OK)
        status = read_answer(self, job, cycles);
    return end_instruction(self, status);
}

static pqa_status run_instruction(driver *self, const pqa_job *job, uint64_t *cycles) {
    pqa_status status = start_instruction(self, job);
    return status == PQA_OK ? finish_instruction(self, job, cycles) : status;
}

// ---- Keys ----

static size_t key_bytes(const pqa_key *key) {
    return key->kind == PQA_KEY_PRIVATE ? key->set->private_key_bytes : key->set->public_key_bytes;
}

// Leaves the core idle, with `key` in its slot unless that is NULL or streamed.
static pqa_status make_ready(driver *self, pqa_key *key) {
    pqa_status status = settle(self);
    if (status != PQA_OK || !key || is_streamed(key) || self->slots[key->kind] == key)
        return status;
    const pqa_job job = {
        .opcode = key->kind == PQA_KEY_PRIVATE ? PQA_OPCODE_LOAD_PRIVATE : PQA_OPCODE_LOAD_PUBLIC,
        .set = key->set,
        .input = key->state,
    };
    self->slots[key->kind] = NULL;
    self->engine.context->report.key_loads++;
    key->load_cycles = 0;
    status = run_instruction(self, &job, &key->load_cycles);
    if (status == PQA_OK)
        self->slots[key->kind] = key;
    return status;
}

static pqa_status load(pqa_engine *engine, pqa_key *key, const uint8_t *bytes) {
    key->state = malloc(key_bytes(key));
    if (!key->state)
        return PQA_FAIL_MEMORY(&engine->context->error);
    memcpy(key->state, bytes, key_bytes(key));
    if (is_streamed(key))
        key->encaps_batch = pqa_set_entry_of(key->set)->kdi_batch;
    return make_ready((driver *)engine, key);
}

static void forget(pqa_engine *engine, pqa_key *key) {
    driver *self = (driver *)engine;
    pqa_clear_and_free(key->state, key_bytes(key));
    if (self->slots[key->kind] == key)
        self->slots[key->kind] = NULL;
    // A key that has left its slot may still have traces in the working memory.
    if (key->kind == PQA_KEY_PRIVATE && self->has_worked) {
        self->wipe_due = true;
        if (!self->job_open)
            try_to_settle(self);
    }
}

// ---- Jobs ----

static pqa_status begin(pqa_engine *engine, const pqa_job *job) {
    pqa_status status = make_ready((driver *)engine, job->key);
    return status == PQA_OK ? start_instruction((driver *)engine, job) : status;
}

static pqa_status absorb(pqa_engine *engine, const uint8_t *piece, size_t len) {
    driver *self = (driver *)engine;
    while (len > 0) {
        if (self->held_len == sizeof self->held) {
            pqa_frame(&self->link.lanes[PQA_PDI], PQA_SEGMENT_MESSAGE, self->held, self->held_len,
                      PQA_MORE_OF_FIELD);
            self->held_len = 0;
            pqa_status status = pqa_link_send(&self->link);
            if (status != PQA_OK)
                return end_instruction(self, status);
        }
        size_t room = sizeof self->held - self->held_len;
        size_t part = len < room ? len : room;
        memcpy(self->held + self->held_len, piece, part);
        self->held_len += part;
        piece += part;
        len -= part;
    }
    return PQA_OK;
}

static pqa_status finish(pqa_engine *engine, const pqa_job *job) {
    return finish_instruction((driver *)engine, job, &engine->context->report.cycles);
}

static void cancel(pqa_engine *engine) {
    (void)end_instruction((driver *)engine, PQA_OK);
}

// ---- The core as a whole ----

pqa_status pqa_driver_zeroise(pqa_engine *engine) {
    driver *self = (driver *)engine;
    self->wipe_due = true;
    return settle(self);
}

static void close_driver(pqa_engine *engine) {
    driver *self = (driver *)engine;
    if (self->has_worked) {
        self->wipe_due = true;
        try_to_settle(self);
    }
    pqa_link_close(&self->link);
    pqa_clear_and_free(self, sizeof *self);
}

bool pqa_driver_has_set(const pqa_engine *engine, const pqa_set *set) {
    const uint8_t *bitmap = ((const driver *)engine)->identity + PQA_WIRE_WORD_BYTES;
    unsigned id = pqa_set_entry_of(set)->wire_id;
    return bitmap[id / 8] >> id % 8 & 1;
}

// The one core that is not its sets' usual one. It only encapsulates.
static bool is_hppk_hls(const pqa_engine *engine) {
    uint64_t word;
    memcpy(&word, ((const driver *)engine)->identity, sizeof word);
    return PQA_GET(IDENTITY_CORE, word) == PQA_CORE_HPPK_HLS;
}

unsigned pqa_driver_operations(const pqa_engine *engine, const pqa_set *set) {
    return is_hppk_hls(engine) ? PQA_OP_ENCAPS : pqa_set_entry_of(set)->rtl_operations;
}

const char *pqa_driver_core_name(const pqa_engine *engine, const pqa_set *set) {
    return is_hppk_hls(engine) ? "hppk-hls" : set->core;
}

static pqa_status identify(driver *self) {
    const pqa_job job = {.opcode = PQA_OPCODE_IDENTIFY, .public_out = self->identity};
    uint64_t cycles = 0;
    // An earlier host may have died in the middle of an instruction.
    self->in_instruction = true;
    pqa_status status = settle(self);
    if (status == PQA_OK)
        status = run_instruction(self, &job, &cycles);
    if (status != PQA_OK)
        return status;

    uint64_t word;
    memcpy(&word, self->identity, sizeof word);
    if (PQA_GET(IDENTITY_MAGIC, word) != PQA_WIRE_IDENTITY_MAGIC)
        return PQA_FAIL(error_of(self), PQA_ERR_WRONG_CORE,
                        "the device is not a pqaccel core: its identity is %016llx",
                        (unsigned long long)word);
    if (PQA_GET(IDENTITY_VERSION, word) != PQA_WIRE_PROTOCOL_VERSION)
        return PQA_FAIL(error_of(self), PQA_ERR_WRONG_CORE,
                        "the core speaks protocol version %u, and this library version %u",
                        (unsigned)PQA_GET(IDENTITY_VERSION, word), PQA_WIRE_PROTOCOL_VERSION);
    return PQA_OK;
}

pqa_status pqa_driver_open(pqa_engine **engine, pqa_context *context, pqa_transport *transport) {
    static const pqa_engine_calls calls = {
        PQA_RAN_ON_RTL, load, forget, begin, absorb, finish, cancel, close_driver,
    };
    driver *self = calloc(1, sizeof *self);
    if (!self) {
        transport->close(transport);
        return PQA_FAIL_MEMORY(&context->error);
    }
    self->engine = (pqa_engine){&calls, context};
    self->link = (pqa_link){.transport = transport, .context = context};
    pqa_status status = identify(self);
    if (status == PQA_OK)
        *engine = &self->engine;
    else
        close_driver(&self->engine);
    return status;
}
