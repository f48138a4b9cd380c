// Reading files. None goes through stdio, whose buffers would keep a copy of a secret.
#ifndef PQA_CLI_INPUT_H
#define PQA_CLI_INPUT_H

#include <sys/types.h>

#include "blob.h"

typedef struct {
    const char *name; // for messages
    int fd;
} input;

// "standard input" for "-".
const char *input_name(const char *path);
int input_open(input *file, const char *path);
// As read(), but it fails only for an error, or for a signal that stops the command.
ssize_t input_read_some(input *file, uint8_t *data, size_t room);
// Reads fewer than `len` bytes only at the end of the file.
int input_read(input *file, uint8_t *data, size_t len, size_t *got);
void input_close(input *file);

// Reads a file up to its end, or its first `most` bytes.
int read_front(blob *bytes, const char *path, size_t most);

#endif
