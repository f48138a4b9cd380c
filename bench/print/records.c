#include <openssl/crypto.h>

#include "busy.h"
#include "json.h"
#include "measure/machine.h"
#include "print.h"

// Counts are passed to Jansson as int, which holds every one of them.

static json_t *cycle_record(const benchmark *bench, const bench_row *row) {
    const bench_costs costs = bench_costs_of(bench, row);
    // clang-format off
    return json_pack("{ss ss ss ss so so so si si so so so so}",
        "kind", "hardware",
        "core", row->core,
        "set", row->set->name,
        "operation", pqa_operation_name(row->operation),
        "cycles", bench_json_whole(row->single.cycles),
        "key_load_cycles", bench_json_whole(row->single.key_load_cycles),
        "cold_cycles", bench_json_whole(costs.rtl_cold.count),
        "checked", (int)bench_row_outputs(row),
        "batch", (int)row->stream_items,
        "batch_cycles", bench_json_figure(costs.rtl_stream.count),
        "fresh_batch_cycles", bench_json_figure(costs.rtl_fresh_stream.count),
        "mean_cycles", bench_json_figure(costs.rtl_mean.count),
        "p99_cycles", bench_json_figure(costs.rtl_p99.count));
    // clang-format on
}

pqa_status bench_print_cycle_records(benchmark *bench) {
    pqa_status status = PQA_OK;
    FOR_EACH_ROW (row, bench)
        if (row->core && status == PQA_OK)
            status = bench_json_print(&bench->race.error, cycle_record(bench, row));
    return status;
}

static json_t *machine_record(const race *contest) {
    // clang-format off
    return bench_json_with_load(json_pack("{ss ss ss ss ss sf sf si si sf}",
        "kind", "machine",
        "cpu", bench_name_cpu().text,
        "compiler", "gcc " __VERSION__,
        "openssl", OpenSSL_version(OPENSSL_VERSION_STRING),
        "version", pqa_version(),
        "ticks_per_us", contest->ticks_per_us,
        "cycles_per_tick", contest->cycles_per_tick,
        "runs", (int)contest->runs,
        "rounds", RACE_ROUNDS,
        "seconds", contest->load.wall), contest->load);
    // clang-format on
}

// A set's names and sizes, as this code has them.
static json_t *set_record(const char *code, const pqa_set *set, unsigned level) {
    // clang-format off
    return json_pack("{ss ss ss ss ss si si si si si}",
        "kind", "set",
        "code", code,
        "name", set->name,
        "scheme", set->scheme,
        "label", set->security_note ? pqa_security_label(set->security) : "",
        "level", (int)level,
        "public_key_bytes", (int)set->public_key_bytes,
        "private_key_bytes", (int)set->private_key_bytes,
        "ciphertext_bytes", (int)set->ciphertext_bytes,
        "signature_bytes", (int)set->signature_bytes);
    // clang-format on
}

static json_t *timing_record(const race_task *task) {
    json_t *ticks = json_array();
    for (size_t run = 0; run < task->runs; run++)
        ticks = bench_json_append(ticks, json_real(task->ticks[run]));
    // clang-format off
    return json_pack("{ss ss ss ss sb si si so}",
        "kind", "timing",
        "code", task->code,
        "set", task->set,
        "task", task->name,
        "is_cold", task->is_cold,
        "items", (int)task->items,
        "calls_a_run", (int)task->calls_a_run,
        "ticks", ticks);
    // clang-format on
}

static bool has_raced(const race *contest, const peer *code, const peer_set *set) {
    for (size_t i = 0; i < contest->task_count; i++)
        if (contest->tasks[i].code == code->name && contest->tasks[i].set == set->about.name)
            return true;
    return false;
}

static pqa_status print_peer(race *contest, const loaded_peer *loaded) {
    const peer *code = loaded->code;
    const char *version = code->version ? code->version() : "";
    pqa_status status = bench_json_print(
        &contest->error, json_pack("{ss ss ss sb}", "kind", "peer", "name", code->name, "version",
                                   version, "can_run", loaded->set_count > 0));
    for (const peer_set *set = loaded->sets; set < loaded->sets + loaded->set_count; set++)
        if (status == PQA_OK && has_raced(contest, code, set))
            status =
                bench_json_print(&contest->error, set_record(code->name, &set->about, set->level));
    return status;
}

pqa_status bench_print_time_records(benchmark *bench, const loaded_peer *peers, size_t peer_count) {
    race *contest = &bench->race;
    pqa_status status = bench_json_print(&contest->error, machine_record(contest));
    FOR_EACH_ROW (row, bench)
        if (row->operation == PQA_OP_KEYGEN && status == PQA_OK)
            status = bench_json_print(&contest->error, set_record("cpu", row->set, 0));
    for (size_t i = 0; i < peer_count && status == PQA_OK; i++)
        status = print_peer(contest, &peers[i]);
    for (size_t i = 0; i < contest->task_count && status == PQA_OK; i++)
        status = bench_json_print(&contest->error, timing_record(&contest->tasks[i]));
    return status;
}
