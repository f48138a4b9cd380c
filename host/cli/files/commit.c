#define _GNU_SOURCE // for renameat2() and syncfs()
#include "commit.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "cli/signals.h"

// Another pqaccel holds a folder for a few renames and syncs. This outlasts them on a slow disk.
enum { LOCK_WAIT_SECONDS = 60, LOCK_TRIES_PER_SECOND = 200 };

// ---- Contents ----

static int finish_writing(output *file) {
    if (file->stream && ferror(file->stream))
        return COMPLAIN(EXIT_USAGE,
                        "%s: cannot write all of it: the disk is full, or the file too "
                        "large, or its reader gone",
                        file->name);
    int status = output_write(file, file->data, file->len);
    // A pipe or a terminal has nothing to sync.
    if (status == EXIT_DONE && fsync(file->fd) != 0 && errno != EINVAL && errno != EROFS)
        return output_complain(file);
    return status;
}

// ---- Locks ----
//
// Each name appears atomically, but a pair does not. Two commands that write the same pair take
// turns, or each could leave one half.

static bool is_first_in_its_folder(const output *files, size_t index) {
    struct stat own, other;
    if (!files[index].leaf || fstat(files[index].folder, &own) != 0)
        return files[index].leaf != NULL;
    for (size_t i = 0; i < index; i++)
        if (files[i].leaf && fstat(files[i].folder, &other) == 0 && own.st_dev == other.st_dev &&
            own.st_ino == other.st_ino)
            return false;
    return true;
}

static void unlock_folders(const output *files, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (files[i].leaf)
            flock(files[i].folder, LOCK_UN);
}

// Takes every lock or none, so that two commands cannot wait for each other. Returns the output
// whose folder is busy, or NULL. A folder that cannot be locked at all is used without.
static const output *try_to_lock(const output *files, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (is_first_in_its_folder(files, i) && flock(files[i].folder, LOCK_EX | LOCK_NB) != 0 &&
            errno == EWOULDBLOCK) {
            unlock_folders(files, count);
            return &files[i];
        }
    }
    return NULL;
}

static int lock_folders(const output *files, size_t count) {
    size_t places = 0;
    for (size_t i = 0; i < count; i++)
        places += files[i].leaf != NULL;
    for (int tries = 0; places > 1; tries++) {
        const output *busy = try_to_lock(files, count);
        if (!busy)
            break;
        if (signals_ask_to_stop() || tries == LOCK_WAIT_SECONDS * LOCK_TRIES_PER_SECOND)
            return COMPLAIN(EXIT_USAGE,
                            "%s: another program has held a lock on its folder for %d s",
                            busy->name, LOCK_WAIT_SECONDS);
        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / LOCK_TRIES_PER_SECOND}, NULL);
    }
    return EXIT_DONE;
}

// ---- Names ----

static bool rename_in(const output *file, const char *from, const char *to, unsigned flags) {
    return renameat2(file->folder, from, file->folder, to, flags) == 0;
}

// Fails with EEXIST if the place is taken.
static bool create(const output *file) {
    const char *partial = file->partial.text;
    if (!*partial)
        return output_link(file, file->leaf);
    if (rename_in(file, partial, file->leaf, RENAME_NOREPLACE))
        return true;
    if (errno != EINVAL)
        return false;
    // NFS has no flags for a rename, but its links are exclusive. Some FUSE mounts have neither.
    if (linkat(file->folder, partial, file->folder, file->leaf, 0) == 0) {
        unlinkat(file->folder, partial, 0);
        return true;
    }
    if (faccessat(file->folder, file->leaf, F_OK, AT_SYMLINK_NOFOLLOW) != 0)
        return rename_in(file, partial, file->leaf, 0);
    errno = EEXIST;
    return false;
}

// Keeps the old file under a hidden name, so that this can be undone.
static bool replace(output *file) {
    struct stat about;
    if (fstatat(file->folder, file->leaf, &about, AT_SYMLINK_NOFOLLOW) != 0)
        return false;
    if (!S_ISREG(about.st_mode)) {
        errno = S_ISDIR(about.st_mode) ? EISDIR : EEXIST;
        return false;
    }
    if (!*file->partial.text) {
        const hidden_name name = output_hidden_name();
        if (!output_link(file, name.text))
            return false;
        file->partial = name;
    }
    if (rename_in(file, file->partial.text, file->leaf, RENAME_EXCHANGE)) {
        file->backup = file->partial;
        return true;
    }
    const hidden_name aside = output_hidden_name();
    if (errno != EINVAL || !rename_in(file, file->leaf, aside.text, 0))
        return false;
    file->backup = aside;
    return rename_in(file, file->partial.text, file->leaf, 0);
}

static int place(output *file) {
    if (!create(file)) {
        if (errno == EEXIST && !file->may_replace)
            return output_complain_exists(file);
        if (errno != EEXIST || !replace(file))
            return output_complain(file);
    }
    file->partial = (hidden_name){""};
    file->is_placed = true;
    return EXIT_DONE;
}

static void undo(output *file) {
    if (*file->backup.text) {
        if (!rename_in(file, file->backup.text, file->leaf, 0))
            say("%s: cannot put the old file back: %s. It is %s, in the same folder", file->name,
                strerror(errno), file->backup.text);
    } else if (file->is_placed && unlinkat(file->folder, file->leaf, 0) != 0) {
        say("%s: cannot remove it again: %s", file->name, strerror(errno));
    }
    file->backup = (hidden_name){""};
    file->is_placed = false;
}

// A folder that cannot be read cannot be synced alone, and some file systems have no such step.
static bool sync_folder(const output *file) {
    return fsync(file->folder) == 0 || errno == EINVAL || (errno == EBADF && syncfs(file->fd) == 0);
}

static int place_all(output *files, size_t count) {
    int status = EXIT_DONE;
    // Secrets go first. After a crash, a public key must not be there without its private key.
    for (int are_secrets = 1; are_secrets >= 0; are_secrets--)
        for (size_t i = 0; i < count && status == EXIT_DONE; i++)
            if (files[i].leaf && (files[i].content == SECRET_BYTES) == are_secrets)
                status = place(&files[i]);
    for (size_t i = 0; i < count && status == EXIT_DONE; i++)
        if (is_first_in_its_folder(files, i) && !sync_folder(&files[i]))
            status = output_complain(&files[i]);

    for (size_t i = 0; i < count; i++) {
        const bool has_backup = *files[i].backup.text;
        if (status != EXIT_DONE)
            undo(&files[i]);
        else if (has_backup)
            unlinkat(files[i].folder, files[i].backup.text, 0);
        if (has_backup)
            (void)sync_folder(&files[i]);
    }
    return status;
}

int commit_outputs(output *files, size_t count) {
    int status = EXIT_DONE;
    // What goes into a pipe cannot be taken back, so it goes once the files are safely written.
    for (int is_direct = 0; is_direct <= 1; is_direct++)
        for (size_t i = 0; i < count && status == EXIT_DONE; i++)
            if (files[i].name && (files[i].leaf == NULL) == is_direct)
                status = finish_writing(&files[i]);
    if (status == EXIT_DONE)
        status = lock_folders(files, count);
    if (status != EXIT_DONE)
        return status;
    // This is the last point at which a signal stops the command.
    status = signals_ask_to_stop() ? EXIT_USAGE : place_all(files, count);
    unlock_folders(files, count);
    return status;
}
