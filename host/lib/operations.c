// The operations that take all their input at once. A single call is a batch of one.
#include "checks.h"
#include "run.h"
#include "wipe.h"

static pqa_status check_overlaps(pqa_device *device, const pqa_batch *batch, pqa_input coins) {
    enum { OUTPUTS = 4, BUFFERS = OUTPUTS + 5 };
    const pqa_input context = pqa_context_in(batch->options);
    pqa_span buffers[BUFFERS] = {
        {batch->public_out.data, batch->public_out.len},
        {batch->secret_out.data, batch->secret_out.len},
        {batch->verdicts, batch->count * sizeof *batch->verdicts},
        {batch->lengths, batch->count * sizeof *batch->lengths},
        {batch->input.data, batch->input.len},
        {batch->keys.data, batch->keys.len},
        {coins.data, coins.len},
        {context.data, context.len},
        {batch->messages, batch->count * sizeof *batch->messages},
    };
    pqa_status status = pqa_check_apart(device, buffers, BUFFERS, OUTPUTS);
    for (size_t i = 0; status == PQA_OK && batch->messages && i < batch->count; i++) {
        buffers[OUTPUTS] = (pqa_span){batch->messages[i].data, batch->messages[i].len};
        status = pqa_check_apart(device, buffers, OUTPUTS + 1, OUTPUTS);
    }
    return status;
}

static pqa_status check_message(pqa_device *device, const pqa_batch *batch,
                                const pqa_bytes *message) {
    const pqa_set *set = batch->set;
    if (batch->opcode == PQA_OPCODE_ENCRYPT && message->len > set->max_message_bytes)
        return PQA_FAIL(
            &device->context.error, PQA_ERR_LENGTH,
            "the message has %zu bytes, but %s encrypts at most %zu; pqa_seal() takes any length",
            message->len, set->name, set->max_message_bytes);
    return pqa_check_bytes(device, "message", message->data, message->len);
}

static pqa_status check_buffers(pqa_device *device, const pqa_batch *batch) {
    const pqa_shape *shape = pqa_shape_of(batch->opcode);
    const struct {
        unsigned segment;
        pqa_span buffer;
    } fields[] = {
        {batch->has_own_keys ? pqa_key_segment(shape->key) : 0,
         {batch->keys.data, batch->keys.len}},
        {shape->public_in, {batch->input.data, batch->input.len}},
        {shape->public_out, {batch->public_out.data, batch->public_out.len}},
        {pqa_batch_secret_segment(batch), {batch->secret_out.data, batch->secret_out.len}},
    };
    pqa_status status = PQA_OK;
    for (size_t i = 0; status == PQA_OK && i < sizeof fields / sizeof *fields; i++)
        if (fields[i].segment)
            status = pqa_check_buffer(device, batch->set, fields[i].segment, batch->count,
                                      fields[i].buffer.data, fields[i].buffer.len);
    if (status == PQA_OK && batch->opcode == PQA_OPCODE_DECRYPT)
        status = pqa_check_bytes(device, "length", batch->lengths, batch->count);
    if (status != PQA_OK || !(shape->has_message || batch->opcode == PQA_OPCODE_ENCRYPT))
        return status;
    if (!batch->messages && batch->count > 0)
        return PQA_FAIL(&device->context.error, PQA_ERR_ARGUMENT, "the list of messages is NULL");
    for (size_t i = 0; status == PQA_OK && i < batch->count; i++)
        status = check_message(device, batch, &batch->messages[i]);
    return status;
}

static pqa_status fail(const pqa_batch *batch, pqa_status status) {
    pqa_clear(batch->public_out.data, batch->public_out.len);
    pqa_clear(batch->secret_out.data, batch->secret_out.len);
    for (size_t i = 0; batch->verdicts && i < batch->count; i++)
        batch->verdicts[i] = status;
    for (size_t i = 0; batch->lengths && i < batch->count; i++)
        batch->lengths[i] = 0;
    return status;
}

// ---- Signatures with options ----

// What the options put in the place of the caller's messages and coins. Each is NULL if not needed.
typedef struct {
    pqa_bytes *bodies;
    uint8_t (*digests)[PQA_MOST_PREHASH_BYTES];
    uint8_t *zero_coins;
} substitutes;

static pqa_status frame_messages(pqa_framing *framing, pqa_error *error, pqa_batch *batch,
                                 substitutes *made) {
    if (framing->hashing) {
        made->bodies = calloc(batch->count, sizeof *made->bodies);
        made->digests = calloc(batch->count, sizeof *made->digests);
        if (!made->bodies || !made->digests)
            return PQA_FAIL_MEMORY(error);
    }
    pqa_status status = PQA_OK;
    for (size_t i = 0; status == PQA_OK && i < batch->count; i++) {
        pqa_bytes body = batch->messages[i];
        status = pqa_framing_take(framing, error, &body);
        if (status == PQA_OK)
            status = made->bodies
                         ? pqa_framing_close(framing, error, &made->bodies[i], made->digests[i])
                         : pqa_framing_close(framing, error, &body, NULL);
    }
    batch->messages = made->bodies ? made->bodies : batch->messages;
    return status;
}

