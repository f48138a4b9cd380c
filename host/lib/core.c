#include "core.h"

#include <inttypes.h>
#include <time.h>

#include "pqa_set_table.h"
#include "sets.h"
#include "wipe.h"

// A wipe takes some 2,100 cycles, so this is long even for a virtual board.
enum { LAST_TRY_MS = 500 };

// ---- What the driver needs ----

static pqa_core *core_of(pqa_link *link) {
    return (pqa_core *)((char *)link - offsetof(pqa_core, link));
}

static pqa_result result_of(pqa_core *self, pqa_status status) {
    self->link_status = status;
    return status == PQA_OK ? PQA_RESULT_OK : PQA_RESULT_LINK_FAILED;
}

static pqa_result exchange(pqa_link *link, pqa_lane lanes[PQA_STREAMS], pqa_core_state *state) {
    pqa_core *self = core_of(link);
    if (!self->is_settling && self->engine.context->interrupted)
        return result_of(self, PQA_ERR_INTERRUPTED);
    pqa_status status = self->transport->exchange(self->transport, lanes, state, &self->link_error);
    self->has_answered |= status == PQA_OK && *state != PQA_CORE_IS_UNHEARD;
    return result_of(self, status);
}

static pqa_result pulse(pqa_link *link, pqa_signal signal) {
    pqa_core *self = core_of(link);
    return result_of(self, self->transport->signal(self->transport, signal, &self->link_error));
}

static uint32_t now_ms(void *context) {
    struct timespec now;
    (void)context;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint32_t)now.tv_sec * 1000u + (uint32_t)(now.tv_nsec / 1000000);
}

static const uint8_t *random_bytes(void *context, size_t len) {
    pqa_core *self = context;
    return pqa_coins_from_system(self->coins, self->random, len) ? self->random : NULL;
}

// ---- Words for its results ----

static pqa_status fail_link(const pqa_core *self, pqa_error *error) {
    *error = self->link_error;
    // Only a kept key is lost for good. Any other is loaded again.
    return self->link_status == PQA_ERR_KEY_LOST ? PQA_ERR_DEVICE : self->link_status;
}

static pqa_status fail_driver(const pqa_core *self, pqa_result result, pqa_error *error) {
    const pqa_driver *driver = &self->driver;
    switch (result) {
    case PQA_RESULT_OK:
        return PQA_OK;
    case PQA_RESULT_LINK_FAILED:
        return fail_link(self, error);
    case PQA_RESULT_FEW_COINS:
    case PQA_RESULT_NO_RANDOM:
        return pqa_coins_fail(self->coins, error);
    case PQA_RESULT_TIMEOUT:
        return PQA_FAIL(error, PQA_ERR_TIMEOUT,
                        "timed out: the device did not answer for %" PRIu32 " ms",
                        driver->timeout_ms);
    case PQA_RESULT_BAD_ANSWER:
        if (!driver->bad_word)
            return PQA_FAIL(error, PQA_ERR_DEVICE,
                            "the core's answer breaks the protocol: a packet ends out of place");
        return PQA_FAIL(error, PQA_ERR_DEVICE,
                        "the core's answer breaks the protocol (at the word %016" PRIx64 ")",
                        driver->bad_word);
    case PQA_RESULT_LONG_ANSWER:
        return PQA_FAIL(error, PQA_ERR_DEVICE, "the core's answer goes on after its end");
    case PQA_RESULT_EARLY_ANSWER:
        return PQA_FAIL(error, PQA_ERR_DEVICE, "the core answered before the instruction's end");
    case PQA_RESULT_NOT_A_CORE:
        return PQA_FAIL(error, PQA_ERR_WRONG_CORE,
                        "the device is not a pqaccel core: its identity is %016" PRIx64,
                        driver->identity[0]);
    case PQA_RESULT_WRONG_VERSION:
        return PQA_FAIL(error, PQA_ERR_WRONG_CORE,
                        "the core speaks protocol version %u, and this library version %u",
                        PQA_GET(IDENTITY_VERSION, driver->identity[0]), PQA_WIRE_PROTOCOL_VERSION);
    default:
        return PQA_FAIL(error, PQA_ERR_DEVICE, "the driver failed with the result %d", (int)result);
    }
}

static void forget_slots(pqa_core *self) {
    self->slots[PQA_KEY_PUBLIC] = self->slots[PQA_KEY_PRIVATE] = NULL;
}

pqa_status pqa_core_status(pqa_core *core, pqa_result result, const pqa_request *request) {
    pqa_context *context = core->engine.context;
    const bool link_failed = result == PQA_RESULT_LINK_FAILED;
    if (link_failed && core->link_status == PQA_ERR_INTERRUPTED) {
        core->wipe_due = true;
        return pqa_fail_interrupted(context);
    }
    const pqa_status status = result == PQA_RESULT_FAILED || result == PQA_RESULT_REJECTED
                                  ? pqa_fail_cause(&context->error, request->cause, request->opcode)
                                  : fail_driver(core, result, &context->error);
    core->is_silent = status == PQA_ERR_TIMEOUT;
    // A core that misbehaved may have lost its keys too.
    if (status == PQA_ERR_TIMEOUT || status == PQA_ERR_DEVICE)
        forget_slots(core);

    const bool has_no_key = result == PQA_RESULT_REJECTED && request->cause == PQA_CAUSE_NO_KEY;
    const bool was_wiped = link_failed && core->link_status == PQA_ERR_KEY_LOST;
    // An empty public slot may date from a wipe before the kept key was made.
    if (was_wiped || (has_no_key && pqa_shape_of(request->opcode)->key == PQA_KEY_PRIVATE))
        core->kept = NULL;
    // A wipe between calls is a board's habit. One in the middle of a call is a fault.
    core->may_retry = has_no_key || (was_wiped && !core->has_answered);
    return status;
}

