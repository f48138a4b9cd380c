// Checks of a caller's arguments. Each records its own message on the device.
#ifndef PQA_CHECKS_H
#define PQA_CHECKS_H

#include "device.h"

// That a buffer holds exactly `count` items of a segment type.
pqa_status pqa_check_buffer(pqa_device *device, const pqa_set *set, unsigned segment, size_t count,
                            const void *data, size_t len);

// That bytes of any length have an address, unless there are none.
pqa_status pqa_check_bytes(pqa_device *device, const char *what, const void *data, size_t len);

typedef struct pqa_span {
    const void *data;
    size_t len;
} pqa_span;

// That none of the first `outputs` buffers overlaps any other. It must come before anything else in
// a call, since every other failure clears the outputs. The device may be NULL.
pqa_status pqa_check_apart(pqa_device *device, const pqa_span *buffers, size_t count,
                           size_t outputs);

#define PQA_CHECK_APART(device, outputs, ...)                                                      \
    pqa_check_apart(device, (const pqa_span[]){__VA_ARGS__},                                       \
                    sizeof((pqa_span[]){__VA_ARGS__}) / sizeof(pqa_span), outputs)

// NULL for no key, and for one whose device is closed.
static inline pqa_device *pqa_device_of(const pqa_key *key) {
    return key ? key->device : NULL;
}

// pqa_device_enter(), and that the set has the operation.
pqa_status pqa_enter_with_set(pqa_device *device, const pqa_set *set, pqa_wire_opcode opcode);

// The same for a key, and that it is alive and of the right kind.
pqa_status pqa_enter_with_key(pqa_key *key, pqa_wire_opcode opcode);

#endif