static pqa_status frame_and_run(pqa_device *device, pqa_batch *batch, pqa_input coins) {
    pqa_error *error = &device->context.error;
    substitutes made = {0};
    pqa_framing framing;
    pqa_status status =
        pqa_framing_begin(&framing, error, batch->set, batch->opcode, batch->options, coins);
    if (status == PQA_OK && batch->count > 0 && batch->messages)
        status = frame_messages(&framing, error, batch, &made);
    if (status == PQA_OK && batch->count > 0 && framing.is_deterministic) {
        coins.len = batch->count * pqa_fixed_coin_bytes(batch->set, batch->opcode);
        coins.data = made.zero_coins = calloc(coins.len, 1);
        status = coins.data ? PQA_OK : PQA_FAIL_MEMORY(error);
    }
    batch->message_prefix = (pqa_bytes){framing.prefix, framing.prefix_len};
    if (status == PQA_OK)
        status = pqa_run(device, batch, coins);
    batch->message_prefix = (pqa_bytes){0};
    pqa_framing_end(&framing);
    free(made.bodies);
    free(made.digests);
    free(made.zero_coins);
    return status;
}

// ---- The calls ----

// The device is that of the batch's key, if it has one.
static pqa_status run(pqa_device *device, pqa_batch *batch, pqa_input coins) {
    pqa_status status = check_overlaps(device, batch, coins);
    if (status != PQA_OK)
        return status;
    status = batch->key ? pqa_enter_with_key(batch->key, batch->opcode)
                        : pqa_enter_with_set(device, batch->set, batch->opcode);
    if (status == PQA_OK)
        status = pqa_check_bytes(device, "coin", coins.data, coins.len);
    if (status == PQA_OK)
        status = check_buffers(device, batch);
    if (status == PQA_OK)
        status = pqa_shape_of(batch->opcode)->has_message ? frame_and_run(device, batch, coins)
                                                          : pqa_run(device, batch, coins);
    if (status == PQA_OK && batch->has_own_keys && batch->opcode == PQA_OPCODE_DECAPS)
        status = pqa_check_own_keys(device, batch);
    if (status != PQA_OK)
        return fail(batch, status);
    return batch->failures ? PQA_REFUSED : PQA_OK;
}

static pqa_status run_with_key(pqa_key *key, pqa_batch *batch, pqa_input coins) {
    batch->key = key;
    batch->set = key ? key->set : NULL;
    return run(pqa_device_of(key), batch, coins);
}

// The linter cannot see that these outputs are written through the struct.
// NOLINTBEGIN(readability-non-const-parameter)

pqa_status pqa_keygen_batch(pqa_device *device, size_t count, uint8_t *pk, size_t pk_len,
                            uint8_t *sk, size_t sk_len, const pqa_set *set, const uint8_t *coins,
                            size_t coins_len) {
    pqa_batch batch = {.opcode = PQA_OPCODE_KEYGEN,
                       .set = set,
                       .count = count,
                       .public_out = {pk, pk_len},
                       .secret_out = {sk, sk_len}};
    return run(device, &batch, (pqa_input){coins, coins_len});
}

pqa_status pqa_encaps_batch(pqa_key *public_key, size_t count, uint8_t *ct, size_t ct_len,
                            uint8_t *ss, size_t ss_len, const uint8_t *coins, size_t coins_len) {
    pqa_batch batch = {.opcode = PQA_OPCODE_ENCAPS,
                       .count = count,
                       .public_out = {ct, ct_len},
                       .secret_out = {ss, ss_len}};
    return run_with_key(public_key, &batch, (pqa_input){coins, coins_len});
}

pqa_status pqa_decaps_batch(pqa_key *private_key, size_t count, pqa_status *verdicts, uint8_t *ss,
                            size_t ss_len, const uint8_t *ct, size_t ct_len) {
    pqa_batch batch = {.opcode = PQA_OPCODE_DECAPS,
                       .count = count,
                       .input = {ct, ct_len},
                       .secret_out = {ss, ss_len},
                       .verdicts = verdicts};
    return run_with_key(private_key, &batch, (pqa_input){0});
}

