// The frame of a command that is one call of the library: files in, the call, files out.
#ifndef PQA_CLI_TASK_H
#define PQA_CLI_TASK_H

#include "cli/files/object.h"
#include "result.h"

typedef struct {
    const arguments *args;
    const pqa_set *set;
    session session;
    blob files[FILE_OPTIONS]; // what was read, and what is to be written
    pqa_key *key;             // NULL if the key is to travel with its request
    outcome result;
} task;

// A file's bytes, as the pair of arguments that the library takes.
#define BYTES(task, option) (task)->files[OPT_##option].data, (task)->files[OPT_##option].len

// Reads the keys, ciphertexts, signatures and coins, and loads the key unless it can travel.
// `operate` then fills the outputs, which are committed if it succeeds.
int task_perform(const arguments *args, int (*operate)(task *self));

int task_load_key(task *self);

// Notes where a call ran, and reports a failure with the name of the file that is at fault.
int task_check(task *self, pqa_status status);
// The same, with a warning of the `harm` if the coins were constant.
int task_check_coins(task *self, pqa_status result, const char *harm);

#endif
