// Blobs for the command, which says so when there is no memory.
#ifndef PQA_CLI_BLOB_H
#define PQA_CLI_BLOB_H

#include "cli/cli.h"
#include "support/blob.h"

static inline int blob_allocate(blob *bytes, size_t len) {
    return blob_try_allocate(bytes, len) ? EXIT_DONE : OUT_OF_MEMORY();
}

static inline int blob_copy(blob *bytes, const void *data, size_t len) {
    return blob_try_copy(bytes, data, len) ? EXIT_DONE : OUT_OF_MEMORY();
}

#endif
