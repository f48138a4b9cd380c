// The benchmark behind `pqaccel bench` and `make demo`. docs/performance/method.md gives the
// method.
#ifndef PQA_BENCH_H
#define PQA_BENCH_H

#include <stdbool.h>

#include "error.h"

enum {
    BENCH_ROWS_PER_SET = 5,
    BENCH_MESSAGE_BYTES = 32,
    // Key generation redraws, so it needs more inputs for its median to settle.
    BENCH_KEYGEN_INPUTS = 51,
    BENCH_OTHER_INPUTS = 16,
    // A large key takes far longer to make, and all but never redraws.
    BENCH_LARGE_KEY_BYTES = 16384,
    BENCH_LARGE_KEYGEN_INPUTS = 3,
};

// ---- Figures that are built in ----

typedef struct {
    const char *set;
    const char *operation;
    const char *precision; // "exact", "about" or "under"
    const char *paper;
    const char *table;
    const char *cpu;
    const char *caveat;
    double cycles;
    double clock_mhz; // 0 if it is not known
} bench_published;

typedef struct {
    const char *core;
    const char *device;
    unsigned speed_grade;
    unsigned lut4;
    unsigned ff;
    unsigned dsp;
    unsigned bram;
    double fmax_mhz;
    bool is_current; // routed from the sources that were simulated
} bench_routed;

// Each gives NULL where there is no figure.
const bench_published *bench_find_published(const char *set, const char *operation);
const bench_routed *bench_find_routed(const char *core);

// A rival is another implementation that expands the key on every call. Its figures have the
// operation "encaps/NAME". This gives the one after `previous`, or the first after NULL.
const bench_published *bench_next_rival(const bench_published *previous, const char *set,
                                        pqa_operation operation);
const char *bench_rival_name(const bench_published *rival);

// ---- Measuring ----

// Medians for one operation of one set.
typedef struct {
    const pqa_set *set;
    const char *core; // that ran it, and so whose clock counts
    pqa_operation operation;
    size_t batch; // items in one call; every figure is for one of them
    bool in_rtl;
    double cycles;
    double key_load_cycles;
    double cpu_ticks;
    double golden_ticks;
} bench_row;

typedef struct {
    unsigned runs;
    bool portable;
    double ticks_per_us;
    bench_row *rows;
    size_t row_count;
    size_t rtl_checks; // outputs of the hardware that equalled the golden model's
} bench_results;

// Appends the set's rows. An output that is not the golden model's gives PQA_ERR_DEVICE.
pqa_status bench_measure_set(bench_results *results, pqa_error *error, pqa_device *hardware,
                             const pqa_set *set);

double bench_median(double *samples, size_t count);

// ---- This machine ----

uint64_t bench_ticks(void);
double bench_ticks_per_us(void);
// Estimates the core's clock just now, from a chain of additions that take one cycle each.
double bench_cycles_per_tick(void);

typedef struct {
    char text[49];
} bench_cpu_name;

bench_cpu_name bench_name_cpu(void);

// ---- Reporting ----

// A count of cycles or ticks with its time. Either is 0 where it is not known.
typedef struct {
    double count;
    double us;
} bench_cost;

typedef struct {
    bench_cost rtl;
    bench_cost rtl_cold; // with the key load
    bench_cost cpu;
    bench_cost golden;
    bench_cost paper;
    const bench_published *source;
} bench_costs;

bench_cost bench_quoted_cost(const bench_published *source);
bench_costs bench_costs_of(const bench_results *results, const bench_row *row);

// Whether this is the first row that ran on its core.
bool bench_opens_core(const bench_results *results, size_t index);

void bench_print_tables(const bench_results *results);
void bench_print_json(const bench_results *results);

// Measures and prints the experiments of the SMES paper, and the targets of the CPU code.
pqa_status bench_study_smes(pqa_error *error, unsigned runs, bool as_json);

#endif
