#include <errno.h>
#include <fcntl.h>
#include <openssl/crypto.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "cli/files/output.h"

// A file that took the number of a closed standard stream would receive its messages. Opened the
// wrong way round, the stand-in still fails whenever it is used.
static bool fill_standard_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 &&
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) != fd)
            return false;
    return true;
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
    output_catch_signals();

    arguments args;
    int status = arguments_parse(&args, argc, argv);
    if (status == EXIT_DONE)
        status = run(&args);
    arguments_free(&args);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_DONE)
        return COMPLAIN(EXIT_USAGE, "cannot write to standard output: %s", strerror(errno));
    return status;
}
