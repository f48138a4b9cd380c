// Checks of a caller's arguments. Each records its own message on the device.
#ifndef PQA_CHECKS_H
#define PQA_CHECKS_H

#include "device.h"

// That a buffer holds exactly `count` items of a segment type.
pqa_status pqa_check_buffer(pqa_device *device, const pqa_set *set, unsigned segment, size_t count,
                            const void *data, size_t len);

// That bytes of any length have an address, unless there are none.
pqa_status pqa_check_bytes(pqa_device *device, const char *what, const void *data, size_t len);

// pqa_device_enter(), and that the key is alive and suits the operation.
pqa_status pqa_enter_with_key(pqa_key *key, pqa_wire_opcode opcode);

#endif
