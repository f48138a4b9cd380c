#include <errno.h>
#include <fcntl.h>
#include <openssl/crypto.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli.h"
#include "session.h"
#include "signals.h"

// A file that took the number of a closed standard stream would receive its messages. Opened the
// wrong way round, the stand-in still fails whenever it is used.
static bool fill_standard_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) != fd)
            return false;
    return true;
}

// A core file would hold the keys. The limit alone does not stop one that is piped to a program.
static void forbid_core_files(void) {
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    (void)prctl(PR_SET_DUMPABLE, 0);
}

static int run(const arguments *args) {
    if (args->values[OPT_HELP]) {
        print_help(args->command);
        return EXIT_DONE;
    }
    if (args->values[OPT_VERSION]) {
        printf("pqaccel %s\n", pqa_version());
        return EXIT_DONE;
    }
    // The bundled OpenSSL would look for its configuration in the folder where it was built.
    if (!OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL))
        return COMPLAIN(EXIT_DEVICE, "OpenSSL failed to start");
    return args->command->run(args);
}

int main(int argc, char **argv) {
    if (!fill_standard_streams())
        return EXIT_USAGE;
    forbid_core_files();

    arguments args;
    int status = arguments_parse(&args, argc, argv);
    if (status == EXIT_DONE)
        status = run(&args);
    arguments_free(&args);
    const bool has_printed = fflush(stdout) == 0 && !ferror(stdout);
    // Scripts read the status as a word about the files. Once they are in place, it stands.
    if (session_has_placed_files()) {
        if (!has_printed)
            say("warning: the files are written, but standard output did not take the result");
        return status;
    }
    signals_obey();
    if (!has_printed && status == EXIT_DONE)
        return COMPLAIN(EXIT_USAGE, "cannot write to standard output: %s", strerror(errno));
    return status;
}
