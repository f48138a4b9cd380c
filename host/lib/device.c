#include "device.h"

#include "cpu_engine.h"
#include "mmio_device.h"
#include "serial.h"
#include "sets.h"
#include "sim.h"
#include "udp.h"
#include "wipe.h"

#define KNOWN_FLAGS (PQA_REQUIRE_RTL | PQA_PORTABLE_CPU | PQA_SKIP_KEY_CHECK | PQA_ALLOW_INSECURE)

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

static pqa_status add_core(pqa_device *device, pqa_transport *transport) {
    pqa_core *core;
    pqa_status status = pqa_core_open(&core, &device->context, transport);
    if (status == PQA_OK) {
        core->next = device->cores;
        device->cores = core;
    }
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
    status = add_core(*device, transport);
    if (status != PQA_OK) {
        *error = (*device)->context.error;
        pqa_device_close(*device);
        *device = NULL;
    }
    return status;
}

static pqa_status open_board(pqa_device **device, pqa_error *error, const char *name,
                             const pqa_options *given, bool is_udp) {
    pqa_options options;
    pqa_transport *transport = NULL;
    pqa_status status = read_options(&options, error, given);
    if (status == PQA_OK)
        status =
            (is_udp ? pqa_udp_open : pqa_serial_open)(&transport, error, name, options.timeout_ms);
    if (status == PQA_OK)
        status = pqa_device_attach(device, error, transport, given);
    if (status == PQA_OK) {
        (*device)->is_board = true;
        (*device)->cores->is_far = is_udp;
    }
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
        return open_board(device, error, name + strlen("serial:"), options, false);
    if (strncmp(name, "udp:", strlen("udp:")) == 0)
        return open_board(device, error, name + strlen("udp:"), options, true);
    if (strncmp(name, "mmio:", strlen("mmio:")) == 0)
        return pqa_mmio_open_file(device, error, name + strlen("mmio:"), PQA_CHARACTER_DEVICES,
                                  options);
    if (strcmp(name, "cpu") == 0)
        return create(device, error, options, false);
    if (strcmp(name, "sim") == 0 && pqa_sim_is_built())
        return create(device, error, options, true);
    if (strncmp(name, "sim:", strlen("sim:")) == 0 && pqa_sim_is_built())
        return open_one_model(device, error, name + strlen("sim:"), options);
    return PQA_FAIL(error, PQA_ERR_UNKNOWN_DEVICE, "unknown device '%.100s': this build has %s",
                    name,
                    pqa_sim_is_built() ? "sim, cpu, serial:PATH, udp:HOST[:PORT] and mmio:PATH"
                                       : "only cpu, serial:PATH, udp:HOST[:PORT] and mmio:PATH");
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
        core->engine.calls->close(&core->engine);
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
    if (device->context.interrupted)
        return pqa_device_stop(device);
    if (device->message.key)
        return PQA_FAIL(error, PQA_ERR_BUSY, "a message is still open: finish or cancel it first");
    error->text[0] = '\0';
    device->context.report = (pqa_report){0};
    if (!pqa_set_is_known(set))
        return PQA_FAIL(error, PQA_ERR_ARGUMENT,
                        "the set is NULL, or did not come from pqa_set_find() or pqa_set_at()");
    return PQA_OK;
}

pqa_status pqa_device_leave(pqa_device *device, pqa_status status) {
    if (status != PQA_ERR_INTERRUPTED)
        return status;
    pqa_message_cancel(device->message.key);
    for (pqa_core *core = device->cores; core; core = core->next) {
        core->wipe_due |= core->has_worked;
        pqa_core_try_to_settle(core);
    }
    return status;
}

static pqa_core *core_with(const pqa_device *device, const pqa_set *set) {
    pqa_core *core = device->cores;
    while (core && !pqa_core_has_set(core, set))
        core = core->next;
    return core;
}

// Sets *core to NULL if none has the set.
static pqa_status find_core(pqa_device *device, pqa_core **core, const pqa_set *set) {
    const char *model = device->only_model ? device->only_model : set->core;
    const bool may_start = device->simulates && !(device->only_model && device->cores);
    *core = core_with(device, set);
    if (*core || !may_start || !pqa_sim_has_core(model))
        return PQA_OK;
    pqa_transport *transport;
    pqa_status status = pqa_sim_open(&transport, &device->context.error, model, device->trace);
    device->trace = NULL;
    if (status == PQA_OK)
        status = add_core(device, transport);
    *core = core_with(device, set);
    return status;
}

pqa_status pqa_device_choose(pqa_device *device, pqa_engine **engine, const pqa_set *set,
                             unsigned operations) {
    pqa_core *core;
    pqa_status status = find_core(device, &core, set);
    if (status != PQA_OK)
        return status;
    bool needs_a_core = *set->core && operations & pqa_set_entry_of(set)->rtl_operations;
    if (device->is_board && !core && needs_a_core)
        return PQA_FAIL(&device->context.error, PQA_ERR_WRONG_CORE,
                        "wrong bitstream: the board's core lacks %s. Load the %s core with `make "
                        "program CORE=%s`, or use the cpu device",
                        set->name, set->core, set->core);
    unsigned missing = operations & ~(core ? pqa_core_operations(core, set) : 0);
    if (missing && device->flags & PQA_REQUIRE_RTL)
        return PQA_FAIL(&device->context.error, PQA_ERR_NOT_IN_RTL,
                        "RTL is required, but on this device %s of %s would run on the CPU%s%s",
                        pqa_operation_name((pqa_operation)(missing & -missing)), set->name,
                        set->no_core_note ? ": " : "", set->no_core_note ? set->no_core_note : "");
    *engine = missing || !core ? device->cpu : &core->engine;
    return PQA_OK;
}

static pqa_status ask_about(pqa_device *device, pqa_core **core, const pqa_set *set,
                            const void *result) {
    const pqa_status status = pqa_device_enter(device, set);
    if (status == PQA_OK && !result)
        return PQA_FAIL(&device->context.error, PQA_ERR_ARGUMENT, "the result pointer is NULL");
    return status == PQA_OK ? find_core(device, core, set) : status;
}

pqa_status pqa_device_rtl_operations(pqa_device *device, unsigned *operations, const pqa_set *set) {
    pqa_core *core = NULL;
    const pqa_status status = ask_about(device, &core, set, operations);
    if (operations)
        *operations = core ? pqa_core_operations(core, set) : 0;
    return status;
}

pqa_status pqa_device_core_info(pqa_device *device, const pqa_core_info **info,
                                const pqa_set *set) {
    pqa_core *core = NULL;
    const pqa_status status = ask_about(device, &core, set, (const void *)info);
    if (info)
        *info = core ? &core->info : NULL;
    return status;
}

// ---- Settings and results ----

pqa_status pqa_device_zeroise(pqa_device *device) {
    if (!device)
        return PQA_ERR_ARGUMENT;
    pqa_message_cancel(device->message.key);
    device->context.error.text[0] = '\0';
    pqa_status status = PQA_OK;
    for (pqa_core *core = device->cores; core; core = core->next) {
        pqa_status wiped = pqa_core_zeroise(core);
        status = wiped == PQA_OK ? status : wiped;
    }
    return status;
}

void pqa_device_interrupt(pqa_device *device) {
    if (device)
        device->context.interrupted = true;
}

void pqa_device_resume(pqa_device *device) {
    if (device)
        device->context.interrupted = false;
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
