#include "check.h"

#include <stdlib.h>

enum { MOST_CASES = 256 };

static struct {
    const char *name;
    void (*body)(const char *argument);
} cases[MOST_CASES];
static size_t case_count;

void register_case(const char *name, void (*body)(const char *argument)) {
    CHECK(case_count < MOST_CASES);
    cases[case_count].name = name;
    cases[case_count++].body = body;
}

void fail_check(const char *file, int line, const char *text) {
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
    _Exit(1);
}

void expect_status(const char *file, int line, pqa_status found, pqa_status expected) {
    if (found == expected)
        return;
    char text[128];
    snprintf(text, sizeof text, "expected '%s', found '%s'", pqa_status_text(expected),
             pqa_status_text(found));
    fail_check(file, line, text);
}

bool is_zero(const void *data, size_t len) {
    const uint8_t *bytes = data;
    return len == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, len - 1) == 0);
}

bool error_has(const pqa_device *device, const char *words) {
    return strstr(pqa_last_error(device), words) != NULL;
}

pqa_device *open_device(const char *name, uint32_t flags) {
    pqa_options options = PQA_OPTIONS_INIT;
    options.flags = flags | PQA_ALLOW_INSECURE | (strcmp(name, "sim") == 0 ? PQA_REQUIRE_RTL : 0);
    pqa_device *device;
    SUCCEED(pqa_device_open(&device, NULL, 0, name, &options));
    return device;
}

party make_party(pqa_device *device, const char *set_name) {
    party who = {.device = device, .set = pqa_set_find(set_name)};
    CHECK(who.set && who.set->public_key_bytes <= sizeof who.pk &&
          who.set->private_key_bytes <= sizeof who.sk);
    SUCCEED(pqa_keygen(device, PK(who), SK(who), who.set, NULL, 0));
    SUCCEED(pqa_key_load_public(device, &who.public_key, who.set, PK(who)));
    SUCCEED(pqa_key_load_private(device, &who.private_key, who.set, SK(who)));
    return who;
}

void check_round_trip(party *who) {
    uint8_t other[SECRET_BYTES] = {0};
    if (who->set->signature_bytes) {
        SUCCEED(pqa_sign(who->private_key, SIG(*who), other, sizeof other, NULL, 0));
        SUCCEED(pqa_verify(who->public_key, other, sizeof other, SIG(*who)));
        return;
    }
    SUCCEED(pqa_encaps(who->public_key, CT(*who), SS(*who), NULL, 0));
    SUCCEED(pqa_decaps(who->private_key, other, sizeof other, CT(*who)));
    CHECK(memcmp(who->ss, other, sizeof other) == 0 && !is_zero(other, sizeof other));
}

void free_keys(party *who) {
    pqa_key_free(who->public_key);
    pqa_key_free(who->private_key);
    who->public_key = who->private_key = NULL;
}

void dismiss(party *who) {
    free_keys(who);
    pqa_device_close(who->device);
}

int main(int argc, char **argv) {
    const char *seed = getenv("SEED");
    seed_inputs(seed && *seed ? strtoull(seed, NULL, 0) : 1, 0);
    for (size_t i = 0; argc > 1 && i < case_count; i++) {
        if (strcmp(cases[i].name, argv[1]) == 0) {
            cases[i].body(argv[2]);
            return 0;
        }
    }
    fputs("usage: cases NAME [DEVICE or SET]\n", stderr);
    return 2;
}
