// What the studies of the CPU code share: one way to time, and one way to print.
#ifndef PQA_BENCH_STUDY_H
#define PQA_BENCH_STUDY_H

#include "bench.h"

enum { STUDY_MOST_RIVALS = 6 };

typedef struct {
    pqa_error *error;
    unsigned runs;
    bool as_json;
    double ticks_per_us;
    double *samples;            // room for `runs` of each rival
    const char *const *columns; // of the table that is being printed
    size_t tables;
    size_t rows;
} study;

typedef struct {
    void (*run)(void *context);
    void *context;
    double cycles; // the result
} study_rival;

// The rivals take turns, at most `most_runs` times, so that a change in the machine's speed meets
// them all. Each runs once to warm the caches before every timing, and gets its median.
void study_time(study *self, study_rival *rivals, size_t count, unsigned most_runs);

// `columns` ends with NULL. A value of 0 is missing. A column named "met" holds 1 for yes, -1 for
// no.
void study_begin_table(study *self, const char *name, const char *title,
                       const char *const *columns);
void study_row(study *self, const char *subject, const char *what, const double *values);

// The least that code on AVX2 can do with an aligned key: load it once, to the last whole 128
// bytes.
void study_read(uint8_t out[32], const uint8_t *key, size_t len);

// 0 if the paper has no such figure.
double study_quoted(const char *set, const char *operation);

pqa_status study_field(study *self);  // Tables 1 and 2
pqa_status study_sweep(study *self);  // Figure 1
pqa_status study_scheme(study *self); // Tables 8 to 10, and the targets

#endif
