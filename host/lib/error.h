// The message that goes with a failure.
#ifndef PQA_ERROR_H
#define PQA_ERROR_H

#include "pqa_protocol.h"
#include "pqaccel.h"

typedef struct pqa_error {
    char text[PQA_ERROR_BYTES];
} pqa_error;

void pqa_error_set(pqa_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Records a message, and has the value `status`.
#define PQA_FAIL(error, status, ...) (pqa_error_set(error, __VA_ARGS__), status)
#define PQA_FAIL_MEMORY(error) PQA_FAIL(error, PQA_ERR_SYSTEM, "out of memory")

pqa_status pqa_fail_key(pqa_error *error, const char *fault);

// The status and message for a cause, which the hardware and the CPU code report alike.
pqa_status pqa_fail_cause(pqa_error *error, pqa_wire_cause cause, pqa_wire_opcode opcode);

#endif
