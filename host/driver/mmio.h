// The link to a core in the AXI4-Lite wrapper, which docs/integrate/soc.md describes.
#ifndef PQA_DRIVER_MMIO_H
#define PQA_DRIVER_MMIO_H

#include "driver/link.h"

// Zero it, and set either `base` or the three members after it.
typedef struct pqa_mmio {
    pqa_link link;
    volatile uint32_t *base; // the registers, in memory that keeps the order of accesses
    // Or one access for each call, at a byte offset. They return 0 on success.
    int (*read)(void *context, uint32_t offset, uint32_t *value);
    int (*write)(void *context, uint32_t offset, uint32_t value);
    void *context;

    uint32_t depth; // of the wrapper's FIFOs
    // The first fault of the last call, after which it made no more accesses.
    pqa_result fault;
    uint32_t offset;
    uint32_t value;
} pqa_mmio;

// Checks that the registers are a wrapper's, and makes `link` ready for pqa_driver_open(). It only
// reads, and stops at the first register that is wrong: this may be some other device.
pqa_result pqa_mmio_open(pqa_mmio *mmio);

#endif
