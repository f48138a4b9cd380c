// pqaccel's own entrants: the RTL's cycles, the cpu device in its variants, and the golden model.
#include "attempts.h"
#include "cpu/scheme.h"
#include "entrants.h"
#include "figures.h"
#include "sets.h"

// The variants of the CPU code. The first two have their keys loaded.
enum { TUNED, PORTABLE, COLD, VARIANTS };
// A stream's one run already averages over its items.
enum { STREAM_RUNS = 101 };
// The library has a call for each that takes a key with every item.
enum { WITH_KEY_OPERATIONS = PQA_OP_ENCAPS | PQA_OP_DECAPS | PQA_OP_VERIFY };

// Nothing is ranked against the golden model, so it gets less of the time.
static const double golden_share = 0.25;

typedef struct {
    benchmark *bench;
    workload work;
    const pqa_core_info *core; // NULL if the hardware has none for the set
    unsigned in_rtl;           // a mask of operations
    bool has_portable_code;
    bool is_always_cold; // the CPU code expands its key in every call
    contender hardware;
    contender variants[VARIANTS];
    uint8_t *out; // for any call that is timed
} entrant;

// A task's context.
typedef struct {
    const entrant *set;
    const contender *who; // NULL for the golden model
    workload_call what;
} side;

pqa_status bench_open_device(pqa_error *error, pqa_device **device, const char *name,
                             pqa_options options) {
    options.flags |= PQA_SKIP_KEY_CHECK | PQA_ALLOW_INSECURE;
    return pqa_device_open(device, error->text, sizeof error->text, name, &options);
}

static bool has_fresh_keys(const entrant *set, const bench_row *row) {
    return set->work.fresh_pk && row->core && row->operation & WITH_KEY_OPERATIONS;
}

// Whether a core that needs its key loaded overlaps every operation of the set, key generation too.
static bool streams_with_one_key(const entrant *set, const pqa_set *about) {
    return set->in_rtl && set->core->depth > 1 && !set->core->has_with_key &&
           pqa_set_entry_of(about)->keygen_attempt.coin_bytes > 0;
}

// The report has a stream of every operation that the simulator has time for. The quick comparison
// has those beside fresh keys, and those of such a core.
static bool has_stream(const entrant *set, const bench_row *row) {
    const bool is_beside_fresh = set->work.fresh_pk && row->operation != PQA_OP_SIGN;
    return row->core && !workload_is_slow(&set->work, row->operation) &&
           (set->bench->is_for_report || is_beside_fresh || row->streams_with_one_key);
}

static workload_call call_of(const bench_row *row, size_t items, bool with_fresh_keys) {
    return (workload_call){row->operation, 0, items, with_fresh_keys};
}

// ---- The hardware ----

static pqa_status count_row(const entrant *set, bench_row *row) {
    const bool is_fresh = has_fresh_keys(set, row);
    const struct {
        bool is_wanted;
        bench_count *count;
        workload_call call;
    } measures[] = {
        {true, &row->single, call_of(row, row->batch, false)},
        {has_stream(set, row), &row->stream, call_of(row, row->stream_items, false)},
        {is_fresh, &row->cold, call_of(row, 1, true)},
        {is_fresh, &row->fresh_stream, call_of(row, row->stream_items, true)},
    };
    pqa_status status = PQA_OK;
    for (size_t i = 0; i < sizeof measures / sizeof *measures && status == PQA_OK; i++)
        if (measures[i].is_wanted)
            status = bench_count_cycles(&set->bench->race.error, measures[i].count, &set->work,
                                        &set->hardware, measures[i].call);
    return status;
}

// ---- The CPU ----

static bool call(const race_task *task, size_t turn) {
    const side *self = task->context;
    const workload *work = &self->set->work;
    workload_call next = self->what;
    if (next.items == 1)
        next.input = turn % workload_inputs(work, next.operation);
    return self->who ? contender_call(self->who, work, next, self->set->out) == PQA_OK
                     : workload_call_golden(work, next, self->set->out);
}

// Also warms the caches, and shows that the calls about to be timed succeed.
static pqa_status check_inputs(const entrant *set, const contender *who, workload_call what) {
    const size_t calls = what.items == 1 ? workload_inputs(&set->work, what.operation) : 1;
    pqa_status status = PQA_OK;
    for (what.input = 0; what.input < calls && status == PQA_OK; what.input++)
        status = bench_check(&set->bench->race.error, &set->work, who, 1, what);
    return status;
}

