// Sets the measured figures beside the routed and the quoted ones.
#include <string.h>

#include "bench.h"

#include "pqa_figures.h"

const bench_published *bench_find_published(const char *set, const char *operation) {
    for (const bench_published *figure = published_figures; figure->set; figure++)
        if (strcmp(figure->set, set) == 0 && strcmp(figure->operation, operation) == 0)
            return figure;
    return NULL;
}

const bench_published *bench_next_rival(const bench_published *previous, const char *set,
                                        pqa_operation operation) {
    const char *name = pqa_operation_name(operation);
    for (const bench_published *figure = previous ? previous + 1 : published_figures; figure->set;
         figure++)
        if (strcmp(figure->set, set) == 0 && strncmp(figure->operation, name, strlen(name)) == 0 &&
            figure->operation[strlen(name)] == '/')
            return figure;
    return NULL;
}

const char *bench_rival_name(const bench_published *rival) {
    return strchr(rival->operation, '/') + 1;
}

const bench_routed *bench_find_routed(const char *core) {
    for (const bench_routed *figure = routed_figures; figure->core; figure++)
        if (strcmp(figure->core, core) == 0)
            return figure;
    return NULL;
}

static bench_cost cost(double count, double per_us) {
    return (bench_cost){count, per_us > 0 ? count / per_us : 0};
}

bench_cost bench_quoted_cost(const bench_published *source) {
    return source ? cost(source->cycles, source->clock_mhz) : cost(0, 0);
}

bench_costs bench_costs_of(const bench_results *results, const bench_row *row) {
    const bench_routed *routed = bench_find_routed(row->core);
    const bench_published *source =
        bench_find_published(row->set->name, pqa_operation_name(row->operation));
    double mhz = routed ? routed->fmax_mhz : 0;
    return (bench_costs){
        .rtl = cost(row->cycles, mhz),
        .rtl_cold = cost(row->cycles + row->key_load_cycles, mhz),
        .cpu = cost(row->cpu_ticks, results->ticks_per_us),
        .golden = cost(row->golden_ticks, results->ticks_per_us),
        .paper = bench_quoted_cost(source),
        .source = source,
    };
}

bool bench_opens_core(const bench_results *results, size_t index) {
    const bench_row *rows = results->rows;
    for (size_t i = 0; i < index; i++)
        if (rows[i].in_rtl && strcmp(rows[i].core, rows[index].core) == 0)
            return false;
    return rows[index].in_rtl;
}
