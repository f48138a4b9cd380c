// The device and the output files of one command.
#ifndef PQA_CLI_SESSION_H
#define PQA_CLI_SESSION_H

#include "cli/files/output.h"

typedef struct {
    pqa_device *device;
    output outputs[FILE_OPTIONS];
    FILE *results; // standard output, unless an output file goes there
} session;

// Call session_close() whatever this returns.
int session_open(session *self, const arguments *args);

// Closes the device, which zeroises it, and commits the outputs if `status` is EXIT_DONE. A
// waveform is kept after a refusal or a device's failure too, for that is when it is wanted.
int session_close(session *self, int status);

// Whether this file has the size of one of the set's raw keys. The set may be NULL.
bool may_be_key(const pqa_set *set, const char *path);

// Says how one operation ended and where it ran, as a line of text or of JSON.
void print_result(const session *self, const arguments *args, const pqa_set *set,
                  const pqa_report *report, bool refused);

// False if no --device was given.
bool device_starts_with(const arguments *args, const char *prefix);

// Only on `sim` does a core never wait for its host.
bool cycles_include_waits(const arguments *args);

// "rtl" or "cpu".
const char *place_name(pqa_ran_on place);

#endif
