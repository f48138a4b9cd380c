#define _GNU_SOURCE // for O_TMPFILE and O_PATH
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/signals.h"
#include "support/text.h"

#define OWN_DESCRIPTORS "/proc/self/fd"

static bool is_secret(const output *file) {
    return file->content == SECRET_BYTES || file->content == SECRET_MESSAGE;
}

bool is_standard_output(const char *path) {
    struct stat named;
    struct stat standard;
    return strcmp(path, "-") == 0 ||
           (stat(path, &named) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
            !S_ISCHR(named.st_mode) && named.st_dev == standard.st_dev &&
            named.st_ino == standard.st_ino);
}

int output_complain(const output *file) {
    return COMPLAIN(EXIT_USAGE, "%s: cannot write it: %s", file->name, strerror(errno));
}

int output_complain_exists(const output *file) {
    return COMPLAIN(EXIT_USAGE, "%s: it already exists; --force overwrites it", file->name);
}

static int complain_of_terminal(const output *file) {
    return COMPLAIN(EXIT_USAGE,
                    "%s: it is a terminal, and this output is %s. Name a file, or use a pipe",
                    file->name, file->content == SECRET_BYTES ? "secret" : "binary");
}

// The name is only ever created exclusively, so one that is not random costs an error at worst.
hidden_name output_hidden_name(void) {
    uint64_t random;
    hidden_name name;
    if (getentropy(&random, sizeof random) != 0)
        random = (uint64_t)getpid();
    snprintf(name.text, sizeof name.text, ".pqaccel-%016" PRIx64, random);
    return name;
}

bool output_link(const output *file, const char *name) {
    char path[32];
    snprintf(path, sizeof path, OWN_DESCRIPTORS "/%d", file->fd);
    return linkat(AT_FDCWD, path, file->folder, name, AT_SYMLINK_FOLLOW) == 0;
}

// NFS and FAT cannot hold a file without a name, and without /proc it could never get one. There it
// has a hidden name, which only SIGKILL or a crash can leave behind.
static void create_in_folder(output *file) {
    const mode_t mode = is_secret(file) ? 0600 : 0666;
    if (access(OWN_DESCRIPTORS, F_OK) == 0)
        file->fd = openat(file->folder, ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    if (file->fd >= 0)
        return;
    const hidden_name name = output_hidden_name();
    file->fd = openat(file->folder, name.text, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    if (file->fd >= 0)
        file->partial = name;
}

// Takes over `path`, which is NULL after a failure that set errno.
static void create_beside(output *file, char *path) {
    if (!path)
        return;
    const char *slash = strrchr(path, '/');
    file->leaf = strdup(slash ? slash + 1 : path);
    if (file->leaf && !*file->leaf) {
        errno = ENOENT; // a folder that does not exist
    } else if (file->leaf) {
        const char *folder = dirname(path);
        file->folder = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        // A drop box may be written but not read.
        if (file->folder < 0 && errno == EACCES)
            file->folder = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
        if (file->folder >= 0)
            create_in_folder(file);
    }
    free(path);
}

static int open_descriptor(output *file, const char *path) {
    struct stat about;
    if (is_standard_output(path)) {
        file->fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    } else if (stat(path, &about) != 0) {
        if (errno != ENOENT)
            return output_complain(file);
        if (lstat(path, &about) == 0 && S_ISLNK(about.st_mode))
            return COMPLAIN(EXIT_USAGE, "%s: it is a symbolic link to nothing", path);
        create_beside(file, strdup(path));
    } else if (!file->may_replace && (S_ISREG(about.st_mode) || S_ISBLK(about.st_mode))) {
        return output_complain_exists(file);
    } else if (!S_ISREG(about.st_mode)) {
        file->fd = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    } else if (access(path, W_OK) == 0) {
        create_beside(file, realpath(path, NULL)); // so that a symbolic link stays one
    }
    return file->fd < 0 ? output_complain(file) : EXIT_DONE;
}

// The shell creates the file of a redirection, with the user's umask.
static void make_private(const output *file) {
    struct stat about;
    if (fstat(file->fd, &about) != 0 || !S_ISREG(about.st_mode))
        return;
    if (fchmod(file->fd, 0600) != 0 && about.st_mode & 0077)
        say("warning: %s: others may read it, and its mode cannot be changed: %s", file->name,
            strerror(errno));
}

int output_open(output *file, const char *path, output_content content, bool may_replace) {
    *file = (output){.name = strcmp(path, "-") == 0 ? "standard output" : path,
                     .content = content,
                     .may_replace = may_replace,
                     .fd = -1,
                     .folder = -1};
    int status = open_descriptor(file, path);
    if (status != EXIT_DONE)
        return status;
    if ((content == PUBLIC_BYTES || content == SECRET_BYTES) && isatty(file->fd))
        return complain_of_terminal(file);
    if (is_secret(file))
        make_private(file);
    return EXIT_DONE;
}

int output_write(output *file, const uint8_t *data, size_t len) {
    if (file->content == SECRET_MESSAGE && !file->leaf && isatty(file->fd) &&
        has_control_characters(data, len))
        return complain_of_terminal(file);
    for (size_t done = 0; done < len;) {
        if (signals_ask_to_stop())
            return EXIT_USAGE;
        ssize_t part = write(file->fd, data + done, len - done);
        if (part < 0 && errno != EINTR)
            return output_complain(file);
        done += part > 0 ? (size_t)part : 0;
    }
    return EXIT_DONE;
}

FILE *output_stream(output *file) {
    file->stream = fdopen(file->fd, "w");
    if (file->stream)
        setvbuf(file->stream, NULL, _IONBF, 0);
    return file->stream;
}

void output_close(output *file) {
    if (!file->name)
        return;
    if (file->stream)
        fclose(file->stream);
    else if (file->fd >= 0)
        close(file->fd);
    if (*file->partial.text)
        unlinkat(file->folder, file->partial.text, 0);
    if (file->folder >= 0)
        close(file->folder);
    free(file->leaf);
    *file = (output){0};
}
