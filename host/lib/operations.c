// The operations that take all their input at once. A single call is a batch of one.
#include "checks.h"
#include "cpu/public.h"
#include "wipe.h"

typedef struct {
    uint8_t *data;
    size_t len;
} output;

typedef struct {
    pqa_wire_opcode opcode;
    pqa_key *key;
    size_t count;
    const pqa_bytes *messages;
    pqa_bytes input;
    pqa_bytes coins;
    output public_out;
    output secret_out;
    size_t *lengths; // of decrypted messages
    pqa_status *verdicts;
} batch;

// The caller receives the message alone, and its length apart.
static unsigned secret_result(const pqa_shape *shape) {
    return shape->secret_out == PQA_SEGMENT_PLAINTEXT ? PQA_SEGMENT_MESSAGE : shape->secret_out;
}

static pqa_status check_message(pqa_device *device, const pqa_set *set, const batch *call,
                                const pqa_bytes *message) {
    if (call->opcode == PQA_OPCODE_ENCRYPT && message->len > set->max_message_bytes)
        return PQA_FAIL(
            &device->context.error, PQA_ERR_LENGTH,
            "the message has %zu bytes, but %s encrypts at most %zu; pqa_seal() takes any length",
            message->len, set->name, set->max_message_bytes);
    return pqa_check_bytes(device, "message", message->data, message->len);
}

static pqa_status check(pqa_device *device, const pqa_set *set, const batch *call) {
    const pqa_shape *shape = pqa_shape_of(call->opcode);
    pqa_status status = pqa_check_bytes(device, "coin", call->coins.data, call->coins.len);
    if (status == PQA_OK && shape->public_in)
        status = pqa_check_buffer(device, set, shape->public_in, call->count, call->input.data,
                                  call->input.len);
    if (status == PQA_OK && shape->public_out)
        status = pqa_check_buffer(device, set, shape->public_out, call->count,
                                  call->public_out.data, call->public_out.len);
    if (status == PQA_OK && shape->secret_out)
        status = pqa_check_buffer(device, set, secret_result(shape), call->count,
                                  call->secret_out.data, call->secret_out.len);
    if (status == PQA_OK && call->opcode == PQA_OPCODE_DECRYPT)
        status = pqa_check_bytes(device, "length", call->lengths, call->count);
    if (status != PQA_OK || !(shape->has_message || call->opcode == PQA_OPCODE_ENCRYPT))
        return status;
    if (!call->messages && call->count > 0)
        return PQA_FAIL(&device->context.error, PQA_ERR_ARGUMENT, "the list of messages is NULL");
    for (size_t i = 0; status == PQA_OK && i < call->count; i++)
        status = check_message(device, set, call, &call->messages[i]);
    return status;
}

static pqa_status run_job(pqa_engine *engine, const pqa_job *job, const pqa_bytes *message) {
    pqa_status status = engine->calls->begin(engine, job);
    if (status == PQA_OK && message)
        status = engine->calls->absorb(engine, message->data, message->len);
    return status == PQA_OK ? engine->calls->finish(engine, job) : status;
}

static pqa_status run_encryption(pqa_engine *engine, pqa_job job, const pqa_bytes *message) {
    job.input = message->data;
    job.message_len = message->len;
    return run_job(engine, &job, NULL);
}

static pqa_status run_decryption(pqa_engine *engine, pqa_job job, size_t *length) {
    uint8_t plaintext[1 + UINT8_MAX], *message = job.secret_out;
    job.secret_out = plaintext;
    pqa_status status = run_job(engine, &job, NULL);
    if (status == PQA_OK && pqa_make_public(plaintext[0] > job.set->max_message_bytes))
        status = PQA_FAIL(&engine->context->error, PQA_ERR_DEVICE,
                          "the core's answer breaks the protocol: its message is too long");
    *length = status == PQA_OK ? plaintext[0] : 0;
    // A set that decrypts has a message size, so the job has an output.
    if (status == PQA_OK) // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker)
        memcpy(message, plaintext + 1, job.set->max_message_bytes);
    pqa_clear(plaintext, sizeof plaintext);
    return status;
}

