#include "tap.h"

#include "device.h"

// The harness returns in the cycle in which a lane runs dry or ends. So to time an instruction
// word, the tap shows it only that word.
static pqa_status exchange_and_time(tap *self, pqa_lane lanes[PQA_STREAMS], pqa_core_state *state,
                                    pqa_error *error) {
    pqa_lane *pdi = &lanes[PQA_PDI];
    const pqa_lane whole = *pdi;
    const size_t sdo_before = lanes[PQA_SDO].moved;
    const bool is_first = self->first_instruction_at == 0 && pdi->moved == 0 && pdi->count > 0;
    if (is_first) {
        pdi->count = 1;
        pdi->last = whole.last && whole.count == 1;
    }
    const pqa_status status = self->sim->exchange(self->sim, lanes, state, error);
    pdi->count = whole.count;
    pdi->last = whole.last;
    if (is_first && pdi->moved > 0)
        self->first_instruction_at = pqa_sim_cycles(self->sim);
    self->sdo_words += lanes[PQA_SDO].moved - sdo_before;
    if (lanes[PQA_PDO].last) {
        self->last_status_at = pqa_sim_cycles(self->sim);
        self->statuses++;
        if (self->on_status)
            self->on_status();
    }
    return status;
}

static pqa_status exchange(pqa_transport *transport, pqa_lane lanes[PQA_STREAMS],
                           pqa_core_state *state, pqa_error *error) {
    tap *self = (tap *)transport;
    if (self->unplugged)
        return PQA_FAIL(error, PQA_ERR_DEVICE, "unplugged");
    pqa_lane *lane = &lanes[self->damage.stream];
    size_t before = lane->moved;
    pqa_status status = exchange_and_time(self, lanes, state, error);
    for (size_t i = before; i < lane->moved && self->damage.flip; i++) {
        if (self->damage.skip-- == 0) {
            pqa_lane_set_word(lane, i, pqa_lane_word(lane, i) ^ self->damage.flip);
            self->damage.flip = 0;
        }
    }
    return status;
}

static pqa_status pulse(pqa_transport *transport, pqa_signal signal, pqa_error *error) {
    tap *self = (tap *)transport;
    if (self->unplugged)
        return PQA_FAIL(error, PQA_ERR_DEVICE, "unplugged");
    self->aborts += signal == PQA_SIGNAL_ABORT;
    self->zeroises += signal == PQA_SIGNAL_ZEROISE;
    return self->sim->signal(self->sim, signal, error);
}

static void close_tap(pqa_transport *transport) {
    tap *self = (tap *)transport;
    self->sim->close(self->sim);
    self->closed = true;
}

pqa_status attach_tap(tap *self, pqa_device **device, pqa_error *error) {
    pqa_options options = PQA_OPTIONS_INIT;
    options.flags = PQA_REQUIRE_RTL;
    self->transport = (pqa_transport){exchange, pulse, close_tap};
    SUCCEED(
        pqa_sim_open(&self->sim, error, self->core ? self->core : pqa_set_find(KEM)->core, NULL));
    return pqa_device_attach(device, error, &self->transport, &options);
}

pqa_device *open_tapped(tap *self) {
    pqa_device *device;
    pqa_error error;
    *self = (tap){0};
    SUCCEED(attach_tap(self, &device, &error));
    self->aborts = self->zeroises = 0;
    return device;
}
