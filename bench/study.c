#include "study.h"

#include <immintrin.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cpu/gf31/kernels.h"

enum { LABEL_WIDTH = 38, COLUMN_WIDTH = 12 };

// An interruption can only make the clock look slow, and so a rival fast: the best of a few is
// used.
static double cycles_per_tick(void) {
    double best = 0;
    for (int i = 0; i < 3; i++) {
        double estimate = bench_cycles_per_tick();
        best = estimate > best ? estimate : best;
    }
    return best;
}

static double thread_us(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec * 1e6 + (double)used.tv_nsec / 1e3;
}

// The thread's own time is coarser, so it is the smaller only if another process took a turn.
static double ticks_of(const study *self, const study_rival *rival) {
    double start_us = thread_us();
    uint64_t start = bench_ticks();
    rival->run(rival->context);
    double ticks = (double)(bench_ticks() - start);
    double own_ticks = (thread_us() - start_us) * self->ticks_per_us;
    return own_ticks < ticks ? own_ticks : ticks;
}

void study_time(study *self, study_rival *rivals, size_t count, unsigned most_runs) {
    size_t runs = self->runs < most_runs ? self->runs : most_runs;
    for (size_t run = 0; run < runs; run++) {
        double rate = cycles_per_tick();
        for (size_t i = 0; i < count; i++) {
            rivals[i].run(rivals[i].context);
            self->samples[i * runs + run] = ticks_of(self, &rivals[i]) * rate;
        }
    }
    for (size_t i = 0; i < count; i++)
        rivals[i].cycles = bench_median(self->samples + i * runs, runs);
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
    self->rows = 0;
    if (self->as_json) {
        printf("%s,\n \"%s\": [", self->tables++ ? "]" : "", name);
        return;
    }
    printf("\n%s\n%*s", title, LABEL_WIDTH, "");
    for (; *columns; columns++)
        printf(" %*s", COLUMN_WIDTH, *columns);
    putchar('\n');
}

static void print_value(const study *self, const char *column, double value) {
    char text[32];
    if (value == 0)
        snprintf(text, sizeof text, "%s", self->as_json ? "null" : "-");
    else if (strcmp(column, "met") == 0 && self->as_json)
        snprintf(text, sizeof text, "%s", value > 0 ? "true" : "false");
    else if (strcmp(column, "met") == 0)
        snprintf(text, sizeof text, "%s", value > 0 ? "yes" : "NO");
    else
        snprintf(text, sizeof text, "%.*f",
                 self->as_json   ? 4
                 : value < 10    ? 2
                 : value < 10000 ? 1
                                 : 0,
                 value);
    if (self->as_json)
        printf(", \"%s\": %s", column, text);
    else
        printf(" %*s", COLUMN_WIDTH, text);
}

void study_row(study *self, const char *subject, const char *what, const double *values) {
    if (self->as_json)
        printf("%s\n  {\"subject\": \"%s\", \"what\": \"%s\"", self->rows++ ? "," : "", subject,
               what);
    else
        printf("%-8s %-*s", subject, LABEL_WIDTH - 9, what);
    for (size_t i = 0; self->columns[i]; i++)
        print_value(self, self->columns[i], values[i]);
    putchar(self->as_json ? '}' : '\n');
    fflush(stdout);
}

static void print_method(const study *self) {
    double mhz = self->ticks_per_us * cycles_per_tick();
    if (self->as_json) {
        printf("{\"op\": \"bench\", \"ran_on\": \"cpu\", \"runs\": %u, \"cpu\": {\"name\": \"%s\", "
               "\"estimated_mhz\": %.0f, "
               "\"compiler\": \"gcc %s\"}",
               self->runs, bench_name_cpu().text, mhz, __VERSION__);
        return;
    }
    printf("Measured on %s, one thread, gcc %s: medians of up to %u timings with warm caches.\n"
           "Cycles are core cycles, estimated from rdtsc and a chain of additions (now %.0f MHz).\n"
           "Keys are already loaded, and making the coins is not included. `paper` is quoted from\n"
           "bench/published.csv: an Intel Core i7-4790 at 3600 MHz, hashing with SHA-1, not "
           "SHA-256.\n",
           bench_name_cpu().text, __VERSION__, self->runs, mhz);
}

pqa_status bench_study_smes(pqa_error *error, unsigned runs, bool as_json) {
    if (!pqa_gf31_avx2())
        return PQA_FAIL(error, PQA_ERR_UNSUPPORTED,
                        "the experiments need AVX2, which this CPU lacks");
    study self = {.error = error,
                  .runs = runs,
                  .as_json = as_json,
                  .ticks_per_us = bench_ticks_per_us(),
                  .samples = calloc((size_t)runs * STUDY_MOST_RIVALS, sizeof(double))};
    if (!self.samples)
        return PQA_FAIL_MEMORY(error);
    print_method(&self);
    pqa_status status = study_field(&self);
    if (status == PQA_OK)
        status = study_sweep(&self);
    if (status == PQA_OK)
        status = study_scheme(&self);
    if (status == PQA_OK && as_json)
        puts("]}");
    free(self.samples);
    return status;
}
