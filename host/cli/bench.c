// `bench`: measures each set, then prints one report.
#include "bench.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "session.h"

enum { DEFAULT_RUNS = 201 };

static int measure(bench_results *results, const arguments *args, pqa_device *hardware,
                   size_t set_count) {
    bool shows_progress = isatty(STDERR_FILENO);
    pqa_error error;
    pqa_status status = PQA_OK;
    for (size_t i = 0; i < set_count && status == PQA_OK; i++) {
        if (shows_progress)
            fprintf(stderr, "measuring %s (%zu of %zu)", chosen_set(args, i)->name, i + 1,
                    set_count);
        status = bench_measure_set(results, &error, hardware, chosen_set(args, i));
        if (shows_progress)
            fputs("\r\033[K", stderr);
    }
    return status == PQA_OK ? EXIT_DONE : COMPLAIN(exit_status_of(status), "%s", error.text);
}

static int study_smes(const arguments *args) {
    const char *device = args->values[OPT_DEVICE];
    if (args->set_count > 0 || args->values[OPT_PORTABLE] || args->values[OPT_REQUIRE_RTL] ||
        (device && strcmp(device, "cpu") != 0))
        return COMPLAIN(EXIT_USAGE, "--smes-cpu always runs all three sets on the CPU, both ways: "
                                    "it takes only --runs and --json");
    pqa_error error;
    pqa_status status = bench_study_smes(&error, args->runs ? args->runs : DEFAULT_RUNS,
                                         args->values[OPT_JSON] != NULL);
    return status == PQA_OK ? EXIT_DONE : COMPLAIN(exit_status_of(status), "%s", error.text);
}

int run_bench(const arguments *args) {
    if (args->values[OPT_SMES_CPU])
        return study_smes(args);
    if (cycles_include_waits(args))
        return COMPLAIN(EXIT_USAGE, "bench needs the sim or cpu device. This one's cycles include "
                                    "waits for the host, and its clock is not the routed one");
    size_t set_count = 0;
    while (chosen_set(args, set_count))
        set_count++;
    bench_results results = {
        .runs = args->runs ? args->runs : DEFAULT_RUNS,
        .portable = args->values[OPT_PORTABLE] != NULL,
        .ticks_per_us = bench_ticks_per_us(),
        .rows = calloc(set_count * BENCH_ROWS_PER_SET + 1, sizeof(bench_row)),
    };
    if (!results.rows)
        return COMPLAIN(EXIT_DEVICE, "out of memory");

    session self;
    int status = session_open(&self, args);
    if (status == EXIT_DONE)
        status = measure(&results, args, self.device, set_count);
    status = session_close(&self, status);
    if (status == EXIT_DONE && args->values[OPT_JSON])
        bench_print_json(&results);
    else if (status == EXIT_DONE)
        bench_print_tables(&results);
    free(results.rows);
    return status;
}
