// Turns a row's cycles and ticks into times, and sets the quoted figure beside them.
#ifndef PQA_BENCH_COSTS_H
#define PQA_BENCH_COSTS_H

#include "measure/entrants.h"
#include "measure/figures.h"

// A count of cycles or ticks with its time, for one item. Either is 0 where it is not known.
typedef struct {
    double count;
    double us;
} bench_cost;

typedef struct {
    bench_cost rtl;
    bench_cost rtl_cold; // from the key's bytes
    bench_cost rtl_stream;
    bench_cost rtl_fresh_stream; // key generation's stream counts as one
    // Only for a row with a tail. The FPGA's are with the key loaded.
    bench_cost rtl_mean, rtl_p99, rtl_cold_mean, rtl_cold_p99, cpu_mean, cpu_p99;
    bench_cost cpu;
    bench_cost cpu_cold;
    bench_cost cpu_stream;
    bench_cost cpu_fresh_stream;
    bench_cost golden;
    bench_cost paper;
    const bench_published *source;
} bench_costs;

bench_cost bench_quoted_cost(const bench_published *source);
bench_costs bench_costs_of(const benchmark *bench, const bench_row *row);

// Whether this is the first row that ran on its core.
bool bench_opens_core(const benchmark *bench, const bench_row *row);
// The outputs of the hardware that equalled the golden model's, for one row and for all.
size_t bench_row_outputs(const bench_row *row);
size_t bench_outputs_checked(const benchmark *bench);

#define FOR_EACH_ROW(row, bench)                                                                   \
    for (const bench_row *(row) = (bench)->rows; (row) < (bench)->rows + (bench)->row_count;       \
         (row)++)

#endif
