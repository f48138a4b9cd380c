// The soak: random operations on one core's RTL, each compared with the cpu device and the golden
// model.
//
// Exits with 1 on a mismatch, and with 2 if it could not run.
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "draw.h"
#include "schedule.h"

enum { EDGE_EIGHTHS = 4 };

// A core with an operation of over 10,000 cycles makes fewer. One whose keys take many times as
// long to load as to use changes them less often.
static pace usual_pace(const char *core) {
    static const struct {
        const char *core;
        pace usual;
    } exceptions[] = {
        {"hqc", {.operations = 10000, .key_period = 4, .power_period = 200}},
        {"mldsa", {.operations = 10000, .key_period = 4, .power_period = 200}},
        {"ntru", {.operations = 10000, .key_period = 4, .power_period = 200}},
        {"rainbow-17-12-12", {.operations = 100000, .key_period = 32, .power_period = 200}},
        {"rainbow-i", {.operations = 10000, .key_period = 128, .power_period = 500}},
        {"smes", {.operations = 300, .key_period = 4, .power_period = 40}},
    };
    for (size_t n = 0; n < sizeof exceptions / sizeof *exceptions; n++) {
        if (strcmp(core, exceptions[n].core) == 0)
            return exceptions[n].usual;
    }
    return (pace){.operations = 100000, .key_period = 4, .power_period = 200};
}

static _Noreturn void fail_usage(void) {
    fputs("usage: soak [--seed N] [--operations N] [--key-period N] [--power-period N]\n"
          "            [--cpu-keys] [--corrupt pdo|sdo] CORE\n"
          "A period is the mean count of calls between changes of key pair, or power-ups.\n"
          "--cpu-keys leaves key generation to the CPU, where it is slow to simulate.\n"
          "--corrupt flips a bit of that output, to show that the soak notices.\n",
          stderr);
    exit(2);
}

static uint64_t read_number(const char *name, const char *text, uint64_t least) {
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, 10);
    if (isdigit((unsigned char)*text) && !*end && !errno && value >= least)
        return value;
    fprintf(stderr, "soak: the %s must be a whole number from %" PRIu64 ", not '%s'\n", name, least,
            text);
    exit(2);
}

static pace read_arguments(contest *match, int argc, char **argv) {
    static const struct option options[] = {
        {"seed", required_argument, NULL, 's'},
        {"operations", required_argument, NULL, 'n'},
        {"key-period", required_argument, NULL, 'k'},
        {"power-period", required_argument, NULL, 'p'},
        {"cpu-keys", no_argument, NULL, 'g'},
        {"corrupt", required_argument, NULL, 'c'},
        {0},
    };
    pace given = {0};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 's')
            match->seed = read_number("seed", optarg, 0);
        else if (option == 'n')
            given.operations = read_number("count of operations", optarg, 1);
        else if (option == 'k')
            given.key_period = read_number("key period", optarg, 2);
        else if (option == 'p')
            given.power_period = read_number("power period", optarg, 2);
        else if (option == 'g')
            given.has_cpu_keys = true;
        else if (option == 'c' && (!strcmp(optarg, "pdo") || !strcmp(optarg, "sdo")))
            match->rig.corrupted = *optarg == 'p' ? PQA_PDO : PQA_SDO;
        else
            fail_usage();
    }
    if (optind != argc - 1)
        fail_usage();
    pqa_error error;
    match->rig.core = pqa_sim_find_core(&error, argv[optind]);
    if (!match->rig.core) {
        fprintf(stderr, "soak: %s\n", error.text);
        exit(2);
    }
    pace wanted = usual_pace(match->rig.core);
    wanted.operations = given.operations ? given.operations : wanted.operations;
    wanted.key_period = given.key_period ? given.key_period : wanted.key_period;
    wanted.power_period = given.power_period ? given.power_period : wanted.power_period;
    wanted.has_cpu_keys = given.has_cpu_keys;
    return wanted;
}

static void print_report(const contest *match, set_count sets) {
    printf("%s: %" PRIu64 " operations on the RTL, no mismatch, seed %" PRIu64 "\n",
           match->rig.core, match->operations, match->seed);
    printf("  %-12s %8s %8s %8s %9s %8s %12s\n", "call", "done", "refused", "bad-key", "bad-coins",
           "cut", "cycles");
    for (unsigned opcode = PQA_OPCODE_LOAD_PUBLIC; opcode < OPCODES; opcode++) {
        const tally *row = &match->tallies[opcode];
        if (row->cycles > 0)
            printf("  %-12s %8" PRIu64 " %8" PRIu64 " %8" PRIu64 " %9" PRIu64 " %8" PRIu64
                   " %12" PRIu64 "\n",
                   call_name((pqa_wire_opcode)opcode), row->done, row->refused, row->bad_key,
                   row->bad_coins, row->cut, row->cycles);
    }
    printf("  %zu of %zu sets, %" PRIu64 " power-ups, %" PRIu64 " aborts, %" PRIu64
           " zeroises, %" PRIu64 " resets, %" PRIu64 " keys seen gone, %" PRIu64
           " simulated cycles\n",
           sets.used, sets.offered, match->rig.power_ups, match->cuts[CUT_ABORT],
           match->cuts[CUT_ZEROISE], match->cuts[CUT_RESET], match->keys_seen_gone,
           match->rig.earlier_cycles);
}

int main(int argc, char **argv) {
    static contest match = {.seed = 1};
    const pace wanted = read_arguments(&match, argc, argv);
    char error[PQA_ERROR_BYTES];
    if (pqa_device_open(&match.cpu, error, sizeof error, "cpu", NULL) != PQA_OK) {
        fprintf(stderr, "soak: %s\n", error);
        return 2;
    }
    // A wipe costs as much as a change of keys.
    match.wipe_period = 4 * wanted.key_period;
    seed_inputs(match.seed, EDGE_EIGHTHS);
    print_report(&match, run_schedule(&match, wanted));
    pqa_device_close(match.cpu);
    return 0;
}
