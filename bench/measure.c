// Checks the hardware and the CPU code against the golden model, and times all three.
#include <stdlib.h>
#include <string.h>

#include "device.h"
#include "sets.h"
#include "workload.h"

typedef struct {
    bench_results *results;
    pqa_error *error;
    workload work;
    contender hardware;
    contender cpu;
    uint8_t *expected;
    uint8_t *found;
    double *cpu_samples;
    double *golden_samples;
} trial;

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double bench_median(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, ascending);
    return samples[count / 2];
}

static size_t input_count(const trial *self, const bench_row *row) {
    if (row->batch > 1)
        return 1;
    return row->operation == PQA_OP_KEYGEN ? self->work.keygen_inputs : self->work.other_inputs;
}

static pqa_status run_on(trial *self, const contender *who, const bench_row *row, size_t input) {
    return row->batch > 1 ? workload_run_batch(&self->work, who, row->batch, self->found)
                          : workload_run(&self->work, who, row->operation, input, self->found);
}

static bool run_golden(trial *self, const bench_row *row, size_t input) {
    return row->batch > 1 ? workload_run_golden_batch(&self->work, row->batch, self->expected)
                          : workload_run_golden(&self->work, row->operation, input, self->expected);
}

// The inputs are valid, so a device that finds fault with one is itself at fault.
static pqa_status blame(trial *self, const pqa_device *device, pqa_status status) {
    return PQA_FAIL(self->error, status == PQA_ERR_NOT_IN_RTL ? status : PQA_ERR_DEVICE, "%s: %s",
                    self->work.set->name, pqa_last_error(device));
}

static pqa_status check_one(trial *self, const contender *who, const bench_row *row, size_t input) {
    size_t len = workload_output_bytes(&self->work);
    memset(self->expected, 0, len);
    memset(self->found, 0, len);
    pqa_status status = run_on(self, who, row, input);
    if (status != PQA_OK)
        return blame(self, who->device, status);
    if (run_golden(self, row, input) && memcmp(self->expected, self->found, len) == 0)
        return PQA_OK;
    return PQA_FAIL(self->error, PQA_ERR_DEVICE,
                    "mismatch: %s of %s on %s differs from the golden model at input %zu",
                    pqa_operation_name(row->operation), self->work.set->name,
                    pqa_last_report(who->device)->ran_on == PQA_RAN_ON_RTL ? "rtl" : "cpu", input);
}

static pqa_status count_cycles(trial *self, bench_row *row) {
    double cycles[BENCH_KEYGEN_INPUTS];
    unsigned in_rtl;
    pqa_status asked = pqa_device_rtl_operations(self->hardware.device, &in_rtl, row->set);
    if (asked != PQA_OK)
        return blame(self, self->hardware.device, asked);
    if (!(in_rtl & row->operation))
        return PQA_OK;
    const pqa_report *report = pqa_last_report(self->hardware.device);
    for (size_t input = 0; input < input_count(self, row); input++) {
        pqa_status status = check_one(self, &self->hardware, row, input);
        if (status != PQA_OK)
            return status;
        cycles[input] = (double)report->cycles / (double)row->batch;
        self->results->rtl_checks += row->batch;
    }
    row->in_rtl = true;
    row->cycles = bench_median(cycles, input_count(self, row));
    row->key_load_cycles = (double)report->key_load_cycles;
    return PQA_OK;
}

// The two take turns, so that a change in the machine's speed meets both. A short operation is
// timed over all its inputs at once, which spreads the cost of reading the counter.
static void count_ticks(trial *self, bench_row *row) {
    bool is_keygen = row->operation == PQA_OP_KEYGEN;
    size_t calls = is_keygen ? 1 : input_count(self, row);
    size_t runs = self->results->runs;
    if (is_keygen && input_count(self, row) == BENCH_LARGE_KEYGEN_INPUTS &&
        runs > BENCH_LARGE_KEYGEN_INPUTS)
        runs = BENCH_LARGE_KEYGEN_INPUTS;
    for (size_t run = 0, next = 0; run < runs; run++) {
        size_t first = next;
        next = first + calls < input_count(self, row) ? first + calls : 0;
        uint64_t start = bench_ticks();
        for (size_t input = first; input < first + calls; input++)
            run_on(self, &self->cpu, row, input);
        uint64_t middle = bench_ticks();
        for (size_t input = first; input < first + calls; input++)
            run_golden(self, row, input);
        uint64_t end = bench_ticks();
        self->cpu_samples[run] = (double)(middle - start) / (double)(calls * row->batch);
        self->golden_samples[run] = (double)(end - middle) / (double)(calls * row->batch);
    }
    row->cpu_ticks = bench_median(self->cpu_samples, runs);
    row->golden_ticks = bench_median(self->golden_samples, runs);
}

static pqa_status measure_row(trial *self, pqa_operation operation, size_t batch) {
    bench_row *row = &self->results->rows[self->results->row_count++];
    *row = (bench_row){.set = self->work.set, .operation = operation, .batch = batch};
    pqa_status status = count_cycles(self, row);
    row->core = pqa_device_core_of(self->hardware.device, row->set);
    // This also warms the caches, and shows that the calls about to be timed succeed.
    for (size_t input = 0; status == PQA_OK && input < input_count(self, row); input++)
        status = check_one(self, &self->cpu, row, input);
    if (status == PQA_OK)
        count_ticks(self, row);
    return status;
}

static pqa_status measure_rows(trial *self, pqa_device *hardware, pqa_device *cpu) {
    pqa_status status = contender_enter(&self->hardware, hardware, &self->work);
    if (status != PQA_OK)
        return blame(self, hardware, status);
    status = contender_enter(&self->cpu, cpu, &self->work);
    if (status != PQA_OK)
        return blame(self, cpu, status);
    for (unsigned left = self->work.set->operations; left && status == PQA_OK; left &= left - 1)
        status = measure_row(self, (pqa_operation)(left & -left), 1);
    size_t batch = pqa_set_entry_of(self->work.set)->kdi_batch;
    if (status == PQA_OK && batch > 1 && self->work.set->operations & PQA_OP_ENCAPS)
        status = measure_row(self, PQA_OP_ENCAPS, batch);
    return status;
}

pqa_status bench_measure_set(bench_results *results, pqa_error *error, pqa_device *hardware,
                             const pqa_set *set) {
    trial self = {.results = results, .error = error};
    bool ready = workload_make(&self.work, set);
    self.expected = malloc(workload_output_bytes(&self.work));
    self.found = malloc(workload_output_bytes(&self.work));
    self.cpu_samples = calloc(results->runs, sizeof(double));
    self.golden_samples = calloc(results->runs, sizeof(double));

    pqa_options options = PQA_OPTIONS_INIT;
    options.flags = results->portable ? PQA_PORTABLE_CPU : 0;
    pqa_device *cpu = NULL;
    pqa_status status = pqa_device_open(&cpu, error->text, sizeof error->text, "cpu", &options);
    if (!ready || !self.expected || !self.found || !self.cpu_samples || !self.golden_samples)
        status = PQA_FAIL(error, PQA_ERR_SYSTEM, "could not prepare the inputs of %s", set->name);
    if (status == PQA_OK)
        status = measure_rows(&self, hardware, cpu);

    contender_leave(&self.hardware);
    contender_leave(&self.cpu);
    pqa_device_close(cpu);
    workload_free(&self.work);
    free(self.expected);
    free(self.found);
    free(self.cpu_samples);
    free(self.golden_samples);
    return status;
}
