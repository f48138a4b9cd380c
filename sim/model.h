// A Verilated core, seen from C as its pins and a clock.
#ifndef PQA_SIM_MODEL_H
#define PQA_SIM_MODEL_H

#ifdef __cplusplus
extern "C" {
#endif

#include "driver/link.h"
#include "error.h"

typedef struct pqa_stream_pins {
    uint64_t data;
    uint64_t high_data; // of kdi
    bool last;
    bool valid;
    bool ready;
} pqa_stream_pins;

typedef struct pqa_pins {
    bool reset;
    bool abort;
    bool zeroise;
    bool busy;
    pqa_stream_pins streams[PQA_STREAMS];
} pqa_pins;

typedef struct pqa_model_calls {
    const char *core;
    // Every register and RAM starts with random bits. Returns NULL on failure.
    void *(*create)(int seed, FILE *trace, pqa_error *error);
    // Drives the inputs, reads the outputs as they stand before the rising edge, and makes that
    // edge. Returns false if the simulator gave up.
    bool (*cycle)(void *model, pqa_pins *pins, pqa_error *error);
    void (*destroy)(void *model);
} pqa_model_calls;

#ifdef __cplusplus
}
#endif

#endif
