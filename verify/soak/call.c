#include "call.h"

#include <stdlib.h>
#include <string.h>

// Outputs start as this, so that a byte which the library leaves unwritten shows.
enum { UNWRITTEN = 0xa5 };

buffer new_buffer(size_t len) {
    uint8_t *data = calloc(len + 1, 1);
    if (!data) {
        fputs("soak: out of memory\n", stderr);
        exit(2);
    }
    return (buffer){data, len};
}

buffer copy_buffer(buffer original) {
    buffer copy = new_buffer(original.len);
    memcpy(copy.data, original.data, original.len);
    return copy;
}

const char *call_name(pqa_wire_opcode opcode) {
    if (opcode == PQA_OPCODE_LOAD_PUBLIC)
        return "load-public";
    if (opcode == PQA_OPCODE_LOAD_PRIVATE)
        return "load-private";
    return pqa_operation_name((pqa_operation)pqa_operation_of(opcode));
}

static buffer new_output(const request *asked, unsigned segment) {
    // The library gives a plaintext's length apart from its message.
    segment = segment == PQA_SEGMENT_PLAINTEXT ? PQA_SEGMENT_MESSAGE : segment;
    buffer output = new_buffer(asked->count * pqa_segment_bytes(asked->set, segment));
    memset(output.data, UNWRITTEN, output.len);
    return output;
}

#define BYTES(of) (of).data, (of).len

static pqa_status dispatch_with_keys(answer *to, pqa_device *device, const request *asked,
                                     const pqa_bytes *messages) {
    const size_t count = asked->count;
    switch (asked->opcode) {
    case PQA_OPCODE_ENCAPS:
        return pqa_encaps_with_key_batch(device, count, to->verdicts, BYTES(to->public_out),
                                         BYTES(to->secret_out), asked->set, BYTES(asked->keys),
                                         BYTES(asked->coins));
    case PQA_OPCODE_DECAPS:
        return pqa_decaps_with_key_batch(device, count, to->verdicts, BYTES(to->secret_out),
                                         asked->set, BYTES(asked->keys), BYTES(asked->input));
    case PQA_OPCODE_VERIFY:
        return pqa_verify_with_key_batch(device, count, to->verdicts, asked->set,
                                         BYTES(asked->keys), messages, BYTES(asked->input), NULL);
    default:
        abort();
    }
}

static pqa_status dispatch(answer *to, pqa_device *device, pqa_key *key, const request *asked) {
    const size_t count = asked->count;
    pqa_bytes messages[MOST_ITEMS];
    for (size_t i = 0; i < MOST_ITEMS; i++)
        messages[i] = (pqa_bytes){BYTES(asked->messages[i])};

    if (asked->keys.data)
        return dispatch_with_keys(to, device, asked, messages);
    switch (asked->opcode) {
    case PQA_OPCODE_LOAD_PUBLIC:
        return pqa_key_load_public(device, &to->key, asked->set, BYTES(asked->input));
    case PQA_OPCODE_LOAD_PRIVATE:
        return pqa_key_load_private(device, &to->key, asked->set, BYTES(asked->input));
    case PQA_OPCODE_KEYGEN:
        return pqa_keygen_batch(device, count, BYTES(to->public_out), BYTES(to->secret_out),
                                asked->set, BYTES(asked->coins));
    case PQA_OPCODE_ENCAPS:
        return pqa_encaps_batch(key, count, BYTES(to->public_out), BYTES(to->secret_out),
                                BYTES(asked->coins));
    case PQA_OPCODE_DECAPS:
        return pqa_decaps_batch(key, count, to->verdicts, BYTES(to->secret_out),
                                BYTES(asked->input));
    case PQA_OPCODE_SIGN:
        return pqa_sign_batch(key, count, BYTES(to->public_out), messages, BYTES(asked->coins));
    case PQA_OPCODE_VERIFY:
        return pqa_verify_batch(key, count, to->verdicts, messages, BYTES(asked->input));
    case PQA_OPCODE_ENCRYPT:
        return pqa_encrypt_batch(key, count, BYTES(to->public_out), messages, BYTES(asked->coins));
    case PQA_OPCODE_DECRYPT:
        return pqa_decrypt_batch(key, count, to->verdicts, BYTES(to->secret_out), to->lengths,
                                 BYTES(asked->input));
    default:
        abort();
    }
}

answer make_call(pqa_device *device, pqa_key *key, const request *asked) {
    const pqa_shape *shape = pqa_shape_of(asked->opcode);
    answer given = {.public_out = new_output(asked, shape->public_out),
                    .secret_out = new_output(asked, shape->secret_out)};
    given.status = dispatch(&given, device, key, asked);
    given.report = *pqa_last_report(device);
    pqa_error_set(&given.error, "%s", pqa_last_error(device));
    return given;
}

const char *find_difference(const answer *one, const answer *other) {
    if (one->status != other->status)
        return "status";
    if (strcmp(one->error.text, other->error.text) != 0)
        return "cause";
    if (memcmp(one->verdicts, other->verdicts, sizeof one->verdicts) != 0)
        return "verdict of an item";
    if (memcmp(one->lengths, other->lengths, sizeof one->lengths) != 0)
        return "length of a message";
    if (memcmp(one->public_out.data, BYTES(other->public_out)) != 0)
        return "public output";
    if (memcmp(one->secret_out.data, BYTES(other->secret_out)) != 0)
        return "secret output";
    return one->report.coin_bytes != other->report.coin_bytes ? "count of coins" : NULL;
}

static bool is_zero(buffer bytes) {
    return bytes.len == 0 || (!bytes.data[0] && !memcmp(bytes.data, bytes.data + 1, bytes.len - 1));
}

bool has_only_zeros(const answer *given) {
    return is_zero(given->public_out) && is_zero(given->secret_out) && !given->key;
}

void free_request(request *asked) {
    free(asked->coins.data);
    free(asked->input.data);
    free(asked->keys.data);
    for (size_t i = 0; i < MOST_ITEMS; i++)
        free(asked->messages[i].data);
}

void free_answer(answer *given) {
    free(given->public_out.data);
    free(given->secret_out.data);
}
