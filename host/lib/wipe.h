// pqa_wipe(), for the library's own buffers. Both take NULL.
#ifndef PQA_WIPE_H
#define PQA_WIPE_H

#include <stdlib.h>
#include <string.h>

static inline void pqa_clear(void *data, size_t len) {
    if (data)
        explicit_bzero(data, len);
}

static inline void pqa_clear_and_free(void *data, size_t len) {
    pqa_clear(data, len);
    free(data);
}

#endif
