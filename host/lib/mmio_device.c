#include "mmio_device.h"

#include <stdlib.h>

#include "device.h"
#include "pqa_registers.h"

typedef struct {
    pqa_transport transport;
    pqa_mmio mmio;
    void (*release)(void *context);
    char name[101];
} mmio_transport;

static const char *register_name(uint32_t offset) {
    return offset == PQA_REG_CONFIG ? "CONFIG" : offset == PQA_REG_ROOM ? "ROOM" : "WAITING";
}

static pqa_status status_of(const mmio_transport *self, pqa_result result, pqa_error *error) {
    const unsigned offset = self->mmio.offset, value = self->mmio.value;
    if (result == PQA_RESULT_OK)
        return PQA_OK;
    // PCIe reads all ones from a device that is gone, and no register with fields has that value.
    if (value == UINT32_MAX)
        return PQA_FAIL(error, PQA_ERR_DEVICE,
                        "%s: the registers read as all ones: the device is disabled or gone",
                        self->name);
    switch (result) {
    case PQA_RESULT_NOT_A_CORE:
        return PQA_FAIL(error, PQA_ERR_WRONG_CORE,
                        "%s is not a pqaccel core: its first register is 0x%08x, not 0x%04x....",
                        self->name, value, PQA_MAP_MAGIC);
    case PQA_RESULT_WRONG_VERSION:
        return PQA_FAIL(error, PQA_ERR_WRONG_CORE,
                        "%s has version %u of the register map, and this library version %u",
                        self->name, (value & PQA_REG_ID_VERSION_MASK) >> PQA_REG_ID_VERSION_LSB,
                        PQA_MAP_VERSION);
    case PQA_RESULT_BAD_REGISTER:
        return PQA_FAIL(error, PQA_ERR_DEVICE,
                        "%s: the %s register has the impossible value 0x%08x", self->name,
                        register_name(offset), value);
    case PQA_RESULT_ACCESS_REFUSED:
        return PQA_FAIL(error, PQA_ERR_DEVICE,
                        "%s: an access was refused: the device was reset, or has another user",
                        self->name);
    default:
        return PQA_FAIL(error, PQA_ERR_DEVICE, "%s: the %s of register 0x%02x failed", self->name,
                        result == PQA_RESULT_READ_FAILED ? "read" : "write", offset);
    }
}

static pqa_status exchange(pqa_transport *transport, pqa_lane lanes[PQA_STREAMS],
                           pqa_core_state *state, pqa_error *error) {
    mmio_transport *self = (mmio_transport *)transport;
    return status_of(self, self->mmio.link.exchange(&self->mmio.link, lanes, state), error);
}

static pqa_status pulse(pqa_transport *transport, pqa_signal signal, pqa_error *error) {
    mmio_transport *self = (mmio_transport *)transport;
    return status_of(self, self->mmio.link.signal(&self->mmio.link, signal), error);
}

static void close_mmio(pqa_transport *transport) {
    mmio_transport *self = (mmio_transport *)transport;
    if (self->release)
        self->release(self->mmio.context);
    free(self);
}

pqa_status pqa_mmio_open_device(pqa_device **device, pqa_error *error, const pqa_mmio *registers,
                                void (*release)(void *context), const char *name,
                                const pqa_options *options) {
    mmio_transport *self = malloc(sizeof *self);
    if (!self) {
        if (release)
            release(registers->context);
        return PQA_FAIL_MEMORY(error);
    }
    *self = (mmio_transport){.mmio = *registers, .release = release};
    snprintf(self->name, sizeof self->name, "%s", name);
    const pqa_status status = status_of(self, pqa_mmio_open(&self->mmio), error);
    self->transport = (pqa_transport){exchange, pulse, close_mmio};
    if (status == PQA_OK)
        return pqa_device_attach(device, error, &self->transport, options);
    close_mmio(&self->transport);
    return status;
}

static pqa_status open_registers(pqa_device **device, pqa_error *error,
                                 const pqa_registers *registers, const pqa_options *options) {
    if (!device || !registers || !registers->read || !registers->write)
        return PQA_FAIL(error, PQA_ERR_ARGUMENT,
                        "the device pointer, the registers or one of their functions is NULL");
    const pqa_mmio mmio = {
        .read = registers->read, .write = registers->write, .context = registers->context};
    return pqa_mmio_open_device(device, error, &mmio, NULL, "the device", options);
}

pqa_status pqa_device_open_registers(pqa_device **device, char *error, size_t error_len,
                                     const pqa_registers *registers, const pqa_options *options) {
    pqa_error failure = {""};
    if (device)
        *device = NULL;
    const pqa_status status = open_registers(device, &failure, registers, options);
    if (error)
        snprintf(error, error_len, "%s", failure.text);
    return status;
}
