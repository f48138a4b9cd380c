#include "blob.h"

#include <stdlib.h>
#include <string.h>

int blob_allocate(blob *bytes, size_t len) {
    uint8_t *data = malloc(len + 1);
    *bytes = data ? (blob){.data = data, .len = len, .capacity = len} : (blob){0};
    return data ? EXIT_DONE : OUT_OF_MEMORY();
}

int blob_copy(blob *bytes, const void *data, size_t len) {
    int status = blob_allocate(bytes, len);
    if (status == EXIT_DONE && len > 0)
        memcpy(bytes->data, data, len);
    return status;
}

void blob_move(blob *bytes, blob *source) {
    blob_free(bytes);
    *bytes = *source;
    *source = (blob){0};
}

void blob_free(blob *bytes) {
    pqa_wipe(bytes->data, bytes->capacity);
    free(bytes->data);
    *bytes = (blob){0};
}
