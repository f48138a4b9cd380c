// The wire's opcodes and segments, in the terms of the public header.
#ifndef PQA_FIELDS_H
#define PQA_FIELDS_H

#include "driver/shapes.h"
#include "pqaccel.h"

// A pqa_operation, or 0 for an opcode that is none.
unsigned pqa_operation_of(pqa_wire_opcode opcode);

// For a message to encrypt, the most.
size_t pqa_segment_bytes(const pqa_set *set, unsigned segment);
const char *pqa_segment_name(unsigned segment);

// The segment type of a public or private key.
static inline unsigned pqa_key_segment(pqa_key_kind kind) {
    return kind == PQA_KEY_PRIVATE ? PQA_SEGMENT_PRIVATE_KEY : PQA_SEGMENT_PUBLIC_KEY;
}

// The coins of one operation, or 0 if it takes none or their count varies.
size_t pqa_fixed_coin_bytes(const pqa_set *set, pqa_wire_opcode opcode);

#endif
