// Known-answer files: cases of `name = hex` lines, each of which opens with `count = N`.
// Keys that stand before the first case belong to every case.
#ifndef PQA_CLI_RSP_H
#define PQA_CLI_RSP_H

#include "cli/files/input.h"

typedef enum {
    RSP_KEYGEN_COINS,
    RSP_ENCAPS_COINS,
    RSP_SIGN_COINS,
    RSP_PK,
    RSP_SK,
    RSP_CT,
    RSP_SS,
    RSP_MSG,
    RSP_SIG,
    RSP_LENGTH,
    RSP_SEALED,
    RSP_SEALED_SHA256,
    RSP_KEYGEN_COINS_USED,
    RSP_PK_SHA256,
    RSP_SK_SHA256,
    RSP_RESULT,
    RSP_COUNT,
    RSP_FIELDS
} rsp_field;

#define FIELD(name) (1u << RSP_##name)

typedef struct {
    size_t line; // 0 if the case lacks the field
    const uint8_t *data;
    size_t len; // or the value of a field that is a decimal number
} rsp_value;

typedef struct {
    rsp_value values[RSP_FIELDS];
    bool must_fail;
} rsp_case;

typedef struct {
    const char *name; // for messages
    blob *text;       // values are decoded in place, and cases point into it
    size_t at;
    size_t line;
    rsp_case common; // what stands before the first case
} rsp_reader;

const char *rsp_field_name(rsp_field field);

// A mask of FIELD(), without the count and the result.
unsigned rsp_fields_of(const rsp_case *values);

rsp_reader rsp_begin(const char *name, blob *text);

// At the end of the file, the case has no `count`.
int rsp_next(rsp_reader *reader, rsp_case *next);

#endif
