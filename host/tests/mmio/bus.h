// A core in the Verilated AXI4-Lite wrapper, seen as register reads and writes.
//
// The wrapper is its bridge wired to a core. Here the wires are C++, so that one small model of the
// bridge serves the models that `sim` already has of every core.
#ifndef PQA_TESTS_BUS_H
#define PQA_TESTS_BUS_H

#include "model.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bus bus;

bus *bus_new(const pqa_model_calls *core);
void bus_free(bus *self);
void bus_reset(bus *self);
void bus_wait(bus *self, unsigned cycles);
// Both return whether the answer was OKAY.
bool bus_read(bus *self, uint32_t offset, uint32_t *value);
bool bus_write(bus *self, uint32_t offset, uint32_t value);

#ifdef __cplusplus
}
#endif

#endif