static size_t most_runs(const entrant *set, workload_call what) {
    if (workload_is_slow(&set->work, what.operation) && !set->bench->is_for_report)
        return BENCH_LARGE_KEYGEN_INPUTS;
    return what.items > 1 ? STREAM_RUNS : 0;
}

// `who` is NULL for the golden model, and `entered` may be NULL.
static pqa_status enter(const entrant *set, const race_task **entered, const contender *who,
                        workload_call what) {
    race *contest = &set->bench->race;
    side *context = race_keep(contest, sizeof *context);
    if (!context)
        return PQA_FAIL_MEMORY(&contest->error);
    *context = (side){set, who, what};
    const pqa_status status = who ? check_inputs(set, who, what) : PQA_OK;
    if (status != PQA_OK)
        return status;
    race_task task = {.code = "golden",
                      .set = set->work.set->name,
                      .name = pqa_operation_name(what.operation),
                      .items = what.items,
                      .share = golden_share,
                      .most_runs = most_runs(set, what),
                      .call = call,
                      .context = context};
    if (who) {
        task.code = who == &set->variants[PORTABLE] ? "portable" : "cpu";
        task.is_cold = what.operation != PQA_OP_KEYGEN && (!who->public_key || set->is_always_cold);
        task.share = 1;
    }
    if (entered)
        *entered = &contest->tasks[contest->task_count];
    return race_enter(contest, task);
}

static pqa_status enter_row(const entrant *set, bench_row *row) {
    const contender *tuned = &set->variants[TUNED], *cold = &set->variants[COLD];
    const bool is_for_report = set->bench->is_for_report, is_fresh = has_fresh_keys(set, row);
    const bool is_keygen = row->operation == PQA_OP_KEYGEN;
    const bool keeps_key = !is_keygen && !set->is_always_cold;
    const workload_call single = call_of(row, row->batch, false);
    const workload_call stream = call_of(row, row->stream_items, false);
    const struct {
        bool is_wanted;
        const race_task **entered;
        const contender *who;
        workload_call call;
    } tasks[] = {
        {true, &row->cpu, tuned, single},
        {is_for_report && set->has_portable_code, NULL, &set->variants[PORTABLE], single},
        {keeps_key && (is_for_report || is_fresh), &row->cpu_cold, cold, call_of(row, 1, is_fresh)},
        {keeps_key && row->core && (is_for_report || row->streams_with_one_key), &row->cpu_stream,
         tuned, stream},
        {is_keygen && has_stream(set, row), &row->cpu_fresh_stream, tuned, stream},
        {is_fresh, &row->cpu_fresh_stream, cold, call_of(row, row->stream_items, true)},
        {true, &row->golden, NULL, single},
    };
    pqa_status status = PQA_OK;
    for (size_t i = 0; i < sizeof tasks / sizeof *tasks && status == PQA_OK; i++)
        if (tasks[i].is_wanted)
            status = enter(set, tasks[i].entered, tasks[i].who, tasks[i].call);
    if (!keeps_key)
        row->cpu_cold = row->cpu;
    return status;
}

// ---- A set ----

static pqa_status add_row(const entrant *set, pqa_operation operation, size_t batch) {
    benchmark *bench = set->bench;
    if (bench->row_count == BENCH_MOST_ROWS)
        return PQA_FAIL(&bench->race.error, PQA_ERR_SYSTEM, "more than %d rows", BENCH_MOST_ROWS);
    bench_row *row = &bench->rows[bench->row_count++];
    *row = (bench_row){.set = set->work.set,
                       .operation = operation,
                       .core = set->in_rtl & operation ? set->core->name : NULL,
                       .batch = batch,
                       .stream_items = bench_stream_items(set->work.set),
                       .streams_with_one_key = streams_with_one_key(set, set->work.set),
                       .has_tail = operation == PQA_OP_SIGN && signs_in_attempts(set->work.set)};
    const pqa_status status = bench->counts_cycles && row->core ? count_row(set, row) : PQA_OK;
    return status == PQA_OK && bench->times_cpu ? enter_row(set, row) : status;
}

