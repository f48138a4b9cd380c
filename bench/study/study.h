// The experiments of the SMES paper, on this CPU.
#ifndef PQA_BENCH_STUDY_H
#define PQA_BENCH_STUDY_H

#include "measure/race.h"
#include "print/json.h"

// Measures and prints them all.
pqa_status study_smes(race *contest, bool as_json);

// ---- What the experiments share ----

typedef struct {
    race *race;
    pqa_error *error;
    pqa_status status; // of the first race that failed
    bool as_json;
    json_t *tables;             // by name, for JSON
    const char *table;          // the one that is being filled
    const char *const *columns; // and its columns
} study;

typedef struct {
    void (*run)(void *context);
    void *context;
    double cycles; // the result
} study_rival;

// Runs a race of these rivals alone, and gives each its median in core cycles. A `most_runs` of 0
// sets no limit.
void study_time(study *self, study_rival *rivals, size_t count, size_t most_runs);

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
