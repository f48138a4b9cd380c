// Runs batches on a core: keeps track of the keys in its slots, and keeps its queue full.
#include "attempts.h"
#include "core.h"
#include "sets.h"
#include "wipe.h"

enum { LARGE_KEY_TIMEOUTS = 10 };

// A request and the buffers that it points to.
typedef struct {
    pqa_request request;
    pqa_item item;
    pqa_output field; // a copy of the message behind its prefix, if it has one
} job;

static pqa_error *error_of(const pqa_core *self) {
    return &self->engine.context->error;
}

// Every call that has used the driver leaves through here.
static pqa_status leave(pqa_core *self, pqa_status status) {
    self->has_message = false;
    pqa_core_try_to_settle(self);
    pqa_clear(self->random, sizeof self->random);
    self->coins = NULL;
    return status;
}

// A board wipes its keys while its link is silent. So a call that finds them gone tries once more.
static pqa_status with_retry(pqa_core *self, pqa_status (*attempt)(pqa_core *, pqa_batch *),
                             pqa_batch *batch) {
    self->coins = batch->coins;
    self->may_retry = self->has_answered = false;
    const pqa_status status = attempt(self, batch);
    if (status == PQA_OK || !self->may_retry || self->message_is_begun)
        return status;
    error_of(self)->text[0] = '\0';
    return attempt(self, batch);
}

// ---- Keys ----

static size_t key_bytes(const pqa_key *key) {
    return pqa_segment_bytes(key->set, pqa_key_segment(key->kind));
}

static bool is_streamed(const pqa_key *key) {
    return key->kind == PQA_KEY_PUBLIC && pqa_set_entry_of(key->set)->kdi_batch != 0;
}

// A core that streams its public keys has no room to make a key beside the one in its slot.
static bool makes_large_keys(const pqa_batch *batch) {
    return batch->opcode == PQA_OPCODE_KEYGEN && pqa_set_entry_of(batch->set)->kdi_batch != 0;
}

// Such a core is silent for up to 200,000 cycles, which a simulator needs seconds for.
static void begin_large_keys(pqa_core *self) {
    const uint32_t usual = self->driver.timeout_ms;
    self->driver.timeout_ms =
        usual < UINT32_MAX / LARGE_KEY_TIMEOUTS ? usual * LARGE_KEY_TIMEOUTS : UINT32_MAX;
    self->slots[PQA_KEY_PRIVATE] = NULL;
}

static pqa_status fail_slot_taken(const pqa_core *self) {
    return PQA_FAIL(error_of(self), PQA_ERR_BUSY,
                    "the core's slot holds the only copy of another private key: free that first");
}

static pqa_status fill_slot(pqa_core *self, pqa_key *key) {
    const bool is_private = key->kind == PQA_KEY_PRIVATE;
    pqa_request request = {
        .opcode = is_private ? PQA_OPCODE_LOAD_PRIVATE : PQA_OPCODE_LOAD_PUBLIC,
        .set_id = (uint8_t)pqa_set_entry_of(key->set)->wire_id,
        .input = {key->state, key_bytes(key)},
    };
    self->slots[key->kind] = NULL;
    self->has_worked = true;
    self->has_held_private |= is_private;
    self->engine.context->report.key_loads++;
    pqa_result result = pqa_driver_submit(&self->driver, &request);
    if (result == PQA_RESULT_OK)
        result = pqa_driver_collect(&self->driver, NULL);
    key->load_cycles = request.cycles;
    if (result == PQA_RESULT_OK)
        self->slots[key->kind] = key;
    return pqa_core_status(self, result, &request);
}

