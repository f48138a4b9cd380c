#include "input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "cli/signals.h"

const char *input_name(const char *path) {
    return path && strcmp(path, "-") == 0 ? "standard input" : path;
}

int input_open(input *file, const char *path) {
    file->name = input_name(path);
    file->fd = strcmp(path, "-") == 0 ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (file->fd < 0)
        return COMPLAIN(EXIT_USAGE, "%s: cannot open it: %s", path, strerror(errno));
    return EXIT_DONE;
}

ssize_t input_read_some(input *file, uint8_t *data, size_t room) {
    while (!signals_ask_to_stop()) {
        ssize_t part = read(file->fd, data, room);
        if (part >= 0 || errno != EINTR)
            return part;
    }
    errno = EINTR;
    return -1;
}

int input_read(input *file, uint8_t *data, size_t len, size_t *got) {
    for (*got = 0; *got < len;) {
        ssize_t part = input_read_some(file, data + *got, len - *got);
        if (part == 0)
            break;
        if (part < 0)
            return COMPLAIN(EXIT_USAGE, "%s: cannot read it: %s", file->name, strerror(errno));
        *got += (size_t)part;
    }
    return EXIT_DONE;
}

void input_close(input *file) {
    if (file->fd > STDERR_FILENO)
        close(file->fd);
    file->fd = -1;
}

// realloc() would leave the old bytes behind.
static int grow(blob *bytes, size_t capacity) {
    blob larger;
    int status = blob_allocate(&larger, capacity);
    if (status != EXIT_DONE)
        return status;
    larger.len = bytes->len;
    if (bytes->data)
        memcpy(larger.data, bytes->data, bytes->len);
    blob_move(bytes, &larger);
    return EXIT_DONE;
}

int read_front(blob *bytes, const char *path, size_t most) {
    enum { FIRST_READ = 4096 };
    input file;
    *bytes = (blob){0};
    int status = input_open(&file, path);
    while (status == EXIT_DONE && bytes->len == bytes->capacity && bytes->len < most) {
        size_t capacity = bytes->capacity ? 4 * bytes->capacity : FIRST_READ;
        size_t got = 0;
        status = grow(bytes, capacity < most ? capacity : most);
        if (status == EXIT_DONE)
            status =
                input_read(&file, bytes->data + bytes->len, bytes->capacity - bytes->len, &got);
        bytes->len += got;
    }
    input_close(&file);
    return status;
}
