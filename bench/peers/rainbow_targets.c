// usage: rainbow-targets [RUNS]
// Times the cpu device's Rainbow beside PQClean's portable code, and judges it against its targets.
#include <stdlib.h>
#include <string.h>

#include "cpu/tower/kernels.h"
#include "study.h"
#include "workload.h"

enum { DEFAULT_RUNS = 51, MOST_RUNS = 100000, LEAST_SPEED_UP = 30, MOST_READINGS = 4 };
enum { AVX2, PORTABLE, VARIANTS, PQCLEAN = VARIANTS, READING, RIVALS };
enum { SIGN, VERIFY, OPERATIONS };

typedef int peer_sign(uint8_t *sig, size_t *sig_len, const uint8_t *message, size_t message_len,
                      const uint8_t *sk);
typedef int peer_verify(const uint8_t *sig, size_t sig_len, const uint8_t *message,
                        size_t message_len, const uint8_t *pk);

#define PEERS(X)                                                                                   \
    X("rainbow-17-12-12", SMALL) X("rainbow-i", I) X("rainbow-iii", III) X("rainbow-v", V)
#define CALL(level, name) PQCLEAN_RAINBOW##level##CLASSIC_CLEAN_crypto_sign_##name
#define DECLARE(set, level)                                                                        \
    peer_sign CALL(level, signature);                                                              \
    peer_verify CALL(level, verify);
#define LIST(set, level) {set, CALL(level, signature), CALL(level, verify)},

PEERS(DECLARE)

static const struct peer {
    const char *set;
    peer_sign *sign;
    peer_verify *verify;
} peers[] = {PEERS(LIST)};

enum { SETS = sizeof peers / sizeof *peers };

typedef struct {
    const struct peer *peer;
    workload work;
    contender sides[VARIANTS];
    uint8_t *key; // an aligned copy of the public key
    uint8_t *out;
    bool failed;
} laboratory;

typedef struct {
    laboratory *lab;
    pqa_operation operation;
    int rival;
} experiment;

static bool perform(const experiment *self, size_t input) {
    const laboratory *lab = self->lab;
    const workload *work = &lab->work;
    const uint8_t *message = work->coins + input * work->coin_bytes;
    size_t len = work->set->signature_bytes;
    if (self->rival < VARIANTS)
        return workload_run(work, &lab->sides[self->rival], self->operation, input, lab->out) ==
               PQA_OK;
    if (self->rival == READING) {
        study_read(lab->out, lab->key, work->set->public_key_bytes);
        return true;
    }
    if (self->operation == PQA_OP_SIGN)
        return lab->peer->sign(lab->out, &len, message, BENCH_MESSAGE_BYTES, work->sk) == 0;
    return lab->peer->verify(work->inputs + input * len, len, message, BENCH_MESSAGE_BYTES,
                             work->pk) == 0;
}

// Every input, so that both sides meet singular systems as they do in use.
static void run_inputs(void *context) {
    const experiment *self = context;
    for (size_t input = 0; input < self->lab->work.other_inputs; input++)
        self->lab->failed |= !perform(self, input);
}

static bool prepare(laboratory *lab, pqa_device *const devices[VARIANTS]) {
    const pqa_set *set = pqa_set_find(lab->peer->set);
    bool ready = workload_make(&lab->work, set);
    for (int variant = 0; ready && variant < VARIANTS; variant++)
        ready = contender_enter(&lab->sides[variant], devices[variant], &lab->work) == PQA_OK;
    lab->key = aligned_alloc(64, (set->public_key_bytes + 63) / 64 * 64);
    lab->out = malloc(workload_output_bytes(&lab->work));
    if (!ready || !lab->key || !lab->out)
        return false;
    memcpy(lab->key, lab->work.pk, set->public_key_bytes);
    return true;
}

