// A device: its engines, its keys and the message that is open on it.
#ifndef PQA_DEVICE_H
#define PQA_DEVICE_H

#include "core.h"
#include "framing.h"

struct pqa_device {
    pqa_context context;
    uint32_t flags;
    bool simulates; // each core's model starts when one of its sets is first used
    bool is_board;  // a set of another core means the wrong bitstream, not work for the CPU
    FILE *trace;    // until a model takes it
    // Unless NULL, the one core that is simulated, whatever the set.
    const char *only_model;
    pqa_engine *cpu;
    pqa_core *cores;
    pqa_key *keys;
    pqa_pool *pool;
    pqa_batch message; // open when its key is not NULL
    pqa_coins message_coins;
    pqa_framing message_framing;
};

// Opens a device on a transport, which it takes over even on failure.
pqa_status pqa_device_attach(pqa_device **device, pqa_error *error, pqa_transport *transport,
                             const pqa_options *options);

// The start of every call that does work: clears the last error and report, and checks that the
// device is free and the set real.
pqa_status pqa_device_enter(pqa_device *device, const pqa_set *set);

// The end of every call that has done work. If that was interrupted, it zeroises the hardware.
pqa_status pqa_device_leave(pqa_device *device, pqa_status status);

// The same for a call that has just seen the interrupt.
static inline pqa_status pqa_device_stop(pqa_device *device) {
    return pqa_device_leave(device, pqa_fail_interrupted(&device->context));
}

// Picks the hardware if it has all these operations of the set, or else the CPU if that is allowed.
pqa_status pqa_device_choose(pqa_device *device, pqa_engine **engine, const pqa_set *set,
                             unsigned operations);

// Puts the cycles that a key has cost into its device's report.
static inline void pqa_report_key(const pqa_key *key) {
    key->device->context.report.key_load_cycles = key->load_cycles;
    key->device->context.report.key_check_cycles = key->check_cycles;
}

// Wipes a key and parts it from its device.
void pqa_key_detach(pqa_key *key);

#endif
