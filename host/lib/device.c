#include "device.h"

#include "driver.h"
#include "mmio.h"
#include "serial.h"
#include "sets.h"
#include "sim.h"
#include "wipe.h"

#define KNOWN_FLAGS (PQA_REQUIRE_RTL | PQA_PORTABLE_CPU)

const char *pqa_version(void) {
    return PQA_VERSION;
}

void pqa_wipe(void *data, size_t len) {
    pqa_clear(data, len);
}

// ---- Opening and closing ----

// A program built against a later header may pass a longer struct, if it leaves the rest zero.
static pqa_status read_options(pqa_options *known, pqa_error *error, const pqa_options *given) {
    const size_t first_release = offsetof(pqa_options, trace) + sizeof(FILE *);
    *known = (pqa_options)PQA_OPTIONS_INIT;
    if (!given)
        return PQA_OK;
    if (given->size < first_release)
        return PQA_FAIL(error, PQA_ERR_ARGUMENT, "the options must start from PQA_OPTIONS_INIT");
    memcpy(known, given, given->size < sizeof *known ? given->size : sizeof *known);
    unsigned unknown = known->flags & ~(uint32_t)KNOWN_FLAGS;
    for (size_t i = sizeof *known; i < given->size; i++)
        unknown |= ((const uint8_t *)given)[i];
    if (unknown)
        return PQA_FAIL(error, PQA_ERR_UNSUPPORTED, "an option is unknown to libpqaccel %s",
                        PQA_VERSION);
    return PQA_OK;
}

static pqa_status create(pqa_device **created, pqa_error *error, const pqa_options *given,
                         bool simulates) {
    pqa_options options;
    pqa_status status = read_options(&options, error, given);
    if (status != PQA_OK)
        return status;
    if (options.trace && !simulates)
        return PQA_FAIL(error, PQA_ERR_UNSUPPORTED, "only the sim device can write a waveform");

    pqa_device *device = malloc(sizeof *device);
    if (!device)
        return PQA_FAIL_MEMORY(error);
    *device = (pqa_device){.flags = options.flags, .simulates = simulates, .trace = options.trace};
    pqa_device_set_timeout(device, options.timeout_ms);
    device->pool = pqa_pool_new();
    device->cpu = pqa_cpu_engine_new(&device->context, options.flags & PQA_PORTABLE_CPU);
    if (!device->pool || !device->cpu) {
        pqa_device_close(device);
        return PQA_FAIL_MEMORY(error);
    }
    *created = device;
    return PQA_OK;
}

static pqa_status add_core(pqa_device *device, pqa_transport *transport, const char *model) {
    pqa_core *core = malloc(sizeof *core);
    if (!core) {
        transport->close(transport);
        return PQA_FAIL_MEMORY(&device->context.error);
    }
    *core = (pqa_core){.next = device->cores, .model = model};
    pqa_status status = pqa_driver_open(&core->driver, &device->context, transport);
    if (status == PQA_OK)
        device->cores = core;
    else
        free(core);
    return status;
}

pqa_status pqa_device_attach(pqa_device **device, pqa_error *error, pqa_transport *transport,
                             const pqa_options *options) {
    *device = NULL;
    pqa_status status = create(device, error, options, false);
    if (status != PQA_OK) {
        transport->close(transport);
        return status;
    }
    status = add_core(*device, transport, NULL);
    if (status != PQA_OK) {
        *error = (*device)->context.error;
        pqa_device_close(*device);
        *device = NULL;
    }
    return status;
}

static pqa_status open_board(pqa_device **device, pqa_error *error, const char *port,
                             const pqa_options *given) {
    pqa_options options;
    pqa_transport *transport = NULL;
    pqa_status status = read_options(&options, error, given);
    if (status == PQA_OK)
        status = pqa_serial_open(&transport, error, port, options.timeout_ms);
    if (status == PQA_OK)
        status = pqa_device_attach(device, error, transport, given);
    if (status == PQA_OK)
        (*device)->is_board = true;
    return status;
}

static pqa_status open_one_model(pqa_device **device, pqa_error *error, const char *core,
                                 const pqa_options *options) {
    const char *model = pqa_sim_find_core(error, core);
    if (!model)
        return PQA_ERR_UNKNOWN_DEVICE;
    pqa_status status = create(device, error, options, true);
    if (status == PQA_OK)
        (*device)->only_model = model;
    return status;
}

static pqa_status open_named(pqa_device **device, pqa_error *error, const char *name,
                             const pqa_options *options) {
    if (!device || !name)
        return PQA_FAIL(error, PQA_ERR_ARGUMENT, "the device pointer or name is NULL");
    if (strncmp(name, "serial:", strlen("serial:")) == 0)
        return open_board(device, error, name + strlen("serial:"), options);
    if (strncmp(name, "mmio:", strlen("mmio:")) == 0)
        return pqa_mmio_open_file(device, error, name + strlen("mmio:"), options);
    if (strcmp(name, "cpu") == 0)
        return create(device, error, options, false);
    if (strcmp(name, "sim") == 0 && pqa_sim_is_built())
        return create(device, error, options, true);
    if (strncmp(name, "sim:", strlen("sim:")) == 0 && pqa_sim_is_built())
        return open_one_model(device, error, name + strlen("sim:"), options);
    return PQA_FAIL(error, PQA_ERR_UNKNOWN_DEVICE, "unknown device '%.100s': this build has %s",
                    name,
                    pqa_sim_is_built() ? "sim, cpu, serial:PATH and mmio:PATH"
                                       : "only cpu, serial:PATH and mmio:PATH");
}