// Leaves the core idle, with the batch's key in its slot if it needs to be there.
static pqa_status make_ready(pqa_core *self, pqa_batch *batch) {
    pqa_key *key = batch->key;
    const bool keeps_key = key && batch->opcode == PQA_OPCODE_KEYGEN;
    if (key && key->kind == PQA_KEY_PRIVATE && self->kept && self->kept != key &&
        (key->state || keeps_key))
        return fail_slot_taken(self);
    // No earlier key may have traces in the core, since freeing it could then not wipe them.
    self->wipe_due |= keeps_key && self->has_held_private;
    const pqa_status status = pqa_core_settle(self);
    if (status != PQA_OK || !key || keeps_key || key == self->kept)
        return status;
    if (!key->state)
        return PQA_FAIL(error_of(self), PQA_ERR_KEY_LOST,
                        "the private key is lost: only the core held it, and that has been wiped");
    return is_streamed(key) || self->slots[key->kind] == key ? PQA_OK : fill_slot(self, key);
}

static pqa_status load(pqa_engine *engine, pqa_key *key, const uint8_t *bytes) {
    pqa_core *self = (pqa_core *)engine;
    if (!key->state)
        key->state = malloc(key_bytes(key));
    if (!key->state)
        return PQA_FAIL_MEMORY(error_of(self));
    memcpy(key->state, bytes, key_bytes(key));
    if (self->slots[key->kind] == key)
        self->slots[key->kind] = NULL;
    if (is_streamed(key))
        key->encaps_batch = pqa_set_entry_of(key->set)->kdi_batch;
    return leave(self, with_retry(self, make_ready, &(pqa_batch){.key = key}));
}

static void forget(pqa_engine *engine, pqa_key *key) {
    pqa_core *self = (pqa_core *)engine;
    pqa_clear_and_free(key->state, key_bytes(key));
    if (self->slots[key->kind] == key)
        self->slots[key->kind] = NULL;
    // A key that has left its slot may still have traces in the working memory. Beside a kept key,
    // no other has.
    if (key->kind == PQA_KEY_PRIVATE && self->has_worked && (!self->kept || self->kept == key)) {
        self->wipe_due = true;
        self->kept = NULL;
        if (!self->has_message)
            pqa_core_try_to_settle(self);
    }
}

static bool takes_own_keys(const pqa_engine *engine, const pqa_set *set) {
    (void)set;
    return ((const pqa_core *)engine)->info.has_with_key;
}

// ---- Batches ----

static bool needs_no_coins(const pqa_batch *batch) {
    return batch->opcode == PQA_OPCODE_SIGN && pqa_set_entry_of(batch->set)->signs_without_coins;
}

// The caller's coins for it begin `coin_offset` bytes after those that are used.
static pqa_request request_for(const pqa_batch *batch, const pqa_item *item, size_t coin_offset) {
    const pqa_coins *coins = batch->coins;
    pqa_request request = {
        .opcode = batch->opcode,
        .set_id = (uint8_t)pqa_set_entry_of(batch->set)->wire_id,
        .further_items = (uint8_t)(item->count - 1),
        .needs_no_coins = needs_no_coins(batch),
        .key = item->key,
        .message = item->message,
        .input = item->input,
        .fixed_coin_bytes = item->count * pqa_fixed_coin_bytes(batch->set, batch->opcode),
        .public_out = item->public_out,
        .secret_out = item->secret_out,
    };
    const size_t spent = coins->used + coin_offset;
    if (coins->given)
        request.coins = (pqa_input){coins->given + spent, coins->given_len - spent};
    if (batch->has_own_keys) {
        request.key_place = PQA_KEY_WITH_REQUEST;
    } else if (batch->key && batch->opcode == PQA_OPCODE_KEYGEN) {
        request.key_place = PQA_KEY_KEPT;
    } else if (batch->key && is_streamed(batch->key)) {
        request.key_place = PQA_KEY_ON_KDI;
        request.key = (pqa_input){batch->key->state, key_bytes(batch->key)};
    }
    return request;
}

