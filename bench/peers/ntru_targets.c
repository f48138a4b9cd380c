// usage: ntru-targets [RUNS]
// Times the cpu device's NTRUEncrypt beside libntru's AVX2 code, whole and phase by phase.
#include <stdlib.h>

#include "cpu/ntru/ntru.h"
#include "libntru_side.h"
#include "sets.h"
#include "study.h"
#include "workload.h"

enum { DEFAULT_RUNS = 101, MOST_RUNS = 100000 };
enum { AVX2, PORTABLE, VARIANTS, LIBNTRU = VARIANTS, RIVALS };

static const char *const set_names[] = {"ntru-ees1087ep1", "ntru-ees1499ep1"};
enum { SETS = sizeof set_names / sizeof *set_names };

typedef struct {
    ntru_public_key key;
    ntru_poly product, other;
    ntru_set sets[VARIANTS];
    workload work;
    contender sides[VARIANTS];
    libntru_side *peer;
    uint8_t *out;
    bool failed;
} laboratory;

typedef struct {
    laboratory *lab;
    ntru_task task;
    int rival;
} experiment;

static bool perform(const experiment *self, size_t input) {
    static const pqa_operation operations[] = {
        [KEYGEN] = PQA_OP_KEYGEN, [ENCRYPT] = PQA_OP_ENCRYPT, [DECRYPT] = PQA_OP_DECRYPT};
    laboratory *lab = self->lab;
    if (self->rival == LIBNTRU)
        return libntru_side_run(lab->peer, self->task, input);
    if (self->task < MULTIPLY)
        return workload_run(&lab->work, &lab->sides[self->rival], operations[self->task], input,
                            lab->out) == PQA_OK;
    const ntru_set *set = &lab->sets[self->rival];
    const uint8_t *bytes = lab->work.coins + input;
    if (self->task == MULTIPLY) {
        set->kernels->multiply(&lab->product, &lab->key.h, &lab->key.h, set->n);
    } else if (self->task == BPGM) {
        pqa_ntru_hash_sdata(set, lab->out, &lab->key, bytes, bytes, set->longest, set->longest);
        pqa_ntru_draw(set, &lab->other, NULL, lab->out, set->d, set->d, set->igf_blocks);
    } else {
        pqa_ntru_mask(set, &lab->other, &lab->key.h);
    }
    return true;
}

// Key generation takes as long as the others do for all their inputs.
static size_t inputs_of(const experiment *self) {
    return self->task == KEYGEN ? 1 : self->lab->work.other_inputs;
}

static void run_inputs(void *context) {
    const experiment *self = context;
    for (size_t input = 0; input < inputs_of(self); input++)
        self->lab->failed |= !perform(self, input);
}

static bool prepare(laboratory *lab, const pqa_set *set) {
    bool ready = workload_make(&lab->work, set);
    for (int variant = 0; ready && variant < VARIANTS; variant++) {
        pqa_options options = PQA_OPTIONS_INIT;
        options.flags = variant == PORTABLE ? PQA_PORTABLE_CPU : 0;
        pqa_device *device;
        lab->sets[variant] = pqa_ntru_set(pqa_set_entry_of(set)->wire_id, variant == PORTABLE);
        ready = pqa_device_open(&device, NULL, 0, "cpu", &options) == PQA_OK &&
                contender_enter(&lab->sides[variant], device, &lab->work) == PQA_OK;
    }
    lab->peer = libntru_side_new(lab->sets[AVX2].n, lab->work.other_inputs);
    lab->out = malloc(workload_output_bytes(&lab->work));
    return ready && lab->peer && lab->out &&
           pqa_ntru_load_public(&lab->sets[AVX2], &lab->key, lab->work.pk) == PQA_CAUSE_NONE;
}

