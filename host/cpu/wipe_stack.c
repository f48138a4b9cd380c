#include "cpu/wipe_stack.h"

#include <string.h>

__attribute__((noinline)) PQA_ZERO_REGISTERS void pqa_wipe_stack(size_t bytes) {
    unsigned char below[bytes];
    memset(below, 0, bytes);
    // The optimiser must assume that this reads the array, so it keeps the stores.
    __asm__ volatile("" : : "r"(below) : "memory");
}
