// What each instruction takes and gives. The table comes from api/protocol.py.
#ifndef PQA_DRIVER_SHAPES_H
#define PQA_DRIVER_SHAPES_H

#include <stdbool.h>
#include <stdint.h>

#include "pqa_protocol.h"

typedef enum { PQA_KEY_PUBLIC, PQA_KEY_PRIVATE, PQA_KEY_NONE } pqa_key_kind;

// The last four are segment types, or 0 for none.
typedef struct pqa_shape {
    uint8_t key;      // a pqa_key_kind
    bool has_message; // a public one, of any length, before `public_in`
    bool takes_coins;
    bool runs_alone; // it waits for every earlier status
    uint8_t public_in;
    uint8_t secret_in;
    uint8_t public_out;
    uint8_t secret_out;
} pqa_shape;

const pqa_shape *pqa_shape_of(pqa_wire_opcode opcode);

#endif
