// Bytes on the heap that may be secret.
#ifndef PQA_SUPPORT_BLOB_H
#define PQA_SUPPORT_BLOB_H

#include <stdbool.h>

#include "pqaccel.h"

typedef struct {
    uint8_t *data;
    size_t len;
    size_t capacity;
} blob;

// Both give false, and an empty blob, if there is no memory.
bool blob_try_allocate(blob *bytes, size_t len);
bool blob_try_copy(blob *bytes, const void *data, size_t len);
// Frees `bytes`, gives it what `source` held, and leaves that empty.
void blob_move(blob *bytes, blob *source);
// Wipes it first. Takes an empty blob.
void blob_free(blob *bytes);

#endif
