// The engine that runs the code in host/cpu/.
#ifndef PQA_CPU_ENGINE_H
#define PQA_CPU_ENGINE_H

#include "engine.h"

// Returns NULL when memory is short.
pqa_engine *pqa_cpu_engine_new(pqa_context *context, bool portable);

const pqa_cpu_scheme *pqa_cpu_scheme_of(const pqa_engine *engine, const pqa_set *set);

// The code behind a key, with its loaded form in *loaded. NULL unless the key is the CPU engine's.
const pqa_cpu_scheme *pqa_cpu_scheme_of_key(const pqa_key *key, const void **loaded);

// The status and message for a result of the CPU code.
pqa_status pqa_cpu_status(pqa_error *error, pqa_cpu_result result, const pqa_set *set,
                          pqa_wire_opcode opcode);

#endif
