// The runner's output: one JSON object on each line, whose "kind" says what it describes.
#ifndef PQA_BENCH_RECORDS_H
#define PQA_BENCH_RECORDS_H

#include <stdbool.h>

#include "pqaccel.h"

void record_begin(const char *kind);
void record_text(const char *name, const char *text); // which needs no escaping
void record_truth(const char *name, bool value);
void record_count(const char *name, size_t count);
void record_number(const char *name, double value);
void record_numbers(const char *name, const double *values, size_t count);
void record_end(void);

// A whole record: a set's names and sizes, as this code has them.
void record_set(const char *code, const pqa_set *set, unsigned level);

// Overwrites one line of standard error, if that is a terminal.
void record_progress(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
