#include "driver/shapes.h"

#define SHAPE(opcode, key, ...) [opcode] = {PQA_KEY_##key, __VA_ARGS__},

const pqa_shape *pqa_shape_of(pqa_wire_opcode opcode) {
    static const pqa_shape shapes[1 << PQA_INSTRUCTION_OPCODE_WIDTH] = {PQA_SHAPES(SHAPE)};
    return &shapes[opcode];
}
