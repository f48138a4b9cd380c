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

// Whether some session has put a file in its place.
bool session_has_placed_files(void);

// False if no --device was given.
bool device_is_board(const arguments *args);

// Only on `sim` does a core never wait for its host.
bool cycles_include_waits(const arguments *args);

#endif
