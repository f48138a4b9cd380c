// Moves words through the registers of the AXI4-Lite wrapper, which docs/integrate/soc.md
// describes.
//
// It polls, since most operations are over before an interrupt could be delivered. It moves only
// as many words as the level registers allow, so a wrapper in good order refuses no access.
#include "mmio.h"

#include <stdlib.h>

#include "device.h"
#include "pqa_registers.h"

#define FIELD(name, value) (((value) & PQA_REG_##name##_MASK) >> PQA_REG_##name##_LSB)

typedef struct {
    pqa_transport transport;
    pqa_registers registers;
    void (*release)(void *context);
    uint32_t depth;
    // The first access of this call to fail. None is made after it.
    const char *failed_access;
    uint32_t failed_offset;
    char name[101];
} mmio;

static uint32_t get(mmio *self, uint32_t offset) {
    uint32_t value = 0;
    if (!self->failed_access && self->registers.read(self->registers.context, offset, &value)) {
        self->failed_access = "read";
        self->failed_offset = offset;
    }
    return self->failed_access ? 0 : value;
}

static void put(mmio *self, uint32_t offset, uint32_t value) {
    if (!self->failed_access && self->registers.write(self->registers.context, offset, value)) {
        self->failed_access = "write";
        self->failed_offset = offset;
    }
}

// Ends every call, so that the next one tries the bus again.
static pqa_status check_accesses(mmio *self, pqa_error *error) {
    const char *access = self->failed_access;
    self->failed_access = NULL;
    if (!access)
        return PQA_OK;
    return PQA_FAIL(error, PQA_ERR_DEVICE, "%s: the %s of register 0x%02x failed", self->name,
                    access, (unsigned)self->failed_offset);
}

// PCIe reads all ones from a device that is gone, and no register with fields has that value.
static pqa_status fail_value(const mmio *self, pqa_error *error, const char *what, uint32_t value) {
    if (value == UINT32_MAX)
        return PQA_FAIL(error, PQA_ERR_DEVICE,
                        "%s: the registers read as all ones: the device is disabled or gone",
                        self->name);
    return PQA_FAIL(error, PQA_ERR_DEVICE, "%s: the %s register has the impossible value 0x%08x",
                    self->name, what, (unsigned)value);
}

static void send(mmio *self, pqa_lane *lane, uint32_t room, uint32_t high, uint32_t last) {
    for (; room > 0 && lane->moved < lane->count; room--) {
        uint64_t word = lane->words[lane->moved++];
        put(self, PQA_REG_IN_LOW, (uint32_t)word);
        put(self, lane->last && lane->moved == lane->count ? last : high, (uint32_t)(word >> 32));
    }
}

static void receive(mmio *self, pqa_lane *lane, uint32_t waiting, bool ends, uint32_t low,
                    uint32_t high) {
    while (waiting > 0 && lane->moved < lane->count && !lane->last) {
        uint64_t word = get(self, low);
        lane->words[lane->moved++] = word | (uint64_t)get(self, high) << 32;
        lane->last = --waiting == 0 && ends;
    }
}

static pqa_status send_all(mmio *self, pqa_lane lanes[PQA_STREAMS], pqa_error *error) {
    uint32_t room = get(self, PQA_REG_ROOM);
    if (FIELD(ROOM_PDI, room) > self->depth || FIELD(ROOM_SDI, room) > self->depth ||
        FIELD(ROOM_RDI, room) > self->depth || FIELD(ROOM_KDI, room) > self->depth)
        return fail_value(self, error, "ROOM", room);
    send(self, &lanes[PQA_PDI], FIELD(ROOM_PDI, room), PQA_REG_PDI_HIGH, PQA_REG_PDI_LAST);
    send(self, &lanes[PQA_SDI], FIELD(ROOM_SDI, room), PQA_REG_SDI_HIGH, PQA_REG_SDI_LAST);
    send(self, &lanes[PQA_RDI], FIELD(ROOM_RDI, room), PQA_REG_RDI_HIGH, PQA_REG_RDI_HIGH);
    send(self, &lanes[PQA_KDI], FIELD(ROOM_KDI, room), PQA_REG_KDI_HIGH, PQA_REG_KDI_LAST);
    return PQA_OK;
}

static pqa_status receive_all(mmio *self, pqa_lane lanes[PQA_STREAMS], pqa_error *error) {
    uint32_t waiting = get(self, PQA_REG_WAITING);
    if (FIELD(WAITING_PDO, waiting) > self->depth || FIELD(WAITING_SDO, waiting) > self->depth)
        return fail_value(self, error, "WAITING", waiting);
    if ((FIELD(WAITING_PDO, waiting) && lanes[PQA_PDO].last) ||
        (FIELD(WAITING_SDO, waiting) && lanes[PQA_SDO].last))
        return PQA_FAIL(error, PQA_ERR_DEVICE, "%s: the core's answer goes on after its end",
                        self->name);
    receive(self, &lanes[PQA_SDO], FIELD(WAITING_SDO, waiting), FIELD(WAITING_SDO_ENDS, waiting),
            PQA_REG_SDO_LOW, PQA_REG_SDO_HIGH);
    receive(self, &lanes[PQA_PDO], FIELD(WAITING_PDO, waiting), FIELD(WAITING_PDO_ENDS, waiting),
            PQA_REG_PDO_LOW, PQA_REG_PDO_HIGH);
    return PQA_OK;
}

