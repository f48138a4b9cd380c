// Signals that would end the command while a device holds a key. They only ask it to stop: the
// running call fails, the device is closed and so zeroised, and then the signal takes its course.
#ifndef PQA_CLI_SIGNALS_H
#define PQA_CLI_SIGNALS_H

#include "cli.h"

// Also makes a closed pipe, or a limit on the size of files, an error of the write.
void signals_catch(void);

// The device that a signal is to interrupt. Pass NULL before closing it.
void signals_watch(pqa_device *device);

bool signals_ask_to_stop(void);

// If a signal has asked to stop, ends the process by that signal.
void signals_obey(void);

#endif
