// Runs the cases of a known-answer file on a device.
#ifndef PQA_CLI_ANSWERS_H
#define PQA_CLI_ANSWERS_H

#include "cli/files/input.h"

typedef struct {
    size_t cases;
    size_t failed;
    size_t on_rtl; // operations
    size_t on_cpu;
    size_t keys_from_cpu; // key pairs that were remade because a file gives only their hashes
    pqa_report sums;      // of the cycles
} tally;

// A wrong answer is reported and counted. Anything else that goes wrong ends the run.
int check_answers(tally *total, pqa_device *device, const pqa_set *set, const char *name,
                  blob *text);

#endif
