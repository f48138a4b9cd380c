// pqa_wipe(), inline for the library's own short buffers.
#ifndef PQA_WIPE_H
#define PQA_WIPE_H

#include <stdlib.h>
#include <string.h>

static inline void pqa_clear(void *data, size_t len) {
    if (!data)
        return;
    memset(data, 0, len);
    // The compiler must assume that this reads the memory, so it cannot drop the stores.
    __asm__ volatile("" : : "r"(data) : "memory");
}

static inline void pqa_clear_and_free(void *data, size_t len) {
    pqa_clear(data, len);
    free(data);
}

#endif
