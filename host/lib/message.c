// Signing and verifying a message that arrives in pieces.
#include "checks.h"
#include "wipe.h"

static bool has_open_message(const pqa_key *key) {
    return key && key->device && key->device->message.key == key;
}

static pqa_status fail_not_open(pqa_key *key, const char *begun_with) {
    if (!key || !key->device)
        return PQA_ERR_ARGUMENT;
    pqa_message_cancel(key);
    return PQA_FAIL(&key->device->context.error, PQA_ERR_ARGUMENT,
                    "this key has no message that was begun with %s", begun_with);
}

static pqa_status begin(pqa_key *key, pqa_wire_opcode opcode, const uint8_t *coins, size_t len) {
    pqa_status status = pqa_enter_with_key(key, opcode);
    if (status == PQA_OK)
        status = pqa_check_bytes(key->device, "coin", coins, len);
    if (status != PQA_OK)
        return status;

    pqa_device *device = key->device;
    pqa_coins_init(&device->message_coins, device->pool, coins, len);
    const pqa_job job = {
        .opcode = opcode, .set = key->set, .key = key, .coins = &device->message_coins};
    status = key->engine->calls->begin(key->engine, &job);
    device->context.report.ran_on = key->engine->calls->place;
    device->context.report.key_load_cycles = key->load_cycles;
    if (status == PQA_OK)
        device->message = job;
    return status;
}

pqa_status pqa_sign_begin(pqa_key *private_key, const uint8_t *coins, size_t coins_len) {
    return begin(private_key, PQA_OPCODE_SIGN, coins, coins_len);
}

pqa_status pqa_verify_begin(pqa_key *public_key) {
    return begin(public_key, PQA_OPCODE_VERIFY, NULL, 0);
}

pqa_status pqa_message_update(pqa_key *key, const uint8_t *piece, size_t piece_len) {
    if (!has_open_message(key))
        return fail_not_open(key, "pqa_sign_begin() or pqa_verify_begin()");
    key->device->context.error.text[0] = '\0';
    pqa_status status = pqa_check_bytes(key->device, "message", piece, piece_len);
    if (status == PQA_OK)
        status = key->engine->calls->absorb(key->engine, piece, piece_len);
    else
        key->engine->calls->cancel(key->engine);
    if (status != PQA_OK)
        key->device->message.key = NULL;
    return status;
}

void pqa_message_cancel(pqa_key *key) {
    if (!has_open_message(key))
        return;
    key->device->message.key = NULL;
    key->engine->calls->cancel(key->engine);
}

// The signature is `made` or `given`, and the other is NULL.
static pqa_status finish(pqa_key *key, pqa_wire_opcode opcode, uint8_t *made, const uint8_t *given,
                         size_t len) {
    if (!has_open_message(key) || key->device->message.opcode != opcode)
        return fail_not_open(key,
                             opcode == PQA_OPCODE_SIGN ? "pqa_sign_begin()" : "pqa_verify_begin()");
    pqa_device *device = key->device;
    device->context.error.text[0] = '\0';
    pqa_status status =
        pqa_check_buffer(device, key->set, PQA_SEGMENT_SIGNATURE, 1, made ? made : given, len);
    if (status != PQA_OK) {
        pqa_message_cancel(key);
        return status;
    }
    pqa_job job = device->message;
    job.public_out = made;
    job.input = given;
    device->message.key = NULL;
    status = key->engine->calls->finish(key->engine, &job);
    device->context.report.coin_bytes = status == PQA_OK ? job.coins->used : 0;
    return status;
}

pqa_status pqa_sign_finish(pqa_key *private_key, uint8_t *sig, size_t sig_len) {
    pqa_status status = finish(private_key, PQA_OPCODE_SIGN, sig, NULL, sig_len);
    if (status != PQA_OK)
        pqa_clear(sig, sig_len);
    return status;
}

pqa_status pqa_verify_finish(pqa_key *public_key, const uint8_t *sig, size_t sig_len) {
    return finish(public_key, PQA_OPCODE_VERIFY, NULL, sig, sig_len);
}
