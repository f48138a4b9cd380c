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

pqa_status pqa_enter_with_key(pqa_key *key, pqa_wire_opcode opcode) {
    if (!key || !key->device)
        return PQA_ERR_ARGUMENT;
    pqa_status status = pqa_device_enter(key->device, key->set);
    if (status != PQA_OK)
        return status;
    const pqa_shape *shape = pqa_shape_of(opcode);
    pqa_error *error = &key->device->context.error;
    if (!(key->set->operations & shape->operation))
        return PQA_FAIL(error, PQA_ERR_UNSUPPORTED, "%s has no %s operation", key->set->name,
                        pqa_operation_name(shape->operation));
    if (key->kind != shape->key)
        return PQA_FAIL(error, PQA_ERR_ARGUMENT, "%s needs a %s key",
                        pqa_operation_name(shape->operation),
                        shape->key == PQA_KEY_PRIVATE ? "private" : "public");
    return PQA_OK;
}
