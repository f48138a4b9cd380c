// The benchmark behind `pqaccel bench`, `make demo` and `make bench`. docs/performance/method.md
// gives the method.
#include <string.h>

#include "options.h"
#include "print/busy.h"
#include "print/print.h"
#include "study/study.h"

// As the command's.
enum { EXIT_DONE = 0, EXIT_USAGE = 2, EXIT_DEVICE = 3 };

typedef struct {
    bench_options options;
    benchmark bench;
    loaded_peer peers[MOST_PEERS];
} program;

static bool is_known(const program *self, const char *name) {
    for (size_t peer = 0; peer < self->options.peer_count; peer++)
        for (size_t i = 0; i < self->peers[peer].set_count; i++)
            if (strcmp(self->peers[peer].sets[i].about.name, name) == 0)
                return true;
    const pqa_set *ours = pqa_set_find(name);
    return ours && strcmp(ours->name, name) == 0;
}

static bool is_chosen(const bench_options *options, const char *name) {
    bool found = options->set_count == 0;
    for (size_t i = 0; i < options->set_count; i++)
        found |= strcmp(options->sets[i], name) == 0;
    return found;
}

static pqa_status load_peers(program *self) {
    const bench_options *options = &self->options;
    pqa_status status = PQA_OK;
    for (size_t i = 0; i < options->peer_count && status == PQA_OK; i++)
        status = load_peer(&self->bench.race, &self->peers[i], options->peers[i]);
    for (size_t i = 0; i < options->set_count && status == PQA_OK; i++)
        if (!is_known(self, options->sets[i]))
            status =
                PQA_FAIL(&self->bench.race.error, PQA_ERR_ARGUMENT,
                         "neither pqaccel nor a loaded peer has the set '%s'", options->sets[i]);
    return status;
}

// In the order in which they were named.
static pqa_status enter_our_sets(program *self) {
    const bench_options *options = &self->options;
    pqa_status status = PQA_OK;
    for (size_t i = 0; options->set_count == 0 && pqa_set_at(i) && status == PQA_OK; i++)
        status = enter_our_set(&self->bench, pqa_set_at(i));
    for (size_t i = 0; i < options->set_count && status == PQA_OK; i++)
        if (pqa_set_find(options->sets[i]))
            status = enter_our_set(&self->bench, pqa_set_find(options->sets[i]));
    return status;
}

static pqa_status enter_peers(program *self) {
    pqa_status status = PQA_OK;
    for (const loaded_peer *next = self->peers; next < self->peers + self->options.peer_count;
         next++)
        for (size_t i = 0; i < next->set_count && status == PQA_OK; i++)
            if (is_chosen(&self->options, next->sets[i].about.name))
                status = enter_peer_set(&self->bench.race, next->code, &next->sets[i]);
    return status;
}

static pqa_status measure(program *self) {
    const bench_options *options = &self->options;
    benchmark *bench = &self->bench;
    bench->counts_cycles = options->job != JOB_TIMES;
    bench->times_cpu = options->job != JOB_CYCLES;
    bench->is_portable = options->device_options.flags & PQA_PORTABLE_CPU;
    bench->is_for_report = options->job == JOB_CYCLES || options->job == JOB_TIMES;
    pqa_status status = load_peers(self);
    if (status == PQA_OK)
        status = bench_open_device(&bench->race.error, &bench->hardware, options->device,
                                   options->device_options);
    if (status == PQA_OK)
        status = enter_our_sets(self);
    if (status == PQA_OK)
        status = enter_peers(self);
    return status == PQA_OK ? race_run(&bench->race) : status;
}

static pqa_status print(program *self) {
    benchmark *bench = &self->bench;
    if (self->options.job == JOB_CYCLES)
        return bench_print_cycle_records(bench);
    if (self->options.job == JOB_TIMES)
        return bench_print_time_records(bench, self->peers, self->options.peer_count);
    if (self->options.as_json)
        return bench_print_json(bench);
    if (self->options.job == JOB_VERDICT)
        bench_print_verdict(bench);
    else
        bench_print_tables(bench);
    return PQA_OK;
}

static pqa_status run(program *self) {
    race *contest = &self->bench.race;
    contest->runs = self->options.runs;
    contest->seconds = self->options.seconds;
    race_calibrate(contest);
    const bench_job job = self->options.job;
    const bool as_json = self->options.as_json;
    pqa_status status = job == JOB_STUDY ? study_smes(contest, as_json) : measure(self);
    if (status == PQA_OK && job != JOB_STUDY)
        status = print(self);
    if (status == PQA_OK && !as_json && job != JOB_CYCLES && job != JOB_TIMES)
        bench_print_load_warning(contest->load);
    return status;
}

int main(int argc, char **argv) {
    static program self;
    pqa_error *error = &self.bench.race.error;
    pqa_status status = read_options(error, &self.options, argc, argv);
    if (status == PQA_OK)
        status = run(&self);
    pqa_device_close(self.bench.hardware);
    if (status == PQA_OK && (fflush(stdout) != 0 || ferror(stdout)))
        status = PQA_FAIL(error, PQA_ERR_STREAM, "cannot write to standard output");
    if (status == PQA_OK)
        return EXIT_DONE;
    race_progress("%s", "");
    fprintf(stderr, "pqaccel: %s\n", error->text);
    const bool is_a_fault = status == PQA_ERR_DEVICE || status == PQA_ERR_SYSTEM;
    return is_a_fault ? EXIT_DEVICE : EXIT_USAGE;
}