pqa_status pqa_encaps_with_key_batch(pqa_device *device, size_t count, pqa_status *verdicts,
                                     uint8_t *ct, size_t ct_len, uint8_t *ss, size_t ss_len,
                                     const pqa_set *set, const uint8_t *pk, size_t pk_len,
                                     const uint8_t *coins, size_t coins_len) {
    pqa_batch batch = {.opcode = PQA_OPCODE_ENCAPS,
                       .set = set,
                       .count = count,
                       .has_own_keys = true,
                       .keys = {pk, pk_len},
                       .public_out = {ct, ct_len},
                       .secret_out = {ss, ss_len},
                       .verdicts = verdicts};
    return run(device, &batch, (pqa_input){coins, coins_len});
}

pqa_status pqa_decaps_with_key_batch(pqa_device *device, size_t count, pqa_status *verdicts,
                                     uint8_t *ss, size_t ss_len, const pqa_set *set,
                                     const uint8_t *sk, size_t sk_len, const uint8_t *ct,
                                     size_t ct_len) {
    pqa_batch batch = {.opcode = PQA_OPCODE_DECAPS,
                       .set = set,
                       .count = count,
                       .has_own_keys = true,
                       .keys = {sk, sk_len},
                       .input = {ct, ct_len},
                       .secret_out = {ss, ss_len},
                       .verdicts = verdicts};
    return run(device, &batch, (pqa_input){0});
}

pqa_status pqa_encrypt_batch(pqa_key *public_key, size_t count, uint8_t *ct, size_t ct_len,
                             const pqa_bytes *messages, const uint8_t *coins, size_t coins_len) {
    pqa_batch batch = {.opcode = PQA_OPCODE_ENCRYPT,
                       .count = count,
                       .messages = messages,
                       .public_out = {ct, ct_len}};
    return run_with_key(public_key, &batch, (pqa_input){coins, coins_len});
}

pqa_status pqa_decrypt_batch(pqa_key *private_key, size_t count, pqa_status *verdicts,
                             uint8_t *messages, size_t messages_len, size_t *lengths,
                             const uint8_t *ct, size_t ct_len) {
    pqa_batch batch = {.opcode = PQA_OPCODE_DECRYPT,
                       .count = count,
                       .input = {ct, ct_len},
                       .secret_out = {messages, messages_len},
                       .lengths = lengths,
                       .verdicts = verdicts};
    return run_with_key(private_key, &batch, (pqa_input){0});
}

pqa_status pqa_sign_batch_ex(pqa_key *private_key, size_t count, uint8_t *sig, size_t sig_len,
                             const pqa_bytes *messages, const pqa_signature_options *options,
                             const uint8_t *coins, size_t coins_len) {
    pqa_batch batch = {.opcode = PQA_OPCODE_SIGN,
                       .count = count,
                       .messages = messages,
                       .options = options,
                       .public_out = {sig, sig_len}};
    return run_with_key(private_key, &batch, (pqa_input){coins, coins_len});
}

pqa_status pqa_verify_batch_ex(pqa_key *public_key, size_t count, pqa_status *verdicts,
                               const pqa_bytes *messages, const uint8_t *sig, size_t sig_len,
                               const pqa_signature_options *options) {
    pqa_batch batch = {.opcode = PQA_OPCODE_VERIFY,
                       .count = count,
                       .messages = messages,
                       .options = options,
                       .input = {sig, sig_len},
                       .verdicts = verdicts};
    return run_with_key(public_key, &batch, (pqa_input){0});
}

pqa_status pqa_verify_with_key_batch(pqa_device *device, size_t count, pqa_status *verdicts,
                                     const pqa_set *set, const uint8_t *pk, size_t pk_len,
                                     const pqa_bytes *messages, const uint8_t *sig, size_t sig_len,
                                     const pqa_signature_options *options) {
    pqa_batch batch = {.opcode = PQA_OPCODE_VERIFY,
                       .set = set,
                       .count = count,
                       .has_own_keys = true,
                       .keys = {pk, pk_len},
                       .messages = messages,
                       .options = options,
                       .input = {sig, sig_len},
                       .verdicts = verdicts};
    return run(device, &batch, (pqa_input){0});
}

// NOLINTEND(readability-non-const-parameter)

pqa_status pqa_sign_batch(pqa_key *private_key, size_t count, uint8_t *sig, size_t sig_len,
                          const pqa_bytes *messages, const uint8_t *coins, size_t coins_len) {
    return pqa_sign_batch_ex(private_key, count, sig, sig_len, messages, NULL, coins, coins_len);
}

pqa_status pqa_verify_batch(pqa_key *public_key, size_t count, pqa_status *verdicts,
                            const pqa_bytes *messages, const uint8_t *sig, size_t sig_len) {
    return pqa_verify_batch_ex(public_key, count, verdicts, messages, sig, sig_len, NULL);
}

pqa_status pqa_keygen(pqa_device *device, uint8_t *pk, size_t pk_len, uint8_t *sk, size_t sk_len,
                      const pqa_set *set, const uint8_t *coins, size_t coins_len) {
    return pqa_keygen_batch(device, 1, pk, pk_len, sk, sk_len, set, coins, coins_len);
}

