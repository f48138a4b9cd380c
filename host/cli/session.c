#include "session.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/files/clashes.h"
#include "cli/keys/key_file.h"

static bool is_key_file(const char *path, const struct stat *about) {
    // Twice what `openssl pkey -text` prints of the largest key.
    enum { MOST_BYTES = 1 << 16 };
    if (!S_ISREG(about->st_mode) || about->st_size > MOST_BYTES || access(path, R_OK) != 0)
        return false;
    blob file = {0};
    const bool is_key =
        read_front(&file, path, MOST_BYTES) == EXIT_DONE && looks_like_key_file(&file);
    blob_free(&file);
    return is_key;
}

// A raw key shows only by its size. One that is also a result's size is taken for an older result.
bool may_be_key(const pqa_set *set, const char *path) {
    struct stat about;
    if (!set || strcmp(path, "-") == 0 || stat(path, &about) != 0)
        return false;
    size_t size = (size_t)about.st_size;
    if (size == 0 || size == set->ciphertext_bytes || size == set->signature_bytes ||
        size == set->secret_bytes)
        return false;
    return size == set->public_key_bytes || size == set->private_key_bytes ||
           size == set->long_private_key_bytes || size == set->seed_bytes ||
           is_key_file(path, &about);
}

static int open_outputs(session *self, const arguments *args) {
    const bool decrypts = args->command->run == run_open || args->command->run == run_decrypt;
    const unsigned secrets = OPT(SK) | OPT(SS) | OPT(TRACE) | (decrypts ? OPT(OUT) : 0);
    bool makes_keys = args->command->operation == PQA_OP_KEYGEN;
    int status = EXIT_DONE;
    for (option_id option = 0; option < FILE_OPTIONS && status == EXIT_DONE; option++) {
        if (!(outputs_of(args) >> option & 1))
            continue;
        const char *path = args->values[option];
        bool may_replace =
            args->values[OPT_FORCE] || !(makes_keys || may_be_key(args->sets[0], path));
        status = output_open(&self->outputs[option], path, secrets >> option & 1, may_replace);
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
    options.trace = self->outputs[OPT_TRACE].stream;
    const char *name = args->values[OPT_DEVICE] ? args->values[OPT_DEVICE] : "sim";
    char error[PQA_ERROR_BYTES];
    pqa_status status = pqa_device_open(&self->device, error, sizeof error, name, &options);
    return status == PQA_OK ? EXIT_DONE : COMPLAIN(exit_status_of(status), "%s", error);
}

int session_open(session *self, const arguments *args) {
    *self = (session){.results = stdout};
    int status = check_for_clashes(args);
    if (status == EXIT_DONE)
        status = open_outputs(self, args);
    return status == EXIT_DONE ? open_device(self, args) : status;
}

int session_close(session *self, int status) {
    bool has_run = self->device && status != EXIT_USAGE;
    pqa_device_close(self->device);
    self->device = NULL;
    if (status == EXIT_DONE)
        status = output_commit(self->outputs, FILE_OPTIONS);
    else if (has_run)
        (void)output_commit(&self->outputs[OPT_TRACE], 1);
    for (size_t i = 0; i < FILE_OPTIONS; i++)
        output_close(&self->outputs[i]);
    return status;
}

// NULL if the user chose the CPU.
static const char *why_on_cpu(const arguments *args, const pqa_set *set) {
    const char *device = args->values[OPT_DEVICE];
    if (device && strcmp(device, "cpu") == 0)
        return NULL;
    return set->no_core_note ? set->no_core_note : "this device's hardware lacks the operation";
}

bool device_starts_with(const arguments *args, const char *prefix) {
    const char *device = args->values[OPT_DEVICE];
    return device && strncmp(device, prefix, strlen(prefix)) == 0;
}

bool cycles_include_waits(const arguments *args) {
    return device_starts_with(args, "serial:") || device_starts_with(args, "mmio:");
}

void print_result(const session *self, const arguments *args, const pqa_set *set,
                  const pqa_report *report, bool refused) {
    const char *operation = args->command->name;
    bool in_rtl = report->ran_on == PQA_RAN_ON_RTL;
    bool has_cipher = args->command->run == run_seal || args->command->run == run_open;
    const char *reason = in_rtl ? NULL : why_on_cpu(args, set);
    FILE *stream = self->results;
    if (args->values[OPT_JSON]) {
        fprintf(stream, "{\"set\": \"%s\", \"op\": \"%s\", \"result\": \"%s\", \"ran_on\": \"%s\"",
                set->name, operation, refused ? "refused" : "ok", place_name(report->ran_on));
        if (in_rtl)
            fprintf(stream, ", \"cycles\": %" PRIu64 ", \"key_load_cycles\": %" PRIu64,
                    report->cycles, report->key_load_cycles);
        if (in_rtl && cycles_include_waits(args))
            fputs(", \"cycles_include_waits\": true", stream);
        if (reason)
            fprintf(stream, ", \"cpu_reason\": \"%s\"", reason);
        if (has_cipher)
            fputs(", \"cipher_ran_on\": \"cpu\"", stream);
        fputs("}\n", stream);
        return;
    }
    fprintf(stream, "%s %s: %s, ran on %s", set->name, operation, refused ? "refused" : "ok",
            place_name(report->ran_on));
    if (in_rtl)
        fprintf(stream, " in %" PRIu64 " cycles", report->cycles);
    if (in_rtl && report->key_load_cycles > 0)
        fprintf(stream, ", after %" PRIu64 " to load the key", report->key_load_cycles);
    if (in_rtl && cycles_include_waits(args))
        fputs(", counting waits for the host", stream);
    if (reason)
        fprintf(stream, " because %s", reason);
    fputs(has_cipher ? "; AES-GCM ran on cpu\n" : "\n", stream);
}

const char *place_name(pqa_ran_on place) {
    return place == PQA_RAN_ON_RTL ? "rtl" : "cpu";
}
