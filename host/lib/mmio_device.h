// Devices behind the AXI4-Lite wrapper, over the link of driver/mmio.h.
#ifndef PQA_MMIO_DEVICE_H
#define PQA_MMIO_DEVICE_H

#include "driver/mmio.h"
#include "error.h"

// `registers` says how to reach them. `release`, unless it is NULL, gets their context at the end,
// even on failure. `name` stands for the device in messages.
pqa_status pqa_mmio_open_device(pqa_device **device, pqa_error *error, const pqa_mmio *registers,
                                void (*release)(void *context), const char *name,
                                const pqa_options *options);

// Where Linux describes each character device, in a folder named MAJOR:MINOR.
#define PQA_CHARACTER_DEVICES "/sys/dev/char"

// The same on a UIO device's first map, or on the start of a PCIe resource file.
pqa_status pqa_mmio_open_file(pqa_device **device, pqa_error *error, const char *path,
                              const char *character_devices, const pqa_options *options);

#endif
