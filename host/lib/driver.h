// The protocol driver: the engine in front of one core, over any transport.
#ifndef PQA_DRIVER_H
#define PQA_DRIVER_H

#include "engine.h"
#include "transport.h"

// Takes over the transport, even on failure, and checks the core's identity.
pqa_status pqa_driver_open(pqa_engine **engine, pqa_context *context, pqa_transport *transport);

bool pqa_driver_has_set(const pqa_engine *engine, const pqa_set *set);
// For a set that the core has: which of its operations the core runs, and what the core is called.
unsigned pqa_driver_operations(const pqa_engine *engine, const pqa_set *set);
const char *pqa_driver_core_name(const pqa_engine *engine, const pqa_set *set);

// Not while a message is open.
pqa_status pqa_driver_zeroise(pqa_engine *engine);

#endif