// Comes after the words have moved: a mapped access reports no failure, so this vouches for them.
static pqa_status read_state(mmio *self, bool *busy, pqa_error *error) {
    uint32_t state = get(self, PQA_REG_STATE);
    *busy = !FIELD(STATE_IDLE, state);
    if (state == UINT32_MAX)
        return fail_value(self, error, "STATE", state);
    if (FIELD(STATE_FAULT, state))
        return PQA_FAIL(error, PQA_ERR_DEVICE,
                        "%s: an access was refused: the device was reset, or has another user",
                        self->name);
    return PQA_OK;
}

static pqa_status exchange(pqa_transport *transport, pqa_lane lanes[PQA_STREAMS], bool *busy,
                           pqa_error *error) {
    mmio *self = (mmio *)transport;
    pqa_status status = send_all(self, lanes, error);
    if (status == PQA_OK)
        status = receive_all(self, lanes, error);
    if (status == PQA_OK)
        status = read_state(self, busy, error);
    return status == PQA_OK ? check_accesses(self, error) : status;
}

static pqa_status pulse(pqa_transport *transport, pqa_signal signal, pqa_error *error) {
    mmio *self = (mmio *)transport;
    put(self, PQA_REG_CONTROL,
        signal == PQA_SIGNAL_ZEROISE ? PQA_REG_CONTROL_ZEROISE_MASK : PQA_REG_CONTROL_ABORT_MASK);
    return check_accesses(self, error);
}

static void close_mmio(pqa_transport *transport) {
    mmio *self = (mmio *)transport;
    if (self->release)
        self->release(self->registers.context);
    free(self);
}

// Only reads, and stops at the first register that is wrong: this may be some other device.
static pqa_status identify(mmio *self, pqa_error *error) {
    uint32_t id = get(self, PQA_REG_ID);
    if (self->failed_access)
        return check_accesses(self, error);
    if (id == UINT32_MAX)
        return fail_value(self, error, "ID", id);
    if (FIELD(ID_MAGIC, id) != PQA_MAP_MAGIC)
        return PQA_FAIL(error, PQA_ERR_WRONG_CORE,
                        "%s is not a pqaccel core: its first register is 0x%08x, not 0x%04x....",
                        self->name, (unsigned)id, PQA_MAP_MAGIC);
    if (FIELD(ID_VERSION, id) != PQA_MAP_VERSION)
        return PQA_FAIL(error, PQA_ERR_WRONG_CORE,
                        "%s has version %u of the register map, and this library version %u",
                        self->name, (unsigned)FIELD(ID_VERSION, id), PQA_MAP_VERSION);
    uint32_t config = get(self, PQA_REG_CONFIG);
    if (self->failed_access)
        return check_accesses(self, error);
    self->depth = FIELD(CONFIG_DEPTH, config);
    bool is_power_of_two = self->depth != 0 && (self->depth & (self->depth - 1)) == 0;
    return is_power_of_two ? PQA_OK : fail_value(self, error, "CONFIG", config);
}

pqa_status pqa_mmio_open(pqa_device **device, pqa_error *error, const pqa_registers *registers,
                         void (*release)(void *context), const char *name,
                         const pqa_options *options) {
    mmio *self = malloc(sizeof *self);
    if (!self) {
        if (release)
            release(registers->context);
        return PQA_FAIL_MEMORY(error);
    }
    *self = (mmio){
        .transport = {.exchange = exchange, .signal = pulse, .close = close_mmio},
        .registers = *registers,
        .release = release,
    };
    snprintf(self->name, sizeof self->name, "%s", name);
    pqa_status status = identify(self, error);
    if (status == PQA_OK)
        return pqa_device_attach(device, error, &self->transport, options);
    close_mmio(&self->transport);
    return status;
}

pqa_status pqa_device_open_registers(pqa_device **device, char *error, size_t error_len,
                                     const pqa_registers *registers, const pqa_options *options) {
    pqa_error failure = {""};
    if (device)
        *device = NULL;
    pqa_status status =
        device && registers && registers->read && registers->write
            ? pqa_mmio_open(device, &failure, registers, NULL, "the device", options)
            : PQA_FAIL(&failure, PQA_ERR_ARGUMENT,
                       "the device pointer, the registers or one of their functions is NULL");
    if (error)
        snprintf(error, error_len, "%s", failure.text);
    return status;
}
