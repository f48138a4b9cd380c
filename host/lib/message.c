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
    pqa_framing_end(&key->device->message_framing);
    return pqa_device_leave(key->device, status);
}

// What can be refused before a message is refused here, and not after it has all been read.
static pqa_status prepare(pqa_key *key, pqa_wire_opcode opcode,
                          const pqa_signature_options *options, pqa_input coins) {
    static const uint8_t zeros[PQA_RANDOM_BYTES];
    pqa_device *device = key->device;
    pqa_error *error = &device->context.error;
    const size_t needed = pqa_fixed_coin_bytes(key->set, opcode);
    const pqa_status status =
        pqa_framing_begin(&device->message_framing, error, key->set, opcode, options, coins);
    if (device->message_framing.is_deterministic)
        coins = (pqa_input){zeros, needed};
    pqa_coins_init(&device->message_coins, device->pool, coins.data, coins.len);
    if (status == PQA_OK && pqa_coins_exceeded(&device->message_coins, needed))
        return pqa_coins_fail(&device->message_coins, error);
    return status;
}

static pqa_status begin(pqa_key *key, pqa_wire_opcode opcode, const pqa_signature_options *options,
                        pqa_input coins) {
    pqa_status status = pqa_enter_with_key(key, opcode);
    if (status == PQA_OK)
        status = pqa_check_bytes(key->device, "coin", coins.data, coins.len);
    if (status != PQA_OK)
        return status;

    pqa_device *device = key->device;
    pqa_framing *framing = &device->message_framing;
    status = prepare(key, opcode, options, coins);
    if (status != PQA_OK) {
        pqa_framing_end(framing);
        return status;
    }
    device->message = (pqa_batch){.opcode = opcode,
                                  .set = key->set,
                                  .count = 1,
                                  .key = key,
                                  .message_prefix = {framing->prefix, framing->prefix_len},
                                  .coins = &device->message_coins};
    status = key->engine->calls->begin(key->engine, &device->message);
    device->context.report.ran_on = key->engine->calls->place;
    pqa_report_key(key);
    return status == PQA_OK ? PQA_OK : close_message(key, status);
}

pqa_status pqa_sign_begin_ex(pqa_key *private_key, const pqa_signature_options *options,
                             const uint8_t *coins, size_t coins_len) {
    return begin(private_key, PQA_OPCODE_SIGN, options, (pqa_input){coins, coins_len});
}

pqa_status pqa_verify_begin_ex(pqa_key *public_key, const pqa_signature_options *options) {
    return begin(public_key, PQA_OPCODE_VERIFY, options, (pqa_input){0});
}

pqa_status pqa_sign_begin(pqa_key *private_key, const uint8_t *coins, size_t coins_len) {
    return pqa_sign_begin_ex(private_key, NULL, coins, coins_len);
}

pqa_status pqa_verify_begin(pqa_key *public_key) {
    return pqa_verify_begin_ex(public_key, NULL);
}

void pqa_message_cancel(pqa_key *key) {
    if (!has_open_message(key))
        return;
    key->device->message.key = NULL;
    pqa_framing_end(&key->device->message_framing);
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

// Goes on likewise, and gives the engine a piece of the field.
static pqa_status absorb(pqa_key *key, pqa_status checked, pqa_bytes piece) {
    pqa_status status = go_on(key, checked);
    if (status != PQA_OK || piece.len == 0)
        return status;
    status = key->engine->calls->absorb(key->engine, &key->device->message, piece);
    return status == PQA_OK ? PQA_OK : close_message(key, status);
}

pqa_status pqa_message_update(pqa_key *key, const uint8_t *piece, size_t piece_len) {
    if (!has_open_message(key))
        return fail_not_open(key, "pqa_sign_begin() or pqa_verify_begin()");
    pqa_device *device = key->device;
    pqa_bytes body = {piece, piece_len};
    pqa_status status = pqa_check_bytes(device, "message", piece, piece_len);
    if (status == PQA_OK)
        status = pqa_framing_take(&device->message_framing, &device->context.error, &body);
    return absorb(key, status, body);
}

// The signature is `made` or `given`, and the other is NULL.
// NOLINTNEXTLINE(readability-non-const-parameter): it does not follow a pointer into a struct.
static pqa_status finish(pqa_key *key, pqa_wire_opcode opcode, uint8_t *made, const uint8_t *given,
                         size_t len) {
    if (!has_open_message(key) || key->device->message.opcode != opcode)
        return fail_not_open(key,
                             opcode == PQA_OPCODE_SIGN ? "pqa_sign_begin()" : "pqa_verify_begin()");
    pqa_device *device = key->device;
    uint8_t digest[PQA_MOST_PREHASH_BYTES];
    pqa_bytes rest = {0};
    pqa_status status =
        pqa_check_buffer(device, key->set, PQA_SEGMENT_SIGNATURE, 1, made ? made : given, len);
    if (status == PQA_OK)
        status = pqa_framing_close(&device->message_framing, &device->context.error, &rest, digest);
    status = absorb(key, status, rest);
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
