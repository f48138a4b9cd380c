// The transport to a core that Verilator simulates. sim/absent.c stands in where there is none.
#ifndef PQA_SIM_H
#define PQA_SIM_H

#include "transport.h"

bool pqa_sim_is_built(void);
bool pqa_sim_has_core(const char *core);
// Returns a lasting copy of the name, or else NULL and a message that lists this build's cores.
const char *pqa_sim_find_core(pqa_error *error, const char *core);

// Powers a core up in a random state and resets it. `trace`, unless NULL, receives a VCD waveform.
pqa_status pqa_sim_open(pqa_transport **transport, pqa_error *error, const char *core, FILE *trace);

// ---- For tests, which link the library's objects: the shared library exports none of this ----

// The same seed gives the same power-up state.
pqa_status pqa_sim_open_seeded(pqa_transport **transport, pqa_error *error, const char *core,
                               FILE *trace, unsigned seed);

typedef struct pqa_sim_faults {
    unsigned stall_percent;  // the chance that a stream withholds valid or ready in a cycle
    unsigned steady_streams; // a mask of 1 << pqa_stream: those that never stall
    bool noise;              // an input carries random data and `last` while it is not valid
    uint64_t seed;
    uint64_t freeze_after; // unless 0, the core's clock stops after this many more cycles
    bool thaw_on_signal;   // abort, zeroise or reset starts it again
} pqa_sim_faults;

void pqa_sim_set_faults(pqa_transport *transport, pqa_sim_faults faults);

// As the transport's `signal`, for the reset input.
pqa_status pqa_sim_reset(pqa_transport *transport, pqa_error *error);

// The clock cycles since power-up.
uint64_t pqa_sim_cycles(const pqa_transport *transport);

#endif
