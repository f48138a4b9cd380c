// The quick comparison for programs. A missing figure is null.
#include "busy.h"
#include "json.h"
#include "measure/machine.h"
#include "print.h"

static json_t *describe_core(const char *core) {
    const bench_routed *routed = bench_find_routed(core);
    if (!routed)
        return json_null();
    // clang-format off
    return json_pack("{sf sb ss si si si si si}",
        "fmax_mhz", routed->fmax_mhz,
        "is_current", routed->is_current,
        "device", routed->device,
        "speed_grade", (int)routed->speed_grade,
        "lut4", (int)routed->lut4,
        "ff", (int)routed->ff,
        "dsp", (int)routed->dsp,
        "bram", (int)routed->bram);
    // clang-format on
}

static json_t *describe_quoted(const bench_published *source) {
    if (!source)
        return json_null();
    // clang-format off
    return json_pack("{so so so ss ss ss ss ss}",
        "cycles", bench_json_whole(source->cycles),
        "us", bench_json_figure(bench_quoted_cost(source).us),
        "clock_mhz", source->clock_mhz > 0 ? bench_json_whole(source->clock_mhz) : json_null(),
        "precision", source->precision,
        "title", source->paper,
        "table", source->table,
        "cpu", source->cpu,
        "caveat", source->caveat);
    // clang-format on
}

static json_t *add(json_t *object, const char *name, json_t *value) {
    return bench_json_merge(object, json_pack("{so}", name, value));
}

static json_t *add_rivals(json_t *object, const bench_row *row) {
    const bench_published *rival = bench_next_rival(NULL, row->set->name, row->operation);
    if (!rival)
        return object;
    json_t *rivals = json_array();
    for (; rival; rival = bench_next_rival(rival, row->set->name, row->operation))
        rivals = bench_json_append(
            rivals, add(describe_quoted(rival), "name", json_string(bench_rival_name(rival))));
    return add(object, "rivals", rivals);
}

static json_t *describe_contest(bench_cost fpga, bench_cost cpu) {
    return json_pack("{so so so}", "cycles", bench_json_figure(fpga.count), "rtl_us",
                     bench_json_figure(fpga.us), "cpu_us", bench_json_figure(cpu.us));
}

static json_t *add_streams(json_t *object, const bench_row *row, const bench_costs *costs) {
    // clang-format off
    if (row->streams_with_one_key)
        return bench_json_merge(object, json_pack("{si so so}",
            "stream_items", (int)row->stream_items,
            "stream_cycles", bench_json_figure(costs->rtl_stream.count),
            "stream", describe_contest(costs->rtl_stream, costs->cpu_stream)));
    if (costs->rtl_fresh_stream.count == 0)
        return object;
    return bench_json_merge(object, json_pack("{so si so so}",
        "cold", describe_contest(costs->rtl_cold, costs->cpu_cold),
        "stream_items", (int)row->stream_items,
        "stream_cycles", bench_json_figure(costs->rtl_stream.count),
        "fresh_stream", describe_contest(costs->rtl_fresh_stream, costs->cpu_fresh_stream)));
    // clang-format on
}

static json_t *describe_row(const benchmark *bench, const bench_row *row) {
    const bench_costs costs = bench_costs_of(bench, row);
    // clang-format off
    json_t *object = json_pack("{ss ss ss ss so so so sb so so so}",
        "set", row->set->name,
        "op", pqa_operation_name(row->operation),
        "security", pqa_security_label(row->set->security),
        "ran_on", row->core ? "rtl" : "cpu",
        "rtl_us", bench_json_figure(costs.rtl.us),
        "cpu_ticks", bench_json_whole(costs.cpu.count),
        "cpu_us", bench_json_figure(costs.cpu.us),
        "cpu_is_cold", row->cpu->is_cold,
        "golden_ticks", bench_json_whole(costs.golden.count),
        "golden_us", bench_json_figure(costs.golden.us),
        "paper", describe_quoted(costs.source));
    // clang-format on
    if (row->batch > 1)
        object = add(object, "batch", json_integer((json_int_t)row->batch));
    if (row->operation & (PQA_OP_ENCRYPT | PQA_OP_DECRYPT))
        object =
            add(object, "message_bytes", json_integer((json_int_t)row->set->max_message_bytes));
    if (row->has_tail) {
        object = add(object, "mean", describe_contest(costs.rtl_mean, costs.cpu_mean));
        object = add(object, "p99", describe_contest(costs.rtl_p99, costs.cpu_p99));
    }
    if (row->core) {
        object = add(object, "cycles", bench_json_whole(row->single.cycles));
        object = add(object, "key_load_cycles", bench_json_whole(row->single.key_load_cycles));
    }
    return add_rivals(add_streams(object, row, &costs), row);
}

pqa_status bench_print_json(benchmark *bench) {
    json_t *routed = json_object(), *rows = json_array();
    FOR_EACH_ROW (row, bench) {
        rows = bench_json_append(rows, describe_row(bench, row));
        if (bench_opens_core(bench, row))
            routed = add(routed, row->core, describe_core(row->core));
    }
    // clang-format off
    json_t *cpu = json_pack("{ss sf sb sb ss}",
        "name", bench_name_cpu().text,
        "ticks_per_us", bench->race.ticks_per_us,
        "ticks_are_core_cycles", false,
        "portable", bench->is_portable,
        "compiler", "gcc " __VERSION__);
    return bench_json_print(&bench->race.error, json_pack("{ss ss si si sb sb si so so so}",
        "op", "bench",
        "version", pqa_version(),
        "runs", (int)bench->race.runs,
        "message_bytes", BENCH_MESSAGE_BYTES,
        "keys_loaded", true,
        "making_coins_included", false,
        "rtl_outputs_checked", (int)bench_outputs_checked(bench),
        "cpu", bench_json_with_load(cpu, bench->race.load),
        "routed", routed,
        "rows", rows));
    // clang-format on
}
