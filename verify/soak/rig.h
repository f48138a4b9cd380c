// A simulated core behind a transport that stalls it, and cuts its work short at a chosen cycle.
#ifndef PQA_SOAK_RIG_H
#define PQA_SOAK_RIG_H

#include "sim.h"

typedef enum { CUT_NONE, CUT_ABORT, CUT_ZEROISE, CUT_RESET, CUT_KINDS } cut_kind;

typedef struct {
    pqa_transport transport;
    pqa_transport *sim;
    pqa_device *device;
    const char *core;
    pqa_stream corrupted; // this output's first word of data has a bit flipped; PQA_PDI for none
    bool in_call;
    cut_kind planned;
    cut_kind made;
    bool signal_due;
    bool conceals_wipe;
    uint64_t call_began;
    uint64_t cut_at;
    uint64_t earlier_cycles; // before the latest power-up
    uint64_t power_ups;
} rig;

// Starts a new model from a random state, and opens `device` on it.
pqa_status rig_power_up(rig *self, pqa_error *error);
void rig_power_down(rig *self);

// Draws the stalls of the next call. Unless the call ends first, it fails after `cut_after` cycles
// with PQA_ERR_STREAM or PQA_ERR_DEVICE, and the core then receives the cut's signal.
//
// The driver trusts its key slots after PQA_ERR_STREAM. That status follows an abort, so that the
// core must really keep its keys. With `may_conceal_wipe`, it also follows a wipe that took the key
// of this call, and `conceals_wipe` then says so.
void rig_begin_call(rig *self, cut_kind cut, uint64_t cut_after, bool may_conceal_wipe);
// Returns the clock cycles of the call. `made` says how it was cut.
uint64_t rig_end_call(rig *self);

#endif
