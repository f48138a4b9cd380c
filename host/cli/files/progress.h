// One line on a terminal that says how much of a file has been read. Elsewhere it shows nothing.
#ifndef PQA_CLI_PROGRESS_H
#define PQA_CLI_PROGRESS_H

#include "cli/cli.h"

typedef struct {
    const char *activity; // NULL if nothing is to be shown
    uint64_t done;
    uint64_t total;  // 0 for a pipe
    double shown_at; // in seconds; 0 until the line first appears
} progress;

progress progress_begin(const char *activity, int input_fd, int output_fd);
void progress_advance(progress *self, size_t len);
// Erases the line.
void progress_end(const progress *self);

#endif
