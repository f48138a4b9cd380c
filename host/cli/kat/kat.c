// `kat` and `selftest`: known answers from a file, and from inside the program.
#include <inttypes.h>
#include <string.h>

#include "answers.h"
#include "cli/session.h"
#include "pqa_builtin_answers.h"

enum { LARGEST_FILE = 64 << 20 };

static const char *places_of(const tally *total) {
    if (total->on_rtl > 0 && total->on_cpu > 0)
        return "mixed";
    return place_name(total->on_rtl > 0 ? PQA_RAN_ON_RTL : PQA_RAN_ON_CPU);
}

static void print_tally(FILE *stream, const arguments *args, const char *subject,
                        const tally *total) {
    const char *reason = args->set_count == 1 ? args->sets[0]->no_core_note : NULL;
    fprintf(stream, "%s: %zu of %zu cases passed, ran on %s%s%s%s\n", subject,
            total->cases - total->failed, total->cases, places_of(total), reason ? ": " : "",
            reason ? reason : "",
            total->keys_from_cpu && total->on_rtl
                ? "; keys that are given as hashes were remade on cpu"
                : "");
}

static void print_json(const arguments *args, const tally *total) {
    if (args->set_count == 1)
        printf("{\"set\": \"%s\"", args->sets[0]->name);
    else
        printf("{\"set\": null");
    printf(", \"op\": \"%s\", \"result\": \"%s\", \"cases\": %zu, \"failed\": %zu, "
           "\"ran_on\": \"%s\"",
           args->command->name, total->failed ? "failed" : "ok", total->cases, total->failed,
           places_of(total));
    if (total->on_rtl > 0)
        printf(", \"cycles\": %" PRIu64 ", \"key_load_cycles\": %" PRIu64, total->cycles,
               total->key_load_cycles);
    if (total->on_rtl > 0 && cycles_include_waits(args))
        printf(", \"cycles_include_waits\": true");
    if (total->keys_from_cpu > 0)
        printf(", \"keys_remade_on_cpu\": %zu", total->keys_from_cpu);
    puts("}");
}

static int conclude(session *self, const arguments *args, const char *subject, const tally *total,
                    int status) {
    status = session_close(self, status);
    if (status != EXIT_DONE)
        return status;
    if (args->values[OPT_JSON])
        print_json(args, total);
    else
        print_tally(self->results, args, subject, total);
    return total->failed ? EXIT_REFUSED : EXIT_DONE;
}

int run_kat(const arguments *args) {
    const char *name = input_name(args->file);
    session self;
    blob text = {0};
    tally total = {0};
    int status = session_open(&self, args);
    if (status == EXIT_DONE)
        status = read_front(&text, args->file, LARGEST_FILE + 1);
    if (status == EXIT_DONE && text.len > LARGEST_FILE)
        status = COMPLAIN(EXIT_USAGE, "%s: expected known answers, but found more than %d MiB",
                          name, LARGEST_FILE >> 20);
    if (status == EXIT_DONE)
        status = check_answers(&total, self.device, args->sets[0], name, &text);
    blob_free(&text);
    return conclude(&self, args, args->sets[0]->name, &total, status);
}

static int test_set(tally *total, pqa_device *device, const pqa_set *set) {
    const char *answers = "";
    for (size_t i = 0; i < COUNT_OF(builtin_answers); i++)
        if (strcmp(builtin_answers[i].set, set->name) == 0)
            answers = builtin_answers[i].text;
    char name[64];
    snprintf(name, sizeof name, "built-in %s", set->name);
    blob text;
    int status = blob_allocate(&text, strlen(answers));
    if (status == EXIT_DONE) {
        memcpy(text.data, answers, text.len);
        status = check_answers(total, device, set, name, &text);
    }
    blob_free(&text);
    return status;
}

// A board holds one core. Unless sets are named, it is tested on that core's.
static bool is_left_out(pqa_device *device, const arguments *args, const pqa_set *set) {
    unsigned in_rtl;
    return args->set_count == 0 && device_starts_with(args, "serial:") &&
           pqa_device_rtl_operations(device, &in_rtl, set) == PQA_OK && in_rtl == 0;
}

int run_selftest(const arguments *args) {
    session self;
    tally total = {0};
    int status = session_open(&self, args);
    for (size_t i = 0; status == EXIT_DONE && chosen_set(args, i); i++)
        if (!is_left_out(self.device, args, chosen_set(args, i)))
            status = test_set(&total, self.device, chosen_set(args, i));
    return conclude(&self, args, "selftest", &total, status);
}