static bool measure(study *self, double cycles[OPERATIONS][RIVALS], const struct peer *peer,
                    pqa_device *const devices[VARIANTS]) {
    laboratory lab = {.peer = peer};
    lab.failed = !prepare(&lab, devices);
    for (int what = 0; what < OPERATIONS && !lab.failed; what++) {
        experiment experiments[RIVALS];
        study_rival rivals[RIVALS];
        for (int i = 0; i < RIVALS; i++) {
            experiments[i] = (experiment){&lab, what == SIGN ? PQA_OP_SIGN : PQA_OP_VERIFY, i};
            rivals[i] = (study_rival){run_inputs, &experiments[i], 0};
        }
        study_time(self, rivals, what == SIGN ? READING : RIVALS, self->runs);
        for (int i = 0; i < RIVALS; i++)
            cycles[what][i] = rivals[i].cycles / (double)lab.work.other_inputs;
    }
    for (int variant = 0; variant < VARIANTS; variant++)
        contender_leave(&lab.sides[variant]);
    workload_free(&lab.work);
    free(lab.key);
    free(lab.out);
    return !lab.failed;
}

static void report(study *self, double cycles[SETS][OPERATIONS][RIVALS]) {
    static const char *const speeds[] = {"portable", "AVX2", "PQClean", "speed-up", "met", NULL};
    static const char *const readings[] = {"AVX2", "reading", "ratio", "met", NULL};
    study_begin_table(self, "speed_up", "Target: AVX2 is at least 30 times as fast as PQClean",
                      speeds);
    for (size_t set = 0; set < SETS; set++) {
        for (int what = 0; what < OPERATIONS; what++) {
            const double *row = cycles[set][what];
            double ratio = row[PQCLEAN] / row[AVX2];
            study_row(self, what == SIGN ? "sign" : "verify", peers[set].set,
                      (double[]){row[PORTABLE], row[AVX2], row[PQCLEAN], ratio,
                                 ratio >= LEAST_SPEED_UP ? 1 : -1});
        }
    }
    study_begin_table(self, "reading",
                      "Target: rainbow-i verifies in at most 4 times a reading of its key",
                      readings);
    for (size_t set = 0; set < SETS; set++) {
        const double *row = cycles[set][VERIFY];
        double ratio = row[AVX2] / row[READING];
        double verdict = ratio <= MOST_READINGS ? 1 : -1;
        study_row(self, "verify", peers[set].set,
                  (double[]){row[AVX2], row[READING], ratio,
                             strcmp(peers[set].set, "rainbow-i") == 0 ? verdict : 0});
    }
}

static int complain(int status, const char *text) {
    fprintf(stderr, "rainbow-targets: %s\n", text);
    return status;
}

static int run(study *self) {
    static double cycles[SETS][OPERATIONS][RIVALS];
    pqa_options portable = PQA_OPTIONS_INIT;
    portable.flags = PQA_PORTABLE_CPU;
    pqa_device *devices[VARIANTS] = {NULL};
    bool done = self->samples && pqa_device_open(&devices[AVX2], NULL, 0, "cpu", NULL) == PQA_OK &&
                pqa_device_open(&devices[PORTABLE], NULL, 0, "cpu", &portable) == PQA_OK;
    printf(
        "Measured on %s, one thread, gcc %s: medians of %u timings of %d inputs, with warm\n"
        "caches. Figures are core cycles, estimated from rdtsc and a chain of additions.\n"
        "The cpu device has its keys loaded and its coins made. PQClean (pqcrypto-rainbow 0.3.0,\n"
        "portable, -O3) works on the key's bytes, and derives its coins with its own AES.\n",
        bench_name_cpu().text, __VERSION__, self->runs, BENCH_OTHER_INPUTS);
    fflush(stdout);
    for (size_t set = 0; done && set < SETS; set++)
        done = measure(self, cycles[set], &peers[set], devices);
    if (done)
        report(self, cycles);
    pqa_device_close(devices[AVX2]);
    pqa_device_close(devices[PORTABLE]);
    return done ? 0 : complain(3, "an operation failed, or memory ran out");
}

int main(int argc, char **argv) {
    char *end = "";
    unsigned long runs = argc > 1 ? strtoul(argv[1], &end, 10) : DEFAULT_RUNS;
    if (argc > 2 || *end || runs == 0 || runs > MOST_RUNS)
        return complain(2, "the number of runs must be from 1 to 100000");
    if (!pqa_tower_avx2())
        return complain(2, "the targets are for AVX2, which this CPU lacks");
    study self = {.runs = (unsigned)runs,
                  .ticks_per_us = bench_ticks_per_us(),
                  .samples = calloc(runs * RIVALS, sizeof(double))};
    int status = run(&self);
    free(self.samples);
    return status;
}
