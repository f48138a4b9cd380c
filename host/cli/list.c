// The table of sets, with what the chosen device runs in hardware.
#include <string.h>

#include "session.h"

static void print_operations(unsigned mask, const char *quote, const char *separator) {
    for (unsigned left = mask; left; left &= left - 1)
        printf("%s%s%s%s", left == mask ? "" : separator, quote,
               pqa_operation_name((pqa_operation)(left & -left)), quote);
}

static void print_object(const pqa_set *set, unsigned in_rtl) {
    printf("  {\"name\": \"%s\", \"scheme\": \"%s\", ", set->name, set->scheme);
    if (set->no_core_note)
        printf("\"core\": null, \"no_core_note\": \"%s\", ", set->no_core_note);
    else
        printf("\"core\": \"%s\", ", set->core);
    printf("\"security\": \"%s\", "
           "\"security_note\": \"%s\", \"public_key_bytes\": %zu, \"private_key_bytes\": %zu, "
           "\"ciphertext_bytes\": %zu, \"secret_bytes\": %zu, \"signature_bytes\": %zu, "
           "\"max_message_bytes\": %zu, \"seed_bytes\": %zu, \"operations\": [",
           pqa_security_label(set->security), set->security_note, set->public_key_bytes,
           set->private_key_bytes, set->ciphertext_bytes, set->secret_bytes, set->signature_bytes,
           set->max_message_bytes, set->seed_bytes);
    print_operations(set->operations, "\"", ", ");
    fputs("], \"rtl_operations\": [", stdout);
    print_operations(in_rtl, "\"", ", ");
    fputs("]}", stdout);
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
    fputs(in_rtl ? "  " : "  none", stdout);
    print_operations(in_rtl, "", " ");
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

static int print_sets(pqa_device *device, bool json) {
    for (size_t i = 0; pqa_set_at(i); i++) {
        unsigned in_rtl;
        pqa_status status = pqa_device_rtl_operations(device, &in_rtl, pqa_set_at(i));
        if (status != PQA_OK)
            return complain_of_device(device, status, NULL);
        if (json) {
            puts(i == 0 ? "[" : ",");
            print_object(pqa_set_at(i), in_rtl);
            continue;
        }
        if (i == 0)
            printf("%-20s %-8s %7s %7s %7s %7s %7s  in hardware\n", "set", "security", "pk", "sk",
                   "ct", "ss", "sig");
        print_row(pqa_set_at(i), in_rtl);
    }
    if (json)
        puts("\n]");
    else
        print_security_notes();
    return EXIT_DONE;
}

int run_list(const arguments *args) {
    session self;
    int status = session_open(&self, args);
    if (status == EXIT_DONE)
        status = print_sets(self.device, args->values[OPT_JSON] != NULL);
    return session_close(&self, status);
}
