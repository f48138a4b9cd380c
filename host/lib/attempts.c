#include "attempts.h"

#include "sets.h"
#include "wipe.h"

// So many rejections of one item are no accident, yet still far from any scheme's limit.
enum { MOST_REJECTIONS = 8 };
enum { MOST_COIN_BYTES = 64 };

// An attempt takes two draws, of which the second may be empty. The offsets are in the caller's
// coins.
typedef struct {
    size_t index;
    size_t first_at;
    size_t second_at;
    unsigned rejections;
} plan;

typedef struct {
    plan plan;
    bool is_void; // an earlier item's retry has moved its coins
    pqa_request request;
    uint8_t coins[MOST_COIN_BYTES];
} attempt;

typedef struct {
    pqa_core *core;
    pqa_batch *batch;
    size_t first_bytes, second_bytes;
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

static pqa_status submit(stream *self, plan next) {
    const pqa_batch *batch = self->batch;
    const pqa_coins *coins = batch->coins;
    const size_t coins_end = next.second_at + self->second_bytes;
    if (next.rejections == MOST_REJECTIONS || (coins->given && coins_end > coins->given_len)) {
        self->end = next.index < self->end ? next.index : self->end;
        return PQA_OK;
    }
    pqa_item item;
    pqa_batch_item(batch, &item, next.index);
    attempt *slot = attempt_at(self, self->submitted++);
    *slot = (attempt){.plan = next};
    slot->request = (pqa_request){
        .opcode = batch->opcode,
        .set_id = (uint8_t)pqa_set_entry_of(batch->set)->wire_id,
        .tries_once = true,
        .message = item.message,
        .input = item.input,
        .fixed_coin_bytes =
            PQA_WIRE_WORD_BYTES * pqa_words_for(self->first_bytes + self->second_bytes),
        .public_out = item.public_out,
        .secret_out = item.secret_out,
    };
    if (coins->given) {
        memcpy(slot->coins, coins->given + next.first_at, self->first_bytes);
        memcpy(slot->coins + self->first_bytes, coins->given + next.second_at, self->second_bytes);
        slot->request.coins = (pqa_input){slot->coins, slot->request.fixed_coin_bytes};
        self->next_coins = coins_end;
    }
    self->core->has_worked = true;
    return pqa_core_status(self->core, pqa_driver_submit(&self->core->driver, &slot->request),
                           &slot->request);
}

static pqa_status retry(stream *self, plan again, pqa_wire_cause cause) {
    if (self->batch->coins->given) {
        void_the_rest(self);
        self->next_index = again.index + 1;
    }
    if (cause == PQA_CAUSE_REFUSED || self->batch->opcode == PQA_OPCODE_ENCAPS) {
        again.second_at += self->second_bytes;
    } else {
        again.first_at += self->first_bytes;
        again.second_at = again.first_at + self->first_bytes;
    }
    again.rejections++;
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
    const attempt *oldest = attempt_at(self, self->collected++);
    const pqa_result result = pqa_driver_collect(&self->core->driver, NULL);
    const pqa_wire_cause cause = oldest->request.cause;
    const bool is_rejected = result == PQA_RESULT_FAILED &&
                             (cause == PQA_CAUSE_DRAW_LIMIT || cause == PQA_CAUSE_REFUSED);
    pqa_status status =
        pqa_core_status(self->core, is_rejected ? PQA_RESULT_OK : result, &oldest->request);
    if (status != PQA_OK)
        return status;

    report->cycles += oldest->request.cycles;
    const bool fell_idle = self->collected == self->submitted;
    if (!batch->coins->given)
        batch->coins->used += self->first_bytes + self->second_bytes;
    else if (!oldest->is_void && !is_rejected)
        batch->coins->used = oldest->plan.second_at + self->second_bytes;
    if (is_rejected && !oldest->is_void)
        status = retry(self, oldest->plan, cause);
    batch->done = first_unfinished(self);
    if (fell_idle && batch->done < batch->count)
        report->cycles += PQA_TURNAROUND_CYCLES;
    return status;
}

pqa_status pqa_run_attempts(pqa_core *core, pqa_batch *batch) {
    const pqa_set_entry *entry = pqa_set_entry_of(batch->set);
    // An encapsulation draws its secret once, and then attempts to encrypt it.
    const bool encapsulates = batch->opcode == PQA_OPCODE_ENCAPS;
    const size_t coin_bytes =
        entry->attempt_coin_bytes + (encapsulates ? batch->set->secret_bytes : 0);
    const size_t second_bytes = encapsulates ? entry->attempt_coin_bytes : entry->second_draw_bytes;
    if (core->info.depth == 1 || entry->attempt_coin_bytes == 0 || coin_bytes > MOST_COIN_BYTES ||
        batch->count - batch->done < 2 || !pqa_shape_of(batch->opcode)->takes_coins ||
        batch->opcode == PQA_OPCODE_KEYGEN || batch->has_own_keys)
        return PQA_OK;

    stream self = {.core = core,
                   .batch = batch,
                   .first_bytes = coin_bytes - second_bytes,
                   .second_bytes = second_bytes,
                   .next_index = batch->done,
                   .next_coins = batch->coins->used,
                   .end = batch->count};
    // What waits in the queue gains little, and may be voided too.
    const bool is_often_voided = batch->coins->given && !entry->attempts_seldom_fail;
    const size_t window = is_often_voided ? core->info.depth - 1 : pqa_core_window(core);
    pqa_status status = PQA_OK;
    while (status == PQA_OK && (self.next_index < self.end || self.collected < self.submitted)) {
        const size_t in_flight = self.submitted - self.collected;
        if (self.next_index < self.end && in_flight < window && in_flight < PQA_MOST_IN_FLIGHT)
            status = submit(&self, (plan){.index = self.next_index++,
                                          .first_at = self.next_coins,
                                          .second_at = self.next_coins + self.first_bytes});
        else
            status = collect(&self);
    }
    // The driver must let go of the requests before they leave the stack.
    if (status != PQA_OK)
        pqa_core_try_to_settle(core);
    pqa_clear(self.ring, sizeof self.ring);
    return status;
}
