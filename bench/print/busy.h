// What every form of output says about other work on the machine.
#ifndef PQA_BENCH_BUSY_H
#define PQA_BENCH_BUSY_H

#include "json.h"
#include "measure/load.h"

// Two lines, or nothing if the machine was quiet.
void bench_print_load_warning(bench_load load);

// Adds `was_quiet` and the two shares to the object.
json_t *bench_json_with_load(json_t *object, bench_load load);

#endif
