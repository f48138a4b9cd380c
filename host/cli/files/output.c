#define _GNU_SOURCE // for renameat2(), mkostemp() and asprintf()
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const int fatal_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                    SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU};

// What the signal handler removes. It changes only while signals are blocked.
static const char *volatile partials[FILE_OPTIONS];

static void remove_partials_and_die(int number) {
    for (size_t i = 0; i < COUNT_OF(partials); i++)
        if (partials[i])
            unlink(partials[i]);
    signal(number, SIG_DFL);
    raise(number);
}

void output_catch_signals(void) {
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        if (signal(fatal_signals[i], remove_partials_and_die) == SIG_IGN)
            signal(fatal_signals[i], SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static void mask_signals(int how) {
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++)
        sigaddset(&set, fatal_signals[i]);
    sigprocmask(how, &set, NULL);
}

static void swap_partial(const char *old, const char *new) {
    for (size_t i = 0; i < COUNT_OF(partials); i++) {
        if (partials[i] == old) {
            partials[i] = new;
            return;
        }
    }
}

bool is_standard_output(const char *path) {
    struct stat named;
    struct stat standard;
    return strcmp(path, "-") == 0 ||
           (stat(path, &named) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
            !S_ISCHR(named.st_mode) && named.st_dev == standard.st_dev &&
            named.st_ino == standard.st_ino);
}

static int cannot_write(const output *file) {
    return COMPLAIN(EXIT_USAGE, "%s: cannot write it: %s", file->name, strerror(errno));
}

static int already_exists(const output *file) {
    return COMPLAIN(EXIT_USAGE, "%s: it already exists, and may be a key; --force overwrites it",
                    file->name);
}

// Returns the descriptor of a new hidden file beside the target, or -1.
static int create_partial(output *file, bool is_secret) {
    const char *slash = strrchr(file->target, '/');
    int folder_len = slash ? (int)(slash - file->target) + 1 : 0;
    char *name;
    if (asprintf(&name, "%.*s.pqaccel-XXXXXX", folder_len, file->target) < 0)
        return -1;
    mask_signals(SIG_BLOCK);
    int fd = mkostemp(name, O_CLOEXEC);
    if (fd >= 0) {
        file->partial = name;
        swap_partial(NULL, name);
    } else {
        free(name);
    }
    mask_signals(SIG_UNBLOCK);

    // A file system without modes refuses this, and the file is then as private as it can be.
    mode_t mask = umask(0);
    umask(mask);
    if (fd >= 0)
        (void)fchmod(fd, is_secret ? 0600 : 0666 & ~mask);
    return fd;
}

static int open_descriptor(output *file, const char *path, bool is_secret, int *fd) {
    struct stat about;
    if (is_standard_output(path)) {
        *fd = dup(STDOUT_FILENO);
    } else if (stat(path, &about) != 0) {
        if (errno != ENOENT)
            return cannot_write(file);
        if (lstat(path, &about) == 0)
            return COMPLAIN(EXIT_USAGE, "%s: it is a symbolic link to nothing", path);
        file->target = strdup(path);
    } else if (!S_ISREG(about.st_mode)) {
        *fd = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    } else if (!file->may_replace) {
        return already_exists(file);
    } else if (access(path, W_OK) == 0) {
        file->target = realpath(path, NULL); // so that a symbolic link stays one
    }
    if (file->target)
        *fd = create_partial(file, is_secret);
    return *fd < 0 ? cannot_write(file) : EXIT_DONE;
}

int output_open(output *file, const char *path, bool is_secret, bool may_replace) {
    *file = (output){.name = strcmp(path, "-") == 0 ? "standard output" : path,
                     .may_replace = may_replace};
    int fd = -1;
    int status = open_descriptor(file, path, is_secret, &fd);
    if (status != EXIT_DONE)
        return status;
    file->stream = fdopen(fd, "w");
    if (!file->stream) {
        status = cannot_write(file);
        close(fd);
        return status;
    }
    setvbuf(file->stream, NULL, _IONBF, 0);
    return EXIT_DONE;
}

static int write_out(output *file) {
    FILE *stream = file->stream;
    if (ferror(stream))
        return COMPLAIN(EXIT_USAGE,
                        "%s: cannot write all of it: the disk is full, or the file too "
                        "large, or its reader gone",
                        file->name);
    if ((file->len > 0 && fwrite(file->data, 1, file->len, stream) != file->len) ||
        (file->target && fsync(fileno(stream)) != 0 && errno != EINVAL))
        return cannot_write(file);
    file->stream = NULL;
    return fclose(stream) == 0 ? EXIT_DONE : cannot_write(file);
}

static bool rename_with(const output *file, unsigned flags) {
    return renameat2(AT_FDCWD, file->partial, AT_FDCWD, file->target, flags) == 0;
}

// An exchange keeps the old file under the hidden name, so that it can be undone. Some file systems
// have only the plain rename.
static int place(output *file) {
    if (rename_with(file, RENAME_NOREPLACE)) {
        file->placement = CREATED;
        return EXIT_DONE;
    }
    struct stat about;
    bool exists = lstat(file->target, &about) == 0;
    if (exists && !file->may_replace)
        return already_exists(file);
    if (exists && S_ISREG(about.st_mode) && rename_with(file, RENAME_EXCHANGE))
        file->placement = EXCHANGED;
    else if (rename(file->partial, file->target) == 0)
        file->placement = exists ? OVERWRITTEN : CREATED;
    return file->placement == UNPLACED ? cannot_write(file) : EXIT_DONE;
}

static void undo(const output *file) {
    if (file->placement == CREATED)
        unlink(file->target);
    else if (file->placement == EXCHANGED)
        rename_with(file, RENAME_EXCHANGE);
}

int output_commit(output *files, size_t count) {
    int status = EXIT_DONE;
    // What goes into a pipe cannot be taken back, so it goes once the files are safely written.
    for (int direct = 0; direct <= 1; direct++)
        for (size_t i = 0; i < count && status == EXIT_DONE; i++)
            if (files[i].stream && (files[i].target == NULL) == direct)
                status = write_out(&files[i]);

    mask_signals(SIG_BLOCK);
    for (size_t i = 0; i < count && status == EXIT_DONE; i++)
        if (files[i].target)
            status = place(&files[i]);
    for (size_t i = 0; i < count && status != EXIT_DONE; i++)
        if (files[i].target)
            undo(&files[i]);
    mask_signals(SIG_UNBLOCK);
    return status;
}

void output_close(output *file) {
    if (file->stream)
        fclose(file->stream);
    if (file->partial) {
        mask_signals(SIG_BLOCK);
        if (file->placement == UNPLACED || file->placement == EXCHANGED)
            unlink(file->partial);
        swap_partial(file->partial, NULL);
        mask_signals(SIG_UNBLOCK);
    }
    free(file->partial);
    free(file->target);
    *file = (output){0};
}
