#include "batch.h"

#include "cpu/public.h"
#include "engine.h"
#include "wipe.h"

// The caller receives a decrypted message alone, and its length apart.
unsigned pqa_batch_secret_segment(const pqa_batch *batch) {
    const unsigned segment = pqa_shape_of(batch->opcode)->secret_out;
    if (batch->opcode == PQA_OPCODE_KEYGEN && batch->key)
        return 0;
    return segment == PQA_SEGMENT_PLAINTEXT ? PQA_SEGMENT_MESSAGE : segment;
}

static pqa_input input_at(const pqa_batch *batch, pqa_input all, unsigned segment, size_t index) {
    const size_t each = all.data ? pqa_segment_bytes(batch->set, segment) : 0;
    return (pqa_input){each ? all.data + index * each : NULL, each};
}

static pqa_output output_at(const pqa_batch *batch, pqa_stream stream, size_t index, size_t count) {
    const bool is_public = stream == PQA_PDO;
    const size_t each =
        pqa_segment_bytes(batch->set, is_public ? pqa_shape_of(batch->opcode)->public_out
                                                : pqa_batch_secret_segment(batch));
    uint8_t *all = is_public ? batch->public_out.data : batch->secret_out.data;
    return (pqa_output){each ? all + index * each : NULL, count * each};
}

void pqa_batch_item(const pqa_batch *batch, pqa_item *item, size_t index) {
    const pqa_shape *shape = pqa_shape_of(batch->opcode);
    // An encapsulation to a loaded key has no verdict of its own, so several may run as one.
    const size_t most =
        batch->opcode == PQA_OPCODE_ENCAPS && batch->key ? batch->key->encaps_batch : 1;
    const pqa_bytes message = batch->messages ? batch->messages[index] : (pqa_bytes){0};
    item->count = batch->count - index < most ? batch->count - index : most;
    item->key = input_at(batch, batch->keys, pqa_key_segment(shape->key), index);
    item->message = (pqa_input){message.data, message.len};
    item->input = batch->opcode == PQA_OPCODE_ENCRYPT
                      ? item->message
                      : input_at(batch, batch->input, shape->public_in, index);
    item->public_out = output_at(batch, PQA_PDO, index, item->count);
    item->secret_out = batch->opcode == PQA_OPCODE_DECRYPT
                           ? (pqa_output){item->plaintext, 1 + batch->set->max_message_bytes}
                           : output_at(batch, PQA_SDO, index, item->count);
}

static pqa_status split_plaintext(pqa_batch *batch, const uint8_t *plaintext, pqa_error *error) {
    const pqa_output message = output_at(batch, PQA_SDO, batch->done, 1);
    if (pqa_make_public(plaintext[0] > message.len))
        return PQA_FAIL(error, PQA_ERR_DEVICE,
                        "the core's answer breaks the protocol: its message is too long");
    batch->lengths[batch->done] = plaintext[0];
    // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): a set that decrypts has a message.
    memcpy(message.data, plaintext + 1, message.len);
    return PQA_OK;
}

pqa_status pqa_batch_record(pqa_batch *batch, pqa_item *item, pqa_status status, pqa_error *error) {
    if (batch->opcode == PQA_OPCODE_DECRYPT) {
        status = status == PQA_OK ? split_plaintext(batch, item->plaintext, error) : status;
        pqa_clear(item->plaintext, sizeof item->plaintext);
    }
    // An encapsulation to a loaded key is never refused.
    const bool may_fail_alone = batch->has_own_keys || pqa_shape_of(batch->opcode)->public_in;
    if ((status == PQA_REFUSED && may_fail_alone) || (status == PQA_ERR_KEY && batch->has_own_keys))
        pqa_batch_fail_item(batch, batch->done, status);
    else if (status != PQA_OK)
        return status;
    else if (batch->verdicts)
        batch->verdicts[batch->done] = PQA_OK;
    batch->done += item->count;
    return PQA_OK;
}

void pqa_batch_fail_item(pqa_batch *batch, size_t index, pqa_status verdict) {
    for (pqa_stream stream = PQA_PDO; stream < PQA_STREAMS; stream++) {
        const pqa_output output = output_at(batch, stream, index, 1);
        pqa_clear(output.data, output.len);
    }
    if (batch->lengths)
        batch->lengths[index] = 0;
    if (batch->verdicts)
        batch->verdicts[index] = verdict;
    batch->failures++;
}
