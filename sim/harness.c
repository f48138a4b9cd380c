// Plays the host's side of a simulated core's streams, a clock cycle at a time.
//
// The clock runs only inside `exchange`, which returns as soon as the driver has a lane to refill.
// So the core never waits for the host, and its cycle counts are those of a host that never stalls.
#include <limits.h>
#include <sys/random.h>

#include "model.h"
#include "sim.h"
#include "wipe.h"

// PQA_SIM_CORES(X) comes from sim.mk, with one X(name) for each rtl/name/sources.f.
#define DECLARE(core) extern const pqa_model_calls pqa_model_##core;
#define LIST(core) &pqa_model_##core,
PQA_SIM_CORES(DECLARE)
static const pqa_model_calls *const models[] = {PQA_SIM_CORES(LIST) NULL};

enum {
    RESET_CYCLES = 4,
    // A registered `busy` shows a signal within this many cycles.
    SIGNAL_CYCLES = 4,
    // Well inside PQA_EXCHANGE_MS, even with a waveform.
    EXCHANGE_CYCLES = 256,
};

typedef struct {
    pqa_transport transport;
    const pqa_model_calls *calls;
    void *model;
    pqa_pins pins;
    pqa_sim_faults faults;
    bool frozen;
    uint64_t cycles;
} harness;

// Knuth's 64-bit linear congruential generator, of which the high bits are good.
static uint64_t next_random(harness *self) {
    return self->faults.seed = self->faults.seed * 6364136223846793005u + 1442695040888963407u;
}

static bool stalls(harness *self, unsigned stream) {
    if (self->faults.stall_percent == 0 || self->faults.steady_streams >> stream & 1)
        return false;
    return (next_random(self) >> 33) % 100 < self->faults.stall_percent;
}

static void drive(harness *self, unsigned stream, const pqa_lane *lane) {
    pqa_stream_pins *pins = &self->pins.streams[stream];
    bool has_word = lane->moved < lane->count;
    if (!pqa_stream_is_input(stream)) {
        pins->ready = has_word && !lane->last && !stalls(self, stream);
        return;
    }
    // An offer holds until it is taken.
    if (!has_word || (!pins->valid && stalls(self, stream))) {
        uint64_t noise = self->faults.noise ? next_random(self) : 0;
        *pins = (pqa_stream_pins){.data = noise, .high_data = noise, .last = noise >> 63};
        return;
    }
    pins->valid = true;
    pins->data = pqa_lane_word(lane, lane->moved);
    pins->high_data = stream == PQA_KDI ? pqa_lane_word(lane, lane->moved + 1) : 0;
    pins->last = lane->last && lane->moved + pqa_stream_words(stream) == lane->count;
}

static bool tick(harness *self, pqa_error *error) {
    self->cycles++;
    return self->calls->cycle(self->model, &self->pins, error);
}

// Returns whether the lane now needs the driver.
static bool collect(harness *self, unsigned stream, pqa_lane *lane) {
    pqa_stream_pins *pins = &self->pins.streams[stream];
    if (!pins->valid || !pins->ready)
        return false;
    if (pqa_stream_is_input(stream)) {
        *pins = (pqa_stream_pins){0};
        lane->moved += pqa_stream_words(stream);
        return lane->moved == lane->count;
    }
    pqa_lane_set_word(lane, lane->moved++, pins->data);
    lane->last = pins->last;
    return lane->last || lane->moved == lane->count;
}

static pqa_status exchange(pqa_transport *transport, pqa_lane lanes[PQA_STREAMS],
                           pqa_core_state *state, pqa_error *error) {
    harness *self = (harness *)transport;
    const pqa_stream_pins *pins = self->pins.streams;
    bool stop = false;
    for (unsigned cycle = 0; cycle < EXCHANGE_CYCLES && !stop && !self->frozen; cycle++) {
        for (unsigned stream = 0; stream < PQA_STREAMS; stream++)
            drive(self, stream, &lanes[stream]);
        if (!tick(self, error))
            return PQA_ERR_DEVICE;
        bool idle = !self->pins.busy && !pins[PQA_PDO].valid && !pins[PQA_SDO].valid;
        stop = idle && lanes[PQA_PDI].count == 0; // the driver is only waiting for that
        for (unsigned stream = 0; stream < PQA_STREAMS; stream++)
            stop |= collect(self, stream, &lanes[stream]);
        if (self->faults.freeze_after > 0)
            self->frozen = --self->faults.freeze_after == 0;
    }
    *state = self->pins.busy || self->frozen ? PQA_CORE_IS_BUSY : PQA_CORE_IS_IDLE;
    return PQA_OK;
}