// Every task of every rival takes its turn in each run, so that their shares compare too.
static bool measure(study *self, double cycles[TASKS][RIVALS], const char *set_name) {
    laboratory lab = {0};
    experiment experiments[TASKS * RIVALS];
    study_rival rivals[TASKS * RIVALS];
    lab.failed = !prepare(&lab, pqa_set_find(set_name));
    for (int i = 0; i < TASKS * RIVALS; i++) {
        experiments[i] = (experiment){&lab, (ntru_task)(i / RIVALS), i % RIVALS};
        rivals[i] = (study_rival){run_inputs, &experiments[i], 0};
    }
    if (!lab.failed)
        study_time(self, rivals, TASKS * RIVALS, self->runs);
    for (int i = 0; i < TASKS * RIVALS; i++)
        cycles[i / RIVALS][i % RIVALS] = rivals[i].cycles / (double)inputs_of(&experiments[i]);
    for (int variant = 0; variant < VARIANTS; variant++) {
        contender_leave(&lab.sides[variant]);
        pqa_device_close(lab.sides[variant].device);
    }
    workload_free(&lab.work);
    free(lab.peer);
    free(lab.out);
    return !lab.failed;
}

static const char *const task_names[] = {"keygen", "encrypt", "decrypt"};

static void report_speeds(study *self, double cycles[SETS][TASKS][RIVALS]) {
    static const char *const columns[] = {"portable", "AVX2", "libntru", "speed-up", "met", NULL};
    study_begin_table(self, "speed_up", "Target: AVX2 is at least as fast as libntru", columns);
    for (size_t set = 0; set < SETS; set++) {
        for (int task = KEYGEN; task <= DECRYPT; task++) {
            const double *row = cycles[set][task];
            double ratio = row[LIBNTRU] / row[AVX2];
            study_row(
                self, task_names[task], set_names[set],
                (double[]){row[PORTABLE], row[AVX2], row[LIBNTRU], ratio, ratio >= 1 ? 1 : -1});
        }
    }
}

static void report_shares(study *self, double cycles[SETS][TASKS][RIVALS], int rival,
                          const char *title) {
    static const char *const columns[] = {"multiply", "BPGM", "MGF", "the rest", NULL};
    study_begin_table(self, "shares", title, columns);
    for (size_t set = 0; set < SETS; set++) {
        for (int task = ENCRYPT; task <= DECRYPT; task++) {
            const double percent = 100 / cycles[set][task][rival];
            const double multiply =
                (task == DECRYPT ? 2 : 1) * cycles[set][MULTIPLY][rival] * percent;
            const double bpgm = cycles[set][BPGM][rival] * percent;
            const double mgf = cycles[set][MGF][rival] * percent;
            study_row(self, task_names[task], set_names[set],
                      (double[]){multiply, bpgm, mgf, 100 - multiply - bpgm - mgf});
        }
    }
}

static int complain(int status, const char *text) {
    fprintf(stderr, "ntru-targets: %s\n", text);
    return status;
}

static int run(study *self) {
    static double cycles[SETS][TASKS][RIVALS];
    printf("Measured on %s, one thread, gcc %s: medians of %u timings, with warm caches.\n"
           "Figures are core cycles, estimated from rdtsc and a chain of additions. Messages are\n"
           "the longest, keys are loaded and coins made. libntru (0.5, from the crate ntru 0.5.6,\n"
           "-O3 with AVX2) has the same parameters in its own formats, and is not constant-time.\n",
           bench_name_cpu().text, __VERSION__, self->runs);
    fflush(stdout);
    for (size_t set = 0; set < SETS; set++)
        if (!self->samples || !measure(self, cycles[set], set_names[set]))
            return complain(3, "an operation failed, or memory ran out");
    report_speeds(self, cycles);
    report_shares(self, cycles, AVX2, "Per cent of the time, with each phase timed alone: AVX2");
    report_shares(self, cycles, LIBNTRU, "The same for libntru");
    puts("\nGMU's paper found about 90 % in multiplication, for libntruencrypt on a Cortex-A9.");
    return 0;
}

int main(int argc, char **argv) {
    char *end = "";
    unsigned long runs = argc > 1 ? strtoul(argv[1], &end, 10) : DEFAULT_RUNS;
    if (argc > 2 || *end || runs == 0 || runs > MOST_RUNS)
        return complain(2, "the number of runs must be from 1 to 100000");
    if (!pqa_ntru_avx2())
        return complain(2, "the target is for AVX2, which this CPU lacks");
    study self = {.runs = (unsigned)runs,
                  .ticks_per_us = bench_ticks_per_us(),
                  .samples = calloc(runs * TASKS * RIVALS, sizeof(double))};
    int status = run(&self);
    free(self.samples);
    return status;
}
