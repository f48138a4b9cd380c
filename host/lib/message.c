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

// After the engine has ended the message.
static pqa_status close_message(pqa_key *key, pqa_status status) {
    pqa_report_key(key);
    key->device->message.key = NULL;
    return pqa_device_leave(key->device, status);
}

static pqa_status begin(pqa_key *key, pqa_wire_opcode opcode, const uint8_t *coins, size_t len) {
    pqa_status status = pqa_enter_with_key(key, opcode);
    if (status == PQA_OK)
        status = pqa_check_bytes(key->device, "coin", coins, len);
    if (status != PQA_OK)
        return status;

    pqa_device *device = key->device;
    pqa_coins_init(&device->message_coins, device->pool, coins, len);
    device->message = (pqa_batch){
        .opcode = opcode, .set = key->set, .count = 1, .key = key, .coins = &device->message_coins};
    status = key->engine->calls->begin(key->engine, &device->message);
    device->context.report.ran_on = key->engine->calls->place;
    pqa_report_key(key);
    return status == PQA_OK ? PQA_OK : close_message(key, status);
}

pqa_status pqa_sign_begin(pqa_key *private_key, const uint8_t *coins, size_t coins_len) {
    return begin(private_key, PQA_OPCODE_SIGN, coins, coins_len);
}

pqa_status pqa_verify_begin(pqa_key *public_key) {
    return begin(public_key, PQA_OPCODE_VERIFY, NULL, 0);
}

void pqa_message_cancel(pqa_key *key) {
    if (!has_open_message(key))
        return;
    key->device->message.key = NULL;
    key->engine->calls->cancel(key->engine);
}

// Takes the outcome of checking a later call's arguments, and ends the message unless all is well.
static pqa_status go_on(pqa_key *key, pqa_status status) {
    if (status == PQA_OK)
        status = pqa_check_interrupt(&key->device->context);
    if (status == PQA_OK)
        key->device->context.error.text[0] = '\0';
    else
        pqa_message_cancel(key);
    return pqa_device_leave(key->device, status);
}

pqa_status pqa_message_update(pqa_key *key, const uint8_t *piece, size_t piece_len) {
    if (!has_open_message(key))
        return fail_not_open(key, "pqa_sign_begin() or pqa_verify_begin()");
    pqa_status status = go_on(key, pqa_check_bytes(key->device, "message", piece, piece_len));
    if (status != PQA_OK)
        return status;
    status = key->engine->calls->absorb(key->engine, &key->device->message,
                                        (pqa_bytes){piece, piece_len});
    return status == PQA_OK ? PQA_OK : close_message(key, status);
}

// The signature is `made` or `given`, and the other is NULL.
// NOLINTNEXTLINE(readability-non-const-parameter): it does not follow a pointer into a struct.
static pqa_status finish(pqa_key *key, pqa_wire_opcode opcode, uint8_t *made, const uint8_t *given,
                         size_t len) {
    if (!has_open_message(key) || key->device->message.opcode != opcode)
        return fail_not_open(key,
                             opcode == PQA_OPCODE_SIGN ? "pqa_sign_begin()" : "pqa_verify_begin()");
    pqa_device *device = key->device;
    pqa_status status = go_on(key, pqa_check_buffer(device, key->set, PQA_SEGMENT_SIGNATURE, 1,
                                                    made ? made : given, len));
    if (status != PQA_OK)
        return status;
    pqa_batch *message = &device->message;
    message->public_out = (pqa_output){made, len};
    message->input = (pqa_input){given, len};
    status = key->engine->calls->finish(key->engine, message);
    if (status == PQA_OK && message->failures > 0)
        status = PQA_REFUSED;
    device->context.report.coin_bytes = status == PQA_OK ? message->coins->used : 0;
    return close_message(key, status);
}

pqa_status pqa_sign_finish(pqa_key *private_key, uint8_t *sig, size_t sig_len) {
    if (has_open_message(private_key)) {
        pqa_device *device = private_key->device;
        const pqa_coins *coins = &device->message_coins;
        if (PQA_CHECK_APART(device, 1, {sig, sig_len}, {coins->given, coins->given_len}) != PQA_OK)
            return go_on(private_key, PQA_ERR_ARGUMENT);
    }
    pqa_status status = finish(private_key, PQA_OPCODE_SIGN, sig, NULL, sig_len);
    if (status != PQA_OK)
        pqa_clear(sig, sig_len);
    return status;
}

pqa_status pqa_verify_finish(pqa_key *public_key, const uint8_t *sig, size_t sig_len) {
    return finish(public_key, PQA_OPCODE_VERIFY, NULL, sig, sig_len);
}
