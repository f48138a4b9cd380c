// The transport to a core in the AXI4-Lite wrapper.
#ifndef PQA_MMIO_H
#define PQA_MMIO_H

#include "error.h"

// `release`, unless it is NULL, gets the registers' context at the end, even on failure. `name`
// stands for the device in messages.
pqa_status pqa_mmio_open(pqa_device **device, pqa_error *error, const pqa_registers *registers,
                         void (*release)(void *context), const char *name,
                         const pqa_options *options);

// The same on the start of a UIO device or a PCIe resource file.
pqa_status pqa_mmio_open_file(pqa_device **device, pqa_error *error, const char *path,
                              const pqa_options *options);

#endif
