#include "costs.h"

#include <string.h>

static bench_cost cost(double count, double per_us) {
    return (bench_cost){count, per_us > 0 ? count / per_us : 0};
}

bench_cost bench_quoted_cost(const bench_published *source) {
    return source ? cost(source->cycles, source->clock_mhz) : cost(0, 0);
}

static bench_cost timed(const benchmark *bench, const race_task *task) {
    return cost(task ? task->median_ticks : 0, bench->race.ticks_per_us);
}

// The CPU may serve a stream by single calls.
static const race_task *best_for_stream(const race_task *stream, const race_task *single) {
    return stream && single->median_ticks < stream->median_ticks ? single : stream;
}

static void add_tail(bench_costs *costs, const benchmark *bench, const bench_row *row, double mhz) {
    const bench_count *count = &row->single;
    costs->rtl_mean = cost(count->mean_cycles, mhz);
    costs->rtl_p99 = cost(count->most_cycles, mhz);
    costs->rtl_cold_mean = cost(count->mean_cycles + count->key_load_cycles, mhz);
    costs->rtl_cold_p99 = cost(count->most_cycles + count->key_load_cycles, mhz);
    costs->cpu_mean = cost(row->cpu ? row->cpu->mean_ticks : 0, bench->race.ticks_per_us);
    costs->cpu_p99 = cost(row->cpu ? row->cpu->p99_ticks : 0, bench->race.ticks_per_us);
}

bench_costs bench_costs_of(const benchmark *bench, const bench_row *row) {
    const bench_routed *routed = row->core ? bench_find_routed(row->core) : NULL;
    const bench_published *source =
        bench_find_published(row->set->name, pqa_operation_name(row->operation));
    const double mhz = routed ? routed->fmax_mhz : 0;
    const double loading_first = row->single.cycles + row->single.key_load_cycles;
    const bool is_keygen = row->operation == PQA_OP_KEYGEN;
    const race_task *cpu_stream = is_keygen ? row->cpu_fresh_stream : row->cpu_stream;
    const bench_count *fresh = is_keygen ? &row->stream : &row->fresh_stream;
    bench_costs costs = {
        .rtl = cost(row->single.cycles, mhz),
        .rtl_cold = cost(row->cold.checked ? row->cold.cycles : loading_first, mhz),
        .rtl_stream = cost(row->stream.cycles, mhz),
        .rtl_fresh_stream = cost(fresh->cycles, mhz),
        .cpu = timed(bench, row->cpu),
        .cpu_cold = timed(bench, row->cpu_cold),
        .cpu_stream = timed(bench, best_for_stream(cpu_stream, row->cpu)),
        .cpu_fresh_stream = timed(bench, best_for_stream(row->cpu_fresh_stream, row->cpu_cold)),
        .golden = timed(bench, row->golden),
        .paper = bench_quoted_cost(source),
        .source = source,
    };
    if (row->has_tail)
        add_tail(&costs, bench, row, mhz);
    return costs;
}

bool bench_opens_core(const benchmark *bench, const bench_row *row) {
    if (!row->core)
        return false;
    for (const bench_row *earlier = bench->rows; earlier < row; earlier++)
        if (earlier->core && strcmp(earlier->core, row->core) == 0)
            return false;
    return true;
}

size_t bench_row_outputs(const bench_row *row) {
    return row->single.checked + row->cold.checked + row->stream.checked +
           row->fresh_stream.checked;
}

size_t bench_outputs_checked(const benchmark *bench) {
    size_t sum = 0;
    FOR_EACH_ROW (row, bench)
        sum += bench_row_outputs(row);
    return sum;
}
