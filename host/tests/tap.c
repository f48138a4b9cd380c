#include "tap.h"

#include "device.h"

static pqa_status exchange(pqa_transport *transport, pqa_lane lanes[PQA_STREAMS], bool *busy,
                           pqa_error *error) {
    tap *self = (tap *)transport;
    if (self->unplugged)
        return PQA_FAIL(error, PQA_ERR_DEVICE, "unplugged");
    pqa_lane *lane = &lanes[self->damage.stream];
    size_t before = lane->moved;
    pqa_status status = self->sim->exchange(self->sim, lanes, busy, error);
    for (size_t i = before; i < lane->moved && self->damage.flip; i++) {
        if (self->damage.skip-- == 0) {
            lane->words[i] ^= self->damage.flip;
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
    self->aborts = 0;
    return device;
}
