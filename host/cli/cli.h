// What the parts of the command line share. A function that returns int gives an exit status, and
// has already said why if it is not EXIT_DONE.
#ifndef PQA_CLI_H
#define PQA_CLI_H

#include <stdbool.h>

#include "pqaccel.h"

enum { EXIT_DONE = 0, EXIT_REFUSED = 1, EXIT_USAGE = 2, EXIT_DEVICE = 3 };

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// The options that name files come first.
typedef enum {
    OPT_PK,
    OPT_SK,
    OPT_CT,
    OPT_SS,
    OPT_IN,
    OPT_OUT,
    OPT_SIG,
    OPT_COINS,
    OPT_CONTEXT,
    OPT_TRACE,
    OPT_PREHASH,
    OPT_DIGEST,
    OPT_EXTERNAL_MU,
    OPT_DETERMINISTIC,
    OPT_FORMAT,
    OPT_DEVICE,
    OPT_TIMEOUT,
    OPT_RUNS,
    OPT_SMES_CPU,
    OPT_REQUIRE_RTL,
    OPT_PORTABLE,
    OPT_JSON,
    OPT_FORCE,
    OPT_INSECURE,
    OPT_HELP,
    OPT_VERSION,
    OPTIONS,
    FILE_OPTIONS = OPT_TRACE + 1
} option_id;

#define OPT(name) (1u << OPT_##name)

typedef enum { FORMAT_PEM, FORMAT_DER, FORMAT_RAW, FORMATS } key_format;

typedef struct arguments arguments;

typedef enum { NO_OPERANDS, ONE_SET, OPTIONAL_SET, SET_AND_FILE, ANY_SETS } operand_rule;

typedef struct command {
    const char *name;
    const char *summary;
    operand_rule operands;
    pqa_operation operation; // the one that its set must have, or 0
    unsigned reads;          // the files that it needs, as masks of OPT()
    unsigned writes;
    unsigned optional;
    int (*run)(const arguments *args);
} command;

struct arguments {
    const command *command;
    const char *values[OPTIONS]; // NULL if not given, and the option's name for a flag
    const pqa_set **sets;
    size_t set_count;
    const char *file; // the operand of `kat`
    uint32_t timeout_ms;
    uint32_t runs;
    key_format format;
};

typedef struct {
    const char *name;
    const char *value; // its name in the help, or NULL for a flag
    const char *meaning;
} option_spec;

// commands.c
const command *command_at(size_t index);
const option_spec *option_at(size_t index);
const char *option_name(option_id option);

// help.c
void print_usage(FILE *stream, const command *chosen);
void print_help(const command *chosen);

// arguments.c. With --help or --version, the rest may be incomplete.
int arguments_parse(arguments *args, int argc, char **argv);
void arguments_free(arguments *args);
// The sets that were named. If none was, all of them, or with --require-rtl all that have a core.
// NULL after the last.
const pqa_set *chosen_set(const arguments *args, size_t index);

// suggest.c. The candidate nearest to a mistyped word, or NULL if none is near.
const char *suggest(const char *typed, const char *(*candidate_at)(size_t index));

// messages.c. Once a signal has asked the command to stop, failures are its doing, and go unsaid.
void say(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define COMPLAIN(exit_status, ...) (say(__VA_ARGS__), exit_status)
#define OUT_OF_MEMORY() COMPLAIN(EXIT_DEVICE, "out of memory")
int exit_status_of(pqa_status status);
// Reports a failed call of the library. `about`, unless NULL, is the file that it concerns.
int complain_of_device(const pqa_device *device, pqa_status status, const char *about);

int run_list(const arguments *args);
int run_keygen(const arguments *args);
int run_pubkey(const arguments *args);
int run_convert(const arguments *args);
int run_encaps(const arguments *args);
int run_decaps(const arguments *args);
int run_encrypt(const arguments *args);
int run_decrypt(const arguments *args);
int run_sign(const arguments *args);
int run_verify(const arguments *args);
int run_seal(const arguments *args);
int run_open(const arguments *args);
int run_kat(const arguments *args);
int run_selftest(const arguments *args);
int run_bench(const arguments *args);

#endif
