#include "rig.h"

#include <limits.h>

#include "device.h"
#include "draw.h"

enum {
    // A hang ends the soak after this long. An instrumented model on a busy machine is slow.
    TIMEOUT_MS = 120000,
    LONGEST_ECHO_CYCLES = 64,
};

static pqa_status cut_short(rig *self, pqa_error *error) {
    self->made = self->planned;
    self->planned = CUT_NONE;
    self->signal_due = true;
    self->conceals_wipe &= self->made != CUT_ABORT && pqa_last_report(self->device)->key_loads == 0;
    bool keeps_slots = self->made == CUT_ABORT || self->conceals_wipe;
    return PQA_FAIL(error, keeps_slots ? PQA_ERR_STREAM : PQA_ERR_DEVICE, "cut short");
}

static pqa_status exchange(pqa_transport *transport, pqa_lane lanes[PQA_STREAMS],
                           pqa_core_state *state, pqa_error *error) {
    rig *self = (rig *)transport;
    pqa_lane *lane = &lanes[self->corrupted];
    size_t before = lane->moved;
    pqa_status status = self->sim->exchange(self->sim, lanes, state, error);
    if (self->in_call && self->corrupted != PQA_PDI && lane->len > 0 && before == 0 &&
        lane->moved > 0)
        lane->target[0] ^= 1;
    bool is_due = self->planned != CUT_NONE && pqa_sim_cycles(self->sim) >= self->cut_at;
    return status == PQA_OK && is_due ? cut_short(self, error) : status;
}

static pqa_status send_cut(rig *self, cut_kind cut, pqa_error *error) {
    if (cut == CUT_RESET)
        return pqa_sim_reset(self->sim, error);
    return self->sim->signal(self->sim, cut == CUT_ABORT ? PQA_SIGNAL_ABORT : PQA_SIGNAL_ZEROISE,
                             error);
}

// The cut's signal and an abort, in either order, so that the second meets the wipe of the first.
static pqa_status send_cut_with_echo(rig *self, pqa_error *error) {
    const bool abort_first = one_in(2);
    pqa_lane at_rest[PQA_STREAMS] = {0};
    pqa_core_state state;
    pqa_status status = send_cut(self, abort_first ? CUT_ABORT : self->made, error);
    pqa_sim_set_faults(self->sim,
                       (pqa_sim_faults){.freeze_after = 1 + random_below(LONGEST_ECHO_CYCLES)});
    if (status == PQA_OK)
        status = self->sim->exchange(self->sim, at_rest, &state, error);
    pqa_sim_set_faults(self->sim, (pqa_sim_faults){0});
    return status == PQA_OK ? send_cut(self, abort_first ? self->made : CUT_ABORT, error) : status;
}

// The driver answers a failure with an abort, and the cut's own signal takes its place.
static pqa_status pulse(pqa_transport *transport, pqa_signal signal, pqa_error *error) {
    rig *self = (rig *)transport;
    if (self->signal_due) {
        self->signal_due = false;
        return one_in(4) ? send_cut_with_echo(self, error) : send_cut(self, self->made, error);
    }
    // The driver has given the instruction up by itself, so there is nothing left to cut.
    self->planned = CUT_NONE;
    pqa_sim_set_faults(self->sim, (pqa_sim_faults){0});
    return self->sim->signal(self->sim, signal, error);
}

static void close_rig(pqa_transport *transport) {
    rig *self = (rig *)transport;
    self->earlier_cycles += pqa_sim_cycles(self->sim);
    self->sim->close(self->sim);
}

pqa_status rig_power_up(rig *self, pqa_error *error) {
    const pqa_options options = {
        .size = sizeof options, .flags = PQA_REQUIRE_RTL, .timeout_ms = TIMEOUT_MS};
    self->transport = (pqa_transport){exchange, pulse, close_rig};
    self->power_ups++;
    pqa_status status =
        pqa_sim_open_seeded(&self->sim, error, self->core, NULL, (unsigned)random_below(UINT_MAX));
    return status == PQA_OK ? pqa_device_attach(&self->device, error, &self->transport, &options)
                            : status;
}

void rig_power_down(rig *self) {
    pqa_device_close(self->device);
    self->device = NULL;
}

void rig_begin_call(rig *self, cut_kind cut, uint64_t cut_after, bool may_conceal_wipe) {
    pqa_sim_faults faults = {.freeze_after = cut == CUT_NONE ? 0 : cut_after,
                             .thaw_on_signal = true};
    faults.seed = random_below(SIZE_MAX);
    faults.noise = one_in(2);
    // Heavy stalls are rare, because they multiply the cycles of a large key.
    faults.stall_percent = one_in(4) ? 0 : 1 + (unsigned)random_below(one_in(8) ? 95 : 50);
    faults.steady_streams = one_in(2) ? 0 : (unsigned)random_below(1u << PQA_STREAMS);
    pqa_sim_set_faults(self->sim, faults);
    self->in_call = true;
    self->planned = cut;
    self->made = CUT_NONE;
    self->conceals_wipe = may_conceal_wipe;
    self->call_began = pqa_sim_cycles(self->sim);
    self->cut_at = self->call_began + cut_after;
}

uint64_t rig_end_call(rig *self) {
    pqa_sim_set_faults(self->sim, (pqa_sim_faults){0});
    self->in_call = false;
    self->planned = CUT_NONE;
    self->conceals_wipe &= self->made != CUT_NONE;
    return pqa_sim_cycles(self->sim) - self->call_began;
}