// Returns PQA_OK if every item reached a verdict, and counts the refusals.
static pqa_status run_items(pqa_device *device, pqa_engine *engine, const pqa_set *set,
                            const batch *call, size_t *refusals) {
    const pqa_shape *shape = pqa_shape_of(call->opcode);
    size_t input_bytes = pqa_segment_bytes(set, shape->public_in);
    size_t public_bytes = pqa_segment_bytes(set, shape->public_out);
    size_t secret_bytes = pqa_segment_bytes(set, secret_result(shape));
    pqa_coins coins;
    pqa_coins_init(&coins, device->pool, call->coins.data, call->coins.len);

    // An encapsulation is never refused, so a job of several needs no verdict for each.
    size_t per_job = call->opcode == PQA_OPCODE_ENCAPS ? call->key->encaps_batch : 1;
    pqa_status status = PQA_OK;
    for (size_t i = 0; status == PQA_OK && i < call->count; i += per_job) {
        const pqa_job job = {
            .opcode = call->opcode,
            .set = set,
            .key = call->key,
            .coins = &coins,
            .input = input_bytes ? call->input.data + i * input_bytes : NULL,
            .public_out = public_bytes ? call->public_out.data + i * public_bytes : NULL,
            .secret_out = secret_bytes ? call->secret_out.data + i * secret_bytes : NULL,
            .further_items = (call->count - i < per_job ? call->count - i : per_job) - 1,
        };
        if (call->opcode == PQA_OPCODE_ENCRYPT)
            status = run_encryption(engine, job, &call->messages[i]);
        else if (call->opcode == PQA_OPCODE_DECRYPT)
            status = run_decryption(engine, job, &call->lengths[i]);
        else
            status = run_job(engine, &job, call->messages ? &call->messages[i] : NULL);
        if (call->verdicts)
            call->verdicts[i] = status;
        if (status == PQA_REFUSED) {
            pqa_clear(job.public_out, public_bytes);
            pqa_clear(job.secret_out, secret_bytes);
            ++*refusals;
            status = PQA_OK;
        }
    }
    pqa_report *report = &device->context.report;
    report->ran_on = engine->calls->place;
    report->key_load_cycles = call->key ? call->key->load_cycles : 0;
    report->coin_bytes = status == PQA_OK ? coins.used : 0;
    return status;
}

static pqa_status fail(const batch *call, pqa_status status) {
    pqa_clear(call->public_out.data, call->public_out.len);
    pqa_clear(call->secret_out.data, call->secret_out.len);
    for (size_t i = 0; call->verdicts && i < call->count; i++)
        call->verdicts[i] = status;
    for (size_t i = 0; call->lengths && i < call->count; i++)
        call->lengths[i] = 0;
    return status;
}

static pqa_status run(pqa_device *device, const pqa_set *set, const batch *call) {
    pqa_engine *engine = call->key ? call->key->engine : NULL;
    size_t refusals = 0;
    pqa_status status = check(device, set, call);
    if (status == PQA_OK && !engine)
        status = pqa_device_choose(device, &engine, set, PQA_OP_KEYGEN);
    if (status == PQA_OK)
        status = run_items(device, engine, set, call, &refusals);
    if (status != PQA_OK)
        return fail(call, status);
    return refusals ? PQA_REFUSED : PQA_OK;
}

static pqa_status run_with_key(const batch *call) {
    pqa_status status = call->key ? pqa_enter_with_key(call->key, call->opcode) : PQA_ERR_ARGUMENT;
    return status == PQA_OK ? run(call->key->device, call->key->set, call) : fail(call, status);
}

// The linter cannot see that these outputs are written through the struct.
// NOLINTBEGIN(readability-non-const-parameter)

pqa_status pqa_keygen_batch(pqa_device *device, size_t count, uint8_t *pk, size_t pk_len,
                            uint8_t *sk, size_t sk_len, const pqa_set *set, const uint8_t *coins,
                            size_t coins_len) {
    const batch call = {.opcode = PQA_OPCODE_KEYGEN,
                        .count = count,
                        .coins = {coins, coins_len},
                        .public_out = {pk, pk_len},
                        .secret_out = {sk, sk_len}};
    pqa_status status = pqa_device_enter(device, set);
    return status == PQA_OK ? run(device, set, &call) : fail(&call, status);
}

