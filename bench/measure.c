// Checks the hardware and the CPU code against the golden model, and times all three.
#include <stdlib.h>

#include "checked.h"
#include "device.h"
#include "sets.h"

typedef struct {
    bench_results *results;
    pqa_error *error;
    workload work;
    contender hardware;
    contender cpu;
    uint8_t *out;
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
    return row->batch > 1 ? 1 : workload_inputs(&self->work, row->operation);
}

static workload_call call_of(const bench_row *row, size_t input) {
    return (workload_call){row->operation, input, row->batch};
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
            workload_call_on(&self->work, &self->cpu, call_of(row, input), self->out);
        uint64_t middle = bench_ticks();
        for (size_t input = first; input < first + calls; input++)
            workload_call_golden(&self->work, call_of(row, input), self->out);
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
    pqa_status status = bench_count_cycles(self->error, &self->work, &self->hardware, row);
    self->results->rtl_checks += row->in_rtl ? input_count(self, row) * batch : 0;
    // This also warms the caches, and shows that the calls about to be timed succeed.
    for (size_t input = 0; status == PQA_OK && input < input_count(self, row); input++)
        status = bench_check(self->error, &self->work, &self->cpu, 1, call_of(row, input));
    if (status == PQA_OK)
        count_ticks(self, row);
    return status;
}

static pqa_status measure_rows(trial *self, pqa_device *hardware, pqa_device *cpu) {
    pqa_status status = contender_enter(&self->hardware, hardware, &self->work);
    if (status != PQA_OK)
        return bench_blame(self->error, self->work.set, hardware, status);
    status = contender_enter(&self->cpu, cpu, &self->work);
    if (status != PQA_OK)
        return bench_blame(self->error, self->work.set, cpu, status);
    for (unsigned left = self->work.set->operations; left && status == PQA_OK; left &= left - 1)
        status = measure_row(self, (pqa_operation)(left & -left), 1);
    // A streamed key's largest batch, after one of half that.
    size_t most = pqa_set_entry_of(self->work.set)->kdi_batch;
    for (size_t batch = most / 2; batch > 1 && batch <= most && status == PQA_OK; batch *= 2)
        status = measure_row(self, PQA_OP_ENCAPS, batch);
    return status;
}

pqa_status bench_measure_set(bench_results *results, pqa_error *error, pqa_device *hardware,
                             const pqa_set *set) {
    trial self = {.results = results, .error = error};
    bool ready = workload_make(&self.work, set);
    // A streamed key is far larger than the outputs of its batch.
    self.out = malloc(workload_output_bytes(&self.work));
    self.cpu_samples = calloc(results->runs, sizeof(double));
    self.golden_samples = calloc(results->runs, sizeof(double));

    pqa_options options = PQA_OPTIONS_INIT;
    options.flags = results->portable ? PQA_PORTABLE_CPU : 0;
    pqa_device *cpu = NULL;
    pqa_status status = pqa_device_open(&cpu, error->text, sizeof error->text, "cpu", &options);
    if (!ready || !self.out || !self.cpu_samples || !self.golden_samples)
        status = PQA_FAIL(error, PQA_ERR_SYSTEM, "could not prepare the inputs of %s", set->name);
    if (status == PQA_OK)
        status = measure_rows(&self, hardware, cpu);

    contender_leave(&self.hardware);
    contender_leave(&self.cpu);
    pqa_device_close(cpu);
    workload_free(&self.work);
    free(self.out);
    free(self.cpu_samples);
    free(self.golden_samples);
    return status;
}
