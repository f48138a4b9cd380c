#include "attempts.h"

#include "sets.h"
#include "wipe.h"

// So many rejections of one item are no accident, yet still below every scheme's limit. An HPPK
// key whose modulus has several small factors rejects more than half of its draws.
enum { MOST_REJECTIONS = 64 };

typedef struct {
    size_t index;
    unsigned rejections;
    size_t coins_end; // in the caller's coins
    size_t coins_held;
    uint8_t coins[PQA_MOST_ATTEMPT_COIN_BYTES];
} plan;

typedef struct {
    plan plan;
    bool is_void; // an earlier item's retry has moved its coins
    pqa_request request;
} attempt;

typedef struct {
    pqa_core *core;
    pqa_batch *batch;
    const pqa_attempt_shape *shape;
    attempt ring[PQA_MOST_IN_FLIGHT];
    size_t submitted, collected;
    size_t next_index; // the first item that has no attempt under way or done
    size_t next_coins; // and where its coins begin, unless an earlier item needs more
    size_t end;        // no item from this one on is attempted
} stream;

static attempt *attempt_at(stream *self, size_t number) {
    return &self->ring[number % PQA_MOST_IN_FLIGHT];
}

// Item i + 1 takes the caller's coins from where item i left them, so a rejection voids all that is
// in flight behind it. The system's coins have no order, and then no work is lost.
static void void_the_rest(stream *self) {
    for (size_t number = self->collected; number < self->submitted; number++)
        attempt_at(self, number)->is_void = true;
}

static void give_up_at(stream *self, size_t index) {
    self->end = index < self->end ? index : self->end;
}

// Fills up the plan's coins with those that come next, and sends it.
static pqa_status submit(stream *self, const plan *next) {
    const pqa_batch *batch = self->batch;
    pqa_coins *coins = batch->coins;
    const size_t coin_bytes = self->shape->coin_bytes, lacking = coin_bytes - next->coins_held;
    if (next->rejections == MOST_REJECTIONS ||
        (coins->given && lacking > coins->given_len - next->coins_end)) {
        give_up_at(self, next->index);
        return PQA_OK;
    }
    attempt *slot = attempt_at(self, self->submitted);
    slot->plan = *next;
    slot->is_void = false;
    uint8_t *gap = slot->plan.coins + slot->plan.coins_held;
    if (coins->given) {
        memcpy(gap, coins->given + slot->plan.coins_end, lacking);
        self->next_coins = slot->plan.coins_end += lacking;
    } else if (pqa_coins_from_system(coins, gap, lacking)) {
        coins->used += lacking;
    } else {
        return pqa_coins_fail(coins, &self->core->engine.context->error);
    }

    pqa_item item;
    pqa_batch_item(batch, &item, slot->plan.index);
    const size_t padded = PQA_WIRE_WORD_BYTES * pqa_words_for(coin_bytes);
    slot->request = (pqa_request){
        .opcode = batch->opcode,
        .set_id = (uint8_t)pqa_set_entry_of(batch->set)->wire_id,
        .tries_once = true,
        .message = item.message,
        .input = item.input,
        .coins = {slot->plan.coins, padded},
        .fixed_coin_bytes = padded,
        .public_out = item.public_out,
        .secret_out = item.secret_out,
    };
    self->submitted++;
    self->core->has_worked = true;
    return pqa_core_status(self->core, pqa_driver_submit(&self->core->driver, &slot->request),
                           &slot->request);
}

// The later draws move up into the place of the rejected one, as they do in a whole request.
static pqa_status retry(stream *self, plan *again, pqa_wire_cause cause) {
    const pqa_attempt_shape *shape = self->shape;
    const pqa_draw rejected = cause == PQA_CAUSE_DRAW_LIMIT ? shape->first_draw
                              : cause == PQA_CAUSE_REFUSED  ? shape->second_draw
                                                            : (pqa_draw){0};
    if (self->batch->coins->given) {
        void_the_rest(self);
        self->next_index = again->index + 1;
    }
    if (rejected.len == 0) {
        give_up_at(self, again->index);
        return PQA_OK;
    }
    again->coins_held = shape->coin_bytes - rejected.len;
    memmove(again->coins + rejected.start, again->coins + rejected.start + rejected.len,
            again->coins_held - rejected.start);
    again->rejections++;
    return submit(self, again);
}

