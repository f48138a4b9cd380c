// Bytes on the heap that may be secret.
#ifndef PQA_CLI_BLOB_H
#define PQA_CLI_BLOB_H

#include "cli/cli.h"

typedef struct {
    uint8_t *data;
    size_t len;
    size_t capacity;
} blob;

int blob_allocate(blob *bytes, size_t len);
int blob_copy(blob *bytes, const void *data, size_t len);
// Frees `bytes`, gives it what `source` held, and leaves that empty.
void blob_move(blob *bytes, blob *source);
// Wipes it first. Takes an empty blob.
void blob_free(blob *bytes);

#endif
