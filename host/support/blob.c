#include "blob.h"

#include <stdlib.h>
#include <string.h>

bool blob_try_allocate(blob *bytes, size_t len) {
    uint8_t *data = malloc(len + 1);
    *bytes = data ? (blob){.data = data, .len = len, .capacity = len} : (blob){0};
    return data != NULL;
}

bool blob_try_copy(blob *bytes, const void *data, size_t len) {
    if (!blob_try_allocate(bytes, len))
        return false;
    if (len > 0)
        memcpy(bytes->data, data, len);
    return true;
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