static pqa_status collect(pqa_core *self, pqa_batch *batch, const pqa_request *request,
                          pqa_item *item) {
    pqa_report *report = &self->engine.context->report;
    const pqa_result result = pqa_driver_collect(&self->driver, NULL);
    if (result != PQA_RESULT_REJECTED)
        report->cycles += request->cycles;
    if (result == PQA_RESULT_OK || result == PQA_RESULT_FAILED) {
        const bool is_last = batch->done + item->count == batch->count;
        report->cycles += request->overlaps || is_last ? 0 : PQA_TURNAROUND_CYCLES;
        // Coins were handed out by a fixed count before the core had said anything.
        if (request->fixed_coin_bytes)
            batch->coins->used += request->fixed_coin_bytes;
        else if (pqa_request_takes_coins(request))
            batch->coins->used += request->coin_bytes;
    }
    return pqa_batch_record(batch, item, pqa_core_status(self, result, request), error_of(self));
}

// Where the coins' count varies, only a status tells where the next item's begin.
static size_t window_for(const pqa_core *self, const pqa_batch *batch) {
    if ((self->info.depth == 1 && !self->is_far) ||
        (pqa_shape_of(batch->opcode)->takes_coins && !needs_no_coins(batch) &&
         !pqa_fixed_coin_bytes(batch->set, batch->opcode)))
        return 1;
    return pqa_core_window(self);
}

// A prefix need not be whole words, so it cannot be a segment of its own.
static pqa_status join_prefix(pqa_core *self, const pqa_batch *batch, job *next) {
    const pqa_bytes prefix = batch->message_prefix;
    const pqa_input message = next->item.message;
    if (prefix.len == 0)
        return PQA_OK;
    pqa_clear_and_free(next->field.data, next->field.len);
    next->field = (pqa_output){malloc(prefix.len + message.len), prefix.len + message.len};
    if (!next->field.data)
        return PQA_FAIL_MEMORY(error_of(self));
    memcpy(next->field.data, prefix.data, prefix.len);
    if (message.len > 0)
        memcpy(next->field.data + prefix.len, message.data, message.len);
    next->request.message = (pqa_input){next->field.data, next->field.len};
    return PQA_OK;
}

// Runs the items that have no verdict yet.
static pqa_status run_items(pqa_core *self, pqa_batch *batch) {
    job jobs[PQA_MOST_IN_FLIGHT];
    for (size_t i = 0; i < PQA_MOST_IN_FLIGHT; i++)
        jobs[i].field = (pqa_output){0};
    const size_t window = window_for(self, batch);
    const size_t coins_each = pqa_fixed_coin_bytes(batch->set, batch->opcode);
    pqa_status status = make_ready(self, batch);
    if (makes_large_keys(batch))
        begin_large_keys(self);
    if (status == PQA_OK)
        status = pqa_run_attempts(self, batch);
    size_t submitted = 0, collected = 0, next_item = batch->done;
    while (status == PQA_OK && batch->done < batch->count) {
        if (next_item == batch->count || submitted - collected == window) {
            job *oldest = &jobs[collected++ % PQA_MOST_IN_FLIGHT];
            status = collect(self, batch, &oldest->request, &oldest->item);
            continue;
        }
        job *next = &jobs[submitted++ % PQA_MOST_IN_FLIGHT];
        pqa_batch_item(batch, &next->item, next_item);
        next->request = request_for(batch, &next->item, (next_item - batch->done) * coins_each);
        next_item += next->item.count;
        self->has_worked = true;
        status = join_prefix(self, batch, next);
        if (status == PQA_OK)
            status = pqa_core_status(self, pqa_driver_submit(&self->driver, &next->request),
                                     &next->request);
    }
    // The driver must let go of the jobs before they leave the stack.
    if (status != PQA_OK && submitted > 0)
        pqa_core_try_to_settle(self);
    for (size_t i = 0; i < PQA_MOST_IN_FLIGHT; i++)
        pqa_clear_and_free(jobs[i].field.data, jobs[i].field.len);
    pqa_clear(jobs, sizeof jobs);
    return status;
}

