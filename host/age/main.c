// age-plugin-pqaccel. docs/use/age.md is its manual. Nothing secret goes through stdio, whose
// buffers would keep a copy.
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "convert.h"
#include "exchange.h"
#include "identity.h"

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2, MOST_FILE_BYTES = 1 << 20 };

static const char USAGE[] =
    "usage: age-plugin-pqaccel --identity [FILE]  give post-quantum identities to the plugin\n"
    "       age-plugin-pqaccel --native [FILE]    turn them back into age's own\n"
    "       age-plugin-pqaccel --help | --version\n"
    "\n"
    "Both read FILE or standard input, and write to standard output:\n"
    "\n"
    "  age-keygen -pq -o key.txt\n"
    "  age-plugin-pqaccel --identity key.txt > device-key.txt\n"
    "  age --decrypt --identity device-key.txt FILE.age\n"
    "\n"
    "age then starts the plugin, which runs ML-KEM on the device that PQACCEL_DEVICE names:\n"
    "sim (the default), cpu, serial:PATH, udp:HOST[:PORT] or mmio:PATH.\n";

__attribute__((format(printf, 2, 3))) static int complain(int status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fputs("age-plugin-pqaccel: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    return status;
}

// No signal has a handler, so neither of these is interrupted.
static int read_input(void *context, uint8_t *data, size_t room, size_t *got) {
    const ssize_t len = read(*(int *)context, data, room);
    *got = len > 0 ? (size_t)len : 0;
    return len < 0;
}

static int write_output(__attribute__((unused)) void *context, const uint8_t *data, size_t len) {
    for (size_t at = 0; at < len;) {
        const ssize_t part = write(STDOUT_FILENO, data + at, len - at);
        if (part < 0)
            return -1;
        at += (size_t)part;
    }
    return 0;
}

static int serve(state_machine *machine) {
    const char *device = getenv("PQACCEL_DEVICE");
    const pqa_io io = {&(int){STDIN_FILENO}, read_input, write_output};
    const char *fault = exchange_run(machine, &io, device && *device ? device : "sim");
    return fault ? complain(EXIT_FAILED, "%s", fault) : EXIT_DONE;
}

// NULL, or why it cannot be read.
static const char *read_file(blob *file, const char *path) {
    if (!blob_try_allocate(file, MOST_FILE_BYTES + 1))
        return "out of memory";
    int fd = path ? open(path, O_RDONLY | O_NOCTTY) : STDIN_FILENO;
    bool has_failed = fd < 0;
    file->len = 0;
    for (size_t got = 1; !has_failed && got > 0 && file->len < file->capacity; file->len += got)
        has_failed = read_input(&fd, file->data + file->len, file->capacity - file->len, &got);
    if (has_failed)
        return strerror(errno);
    return file->len > MOST_FILE_BYTES ? "it has over 1 MiB, too much for a file of identities"
                                       : NULL;
}

// The shell's > makes a file that others may read.
static int write_secret(const blob *text) {
    struct stat about;
    const bool is_file = fstat(STDOUT_FILENO, &about) == 0 && S_ISREG(about.st_mode);
    if (is_file && about.st_mode & (S_IRWXG | S_IRWXO) &&
        fchmod(STDOUT_FILENO, S_IRUSR | S_IWUSR) != 0)
        return complain(EXIT_FAILED, "cannot make the output private: %s", strerror(errno));
    if (write_output(NULL, text->data, text->len) != 0)
        return complain(EXIT_FAILED, "cannot write the output: %s", strerror(errno));
    return EXIT_DONE;
}

static int convert(const char *operand, const char *prefix) {
    if (isatty(STDOUT_FILENO))
        return complain(EXIT_USAGE, "an identity is not written to a terminal. Add `> FILE`");
    const char *path = operand && strcmp(operand, "-") != 0 ? operand : NULL;
    const char *name = path ? path : "standard input";
    blob file = {0}, converted = {0};
    size_t line = 0;
    const char *fault = read_file(&file, path);
    if (!fault)
        fault = convert_identities(&converted, &line, &file, prefix);
    const int status = !fault ? write_secret(&converted)
                       : line ? complain(EXIT_USAGE, "%s: line %zu: %s", name, line, fault)
                              : complain(EXIT_USAGE, "%s: %s", name, fault);
    blob_free(&file);
    blob_free(&converted);
    return status;
}

int main(int argc, char **argv) {
    prctl(PR_SET_DUMPABLE, 0); // no core file
    const char *mode = argc > 1 ? argv[1] : "";
    if (argc == 2 && strcmp(mode, "--age-plugin=identity-v1") == 0)
        return serve(unwrap_file_keys);
    if (argc == 2 && strcmp(mode, "--age-plugin=recipient-v1") == 0)
        return serve(wrap_file_keys);
    if (argc <= 3 && strcmp(mode, "--identity") == 0)
        return convert(argv[2], PLUGIN_PREFIX);
    if (argc <= 3 && strcmp(mode, "--native") == 0)
        return convert(argv[2], NATIVE_PREFIX);
    if (strcmp(mode, "--version") == 0)
        return printf("age-plugin-pqaccel %s\n", pqa_version()) < 0;
    if (strcmp(mode, "--help") == 0 || strcmp(mode, "-h") == 0)
        return fputs(USAGE, stdout) < 0;
    if (has_prefix(mode, strlen(mode), "--age-plugin"))
        return complain(EXIT_USAGE, "the state machines are identity-v1 and recipient-v1");
    fputs(USAGE, stderr);
    return EXIT_USAGE;
}
