// `kat` and `selftest`: known answers from a file, and from inside the program.
#include <string.h>

#include "answers.h"
#include "cli/result.h"
#include "pqa_builtin_answers.h"

enum { LARGEST_FILE = 64 << 20 };

static const char *places_of(const tally *total) {
    if (total->on_rtl > 0 && total->on_cpu > 0)
        return "mixed";
    return place_name(total->on_rtl > 0 ? PQA_RAN_ON_RTL : PQA_RAN_ON_CPU);
}

// NULL if the run has several.
static const pqa_set *only_set(const arguments *args) {
    return args->set_count == 1 ? args->sets[0] : NULL;
}

static void print_tally(FILE *stream, const arguments *args, const char *subject,
                        const tally *total) {
    const pqa_set *set = only_set(args);
    fprintf(stream, "%s: %zu of %zu cases passed, ran on %s", subject, total->cases - total->failed,
            total->cases, places_of(total));
    if (set && set->no_core_note)
        fprintf(stream, ": %s", set->no_core_note);
    if (total->keys_from_cpu && total->on_rtl)
        fputs("; keys that are given as hashes were remade on cpu", stream);
    end_result_line(stream, set);
}

static void print_tally_as_json(const arguments *args, const tally *total) {
    json_t *result =
        json_result(args, only_set(args), total->failed ? "failed" : "ok", places_of(total));
    json_object_set_new(result, "cases", json_integer((json_int_t)total->cases));
    json_object_set_new(result, "failed", json_integer((json_int_t)total->failed));
    if (total->on_rtl > 0)
        json_add_cycles(result, args, &total->sums);
    if (total->keys_from_cpu > 0)
        json_object_set_new(result, "keys_remade_on_cpu",
                            json_integer((json_int_t)total->keys_from_cpu));
    print_json(result, 0);
}

static int conclude(session *self, const arguments *args, const char *subject, const tally *total,
                    int status) {
    status = session_close(self, status);
    if (status != EXIT_DONE)
        return status;
    if (args->values[OPT_JSON])
        print_tally_as_json(args, total);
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
    int status = blob_copy(&text, answers, strlen(answers));
    if (status == EXIT_DONE)
        status = check_answers(total, device, set, name, &text);
    blob_free(&text);
    return status;
}

// A board holds one core. Unless sets are named, it is tested on that core's.
static bool is_left_out(pqa_device *device, const arguments *args, const pqa_set *set) {
    unsigned in_rtl;
    return args->set_count == 0 && device_is_board(args) &&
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
