#include "records.h"

#include <stdarg.h>
#include <unistd.h>

void record_begin(const char *kind) {
    printf("{\"kind\": \"%s\"", kind);
}

void record_text(const char *name, const char *text) {
    printf(", \"%s\": \"%s\"", name, text);
}

void record_truth(const char *name, bool value) {
    printf(", \"%s\": %s", name, value ? "true" : "false");
}

void record_count(const char *name, size_t count) {
    printf(", \"%s\": %zu", name, count);
}

void record_number(const char *name, double value) {
    printf(", \"%s\": %.4f", name, value);
}

void record_numbers(const char *name, const double *values, size_t count) {
    printf(", \"%s\": [", name);
    for (size_t i = 0; i < count; i++)
        printf("%s%.1f", i ? ", " : "", values[i]);
    putchar(']');
}

void record_end(void) {
    puts("}");
}

void record_set(const char *code, const pqa_set *set, unsigned level) {
    record_begin("set");
    record_text("code", code);
    record_text("name", set->name);
    record_text("scheme", set->scheme);
    record_text("label", set->security_note ? pqa_security_label(set->security) : "");
    record_count("level", level);
    record_count("public_key_bytes", set->public_key_bytes);
    record_count("private_key_bytes", set->private_key_bytes);
    record_count("ciphertext_bytes", set->ciphertext_bytes);
    record_count("signature_bytes", set->signature_bytes);
    record_end();
}

void record_progress(const char *format, ...) {
    if (!isatty(STDERR_FILENO))
        return;
    va_list values;
    va_start(values, format);
    fputs("\r\033[K", stderr);
    vfprintf(stderr, format, values);
    va_end(values);
}
