#include "study.h"

#include <immintrin.h>
#include <string.h>

#include "cpu/gf31/kernels.h"
#include "measure/figures.h"
#include "measure/machine.h"
#include "print/busy.h"

enum { LABEL_WIDTH = 38, COLUMN_WIDTH = 12 };

// An experiment checks its own results, after the race.
static bool run_rival(const race_task *task, size_t turn) {
    const study_rival *rival = task->context;
    (void)turn;
    rival->run(rival->context);
    return true;
}

void study_time(study *self, study_rival *rivals, size_t count, size_t most_runs) {
    race *contest = self->race;
    race_task task = {.items = 1, .share = 1, .most_runs = most_runs, .call = run_rival};
    contest->task_count = 0;
    for (size_t i = 0; i < count && self->status == PQA_OK; i++) {
        task.context = &rivals[i];
        self->status = race_enter(contest, task);
    }
    if (self->status == PQA_OK)
        self->status = race_run(contest);
    for (size_t i = 0; i < count && self->status == PQA_OK; i++)
        rivals[i].cycles = contest->tasks[i].median_ticks * contest->cycles_per_tick;
}

__attribute__((target("avx2"))) void study_read(uint8_t out[32], const uint8_t *key, size_t len) {
    const __m256i *vectors = (const __m256i *)key;
    __m256i sums[4] = {{0}};
    const __m256i *end = vectors + len / sizeof sums * 4;
    for (; vectors < end; vectors += 4) {
        sums[0] ^= vectors[0];
        sums[1] ^= vectors[1];
        sums[2] ^= vectors[2];
        sums[3] ^= vectors[3];
    }
    _mm256_storeu_si256((__m256i *)out, sums[0] ^ sums[1] ^ sums[2] ^ sums[3]);
}

double study_quoted(const char *set, const char *operation) {
    const bench_published *figure = bench_find_published(set, operation);
    return figure ? figure->cycles : 0;
}

void study_begin_table(study *self, const char *name, const char *title,
                       const char *const *columns) {
    self->columns = columns;
    self->table = name;
    if (self->as_json) {
        self->tables = bench_json_merge(self->tables, json_pack("{s[]}", name));
        return;
    }
    printf("\n%s\n%*s", title, LABEL_WIDTH, "");
    for (; *columns; columns++)
        printf(" %*s", COLUMN_WIDTH, *columns);
    putchar('\n');
}

static bool is_verdict(const char *column) {
    return strcmp(column, "met") == 0;
}

static void print_value(const char *column, double value) {
    if (value == 0)
        printf(" %*s", COLUMN_WIDTH, "-");
    else if (is_verdict(column))
        printf(" %*s", COLUMN_WIDTH, value > 0 ? "yes" : "NO");
    else
        printf(" %*.*f", COLUMN_WIDTH, (value < 10) + (value < 10000), value);
}

static void add_json_row(study *self, const char *subject, const char *what, const double *values) {
    json_t *row = json_pack("{ss ss}", "subject", subject, "what", what);
    for (size_t i = 0; self->columns[i]; i++) {
        json_t *cell = is_verdict(self->columns[i]) && values[i] != 0
                           ? json_boolean(values[i] > 0)
                           : bench_json_figure(values[i]);
        row = bench_json_merge(row, json_pack("{so}", self->columns[i], cell));
    }
    if (json_array_append_new(json_object_get(self->tables, self->table), row) != 0)
        self->status = PQA_FAIL_MEMORY(self->error);
}

void study_row(study *self, const char *subject, const char *what, const double *values) {
    if (self->status != PQA_OK)
        return;
    if (self->as_json) {
        add_json_row(self, subject, what, values);
        return;
    }
    printf("%-8s %-*s", subject, LABEL_WIDTH - 9, what);
    for (size_t i = 0; self->columns[i]; i++)
        print_value(self->columns[i], values[i]);
    putchar('\n');
    fflush(stdout);
}

static void print_method(const race *contest, const pqa_set *smes) {
    printf("%s is %s: %s.\n"
           "Measured on %s, one thread, gcc %s: medians of up to %zu timings with warm caches.\n"
           "Cycles are core cycles, estimated from rdtsc and a chain of additions.\n"
           "Keys are already loaded, and making the coins is not included. `paper` is quoted from\n"
           "bench/published.csv: an Intel Core i7-4790 at 3600 MHz, hashing with SHA-1, not "
           "SHA-256.\n",
           smes->scheme, pqa_security_label(smes->security), smes->security_note,
           bench_name_cpu().text, __VERSION__, contest->runs);
}

static json_t *describe_method(const race *contest, const pqa_set *smes) {
    // clang-format off
    return json_pack("{ss ss ss si so}",
        "op", "bench",
        "ran_on", "cpu",
        "security", pqa_security_label(smes->security),
        "runs", (int)contest->runs,
        "cpu", bench_json_with_load(json_pack("{ss so ss}",
            "name", bench_name_cpu().text,
            "estimated_mhz", bench_json_whole(contest->ticks_per_us * contest->cycles_per_tick),
            "compiler", "gcc " __VERSION__), contest->load));
    // clang-format on
}

pqa_status study_smes(race *contest, bool as_json) {
    if (!pqa_gf31_avx2())
        return PQA_FAIL(&contest->error, PQA_ERR_UNSUPPORTED,
                        "the experiments need AVX2, which this CPU lacks");
    pqa_status (*const experiments[])(study *) = {study_field, study_sweep, study_scheme};
    const pqa_set *smes = pqa_set_find("smes-80");
    study self = {
        .race = contest, .error = &contest->error, .as_json = as_json, .tables = json_object()};
    if (!as_json)
        print_method(contest, smes);
    for (size_t i = 0; i < sizeof experiments / sizeof *experiments && self.status == PQA_OK; i++) {
        const pqa_status status = experiments[i](&self);
        self.status = self.status == PQA_OK ? status : self.status;
    }
    if (self.status == PQA_OK && as_json)
        return bench_json_print(self.error,
                                bench_json_merge(describe_method(contest, smes), self.tables));
    json_decref(self.tables);
    return self.status;
}
