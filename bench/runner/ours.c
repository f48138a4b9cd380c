// pqaccel's own entrants: the RTL's cycles, the cpu device in its variants, and the golden model.
#include "checked.h"
#include "cpu/scheme.h"
#include "entrants.h"
#include "records.h"
#include "sets.h"

enum { TUNED, PORTABLE, COLD, VARIANTS };

// Nothing is ranked against the golden model, so it gets less of the time.
static const double golden_share = 0.25;

typedef struct {
    workload work;
    contender variants[VARIANTS];
    uint8_t *out; // for any call that is timed
} entrant;

// A task's context.
typedef struct {
    entrant *set;
    const contender *who; // NULL for the golden model
} side;

static bool call(const race_task *task, size_t turn) {
    const side *self = task->context;
    const workload *work = &self->set->work;
    workload_call next = {task->which, 0, task->items};
    if (task->items == 1)
        next.input = turn % workload_inputs(work, next.operation);
    return self->who ? workload_call_on(work, self->who, next, self->set->out) == PQA_OK
                     : workload_call_golden(work, next, self->set->out);
}

static pqa_status enter(race *self, side *who, const char *code, workload_call what) {
    return race_enter(self, (race_task){.code = code,
                                        .set = who->set->work.set->name,
                                        .name = pqa_operation_name(what.operation),
                                        .is_cold = who->who && !who->who->public_key,
                                        .items = what.items,
                                        .share = who->who ? 1 : golden_share,
                                        .call = call,
                                        .context = who,
                                        .which = what.operation});
}

static pqa_status count_operation(race *self, const workload *work, const contender *hardware,
                                  pqa_operation operation) {
    bench_row single = {.set = work->set, .operation = operation, .batch = 1};
    bench_row batch = {.set = work->set, .operation = operation, .batch = work->other_inputs};
    pqa_status status = bench_count_cycles(&self->error, work, hardware, &single);
    if (status == PQA_OK)
        status = bench_count_cycles(&self->error, work, hardware, &batch);
    if (status != PQA_OK)
        return status;
    record_begin("hardware");
    record_text("core", single.core);
    record_text("set", work->set->name);
    record_text("operation", pqa_operation_name(operation));
    record_count("cycles", (size_t)single.cycles);
    record_count("key_load_cycles", (size_t)single.key_load_cycles);
    record_count("inputs", workload_inputs(work, operation));
    record_count("batch", batch.batch);
    record_number("batch_cycles", batch.cycles);
    record_end();
    return PQA_OK;
}

// Adds the operations that this device has in hardware to `in_rtl`.
static pqa_status count_cycles(race *self, const workload *work, pqa_device *device,
                               unsigned *in_rtl) {
    unsigned left = 0;
    contender hardware = {0};
    pqa_status status = pqa_device_rtl_operations(device, &left, work->set);
    if (status == PQA_OK && left)
        status = contender_enter(&hardware, device, work);
    if (status != PQA_OK)
        status = bench_blame(&self->error, work->set, device, status);
    *in_rtl |= left;
    for (; left && status == PQA_OK; left &= left - 1)
        status = count_operation(self, work, &hardware, (pqa_operation)(left & -left));
    contender_leave(&hardware);
    return status;
}

static pqa_status open_variants(race *self, entrant *set) {
    pqa_status status = PQA_OK;
    for (int variant = 0; variant < VARIANTS && status == PQA_OK; variant++) {
        contender *who = &set->variants[variant];
        pqa_options options = PQA_OPTIONS_INIT;
        options.flags = variant == PORTABLE ? PQA_PORTABLE_CPU : 0;
        status = pqa_device_open(&who->device, self->error.text, sizeof self->error.text, "cpu",
                                 &options);
        if (status != PQA_OK || variant == COLD)
            continue;
        status = contender_enter(who, who->device, &set->work);
        if (status != PQA_OK)
            status = bench_blame(&self->error, set->work.set, who->device, status);
    }
    return status;
}

// `sides` has each variant, and then the golden model.
static pqa_status enter_operation(race *self, side *sides, pqa_operation operation, bool in_rtl) {
    const entrant *set = sides->set;
    const workload *work = &set->work;
    const unsigned id = pqa_set_entry_of(work->set)->wire_id;
    const bool has_key = operation != PQA_OP_KEYGEN;
    const workload_call single = {operation, 0, 1}, batch = {operation, 0, work->other_inputs};
    pqa_status status = PQA_OK;
    for (size_t input = 0; input < workload_inputs(work, operation) && status == PQA_OK; input++)
        status = bench_check(&self->error, work, set->variants, has_key ? VARIANTS : COLD,
                             (workload_call){operation, input, 1});
    if (status == PQA_OK)
        status = enter(self, &sides[TUNED], "cpu", single);
    if (status == PQA_OK && pqa_cpu_scheme_find(id, true) != pqa_cpu_scheme_find(id, false))
        status = enter(self, &sides[PORTABLE], "portable", single);
    if (status == PQA_OK && has_key)
        status = enter(self, &sides[COLD], "cpu", single);
    if (status == PQA_OK && in_rtl)
        status = bench_check(&self->error, work, set->variants, 1, batch);
    if (status == PQA_OK && in_rtl)
        status = enter(self, &sides[TUNED], "cpu", batch);
    return status == PQA_OK ? enter(self, &sides[VARIANTS], "golden", single) : status;
}

static size_t output_room(const workload *work, unsigned in_rtl) {
    size_t room = workload_output_bytes(work);
    for (unsigned left = in_rtl; left; left &= left - 1) {
        size_t len =
            workload_call_bytes(work, (workload_call){left & -left, 0, work->other_inputs});
        room = len > room ? len : room;
    }
    return room;
}

pqa_status enter_our_set(race *self, const pqa_set *set, pqa_device *const *hardware,
                         size_t hardware_count) {
    struct {
        entrant set;
        side sides[VARIANTS + 1];
    } *kept = race_keep(self, sizeof *kept);
    if (!kept || !workload_make(&kept->set.work, set))
        return PQA_FAIL(&self->error, PQA_ERR_SYSTEM, "could not prepare the inputs of %s",
                        set->name);
    const workload *work = &kept->set.work;
    for (int i = 0; i <= VARIANTS; i++)
        kept->sides[i] = (side){&kept->set, i < VARIANTS ? &kept->set.variants[i] : NULL};
    record_set("cpu", set, 0);

    unsigned in_rtl = 0;
    pqa_status status = open_variants(self, &kept->set);
    for (size_t i = 0; i < hardware_count && status == PQA_OK; i++)
        status = count_cycles(self, work, hardware[i], &in_rtl);
    kept->set.out = race_keep(self, output_room(work, in_rtl));
    if (!kept->set.out)
        return PQA_FAIL_MEMORY(&self->error);
    for (unsigned left = set->operations; left && status == PQA_OK; left &= left - 1)
        status = enter_operation(self, kept->sides, left & -left, in_rtl & left & -left);
    return status == PQA_OK ? enter_probes(self, work) : status;
}