// The items before this one have all succeeded.
static size_t first_unfinished(stream *self) {
    size_t first = self->next_index < self->end ? self->next_index : self->end;
    for (size_t number = self->collected; number < self->submitted; number++) {
        const attempt *live = attempt_at(self, number);
        if (!live->is_void && live->plan.index < first)
            first = live->plan.index;
    }
    return first;
}

static pqa_status collect(stream *self) {
    pqa_batch *batch = self->batch;
    pqa_report *report = &self->core->engine.context->report;
    attempt *oldest = attempt_at(self, self->collected++);
    const pqa_result result = pqa_driver_collect(&self->core->driver, NULL);
    const pqa_wire_cause cause = oldest->request.cause;
    const bool is_rejected = result == PQA_RESULT_FAILED && cause >= PQA_CAUSE_REFUSED;
    pqa_status status =
        pqa_core_status(self->core, is_rejected ? PQA_RESULT_OK : result, &oldest->request);
    if (status != PQA_OK)
        return status;

    report->cycles += oldest->request.cycles;
    const bool fell_idle = self->collected == self->submitted;
    if (batch->coins->given && !oldest->is_void && !is_rejected)
        batch->coins->used = oldest->plan.coins_end;
    if (is_rejected && !oldest->is_void)
        status = retry(self, &oldest->plan, cause);
    batch->done = first_unfinished(self);
    if (fell_idle && batch->done < batch->count)
        report->cycles += PQA_TURNAROUND_CYCLES;
    return status;
}

static const pqa_attempt_shape *shape_of(const pqa_batch *batch) {
    const pqa_set_entry *entry = pqa_set_entry_of(batch->set);
    switch (batch->opcode) {
    case PQA_OPCODE_KEYGEN:
        return &entry->keygen_attempt;
    case PQA_OPCODE_ENCAPS:
        return &entry->encaps_attempt;
    case PQA_OPCODE_ENCRYPT:
        return &entry->encrypt_attempt;
    case PQA_OPCODE_SIGN:
        return &entry->sign_attempt;
    default:
        return NULL;
    }
}

pqa_status pqa_run_attempts(pqa_core *core, pqa_batch *batch) {
    const pqa_attempt_shape *shape = shape_of(batch);
    if (core->info.depth == 1 || !shape || shape->coin_bytes == 0 ||
        shape->coin_bytes > PQA_MOST_ATTEMPT_COIN_BYTES || batch->count - batch->done < 2 ||
        batch->has_own_keys)
        return PQA_OK;

    stream self = {.core = core,
                   .batch = batch,
                   .shape = shape,
                   .next_index = batch->done,
                   .next_coins = batch->coins->used,
                   .end = batch->count};
    const bool is_often_voided = batch->coins->given && shape->most_to_void > 0;
    const size_t window = is_often_voided ? shape->most_to_void : pqa_core_window(core);
    pqa_status status = PQA_OK;
    while (status == PQA_OK && (self.next_index < self.end || self.collected < self.submitted)) {
        const size_t in_flight = self.submitted - self.collected;
        if (self.next_index < self.end && in_flight < window && in_flight < PQA_MOST_IN_FLIGHT)
            status =
                submit(&self, &(plan){.index = self.next_index++, .coins_end = self.next_coins});
        else
            status = collect(&self);
    }
    // The driver must let go of the requests before they leave the stack.
    if (status != PQA_OK)
        pqa_core_try_to_settle(core);
    pqa_clear(self.ring, sizeof self.ring);
    return status;
}