// Runs the clock with every stream at rest.
static pqa_status hold(harness *self, pqa_pins inputs, unsigned cycles, pqa_error *error) {
    self->pins = inputs;
    for (unsigned cycle = 0; cycle < cycles && !self->frozen; cycle++)
        if (!tick(self, error))
            return PQA_ERR_DEVICE;
    return PQA_OK;
}

static pqa_status raise_once(harness *self, pqa_pins raised, pqa_error *error) {
    self->frozen = self->frozen && !self->faults.thaw_on_signal;
    pqa_status status = hold(self, raised, 1, error);
    return status == PQA_OK ? hold(self, (pqa_pins){0}, SIGNAL_CYCLES, error) : status;
}

static pqa_status pulse(pqa_transport *transport, pqa_signal signal, pqa_error *error) {
    const pqa_pins raised = {.abort = signal == PQA_SIGNAL_ABORT,
                             .zeroise = signal == PQA_SIGNAL_ZEROISE};
    return raise_once((harness *)transport, raised, error);
}

static void close_harness(pqa_transport *transport) {
    harness *self = (harness *)transport;
    if (self->model)
        self->calls->destroy(self->model);
    pqa_clear_and_free(self, sizeof *self);
}

static const pqa_model_calls *find_model(const char *core) {
    const pqa_model_calls *const *model = models;
    while (*model && strcmp((*model)->core, core) != 0)
        model++;
    return *model;
}

bool pqa_sim_is_built(void) {
    return true;
}

bool pqa_sim_has_core(const char *core) {
    return find_model(core) != NULL;
}

const char *pqa_sim_find_core(pqa_error *error, const char *core) {
    const pqa_model_calls *found = find_model(core);
    if (found)
        return found->core;
    char *text = error->text;
    size_t len = (size_t)snprintf(text, sizeof error->text, "unknown core '%.50s': sim has", core);
    for (size_t i = 0; models[i] && len < sizeof error->text; i++)
        len += (size_t)snprintf(text + len, sizeof error->text - len, "%s %s", i ? "," : "",
                                models[i]->core);
    return NULL;
}

pqa_status pqa_sim_open(pqa_transport **transport, pqa_error *error, const char *core,
                        FILE *trace) {
    unsigned seed;
    if (getrandom(&seed, sizeof seed, 0) != sizeof seed)
        return PQA_FAIL(error, PQA_ERR_SYSTEM, "the operating system gave no random bytes");
    return pqa_sim_open_seeded(transport, error, core, trace, seed);
}

pqa_status pqa_sim_open_seeded(pqa_transport **transport, pqa_error *error, const char *core,
                               FILE *trace, unsigned seed) {
    const pqa_model_calls *calls = find_model(core);
    if (!calls)
        return PQA_FAIL(error, PQA_ERR_UNKNOWN_DEVICE, "this build cannot simulate %s", core);
    harness *self = malloc(sizeof *self);
    if (!self)
        return PQA_FAIL_MEMORY(error);

    *self = (harness){.transport = {exchange, pulse, close_harness}, .calls = calls};
    self->model = calls->create((int)(seed % INT_MAX) + 1, trace, error);
    pqa_status status =
        self->model ? hold(self, (pqa_pins){.reset = true}, RESET_CYCLES, error) : PQA_ERR_DEVICE;
    if (status == PQA_OK)
        status = hold(self, (pqa_pins){0}, SIGNAL_CYCLES, error);
    if (status == PQA_OK)
        *transport = &self->transport;
    else
        close_harness((pqa_transport *)self);
    return status;
}

void pqa_sim_set_faults(pqa_transport *transport, pqa_sim_faults faults) {
    harness *self = (harness *)transport;
    self->faults = faults;
    self->frozen = false;
}

pqa_status pqa_sim_reset(pqa_transport *transport, pqa_error *error) {
    return raise_once((harness *)transport, (pqa_pins){.reset = true}, error);
}

uint64_t pqa_sim_cycles(const pqa_transport *transport) {
    return ((const harness *)transport)->cycles;
}
