// Checks the hardware and the CPU code against the golden model, and times all three.
#include <stdlib.h>
#include <string.h>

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

static double median(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, ascending);
    return samples[count / 2];
}

static size_t input_count(pqa_operation operation) {
    return operation == PQA_OP_KEYGEN ? BENCH_KEYGEN_INPUTS : BENCH_OTHER_INPUTS;
}

// The inputs are valid, so a device that finds fault with one is itself at fault.
static pqa_status blame(trial *self, const pqa_device *device, pqa_status status) {
    return PQA_FAIL(self->error, status == PQA_ERR_NOT_IN_RTL ? status : PQA_ERR_DEVICE, "%s: %s",
                    self->work.set->name, pqa_last_error(device));
}

static pqa_status check_one(trial *self, const contender *who, pqa_operation operation,
                            size_t input) {
    size_t len = workload_output_bytes(&self->work);
    memset(self->expected, 0, len);
    memset(self->found, 0, len);
    pqa_status status = workload_run(&self->work, who, operation, input, self->found);
    if (status != PQA_OK)
        return blame(self, who->device, status);
    if (workload_run_golden(&self->work, operation, input, self->expected) &&
        memcmp(self->expected, self->found, len) == 0)
        return PQA_OK;
    return PQA_FAIL(self->error, PQA_ERR_DEVICE,
                    "mismatch: %s of %s on %s differs from the golden model at input %zu",
                    pqa_operation_name(operation), self->work.set->name,
                    pqa_last_report(who->device)->ran_on == PQA_RAN_ON_RTL ? "rtl" : "cpu", input);
}

static pqa_status count_cycles(trial *self, bench_row *row) {
    double cycles[BENCH_KEYGEN_INPUTS];
    const pqa_report *report = pqa_last_report(self->hardware.device);
    for (size_t input = 0; input < input_count(row->operation); input++) {
        pqa_status status = check_one(self, &self->hardware, row->operation, input);
        if (status != PQA_OK || report->ran_on != PQA_RAN_ON_RTL)
            return status;
        cycles[input] = (double)report->cycles;
        self->results->rtl_checks++;
    }
    row->in_rtl = true;
    row->cycles = median(cycles, input_count(row->operation));
    row->key_load_cycles = (double)report->key_load_cycles;
    return PQA_OK;
}

// The two take turns, so that a change in the machine's speed meets both. A short operation is
// timed over all its inputs at once, which spreads the cost of reading the counter.
static void count_ticks(trial *self, bench_row *row) {
    pqa_operation operation = row->operation;
    size_t calls = operation == PQA_OP_KEYGEN ? 1 : input_count(operation);
    for (size_t run = 0; run < self->results->runs; run++) {
        size_t first = run * calls % input_count(operation);
        uint64_t start = bench_ticks();
        for (size_t input = first; input < first + calls; input++)
            workload_run(&self->work, &self->cpu, operation, input, self->found);
        uint64_t middle = bench_ticks();
        for (size_t input = first; input < first + calls; input++)
            workload_run_golden(&self->work, operation, input, self->expected);
        uint64_t end = bench_ticks();
        self->cpu_samples[run] = (double)(middle - start) / (double)calls;
        self->golden_samples[run] = (double)(end - middle) / (double)calls;
    }
    row->cpu_ticks = median(self->cpu_samples, self->results->runs);
    row->golden_ticks = median(self->golden_samples, self->results->runs);
}

static pqa_status measure_row(trial *self, pqa_operation operation) {
    bench_row *row = &self->results->rows[self->results->row_count++];
    *row = (bench_row){.set = self->work.set, .operation = operation};
    pqa_status status = count_cycles(self, row);
    // This also warms the caches, and shows that the calls about to be timed succeed.
    for (size_t input = 0; status == PQA_OK && input < input_count(operation); input++)
        status = check_one(self, &self->cpu, operation, input);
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
        status = measure_row(self, (pqa_operation)(left & -left));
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
