// How a command ended and where it ran, as a line of text or of JSON.
#ifndef PQA_CLI_RESULT_H
#define PQA_CLI_RESULT_H

#include <jansson.h>

#include "session.h"

typedef struct {
    const pqa_set *set; // NULL if a sealed file named none
    pqa_report report;
    bool is_refused;
    const char *cipher; // of a sealed file, or NULL
} outcome;

void print_outcome(const session *self, const arguments *args, const outcome *result);

// "rtl" or "cpu".
const char *place_name(pqa_ran_on place);

// Ends a result line with the set's label. The set may be NULL.
void end_result_line(FILE *stream, const pqa_set *set);

// The members that every result has. `set` and `place` may be NULL.
json_t *json_result(const arguments *args, const pqa_set *set, const char *result,
                    const char *place);
void json_add_cycles(json_t *result, const arguments *args, const pqa_report *report);
// Prints it to standard output with these flags of Jansson, and frees it.
void print_json(json_t *value, size_t flags);

#endif
