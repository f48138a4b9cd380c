// The one JSON writer. Values are built with Jansson, whose calls pass a failure on as NULL.
#ifndef PQA_BENCH_JSON_H
#define PQA_BENCH_JSON_H

#include <jansson.h>

#include "error.h"

// A figure of 0 is missing, and becomes null.
json_t *bench_json_figure(double value);
json_t *bench_json_whole(double value);

// Each takes over its arguments, and gives the first with the second added. NULL if either was.
json_t *bench_json_append(json_t *array, json_t *item);
json_t *bench_json_merge(json_t *object, json_t *members);

// Prints the value as one line of standard output, and releases it.
pqa_status bench_json_print(pqa_error *error, json_t *value);

#endif
