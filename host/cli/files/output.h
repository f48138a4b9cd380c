// Output files that appear whole or not at all. Each is written beside its place under a hidden
// name, and all of a command's are renamed together at its end.
#ifndef PQA_CLI_OUTPUT_H
#define PQA_CLI_OUTPUT_H

#include "cli/cli.h"

typedef struct {
    const char *name; // for messages; NULL if the output is not in use
    FILE *stream;     // unbuffered
    char *target;     // NULL for a pipe or a device, which is written directly
    char *partial;
    bool may_replace;
    enum { UNPLACED, CREATED, EXCHANGED, OVERWRITTEN } placement;
    // What output_commit() is to write, for an output that is not written through `stream`.
    const uint8_t *data;
    size_t len;
} output;

// Makes an interrupt remove the partial files, and a closed pipe or a size limit an error.
void output_catch_signals(void);

// Whether this path leads to the command's own standard output.
bool is_standard_output(const char *path);

int output_open(output *file, const char *path, bool is_secret, bool may_replace);

// Puts every output that is in use in its place, or leaves all places as they were.
int output_commit(output *files, size_t count);

// Removes what was not committed.
void output_close(output *file);

#endif
