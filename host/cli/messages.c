// Messages on standard error, and the exit status that goes with each failure of the library.
#include <stdarg.h>

#include "signals.h"

void say(const char *format, ...) {
    if (signals_ask_to_stop())
        return;
    va_list values;
    va_start(values, format);
    fflush(stdout);
    fputs("pqaccel: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
}

int exit_status_of(pqa_status status) {
    switch (status) {
    case PQA_OK:
        return EXIT_DONE;
    case PQA_REFUSED:
        return EXIT_REFUSED;
    case PQA_ERR_WRONG_CORE:
    case PQA_ERR_TIMEOUT:
    case PQA_ERR_DEVICE:
    case PQA_ERR_SYSTEM:
        return EXIT_DEVICE;
    default:
        return EXIT_USAGE;
    }
}

int complain_of_device(const pqa_device *device, pqa_status status, const char *about) {
    if (about)
        return COMPLAIN(exit_status_of(status), "%s: %s", about, pqa_last_error(device));
    return COMPLAIN(exit_status_of(status), "%s", pqa_last_error(device));
}