static pqa_status add_rows(const entrant *set) {
    const bool is_for_report = set->bench->is_for_report;
    pqa_status status = PQA_OK;
    for (unsigned left = set->work.set->operations; left && status == PQA_OK; left &= left - 1)
        status = add_row(set, (pqa_operation)(left & -left), 1);
    // A streamed key's largest batch, after one of half that. The report has its stream instead.
    const size_t most = is_for_report ? 0 : pqa_set_entry_of(set->work.set)->kdi_batch;
    for (size_t batch = most / 2; batch > 1 && batch <= most && status == PQA_OK; batch *= 2)
        status = add_row(set, PQA_OP_ENCAPS, batch);
    if (status == PQA_OK && is_for_report && set->bench->times_cpu)
        status = enter_phases(&set->bench->race, &set->work);
    return status;
}

static pqa_status load_keys(const entrant *set, contender *who, pqa_device *device) {
    const pqa_status status = contender_enter(who, device, &set->work);
    return status == PQA_OK ? PQA_OK
                            : bench_blame(&set->bench->race.error, set->work.set, device, status);
}

static pqa_status open_variants(entrant *set) {
    const unsigned id = pqa_set_entry_of(set->work.set)->wire_id;
    set->has_portable_code = pqa_cpu_scheme_find(id, true) != pqa_cpu_scheme_find(id, false);
    // ML-DSA's load only hashes a public key. Each call must repeat that, to be a whole cold one.
    const bool loads_in_each_call = pqa_cpu_scheme_find(id, false)->expands_in_each_call;
    set->is_always_cold = loads_in_each_call || pqa_cpu_scheme_find(id, false)->takes_key_bytes;
    pqa_status status = PQA_OK;
    for (int variant = 0; variant < VARIANTS && status == PQA_OK; variant++) {
        contender *who = &set->variants[variant];
        pqa_options options = PQA_OPTIONS_INIT;
        options.flags = variant == PORTABLE || set->bench->is_portable ? PQA_PORTABLE_CPU : 0;
        status = bench_open_device(&set->bench->race.error, &who->device, "cpu", options);
        if (status == PQA_OK && variant != COLD && !loads_in_each_call)
            status = load_keys(set, who, who->device);
    }
    return status;
}

static bool prepare(entrant *set, const pqa_set *about) {
    benchmark *bench = set->bench;
    const bool is_fresh = set->in_rtl & WITH_KEY_OPERATIONS && set->core->has_with_key;
    const bool streams =
        set->in_rtl && (is_fresh || bench->is_for_report || streams_with_one_key(set, about));
    const size_t items = streams ? bench_stream_items(about) : BENCH_OTHER_INPUTS;
    if (!workload_make(&set->work, about, items, is_fresh))
        return false;
    size_t room = workload_output_bytes(&set->work);
    for (unsigned left = set->in_rtl | (about->operations & PQA_OP_ENCAPS); left;
         left &= left - 1) {
        const pqa_operation operation = left & -left;
        const workload_call most = {.operation = operation,
                                    .items = workload_is_slow(&set->work, operation) ? 1 : items};
        const size_t len = workload_call_bytes(&set->work, most);
        room = len > room ? len : room;
    }
    set->out = race_keep(&bench->race, room);
    return set->out != NULL;
}

pqa_status enter_our_set(benchmark *self, const pqa_set *about) {
    pqa_error *error = &self->race.error;
    entrant *set = race_keep(&self->race, sizeof *set);
    if (!set)
        return PQA_FAIL_MEMORY(error);
    set->bench = self;
    pqa_status status = pqa_device_rtl_operations(self->hardware, &set->in_rtl, about);
    if (status == PQA_OK)
        status = pqa_device_core_info(self->hardware, &set->core, about);
    if (status != PQA_OK)
        return bench_blame(error, about, self->hardware, status);
    if (!set->in_rtl && !self->times_cpu)
        return PQA_OK;

    race_progress("checking %s", about->name);
    if (!prepare(set, about))
        return PQA_FAIL(error, PQA_ERR_SYSTEM, "could not prepare the inputs of %s", about->name);
    // Under PQA_REQUIRE_RTL, this is what refuses a set that has no core.
    if (self->counts_cycles)
        status = load_keys(set, &set->hardware, self->hardware);
    if (status == PQA_OK && self->times_cpu)
        status = open_variants(set);
    if (status == PQA_OK)
        status = add_rows(set);
    contender_leave(&set->hardware);
    return status;
}
