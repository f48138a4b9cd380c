// The program's command line. `pqaccel bench` and make are its callers.
#ifndef PQA_BENCH_OPTIONS_H
#define PQA_BENCH_OPTIONS_H

#include <stdbool.h>

#include "error.h"

enum { MOST_PEERS = 16 };

typedef enum {
    JOB_COMPARISON, // the quick comparison
    JOB_VERDICT,    // --verdict: one screen, for the demo
    JOB_STUDY,      // --smes-cpu
    JOB_CYCLES,     // --count-cycles: the report's records of the hardware
    JOB_TIMES,      // --time-cpu: the report's records of the CPU
} bench_job;

typedef struct {
    bench_job job;
    bool as_json;
    size_t runs;
    size_t seconds; // 0 for no limit
    const char *device;
    pqa_options device_options;
    size_t peer_count;
    const char *peers[MOST_PEERS];
    size_t set_count; // 0 for every set
    char **sets;
} bench_options;

pqa_status read_options(pqa_error *error, bench_options *options, int argc, char **argv);

#endif
