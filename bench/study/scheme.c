// Tables 8 to 10 of the SMES paper, and the targets of the CPU code. Every operation is timed
// through the library's public calls.
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

#include "measure/entrants.h"
#include "study.h"

enum {
    SETS = 3,
    LENGTHS = 4,
    BULKS = 2,
    BATCH = 8,
    TAG_BYTES = 32,
    LONG_MESSAGE = 64 << 20,
    SLOW_RUNS = 21
};
enum { AVX2, PORTABLE, VARIANTS };
typedef enum {
    KEYGEN,
    MAP,
    INVERT,
    ENCAPS,
    DECAPS,
    ENCAPS_BATCH,
    OPERATIONS,
    SEAL = OPERATIONS,
    OPEN
} action;

static const char *const set_names[SETS] = {"smes-80", "smes-112", "smes-128"};
static const char *const action_names[] = {
    "keygen", "map", "invert", "encaps", "decaps", "encaps, each of 8", "seal", "open"};
static const size_t lengths[LENGTHS] = {64, 1536, 36864, 1048576};
// The last shows the rate, which the target is for. In the first the KEM still has a large share.
static const size_t bulk_lengths[BULKS] = {4 << 20, LONG_MESSAGE};

typedef struct {
    double cycles[OPERATIONS][VARIANTS];
    double reading;
    double per_byte[LENGTHS][2];
    double sealing[BULKS], openssl[BULKS];
} findings;

typedef struct {
    workload work;
    contender sides[VARIANTS];
    uint8_t *key; // an aligned copy of the public key
    uint8_t *message;
    uint8_t *sealed;
    uint8_t *out;
    EVP_CIPHER_CTX *cipher;
    bool failed;
} laboratory;

typedef struct {
    laboratory *lab;
    action what;
    int variant;
    size_t len;
} experiment;

static pqa_status perform(const experiment *self) {
    laboratory *lab = self->lab;
    const workload *work = &lab->work;
    const contender *who = &lab->sides[self->variant];
    size_t c_len = work->set->ciphertext_bytes - TAG_BYTES, opened;
    size_t sealed_len = pqa_sealed_bytes(work->set, self->len);
    switch (self->what) {
    case KEYGEN:
        return contender_call(who, work, workload_single(PQA_OP_KEYGEN, 0), lab->out);
    case MAP: // any elements will do for x, and a key starts with some
        return pqa_smes_map(who->public_key, lab->out, c_len, work->pk, c_len / 2);
    case INVERT:
        return pqa_smes_invert(who->private_key, lab->out, c_len, work->inputs, c_len);
    case ENCAPS:
        return contender_call(who, work, workload_single(PQA_OP_ENCAPS, 0), lab->out);
    case DECAPS:
        return contender_call(who, work, workload_single(PQA_OP_DECAPS, 0), lab->out);
    case ENCAPS_BATCH:
        return contender_call(who, work, (workload_call){PQA_OP_ENCAPS, 0, BATCH, false}, lab->out);
    case SEAL:
        return pqa_seal(who->public_key, lab->sealed, sealed_len, lab->message, self->len,
                        work->coins, work->coin_bytes);
    default:
        return pqa_open(who->private_key, lab->message, self->len, &opened, lab->sealed,
                        sealed_len);
    }
}

static void run_library(void *context) {
    const experiment *self = context;
    self->lab->failed |= perform(self) != PQA_OK;
}

static void read_key(void *context) {
    const laboratory *lab = context;
    study_read(lab->out, lab->key, lab->work.set->public_key_bytes);
}

// The whole message in one call, between the same two buffers.
static void run_openssl(void *context) {
    const experiment *self = context;
    laboratory *lab = self->lab;
    int len;
    lab->failed |=
        !EVP_EncryptInit_ex2(lab->cipher, EVP_aes_256_gcm(), lab->work.coins, lab->work.coins,
                             NULL) ||
        !EVP_EncryptUpdate(lab->cipher, lab->sealed, &len, lab->message, (int)self->len) ||
        !EVP_EncryptFinal_ex(lab->cipher, lab->out, &len);
}

