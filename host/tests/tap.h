// A transport around the simulated core that records what passes, and can damage it.
#ifndef PQA_TESTS_TAP_H
#define PQA_TESTS_TAP_H

#include "check.h"
#include "sim.h"

typedef struct {
    pqa_transport transport;
    pqa_transport *sim;
    const char *core; // NULL for that of KEM
    unsigned aborts;
    unsigned zeroises;
    unsigned statuses;
    void (*on_status)(void); // unless NULL, called after each
    size_t sdo_words;
    // By the simulator's clock. The first is set by the next instruction word that finds it 0.
    uint64_t first_instruction_at;
    uint64_t last_status_at;
    bool closed;
    bool unplugged;
    // Unless `flip` is 0, it changes the word of this stream that follows `skip` others, once.
    struct {
        pqa_stream stream;
        size_t skip;
        uint64_t flip;
    } damage;
} tap;

// The tap must outlive the device.
pqa_status attach_tap(tap *self, pqa_device **device, pqa_error *error);
pqa_device *open_tapped(tap *self);

#endif