pqa_status pqa_device_open(pqa_device **device, char *error, size_t error_len, const char *name,
                           const pqa_options *options) {
    pqa_error failure = {""};
    if (device)
        *device = NULL;
    pqa_status status = open_named(device, &failure, name, options);
    if (error)
        snprintf(error, error_len, "%s", failure.text);
    return status;
}

void pqa_device_close(pqa_device *device) {
    if (!device)
        return;
    pqa_message_cancel(device->message.key);
    while (device->keys)
        pqa_key_detach(device->keys);
    while (device->cores) {
        pqa_core *core = device->cores;
        device->cores = core->next;
        core->driver->calls->close(core->driver);
        free(core);
    }
    if (device->cpu)
        device->cpu->calls->close(device->cpu);
    pqa_pool_free(device->pool);
    free(device);
}

// ---- Where an operation runs ----

pqa_status pqa_device_enter(pqa_device *device, const pqa_set *set) {
    if (!device)
        return PQA_ERR_ARGUMENT;
    pqa_error *error = &device->context.error;
    if (device->message.key)
        return PQA_FAIL(error, PQA_ERR_BUSY, "a message is still open: finish or cancel it first");
    error->text[0] = '\0';
    device->context.report = (pqa_report){0};
    if (!pqa_set_is_known(set))
        return PQA_FAIL(error, PQA_ERR_ARGUMENT,
                        "the set is NULL, or did not come from pqa_set_find() or pqa_set_at()");
    return PQA_OK;
}

static pqa_status start_model(pqa_device *device, const char *name) {
    if (!pqa_sim_has_core(name))
        return PQA_OK;
    for (const pqa_core *core = device->cores; core; core = core->next)
        if (strcmp(core->model, name) == 0)
            return PQA_OK;
    pqa_transport *transport;
    pqa_status status = pqa_sim_open(&transport, &device->context.error, name, device->trace);
    device->trace = NULL;
    return status == PQA_OK ? add_core(device, transport, name) : status;
}

// Sets *driver to NULL if no core has the set.
static pqa_status find_driver(pqa_device *device, pqa_engine **driver, const pqa_set *set) {
    const char *model = device->only_model ? device->only_model : set->core;
    pqa_status status = device->simulates ? start_model(device, model) : PQA_OK;
    *driver = NULL;
    for (const pqa_core *core = device->cores; core; core = core->next)
        if (pqa_driver_has_set(core->driver, set))
            *driver = core->driver;
    return status;
}

pqa_status pqa_device_choose(pqa_device *device, pqa_engine **engine, const pqa_set *set,
                             unsigned operations) {
    pqa_status status = find_driver(device, engine, set);
    if (status != PQA_OK)
        return status;
    bool needs_a_core = *set->core && operations & pqa_set_entry_of(set)->rtl_operations;
    if (device->is_board && !*engine && needs_a_core)
        return PQA_FAIL(&device->context.error, PQA_ERR_WRONG_CORE,
                        "wrong bitstream: the board's core lacks %s. Load the %s core with `make "
                        "program CORE=%s`, or use the cpu device",
                        set->name, set->core, set->core);
    unsigned missing = operations & ~(*engine ? pqa_driver_operations(*engine, set) : 0);
    if (missing && device->flags & PQA_REQUIRE_RTL)
        return PQA_FAIL(&device->context.error, PQA_ERR_NOT_IN_RTL,
                        "RTL is required, but on this device %s of %s would run on the CPU%s%s",
                        pqa_operation_name((pqa_operation)(missing & -missing)), set->name,
                        set->no_core_note ? ": " : "", set->no_core_note ? set->no_core_note : "");
    if (missing)
        *engine = device->cpu;
    return PQA_OK;
}

const char *pqa_device_core_of(const pqa_device *device, const pqa_set *set) {
    for (const pqa_core *core = device->cores; core; core = core->next)
        if (pqa_driver_has_set(core->driver, set))
            return pqa_driver_core_name(core->driver, set);
    return set->core;
}

pqa_status pqa_device_rtl_operations(pqa_device *device, unsigned *operations, const pqa_set *set) {
    pqa_engine *driver = NULL;
    pqa_status status = pqa_device_enter(device, set);
    if (status == PQA_OK && !operations)
        return PQA_FAIL(&device->context.error, PQA_ERR_ARGUMENT, "the result pointer is NULL");
    if (status == PQA_OK)
        status = find_driver(device, &driver, set);
    if (operations)
        *operations = driver ? pqa_driver_operations(driver, set) : 0;
    return status;
}

// ---- Settings and results ----

pqa_status pqa_device_zeroise(pqa_device *device) {
    if (!device)
        return PQA_ERR_ARGUMENT;
    pqa_message_cancel(device->message.key);
    device->context.error.text[0] = '\0';
    pqa_status status = PQA_OK;
    for (const pqa_core *core = device->cores; core; core = core->next) {
        pqa_status wiped = pqa_driver_zeroise(core->driver);
        status = wiped == PQA_OK ? status : wiped;
    }
    return status;
}

void pqa_device_set_timeout(pqa_device *device, uint32_t timeout_ms) {
    if (device)
        device->context.timeout_ms = timeout_ms ? timeout_ms : PQA_DEFAULT_TIMEOUT_MS;
}

const char *pqa_last_error(const pqa_device *device) {
    return device ? device->context.error.text : "the device is NULL";
}

const pqa_report *pqa_last_report(const pqa_device *device) {
    static const pqa_report nothing = {0};
    return device ? &device->context.report : &nothing;
}
