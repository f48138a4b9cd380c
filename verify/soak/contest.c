#include "contest.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "draw.h"
#include "reference.h"
#include "sets.h"

enum { ABORT_PERIOD = 10, EDGE_CYCLES = 24 };

void fail_contest(const contest *self, const char *format, ...) {
    va_list values;
    fprintf(stderr, "%s: FAILED after %" PRIu64 " operations: ", self->rig.core, self->operations);
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fprintf(stderr, "\nThe seed %" PRIu64 " repeats it.\n", self->seed);
    _Exit(1);
}

static const char *outcome(const answer *given) {
    return given->status == PQA_OK ? pqa_status_text(PQA_OK) : given->error.text;
}

static void require(const contest *self, bool holds, const char *fault, const request *asked,
                    const answer *given) {
    if (!holds)
        fail_contest(self, "%s of %s %s. The RTL says '%s'", call_name(asked->opcode),
                     asked->set->name, fault, outcome(given));
}

bool is_streamed(const pqa_set *set, pqa_key_kind kind) {
    return kind == PQA_KEY_PUBLIC && pqa_set_entry_of(set)->kdi_batch != 0;
}

static cut_kind draw_cut(const contest *self) {
    if (one_in(self->wipe_period))
        return one_in(3) ? CUT_RESET : CUT_ZEROISE;
    return one_in(ABORT_PERIOD) ? CUT_ABORT : CUT_NONE;
}

// Anywhere in a call like the last one, and more often in its first cycles.
static uint64_t draw_cut_cycle(const tally *like, size_t count) {
    return 1 + random_below(one_in(8) ? EDGE_CYCLES : count * like->usual_cycles + EDGE_CYCLES);
}

// The library believes that the key is in its slot, so it loads it only if the core says otherwise.
static void check_key_is_gone(contest *self, pqa_key *key, const request *asked) {
    answer given = make_call(self->rig.device, key, asked);
    require(self, given.report.key_loads == 1, "still found its key after a wipe", asked, &given);
    self->keys_seen_gone++;
    free_answer(&given);
}

// The core's own count must fit in the clock cycles that the harness gave it.
static void check_ran_on_rtl(const contest *self, const request *asked, const answer *given,
                             uint64_t cycles) {
    const pqa_report *report = &given->report;
    bool is_load = !pqa_operation_of(asked->opcode);
    uint64_t counted = is_load ? report->key_load_cycles : report->cycles;
    // A core that starves for coins is aborted, and gives no count. It is not even asked if the set
    // takes a fixed number.
    bool has_count = counted > 0 || given->status == PQA_ERR_FEW_COINS;
    require(self, report->ran_on == PQA_RAN_ON_RTL && has_count && counted <= cycles,
            "did not run on the RTL", asked, given);
}

static bool has_verdicts(const answer *given) {
    return given->status == PQA_OK || given->status == PQA_REFUSED;
}

static void count_outcome(contest *self, const request *asked, const answer *given,
                          uint64_t cycles) {
    tally *counts = &self->tallies[asked->opcode];
    if (given->status == PQA_OK)
        counts->usual_cycles = cycles / asked->count;
    // A failure stands for every item, but only one of them was compared.
    const size_t items = has_verdicts(given) ? asked->count : 1;
    for (size_t i = 0; i < items; i++) {
        switch (given->status == PQA_REFUSED ? given->verdicts[i] : given->status) {
        case PQA_OK:
            counts->done++;
            break;
        case PQA_REFUSED:
            counts->refused++;
            break;
        case PQA_ERR_KEY:
            counts->bad_key++;
            break;
        case PQA_ERR_FEW_COINS:
        case PQA_ERR_BAD_COINS:
            counts->bad_coins++;
            break;
        default:
            require(self, false, "failed on both devices", asked, given);
        }
    }
    self->operations += pqa_operation_of(asked->opcode) ? items : 0;
}

// Returns the cycles of the call.
static uint64_t call_rtl(contest *self, answer *given, pqa_key *key, const request *asked,
                         cut_kind cut) {
    tally *counts = &self->tallies[asked->opcode];
    bool needs_slot = key && !is_streamed(asked->set, key->kind);
    rig_begin_call(&self->rig, cut, draw_cut_cycle(counts, asked->count), needs_slot);
    *given = make_call(self->rig.device, key, asked);
    uint64_t cycles = rig_end_call(&self->rig);
    counts->cycles += cycles;
    return cycles;
}

static void check_agreement(contest *self, const request *asked, const answer answers[SIDES],
                            uint64_t cycles) {
    const answer *cpu = &answers[ON_CPU], *rtl = &answers[ON_RTL];
    const char *difference = find_difference(cpu, rtl);
    if (difference) {
        fail_contest(self, "mismatch in the %s of %s of %s. The CPU says '%s', and the RTL '%s'",
                     difference, call_name(asked->opcode), asked->set->name, outcome(cpu),
                     outcome(rtl));
    }
    if (pqa_operation_of(asked->opcode) && has_verdicts(rtl))
        difference = find_difference_from_reference(asked, rtl);
    if (difference) {
        fail_contest(self, "both devices differ from the golden model in the %s of %s of %s",
                     difference, call_name(asked->opcode), asked->set->name);
    }
    check_ran_on_rtl(self, asked, rtl, cycles);
    count_outcome(self, asked, rtl, cycles);
}

bool compare_call(contest *self, answer answers[SIDES], pqa_key *const keys[SIDES],
                  const request *asked) {
    answer *rtl = &answers[ON_RTL];
    uint64_t cycles = call_rtl(self, rtl, keys[ON_RTL], asked, draw_cut(self));
    if (self->rig.made == CUT_NONE) {
        answers[ON_CPU] = make_call(self->cpu, keys[ON_CPU], asked);
        check_agreement(self, asked, answers, cycles);
        return true;
    }
    require(self, strcmp(rtl->error.text, "cut short") == 0 && has_only_zeros(rtl),
            "gave an output although it was cut short", asked, rtl);
    free_answer(rtl);
    self->tallies[asked->opcode].cut++;
    self->cuts[self->rig.made]++;
    if (self->rig.conceals_wipe)
        check_key_is_gone(self, keys[ON_RTL], asked);
    return false;
}

void compare_streamed_load(contest *self, pqa_key *loaded[SIDES], const request *asked) {
    answer cpu = make_call(self->cpu, NULL, asked);
    answer rtl = make_call(self->rig.device, NULL, asked);
    require(self, rtl.status == PQA_OK, "failed", asked, &rtl);
    loaded[ON_CPU] = cpu.key;
    loaded[ON_RTL] = rtl.key;
    free_answer(&cpu);
    free_answer(&rtl);
    if (cpu.status == PQA_OK)
        return;

    request use = draw_sound_request(PQA_OPCODE_ENCAPS, asked->set, 1);
    uint64_t cycles = call_rtl(self, &rtl, loaded[ON_RTL], &use, CUT_NONE);
    require(self, strcmp(cpu.error.text, rtl.error.text) == 0 && has_only_zeros(&rtl),
            "did not refuse a malformed key as the CPU does", &use, &rtl);
    check_ran_on_rtl(self, &use, &rtl, cycles);
    count_outcome(self, &use, &rtl, cycles);
    free_answer(&rtl);
    free_request(&use);
    pqa_key_free(loaded[ON_RTL]);
    loaded[ON_RTL] = NULL;
}
