// What the parts of the known-answer runner share. EXIT_REFUSED stands for a wrong answer.
#ifndef PQA_CLI_ANSWER_RUN_H
#define PQA_CLI_ANSWER_RUN_H

#include "answers.h"
#include "rsp.h"

typedef struct {
    tally *total;
    pqa_device *device;
    const pqa_set *set;
    const char *name;
    rsp_case now;
    bool is_reference;     // the file is in libntruencrypt's layout
    unsigned inherited;    // its fields that stood before the first case
    blob made[RSP_FIELDS]; // what the device gave for each field
} run;

// A field, as the pair of arguments that the library takes.
#define GIVEN(field) self->now.values[RSP_##field].data, self->now.values[RSP_##field].len
#define MADE(field) self->made[RSP_##field].data, self->made[RSP_##field].len

static inline size_t case_line(const run *self) {
    return self->now.values[RSP_COUNT].line;
}

// answers.c. Counts the device's last operation, and says whether it ended as it should.
int judge(const run *self, const char *operation, bool must_fail, pqa_status status);

// answer_keys.c. If the file gives its keys as hashes, makes them in `keys` and puts them in
// `common`.
int derive_common_keys(run *self, rsp_case *common, blob *keys);
bool has_sha256(const uint8_t *data, size_t len, const rsp_value *expected);

// answer_reference.c. If the text is in the layout of libntruencrypt's answers, rewrites it line
// for line in this program's.
int translate_reference(run *self, blob *text);

// answer_sealed.c
#define SEALED_FIELDS (FIELD(LENGTH) | FIELD(SEALED) | FIELD(SEALED_SHA256))
int run_sealed_case(run *self);

#endif