pqa_status pqa_encaps_batch(pqa_key *public_key, size_t count, uint8_t *ct, size_t ct_len,
                            uint8_t *ss, size_t ss_len, const uint8_t *coins, size_t coins_len) {
    return run_with_key(&(batch){.opcode = PQA_OPCODE_ENCAPS,
                                 .key = public_key,
                                 .count = count,
                                 .coins = {coins, coins_len},
                                 .public_out = {ct, ct_len},
                                 .secret_out = {ss, ss_len}});
}

pqa_status pqa_decaps_batch(pqa_key *private_key, size_t count, pqa_status *verdicts, uint8_t *ss,
                            size_t ss_len, const uint8_t *ct, size_t ct_len) {
    return run_with_key(&(batch){.opcode = PQA_OPCODE_DECAPS,
                                 .key = private_key,
                                 .count = count,
                                 .input = {ct, ct_len},
                                 .secret_out = {ss, ss_len},
                                 .verdicts = verdicts});
}

pqa_status pqa_encrypt_batch(pqa_key *public_key, size_t count, uint8_t *ct, size_t ct_len,
                             const pqa_bytes *messages, const uint8_t *coins, size_t coins_len) {
    return run_with_key(&(batch){.opcode = PQA_OPCODE_ENCRYPT,
                                 .key = public_key,
                                 .count = count,
                                 .messages = messages,
                                 .coins = {coins, coins_len},
                                 .public_out = {ct, ct_len}});
}

pqa_status pqa_decrypt_batch(pqa_key *private_key, size_t count, pqa_status *verdicts,
                             uint8_t *messages, size_t messages_len, size_t *lengths,
                             const uint8_t *ct, size_t ct_len) {
    return run_with_key(&(batch){.opcode = PQA_OPCODE_DECRYPT,
                                 .key = private_key,
                                 .count = count,
                                 .input = {ct, ct_len},
                                 .secret_out = {messages, messages_len},
                                 .lengths = lengths,
                                 .verdicts = verdicts});
}

pqa_status pqa_sign_batch(pqa_key *private_key, size_t count, uint8_t *sig, size_t sig_len,
                          const pqa_bytes *messages, const uint8_t *coins, size_t coins_len) {
    return run_with_key(&(batch){.opcode = PQA_OPCODE_SIGN,
                                 .key = private_key,
                                 .count = count,
                                 .messages = messages,
                                 .coins = {coins, coins_len},
                                 .public_out = {sig, sig_len}});
}

pqa_status pqa_verify_batch(pqa_key *public_key, size_t count, pqa_status *verdicts,
                            const pqa_bytes *messages, const uint8_t *sig, size_t sig_len) {
    return run_with_key(&(batch){.opcode = PQA_OPCODE_VERIFY,
                                 .key = public_key,
                                 .count = count,
                                 .messages = messages,
                                 .input = {sig, sig_len},
                                 .verdicts = verdicts});
}

// NOLINTEND(readability-non-const-parameter)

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

pqa_status pqa_encrypt(pqa_key *public_key, uint8_t *ct, size_t ct_len, const uint8_t *message,
                       size_t message_len, const uint8_t *coins, size_t coins_len) {
    const pqa_bytes one = {message, message_len};
    return pqa_encrypt_batch(public_key, 1, ct, ct_len, &one, coins, coins_len);
}

pqa_status pqa_decrypt(pqa_key *private_key, uint8_t *message, size_t message_room,
                       size_t *message_len, const uint8_t *ct, size_t ct_len) {
    const pqa_set *set = private_key ? private_key->set : NULL;
    pqa_clear(message, message_room);
    if (set && message_room > set->max_message_bytes)
        message_room = set->max_message_bytes;
    return pqa_decrypt_batch(private_key, 1, NULL, message, message_room, message_len, ct, ct_len);
}

pqa_status pqa_sign(pqa_key *private_key, uint8_t *sig, size_t sig_len, const uint8_t *message,
                    size_t message_len, const uint8_t *coins, size_t coins_len) {
    const pqa_bytes one = {message, message_len};
    return pqa_sign_batch(private_key, 1, sig, sig_len, &one, coins, coins_len);
}

pqa_status pqa_verify(pqa_key *public_key, const uint8_t *message, size_t message_len,
                      const uint8_t *sig, size_t sig_len) {
    const pqa_bytes one = {message, message_len};
    return pqa_verify_batch(public_key, 1, NULL, &one, sig, sig_len);
}
