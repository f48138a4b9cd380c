#include "checks.h"

pqa_status pqa_check_bytes(pqa_device *device, const char *what, const void *data, size_t len) {
    if (data || len == 0)
        return PQA_OK;
    return PQA_FAIL(&device->context.error, PQA_ERR_ARGUMENT, "the %s buffer is NULL", what);
}

pqa_status pqa_check_buffer(pqa_device *device, const pqa_set *set, unsigned segment, size_t count,
                            const void *data, size_t len) {
    size_t item = pqa_segment_bytes(set, segment);
    size_t total;
    if (!__builtin_mul_overflow(item, count, &total) && len == total)
        return pqa_check_bytes(device, pqa_segment_name(segment), data, len);
    if (count == 1)
        return PQA_FAIL(&device->context.error, PQA_ERR_LENGTH,
                        "a %s of %s has %s%zu bytes, but the buffer has %zu",
                        pqa_segment_name(segment), set->name,
                        segment == PQA_SEGMENT_MESSAGE ? "up to " : "", item, len);
    return PQA_FAIL(&device->context.error, PQA_ERR_LENGTH,
                    "the %s buffer has %zu bytes, but a batch of %s needs %zu times %zu",
                    pqa_segment_name(segment), len, set->name, count, item);
}

// On addresses as numbers, since the buffers may be separate objects.
static bool overlap(pqa_span a, pqa_span b) {
    const uintptr_t from_a_to_b = (uintptr_t)b.data - (uintptr_t)a.data;
    return a.data && a.len && b.data && b.len && (from_a_to_b < a.len || -from_a_to_b < b.len);
}

pqa_status pqa_check_apart(pqa_device *device, const pqa_span *buffers, size_t count,
                           size_t outputs) {
    bool any_overlap = false;
    for (size_t i = 0; i < outputs; i++)
        for (size_t j = i + 1; buffers[i].data && j < count; j++)
            any_overlap |= overlap(buffers[i], buffers[j]);
    if (any_overlap && device)
        pqa_error_set(&device->context.error,
                      "an output overlaps another buffer of this call; nothing was written");
    return any_overlap ? PQA_ERR_ARGUMENT : PQA_OK;
}

pqa_status pqa_enter_with_set(pqa_device *device, const pqa_set *set, pqa_wire_opcode opcode) {
    const pqa_status status = pqa_device_enter(device, set);
    const pqa_operation operation = (pqa_operation)pqa_operation_of(opcode);
    if (status != PQA_OK || set->operations & operation)
        return status;
    return PQA_FAIL(&device->context.error, PQA_ERR_UNSUPPORTED, "%s has no %s operation",
                    set->name, pqa_operation_name(operation));
}

pqa_status pqa_enter_with_key(pqa_key *key, pqa_wire_opcode opcode) {
    if (!key || !key->device)
        return PQA_ERR_ARGUMENT;
    const pqa_status status = pqa_enter_with_set(key->device, key->set, opcode);
    const pqa_key_kind needed = pqa_shape_of(opcode)->key;
    if (status != PQA_OK || key->kind == needed)
        return status;
    return PQA_FAIL(&key->device->context.error, PQA_ERR_ARGUMENT, "%s needs a %s key",
                    pqa_operation_name((pqa_operation)pqa_operation_of(opcode)),
                    needed == PQA_KEY_PRIVATE ? "private" : "public");
}
