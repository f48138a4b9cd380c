// The table of sets, with what the chosen device runs in hardware.
#include <string.h>

#include "result.h"

static const char *first_operation(unsigned mask) {
    return pqa_operation_name((pqa_operation)(mask & -mask));
}

static json_t *json_operations(unsigned mask) {
    json_t *names = json_array();
    for (; mask; mask &= mask - 1)
        json_array_append_new(names, json_string(first_operation(mask)));
    return names;
}

#define SIZE_MEMBER(field) #field, (json_int_t)set->field

static json_t *json_set(const pqa_set *set, unsigned in_rtl) {
    // clang-format off
    return json_pack("{s:s, s:s, s:s?, s:s*, s:s, s:s, s:s?, s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:o, s:o}",
        "name", set->name,
        "scheme", set->scheme,
        "core", set->no_core_note ? NULL : set->core,
        "no_core_note", set->no_core_note,
        "security", pqa_security_label(set->security),
        "security_note", set->security_note,
        "oid", set->oid,
        SIZE_MEMBER(public_key_bytes), SIZE_MEMBER(private_key_bytes),
        SIZE_MEMBER(ciphertext_bytes), SIZE_MEMBER(secret_bytes), SIZE_MEMBER(signature_bytes),
        SIZE_MEMBER(max_message_bytes), SIZE_MEMBER(seed_bytes),
        "operations", json_operations(set->operations),
        "rtl_operations", json_operations(in_rtl));
    // clang-format on
}

static void print_row(const pqa_set *set, unsigned in_rtl) {
    const size_t sizes[] = {set->public_key_bytes, set->private_key_bytes, set->ciphertext_bytes,
                            set->secret_bytes, set->signature_bytes};
    printf("%-20s %-8s", set->name, pqa_security_label(set->security));
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (sizes[i] > 0)
            printf(" %7zu", sizes[i]);
        else
            printf(" %7s", "-");
    }
    fputs(in_rtl ? " " : "  none", stdout);
    for (; in_rtl; in_rtl &= in_rtl - 1)
        printf(" %s", first_operation(in_rtl));
    if (set->no_core_note)
        printf(": %s", set->no_core_note);
    putchar('\n');
}

static void print_security_notes(void) {
    puts("\nSizes are in bytes.");
    for (size_t i = 0; pqa_set_at(i); i++)
        if (pqa_set_at(i)->max_message_bytes > 0)
            printf("%s encrypts a message of up to %zu.\n", pqa_set_at(i)->name,
                   pqa_set_at(i)->max_message_bytes);
    for (size_t i = 0; pqa_set_at(i); i++) {
        const pqa_set *set = pqa_set_at(i);
        if (i == 0 || strcmp(set->scheme, pqa_set_at(i - 1)->scheme) != 0)
            printf("%s (%s): %s.\n", set->scheme, pqa_security_label(set->security),
                   set->security_note);
    }
}

// Adds each set to `objects`, or prints its row if that is NULL.
static int list_sets(pqa_device *device, json_t *objects) {
    for (size_t i = 0; pqa_set_at(i); i++) {
        unsigned in_rtl;
        pqa_status status = pqa_device_rtl_operations(device, &in_rtl, pqa_set_at(i));
        if (status != PQA_OK)
            return complain_of_device(device, status, NULL);
        if (objects && json_array_append_new(objects, json_set(pqa_set_at(i), in_rtl)) != 0)
            return OUT_OF_MEMORY();
        if (objects)
            continue;
        if (i == 0)
            printf("%-20s %-8s %7s %7s %7s %7s %7s  in hardware\n", "set", "security", "pk", "sk",
                   "ct", "ss", "sig");
        print_row(pqa_set_at(i), in_rtl);
    }
    return EXIT_DONE;
}

int run_list(const arguments *args) {
    json_t *objects = args->values[OPT_JSON] ? json_array() : NULL;
    if (args->values[OPT_JSON] && !objects)
        return OUT_OF_MEMORY();
    session self;
    int status = session_open(&self, args);
    if (status == EXIT_DONE)
        status = list_sets(self.device, objects);
    status = session_close(&self, status);
    if (status == EXIT_DONE && objects)
        print_json(json_incref(objects), JSON_INDENT(2));
    else if (status == EXIT_DONE)
        print_security_notes();
    json_decref(objects);
    return status;
}
