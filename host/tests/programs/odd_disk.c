// Preloaded into the command, it stands for file systems and moments that a test cannot arrange.
// ODD_DISK lists the oddities. The calls that order a commit are appended to the file ODD_DISK_LOG.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved

static bool is_odd(const char *oddity) {
    const char *oddities = getenv("ODD_DISK");
    return oddities && strstr(oddities, oddity);
}

static int fail(int cause) {
    errno = cause;
    return -1;
}

static void record(const char *event, const char *name) {
    const int saved = errno;
    const char *path = getenv("ODD_DISK_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%s %s\n", event, name);
        fclose(log);
    }
    errno = saved;
}

static int after_naming(long result, const char *name) {
    static int names;
    if (result != 0 || name[0] == '.')
        return (int)result;
    record("name", name);
    if (++names == 1 && is_odd("stop-at-first-name"))
        raise(SIGSTOP);
    if (names == 1 && is_odd("signal-at-first-name"))
        raise(SIGTERM);
    return 0;
}

int openat(int folder, const char *name, int flags, ...) {
    const bool is_nameless = (flags & O_TMPFILE) == O_TMPFILE;
    va_list rest;
    va_start(rest, flags);
    const mode_t mode = is_nameless || flags & O_CREAT ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if (is_nameless && is_odd("no-tmpfile"))
        return fail(EOPNOTSUPP);
    return (int)syscall(SYS_openat, folder, name, flags, mode);
}

int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags) {
    if (is_odd("no-links"))
        return fail(EPERM);
    return after_naming(syscall(SYS_linkat, from_folder, from, to_folder, to, flags), to);
}

int renameat2(int from_folder, const char *from, int to_folder, const char *to, unsigned flags) {
    if (flags && is_odd("no-rename-flags"))
        return fail(EINVAL);
    return after_naming(syscall(SYS_renameat2, from_folder, from, to_folder, to, flags), to);
}

int fsync(int fd) {
    struct stat about;
    const bool is_folder = fstat(fd, &about) == 0 && S_ISDIR(about.st_mode);
    record("sync", is_folder ? "folder" : "file");
    if (is_odd(is_folder ? "folder-sync-fails" : "file-sync-fails"))
        return fail(EIO);
    return (int)syscall(SYS_fsync, fd);
}

int flock(int fd, int operation) {
    const int result = (int)syscall(SYS_flock, fd, operation);
    if (result != 0 && errno == EWOULDBLOCK)
        record("wait", "lock");
    return result;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
