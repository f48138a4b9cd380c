// The forms in which the program gives its results, all on standard output.
#ifndef PQA_BENCH_PRINT_H
#define PQA_BENCH_PRINT_H

#include "costs.h"

// The quick comparison, for people and for programs.
void bench_print_tables(const benchmark *bench);
void bench_print_notes(const benchmark *bench);
pqa_status bench_print_json(benchmark *bench);

// Cold operations and streams on one screen, for `make demo`.
void bench_print_verdict(const benchmark *bench);

// For bench/report/: one JSON object on each line, whose "kind" says what it describes.
pqa_status bench_print_cycle_records(benchmark *bench);
pqa_status bench_print_time_records(benchmark *bench, const loaded_peer *peers, size_t peer_count);

// ---- cells.c: what the tables share ----

// A row's set, with its label unless that is `standard`, and its operation.
void bench_print_name(const benchmark *bench, const bench_row *row);
// Two lines, each to the right of the names.
void bench_print_heading(const benchmark *bench, const char *groups, const char *columns);
// In `width` columns after a space. A value of 0 is missing.
void bench_print_number(const char *mark, double value, int decimals, int width);

typedef struct {
    char text[40];
} bench_ratio;

// Such as "2.1x faster", with `win` if ours is the smaller. "level" within 5 %, and "-" if either
// is missing.
bench_ratio bench_ratio_of(const char *mark, double ours, double theirs, const char *win,
                           const char *loss);
bench_ratio bench_time_ratio(bench_cost ours, bench_cost theirs);

// ---- verdict.c ----

// The table of the rows that have a stream with fresh keys. Returns whether there are any.
bool bench_print_streams(const benchmark *bench);

#endif