// ---- Getting back to idle ----

static pqa_status settle_within(pqa_core *self, uint32_t timeout_ms, pqa_error *error) {
    pqa_driver *driver = &self->driver;
    driver->timeout_ms = timeout_ms;
    if (driver->fault == PQA_RESULT_OK && !driver->oldest && !self->wipe_due)
        return PQA_OK;
    if (self->wipe_due) {
        forget_slots(self);
        self->kept = NULL;
    }
    self->is_settling = true;
    const pqa_result result =
        pqa_driver_signal(driver, self->wipe_due ? PQA_SIGNAL_ZEROISE : PQA_SIGNAL_ABORT);
    self->is_settling = false;
    self->is_silent = result == PQA_RESULT_TIMEOUT;
    if (result == PQA_RESULT_OK && self->wipe_due)
        self->wipe_due = self->has_worked = self->has_held_private = false;
    return fail_driver(self, result, error);
}

pqa_status pqa_core_settle(pqa_core *core) {
    return settle_within(core, core->engine.context->timeout_ms, &core->engine.context->error);
}

void pqa_core_try_to_settle(pqa_core *core) {
    pqa_error later_failure;
    const uint32_t timeout_ms = core->engine.context->timeout_ms;
    const bool is_brief = core->is_silent && timeout_ms > LAST_TRY_MS;
    (void)settle_within(core, is_brief ? LAST_TRY_MS : timeout_ms, &later_failure);
}

pqa_status pqa_core_zeroise(pqa_core *core) {
    core->wipe_due = true;
    return pqa_core_settle(core);
}

// ---- The core as a whole ----

static const char *name_of(unsigned core_id) {
#define NAME(id, name) [id] = (name),
    static const char *const names[1 << PQA_IDENTITY_CORE_WIDTH] = {PQA_CORE_NAMES(NAME)};
    return names[core_id] ? names[core_id] : "unknown";
}

static void describe(pqa_core *self) {
    const uint64_t word = self->driver.identity[0];
    self->info = (pqa_core_info){.name = name_of(PQA_GET(IDENTITY_CORE, word)),
                                 .depth = pqa_driver_depth(&self->driver),
                                 .has_with_key = (int)PQA_GET(IDENTITY_HAS_WITH_KEY, word),
                                 .has_keep_key = (int)PQA_GET(IDENTITY_HAS_KEEP_KEY, word)};
    self->engine.keeps_keys = self->info.has_keep_key;
    unsigned of_its_sets = 0;
    for (size_t i = 0; pqa_set_at(i); i++)
        if (pqa_core_has_set(self, pqa_set_at(i)))
            of_its_sets |= pqa_set_entry_of(pqa_set_at(i))->rtl_operations;
    for (pqa_wire_opcode opcode = PQA_OPCODE_KEYGEN; opcode <= PQA_OPCODE_DECRYPT; opcode++)
        if (pqa_driver_has_opcode(&self->driver, opcode))
            self->info.operations |= of_its_sets & pqa_operation_of(opcode);
}

pqa_status pqa_core_open(pqa_core **core, pqa_context *context, pqa_transport *transport) {
    pqa_core *self = calloc(1, sizeof *self);
    if (!self) {
        transport->close(transport);
        return PQA_FAIL_MEMORY(&context->error);
    }
    self->engine = (pqa_engine){.calls = &pqa_core_calls, .context = context};
    self->transport = transport;
    self->link = (pqa_link){exchange, pulse};
    self->system = (pqa_system){self, now_ms, random_bytes};
    self->is_settling = true;
    const pqa_result result =
        pqa_driver_open(&self->driver, &self->link, &self->system, context->timeout_ms);
    self->is_settling = false;
    const pqa_status status = fail_driver(self, result, &context->error);
    if (status != PQA_OK) {
        pqa_core_close((pqa_engine *)self);
        return status;
    }
    describe(self);
    *core = self;
    return PQA_OK;
}

void pqa_core_close(pqa_engine *engine) {
    pqa_core *self = (pqa_core *)engine;
    if (self->has_worked) {
        self->wipe_due = true;
        pqa_core_try_to_settle(self);
    }
    self->transport->close(self->transport);
    pqa_clear_and_free(self, sizeof *self);
}

bool pqa_core_has_set(const pqa_core *core, const pqa_set *set) {
    return pqa_driver_has_set(&core->driver, (uint8_t)pqa_set_entry_of(set)->wire_id);
}

unsigned pqa_core_operations(const pqa_core *core, const pqa_set *set) {
    return pqa_core_has_set(core, set)
               ? pqa_set_entry_of(set)->rtl_operations & core->info.operations
               : 0;
}
