// One call of the library as data, so that two devices can be given the same one.
#ifndef PQA_SOAK_CALL_H
#define PQA_SOAK_CALL_H

#include "engine.h"

// More than any core's queue holds, and than one pass of a streamed key can serve.
enum { MOST_ITEMS = 18 };

typedef struct {
    uint8_t *data;
    size_t len;
} buffer;

// Zeros. The program ends if memory is short.
buffer new_buffer(size_t len);
buffer copy_buffer(buffer original);

typedef struct reference_key reference_key;

// It owns its buffers.
typedef struct {
    pqa_wire_opcode opcode;
    const pqa_set *set;
    size_t count;
    buffer coins;
    buffer input; // ciphertexts or signatures end to end, or a key to load
    buffer messages[MOST_ITEMS];
    buffer keys; // one for each item, end to end, if the call is to take no handle
    const reference_key *reference; // the handle's key, on the golden model
} request;

typedef struct {
    pqa_status status;
    pqa_error error;
    pqa_report report;
    pqa_status verdicts[MOST_ITEMS];
    size_t lengths[MOST_ITEMS];
    buffer public_out;
    buffer secret_out;
    pqa_key *key; // that a load made, which passes to the caller
} answer;

const char *call_name(pqa_wire_opcode opcode);

// `key` is that of an operation which needs one.
answer make_call(pqa_device *device, pqa_key *key, const request *asked);

// Names the first part in which two answers differ, or returns NULL.
const char *find_difference(const answer *one, const answer *other);
bool has_only_zeros(const answer *given);

void free_request(request *asked);
void free_answer(answer *given);

#endif