static pqa_status run(pqa_engine *engine, pqa_batch *batch) {
    pqa_core *self = (pqa_core *)engine;
    const pqa_status status = with_retry(self, run_items, batch);
    if (batch->key && batch->opcode == PQA_OPCODE_KEYGEN && status != PQA_ERR_BUSY) {
        self->slots[PQA_KEY_PRIVATE] = NULL;
        self->kept = status == PQA_OK ? batch->key : NULL;
    }
    return leave(self, status);
}

// ---- A message in pieces ----

// The instruction goes with the first full segment, or with the end of the message.
static pqa_status submit_message(pqa_core *self, pqa_batch *batch) {
    if (self->message_is_begun) {
        self->driver.timeout_ms = self->engine.context->timeout_ms;
        return PQA_OK;
    }
    const pqa_status status = make_ready(self, batch);
    if (status != PQA_OK)
        return status;
    pqa_request *request = &self->message_request;
    *request = request_for(batch, &(pqa_item){.count = 1}, 0);
    self->has_worked = true;
    return pqa_core_status(self, pqa_driver_submit(&self->driver, request), request);
}

static pqa_status send_held(pqa_core *self, pqa_batch *batch) {
    pqa_request *request = &self->message_request;
    const pqa_status status = submit_message(self, batch);
    if (status != PQA_OK)
        return status;
    request->message = (pqa_input){self->held, self->held_len};
    request->message_goes_on = true;
    return pqa_core_status(self, pqa_driver_feed(&self->driver), request);
}

static pqa_status send_end(pqa_core *self, pqa_batch *batch) {
    pqa_request *request = &self->message_request;
    pqa_item item;
    const pqa_status status = submit_message(self, batch);
    if (status != PQA_OK)
        return status;
    pqa_batch_item(batch, &item, 0);
    request->message = (pqa_input){self->held, self->held_len};
    request->message_goes_on = false;
    request->input = item.input;
    request->public_out = item.public_out;
    return collect(self, batch, request, &item);
}

static pqa_status end_message(pqa_core *self, pqa_status status) {
    self->message_is_begun = false;
    return leave(self, status);
}

static pqa_status begin(pqa_engine *engine, pqa_batch *batch) {
    pqa_core *self = (pqa_core *)engine;
    const pqa_status status = leave(self, with_retry(self, make_ready, batch));
    self->held_len = batch->message_prefix.len;
    if (self->held_len > 0)
        memcpy(self->held, batch->message_prefix.data, self->held_len);
    self->has_message = status == PQA_OK;
    return status;
}

static pqa_status absorb(pqa_engine *engine, pqa_batch *batch, pqa_bytes piece) {
    pqa_core *self = (pqa_core *)engine;
    while (piece.len > 0) {
        if (self->held_len == sizeof self->held) {
            const pqa_status status = with_retry(self, send_held, batch);
            if (status != PQA_OK)
                return end_message(self, status);
            self->message_is_begun = true;
            self->held_len = 0;
        }
        const size_t room = sizeof self->held - self->held_len;
        const size_t part = piece.len < room ? piece.len : room;
        memcpy(self->held + self->held_len, piece.data, part);
        self->held_len += part;
        piece = (pqa_bytes){piece.data + part, piece.len - part};
    }
    return PQA_OK;
}

static pqa_status finish(pqa_engine *engine, pqa_batch *batch) {
    pqa_core *self = (pqa_core *)engine;
    return end_message(self, with_retry(self, send_end, batch));
}

static void cancel(pqa_engine *engine) {
    (void)end_message((pqa_core *)engine, PQA_OK);
}

const pqa_engine_calls pqa_core_calls = {
    .place = PQA_RAN_ON_RTL,
    .takes_own_keys = takes_own_keys,
    .load = load,
    .forget = forget,
    .run = run,
    .begin = begin,
    .absorb = absorb,
    .finish = finish,
    .cancel = cancel,
    .close = pqa_core_close,
};
