// `bench`: checks its options, then becomes the benchmark's own program.
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "session.h"

// From the command's folder, both in the checkout and once installed.
#define PROGRAM "../lib/pqaccel/pqaccel-bench"

// The program's name, three options with values, four flags, and the final NULL.
enum { MOST_OTHER_WORDS = 12 };

static int check_options(const arguments *args) {
    const char *device = args->values[OPT_DEVICE];
    if (args->values[OPT_SMES_CPU] &&
        (args->set_count > 0 || args->values[OPT_PORTABLE] || args->values[OPT_REQUIRE_RTL] ||
         (device && strcmp(device, "cpu") != 0)))
        return COMPLAIN(EXIT_USAGE, "--smes-cpu always runs all three sets on the CPU, both ways: "
                                    "it takes only --runs and --json");
    if (cycles_include_waits(args))
        return COMPLAIN(EXIT_USAGE, "bench needs the sim or cpu device. This one's cycles include "
                                    "waits for the host, and its clock is not the routed one");
    return EXIT_DONE;
}

static int find_program(char path[PATH_MAX]) {
    char command[PATH_MAX];
    if (!realpath("/proc/self/exe", command))
        return COMPLAIN(EXIT_DEVICE, "cannot find the command's own folder: %s", strerror(errno));
    if (snprintf(path, PATH_MAX, "%s/" PROGRAM, dirname(command)) >= PATH_MAX)
        return COMPLAIN(EXIT_DEVICE, "the path of the command's own folder is too long");
    return EXIT_DONE;
}

// Returns only if the program cannot be started. `words` is zeroed, and has room for them all.
static int start(const char *path, const char **words, const arguments *args) {
    static const struct {
        option_id option;
        const char *word;
    } flags[] = {{OPT_JSON, "--json"},
                 {OPT_PORTABLE, "--portable"},
                 {OPT_REQUIRE_RTL, "--require-rtl"},
                 {OPT_SMES_CPU, "--smes-cpu"}};
    char runs[32], timeout[32];
    snprintf(runs, sizeof runs, "--runs=%lu", (unsigned long)args->runs);
    snprintf(timeout, sizeof timeout, "--timeout-ms=%lu", (unsigned long)args->timeout_ms);

    const char **next = words;
    *next++ = path;
    if (args->runs)
        *next++ = runs;
    if (args->timeout_ms)
        *next++ = timeout;
    if (args->values[OPT_DEVICE]) {
        *next++ = "--device";
        *next++ = args->values[OPT_DEVICE];
    }
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        if (args->values[flags[i].option])
            *next++ = flags[i].word;
    for (size_t i = 0; chosen_set(args, i); i++)
        *next++ = chosen_set(args, i)->name;
    execv(path, (char *const *)words);
    return COMPLAIN(EXIT_DEVICE, "cannot start the benchmark, %s: %s", path, strerror(errno));
}

int run_bench(const arguments *args) {
    char path[PATH_MAX];
    int status = check_options(args);
    if (status == EXIT_DONE)
        status = find_program(path);
    if (status != EXIT_DONE)
        return status;
    size_t set_count = 0;
    while (chosen_set(args, set_count))
        set_count++;
    const char **words = calloc(set_count + MOST_OTHER_WORDS, sizeof *words);
    status = words ? start(path, words, args) : COMPLAIN(EXIT_DEVICE, "out of memory");
    free(words);
    return status;
}