pqa_status pqa_encaps(pqa_key *public_key, uint8_t *ct, size_t ct_len, uint8_t *ss, size_t ss_len,
                      const uint8_t *coins, size_t coins_len) {
    return pqa_encaps_batch(public_key, 1, ct, ct_len, ss, ss_len, coins, coins_len);
}

pqa_status pqa_decaps(pqa_key *private_key, uint8_t *ss, size_t ss_len, const uint8_t *ct,
                      size_t ct_len) {
    return pqa_decaps_batch(private_key, 1, NULL, ss, ss_len, ct, ct_len);
}

pqa_status pqa_encaps_with_key(pqa_device *device, uint8_t *ct, size_t ct_len, uint8_t *ss,
                               size_t ss_len, const pqa_set *set, const uint8_t *pk, size_t pk_len,
                               const uint8_t *coins, size_t coins_len) {
    pqa_status verdict = PQA_OK;
    const pqa_status status = pqa_encaps_with_key_batch(device, 1, &verdict, ct, ct_len, ss, ss_len,
                                                        set, pk, pk_len, coins, coins_len);
    return status == PQA_REFUSED ? verdict : status;
}

pqa_status pqa_decaps_with_key(pqa_device *device, uint8_t *ss, size_t ss_len, const pqa_set *set,
                               const uint8_t *sk, size_t sk_len, const uint8_t *ct, size_t ct_len) {
    pqa_status verdict = PQA_OK;
    const pqa_status status =
        pqa_decaps_with_key_batch(device, 1, &verdict, ss, ss_len, set, sk, sk_len, ct, ct_len);
    return status == PQA_REFUSED ? verdict : status;
}

pqa_status pqa_encrypt(pqa_key *public_key, uint8_t *ct, size_t ct_len, const uint8_t *message,
                       size_t message_len, const uint8_t *coins, size_t coins_len) {
    const pqa_bytes one = {message, message_len};
    return pqa_encrypt_batch(public_key, 1, ct, ct_len, &one, coins, coins_len);
}

pqa_status pqa_decrypt(pqa_key *private_key, uint8_t *message, size_t message_room,
                       size_t *message_len, const uint8_t *ct, size_t ct_len) {
    const pqa_set *set = private_key ? private_key->set : NULL;
    const pqa_status status =
        PQA_CHECK_APART(pqa_device_of(private_key), 2, {message, message_room},
                        {message_len, sizeof *message_len}, {ct, ct_len});
    if (status != PQA_OK)
        return status;
    pqa_clear(message, message_room);
    if (set && message_room > set->max_message_bytes)
        message_room = set->max_message_bytes;
    return pqa_decrypt_batch(private_key, 1, NULL, message, message_room, message_len, ct, ct_len);
}

pqa_status pqa_sign_ex(pqa_key *private_key, uint8_t *sig, size_t sig_len, const uint8_t *message,
                       size_t message_len, const pqa_signature_options *options,
                       const uint8_t *coins, size_t coins_len) {
    const pqa_bytes one = {message, message_len};
    return pqa_sign_batch_ex(private_key, 1, sig, sig_len, &one, options, coins, coins_len);
}

pqa_status pqa_sign(pqa_key *private_key, uint8_t *sig, size_t sig_len, const uint8_t *message,
                    size_t message_len, const uint8_t *coins, size_t coins_len) {
    return pqa_sign_ex(private_key, sig, sig_len, message, message_len, NULL, coins, coins_len);
}

pqa_status pqa_verify_ex(pqa_key *public_key, const uint8_t *message, size_t message_len,
                         const uint8_t *sig, size_t sig_len, const pqa_signature_options *options) {
    const pqa_bytes one = {message, message_len};
    return pqa_verify_batch_ex(public_key, 1, NULL, &one, sig, sig_len, options);
}

pqa_status pqa_verify(pqa_key *public_key, const uint8_t *message, size_t message_len,
                      const uint8_t *sig, size_t sig_len) {
    return pqa_verify_ex(public_key, message, message_len, sig, sig_len, NULL);
}

pqa_status pqa_verify_with_key(pqa_device *device, const pqa_set *set, const uint8_t *pk,
                               size_t pk_len, const uint8_t *message, size_t message_len,
                               const uint8_t *sig, size_t sig_len,
                               const pqa_signature_options *options) {
    const pqa_bytes one = {message, message_len};
    pqa_status verdict = PQA_OK;
    const pqa_status status = pqa_verify_with_key_batch(device, 1, &verdict, set, pk, pk_len, &one,
                                                        sig, sig_len, options);
    return status == PQA_REFUSED ? verdict : status;
}