static void measure(study *self, findings *found, laboratory *lab) {
    for (action what = 0; what < OPERATIONS; what++) {
        experiment fast = {lab, what, AVX2, 0}, plain = {lab, what, PORTABLE, 0};
        study_rival rivals[] = {
            {run_library, &fast, 0}, {run_library, &plain, 0}, {read_key, lab, 0}};
        study_time(self, rivals, what == ENCAPS ? 3 : 2, what == KEYGEN ? SLOW_RUNS : 0);
        for (int variant = 0; variant < VARIANTS; variant++)
            found->cycles[what][variant] =
                rivals[variant].cycles / (what == ENCAPS_BATCH ? BATCH : 1);
        if (what == ENCAPS)
            found->reading = rivals[2].cycles;
    }
    for (size_t i = 0; i < LENGTHS; i++) {
        experiment seal = {lab, SEAL, AVX2, lengths[i]}, open = {lab, OPEN, AVX2, lengths[i]};
        study_rival rivals[] = {{run_library, &seal, 0}, {run_library, &open, 0}};
        study_time(self, rivals, 2, 0);
        for (size_t way = 0; way < 2; way++)
            found->per_byte[i][way] = rivals[way].cycles / (double)lengths[i];
    }
    for (size_t i = 0; i < BULKS; i++) {
        experiment seal = {lab, SEAL, AVX2, bulk_lengths[i]};
        study_rival rivals[] = {{run_library, &seal, 0}, {run_openssl, &seal, 0}};
        study_time(self, rivals, 2, SLOW_RUNS);
        found->sealing[i] = rivals[0].cycles;
        found->openssl[i] = rivals[1].cycles;
    }
}

static bool equip(pqa_error *error, laboratory *lab, const pqa_set *set) {
    enum { LINE = 64 };
    bool ready = workload_make(&lab->work, set, BENCH_OTHER_INPUTS, false);
    lab->key = aligned_alloc(LINE, (set->public_key_bytes / LINE + 1) * LINE);
    lab->message = malloc(LONG_MESSAGE);
    lab->sealed = malloc(pqa_sealed_bytes(set, LONG_MESSAGE));
    lab->out = malloc(workload_output_bytes(&lab->work));
    lab->cipher = EVP_CIPHER_CTX_new();
    if (!ready || !lab->key || !lab->message || !lab->sealed || !lab->out || !lab->cipher)
        return false;
    memcpy(lab->key, lab->work.pk, set->public_key_bytes);
    workload_fill(lab->message, LONG_MESSAGE, 1);
    for (int variant = 0; variant < VARIANTS && ready; variant++) {
        pqa_options options = PQA_OPTIONS_INIT;
        options.flags = PQA_ALLOW_INSECURE | (variant == PORTABLE ? PQA_PORTABLE_CPU : 0);
        pqa_device *cpu;
        ready = bench_open_device(error, &cpu, "cpu", options) == PQA_OK &&
                contender_enter(&lab->sides[variant], cpu, &lab->work) == PQA_OK;
    }
    return ready;
}

static pqa_status measure_set(study *self, findings *found, const pqa_set *set) {
    laboratory lab = {0};
    bool ready = equip(self->error, &lab, set);
    if (ready)
        measure(self, found, &lab);
    for (int variant = 0; variant < VARIANTS; variant++) {
        contender_leave(&lab.sides[variant]);
        pqa_device_close(lab.sides[variant].device);
    }
    workload_free(&lab.work);
    EVP_CIPHER_CTX_free(lab.cipher);
    free(lab.key);
    free(lab.message);
    free(lab.sealed);
    free(lab.out);
    if (ready && !lab.failed)
        return PQA_OK;
    return PQA_FAIL(self->error, PQA_ERR_SYSTEM, "could not %s %s",
                    ready ? "run every operation of" : "prepare the inputs of", set->name);
}

