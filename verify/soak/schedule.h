// Chooses what a core does next: which key pair, which operation, and when the power fails.
#ifndef PQA_SOAK_SCHEDULE_H
#define PQA_SOAK_SCHEDULE_H

#include "contest.h"

typedef struct {
    uint64_t operations;
    size_t key_period;   // the calls that one key pair serves in a row, on average
    size_t power_period; // and that one power-up does
    bool has_cpu_keys;   // only the CPU makes key pairs, even for a core that can
} pace;

typedef struct {
    size_t offered; // by the core
    size_t used;    // in an operation that was compared
} set_count;

// A longer run with the same seed begins with the same calls.
set_count run_schedule(contest *match, pace wanted);

#endif
