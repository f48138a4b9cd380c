#include "session.h"

#include <string.h>

#include "cli/files/clashes.h"
#include "cli/files/commit.h"
#include "signals.h"

static bool has_placed_files;

static output_content content_of(const arguments *args, option_id option) {
    const bool decrypts = args->command->run == run_open || args->command->run == run_decrypt;
    if (option == OPT_OUT && args->command->run == run_convert)
        option = args->values[OPT_SK] ? OPT_SK : OPT_PK;
    if (option == OPT_SK || option == OPT_SS || option == OPT_TRACE)
        return SECRET_BYTES;
    if (option == OPT_OUT && decrypts)
        return SECRET_MESSAGE;
    return option == OPT_PK && args->format == FORMAT_PEM ? PUBLIC_TEXT : PUBLIC_BYTES;
}

static int open_outputs(session *self, const arguments *args) {
    int status = EXIT_DONE;
    for (option_id option = 0; option < FILE_OPTIONS && status == EXIT_DONE; option++) {
        if (!(outputs_of(args) >> option & 1))
            continue;
        const char *path = args->values[option];
        status = output_open(&self->outputs[option], path, content_of(args, option),
                             args->values[OPT_FORCE] != NULL);
        if (is_standard_output(path))
            self->results = stderr;
    }
    return status;
}

static int open_device(session *self, const arguments *args) {
    pqa_options options = PQA_OPTIONS_INIT;
    options.flags = (args->values[OPT_REQUIRE_RTL] ? PQA_REQUIRE_RTL : 0) |
                    (args->values[OPT_PORTABLE] ? PQA_PORTABLE_CPU : 0);
    options.flags |= PQA_ALLOW_INSECURE; // seal asks for --insecure itself, and kat needs none
    options.timeout_ms = args->timeout_ms;
    if (args->values[OPT_TRACE]) {
        options.trace = output_stream(&self->outputs[OPT_TRACE]);
        if (!options.trace)
            return OUT_OF_MEMORY();
    }
    const char *name = args->values[OPT_DEVICE] ? args->values[OPT_DEVICE] : "sim";
    char error[PQA_ERROR_BYTES];
    pqa_status status = pqa_device_open(&self->device, error, sizeof error, name, &options);
    signals_watch(self->device);
    return status == PQA_OK ? EXIT_DONE : COMPLAIN(exit_status_of(status), "%s", error);
}

int session_open(session *self, const arguments *args) {
    *self = (session){.results = stdout};
    signals_catch();
    int status = check_for_clashes(args);
    if (status == EXIT_DONE)
        status = open_outputs(self, args);
    return status == EXIT_DONE ? open_device(self, args) : status;
}

int session_close(session *self, int status) {
    const bool has_run = self->device && status != EXIT_USAGE;
    signals_watch(NULL);
    pqa_device_close(self->device);
    self->device = NULL;
    if (status == EXIT_DONE)
        status = commit_outputs(self->outputs, FILE_OPTIONS);
    else if (has_run)
        (void)commit_outputs(&self->outputs[OPT_TRACE], 1);
    for (size_t i = 0; i < FILE_OPTIONS; i++) {
        has_placed_files |= self->outputs[i].is_placed;
        output_close(&self->outputs[i]);
    }
    return status;
}

bool session_has_placed_files(void) {
    return has_placed_files;
}

static bool device_starts_with(const arguments *args, const char *prefix) {
    const char *device = args->values[OPT_DEVICE];
    return device && strncmp(device, prefix, strlen(prefix)) == 0;
}

bool device_is_board(const arguments *args) {
    return device_starts_with(args, "serial:") || device_starts_with(args, "udp:");
}

bool cycles_include_waits(const arguments *args) {
    return device_is_board(args) || device_starts_with(args, "mmio:");
}