static void print_operations(study *self, const findings *found, const char *name,
                             const char *title, action first, action last) {
    static const char *const columns[] = {"avx2", "portable", "paper", NULL};
    study_begin_table(self, name, title, columns);
    for (size_t set = 0; set < SETS; set++) {
        for (action what = first; what <= last; what++) {
            const double *cycles = found[set].cycles[what];
            study_row(self, set_names[set], action_names[what],
                      (double[]){cycles[AVX2], cycles[PORTABLE],
                                 study_quoted(set_names[set], action_names[what])});
        }
    }
}

static double quoted_per_byte(size_t set, action what, size_t length) {
    char operation[32];
    snprintf(operation, sizeof operation, "%s-%zu", action_names[what], lengths[length]);
    return study_quoted(set_names[set], operation);
}

static void print_hybrid(study *self, const findings *found) {
    static const char *const columns[] = {"seal", "paper seal", "open", "paper open", NULL};
    study_begin_table(self, "table_9", "Table 9: cycles a byte of hybrid encryption", columns);
    for (size_t set = 0; set < SETS; set++) {
        for (size_t i = 0; i < LENGTHS; i++) {
            char what[32];
            snprintf(what, sizeof what, "%zu bytes", lengths[i]);
            study_row(self, set_names[set], what,
                      (double[]){found[set].per_byte[i][0], quoted_per_byte(set, SEAL, i),
                                 found[set].per_byte[i][1], quoted_per_byte(set, OPEN, i)});
        }
    }
}

// A target is a bound on first / second. A bound of 0 is none.
static void print_target(study *self, size_t set, const char *what, double first, double second,
                         double least, double most) {
    double ratio = first / second;
    bool met = ratio >= least && (most == 0 || ratio <= most);
    study_row(self, set_names[set], what,
              (double[]){first, second, ratio, least, most,
                         least + most == 0 ? 0
                         : met             ? 1
                                           : -1});
}

static void print_targets(study *self, const findings *found) {
    static const char *const columns[] = {"first",   "second", "ratio", "at least",
                                          "at most", "met",    NULL};
    study_begin_table(self, "targets", "Targets, as ratios of cycles", columns);
    for (size_t set = 0; set < SETS; set++) {
        const findings *own = &found[set];
        char what[40];
        for (action op = KEYGEN; op <= DECAPS; op++) {
            snprintf(what, sizeof what, "%s: portable / avx2", action_names[op]);
            print_target(self, set, what, own->cycles[op][PORTABLE], own->cycles[op][AVX2], 2.5, 0);
        }
        print_target(self, set, "encaps / reading the key", own->cycles[ENCAPS][AVX2], own->reading,
                     0, 2);
        for (action op = MAP; op <= DECAPS; op++) {
            snprintf(what, sizeof what, "%s / paper", action_names[op]);
            print_target(self, set, what, own->cycles[op][AVX2],
                         study_quoted(set_names[set], action_names[op]), 0, 1);
        }
        for (size_t i = 0; i < BULKS; i++) {
            snprintf(what, sizeof what, "%zu MiB: OpenSSL's GCM / seal", bulk_lengths[i] >> 20);
            print_target(self, set, what, own->openssl[i], own->sealing[i],
                         i == BULKS - 1 ? 0.8 : 0, 0);
        }
    }
}

pqa_status study_scheme(study *self) {
    findings found[SETS];
    for (size_t set = 0; set < SETS; set++) {
        pqa_status status = measure_set(self, &found[set], pqa_set_find(set_names[set]));
        if (status != PQA_OK)
            return status;
    }
    print_operations(self, found, "table_8", "Table 8: cycles of the basic scheme", KEYGEN, INVERT);
    print_hybrid(self, found);
    print_operations(
        self, found, "table_10",
        "Table 10: cycles of the KEM. For smes-112 the paper has only the basic scheme.", ENCAPS,
        ENCAPS_BATCH);
    print_targets(self, found);
    return PQA_OK;
}
