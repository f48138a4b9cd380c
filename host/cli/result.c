#include "result.h"

#include <inttypes.h>
#include <string.h>

const char *place_name(pqa_ran_on place) {
    return place == PQA_RAN_ON_RTL ? "rtl" : "cpu";
}

void end_result_line(FILE *stream, const pqa_set *set) {
    if (set)
        fprintf(stream, "; security: %s", pqa_security_label(set->security));
    fputc('\n', stream);
}

json_t *json_result(const arguments *args, const pqa_set *set, const char *result,
                    const char *place) {
    return json_pack("{s:s?, s:s?, s:s, s:s, s:s?}", "set", set ? set->name : NULL, "security",
                     set ? pqa_security_label(set->security) : NULL, "op", args->command->name,
                     "result", result, "ran_on", place);
}

void json_add_cycles(json_t *result, const arguments *args, const pqa_report *report) {
    json_object_update_new(
        result, json_pack("{s:I, s:I, s:I, s:o*}", "cycles", (json_int_t)report->cycles,
                          "key_load_cycles", (json_int_t)report->key_load_cycles,
                          "key_check_cycles", (json_int_t)report->key_check_cycles,
                          "cycles_include_waits", cycles_include_waits(args) ? json_true() : NULL));
}

// A failed write shows in ferror(stdout), which main() tests.
void print_json(json_t *value, size_t flags) {
    if (!value)
        say("out of memory");
    else if (json_dumpf(value, stdout, flags) == 0)
        putchar('\n');
    json_decref(value);
}

// NULL if it ran elsewhere, or the user chose the CPU.
static const char *why_on_cpu(const arguments *args, const outcome *result) {
    const char *device = args->values[OPT_DEVICE];
    if (result->report.ran_on != PQA_RAN_ON_CPU || (device && strcmp(device, "cpu") == 0))
        return NULL;
    return result->set->no_core_note ? result->set->no_core_note
                                     : "this device's hardware lacks the operation";
}

// NULL if this command hashed no file before it signed or verified.
static const char *prehash_on_cpu(const arguments *args) {
    return args->values[OPT_DIGEST] ? NULL : args->values[OPT_PREHASH];
}

static const char *verdict_of(const outcome *result) {
    return result->is_refused ? "refused" : "ok";
}

static void print_as_json(const arguments *args, const outcome *result) {
    const pqa_ran_on place = result->report.ran_on;
    json_t *object = json_result(args, result->set, verdict_of(result),
                                 place == PQA_RAN_NOWHERE ? NULL : place_name(place));
    if (place == PQA_RAN_ON_RTL)
        json_add_cycles(object, args, &result->report);
    json_object_update_new(object, json_pack("{s:s*, s:s*, s:s*}", "cpu_reason",
                                             why_on_cpu(args, result), "cipher", result->cipher,
                                             "cipher_ran_on", result->cipher ? "cpu" : NULL));
    if (prehash_on_cpu(args))
        json_object_set_new(object, "prehash_ran_on", json_string("cpu"));
    print_json(object, 0);
}

static void print_as_text(FILE *stream, const arguments *args, const outcome *result) {
    const pqa_report *report = &result->report;
    fprintf(stream, "%s %s: %s, ran on %s", result->set->name, args->command->name,
            verdict_of(result), place_name(report->ran_on));
    if (report->ran_on == PQA_RAN_ON_RTL && report->cycles == 0) {
        // pubkey and convert may need no operation: the host then rewrites the key.
        fprintf(stream, " only to check the key, in %" PRIu64 " cycles",
                report->key_load_cycles + report->key_check_cycles);
    } else if (report->ran_on == PQA_RAN_ON_RTL) {
        fprintf(stream, " in %" PRIu64 " cycles", report->cycles);
        if (report->key_load_cycles > 0)
            fprintf(stream, ", after %" PRIu64 " to load the key", report->key_load_cycles);
        if (report->key_check_cycles > 0)
            fprintf(stream, " and %" PRIu64 " to check %s", report->key_check_cycles,
                    report->key_load_cycles > 0 ? "it" : "the key");
    }
    if (report->ran_on == PQA_RAN_ON_RTL && cycles_include_waits(args))
        fputs(", counting waits for the host", stream);
    if (why_on_cpu(args, result))
        fprintf(stream, " because %s", why_on_cpu(args, result));
    if (result->cipher)
        fprintf(stream, "; %s ran on cpu", result->cipher);
    if (prehash_on_cpu(args))
        fprintf(stream, "; %s ran on cpu", prehash_on_cpu(args));
    end_result_line(stream, result->set);
}

void print_outcome(const session *self, const arguments *args, const outcome *result) {
    if (args->values[OPT_JSON])
        print_as_json(args, result);
    else if (result->report.ran_on != PQA_RAN_NOWHERE) // or the message has said it all
        print_as_text(self->results, args, result);
}
