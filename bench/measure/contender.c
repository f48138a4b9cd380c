#include "contender.h"

static const pqa_bytes *list_messages(pqa_bytes *list, const workload *work, workload_call call,
                                      size_t len) {
    for (size_t i = 0; i < call.items; i++)
        list[i] = (pqa_bytes){workload_coins(work, call.input + i), len};
    return list;
}

// In the library, too, a single call is a batch of one.
static pqa_status call_library(const workload *work, const contender *who, workload_call call,
                               uint8_t *out) {
    const pqa_set *set = work->set;
    const size_t items = call.items, coins_len = items * work->coin_bytes;
    const size_t len = items * workload_input_bytes(work),
                 offset = call.input * workload_input_bytes(work);
    const uint8_t *coins = workload_coins(work, call.input);
    pqa_bytes list[BENCH_MOST_ITEMS];
    size_t lengths[BENCH_MOST_ITEMS];
    switch (call.operation) {
    case PQA_OP_KEYGEN:
        return pqa_keygen_batch(who->device, items, out, items * set->public_key_bytes,
                                out + items * set->public_key_bytes, items * set->private_key_bytes,
                                set, coins, coins_len);
    case PQA_OP_ENCAPS:
        return pqa_encaps_batch(who->public_key, items, out, len, out + len,
                                items * set->secret_bytes, coins, coins_len);
    case PQA_OP_DECAPS:
        return pqa_decaps_batch(who->private_key, items, NULL, out, items * set->secret_bytes,
                                work->inputs + offset, len);
    case PQA_OP_ENCRYPT:
        return pqa_encrypt_batch(who->public_key, items, out, len,
                                 list_messages(list, work, call, set->max_message_bytes), coins,
                                 coins_len);
    case PQA_OP_DECRYPT:
        return pqa_decrypt_batch(who->private_key, items, NULL, out, items * set->max_message_bytes,
                                 lengths, work->encrypted + offset, len);
    case PQA_OP_SIGN:
        return pqa_sign_batch(who->private_key, items, out, len,
                              list_messages(list, work, call, BENCH_MESSAGE_BYTES), coins,
                              coins_len);
    case PQA_OP_VERIFY:
        return pqa_verify_batch(who->public_key, items, NULL,
                                list_messages(list, work, call, BENCH_MESSAGE_BYTES),
                                work->inputs + offset, len);
    }
    return PQA_ERR_UNSUPPORTED;
}

static pqa_status call_cold(const workload *work, pqa_device *device, workload_call call,
                            uint8_t *out) {
    const pqa_set *set = work->set;
    contender once = {.device = device};
    pqa_status status = PQA_OK;
    if (call.operation & (PQA_OP_ENCAPS | PQA_OP_ENCRYPT | PQA_OP_VERIFY))
        status =
            pqa_key_load_public(device, &once.public_key, set, work->pk, set->public_key_bytes);
    else if (call.operation != PQA_OP_KEYGEN)
        status =
            pqa_key_load_private(device, &once.private_key, set, work->sk, set->private_key_bytes);
    if (status == PQA_OK)
        status = call_library(work, &once, call, out);
    contender_leave(&once);
    return status;
}

static pqa_status call_with_keys(const workload *work, pqa_device *device, workload_call call,
                                 uint8_t *out) {
    const pqa_set *set = work->set;
    const size_t items = call.items, first = call.input;
    const size_t ct_len = items * set->ciphertext_bytes, ss_len = items * set->secret_bytes;
    if (call.operation == PQA_OP_VERIFY) {
        pqa_bytes list[BENCH_MOST_ITEMS];
        return pqa_verify_with_key_batch(
            device, items, NULL, set, work->fresh_pk + first * set->public_key_bytes,
            items * set->public_key_bytes, list_messages(list, work, call, BENCH_MESSAGE_BYTES),
            work->fresh_inputs + first * set->signature_bytes, items * set->signature_bytes, NULL);
    }
    if (call.operation == PQA_OP_ENCAPS)
        return pqa_encaps_with_key_batch(device, items, NULL, out, ct_len, out + ct_len, ss_len,
                                         set, work->fresh_pk + first * set->public_key_bytes,
                                         items * set->public_key_bytes, workload_coins(work, first),
                                         items * work->coin_bytes);
    return pqa_decaps_with_key_batch(
        device, items, NULL, out, ss_len, set, work->fresh_sk + first * set->private_key_bytes,
        items * set->private_key_bytes, work->fresh_inputs + first * set->ciphertext_bytes, ct_len);
}

pqa_status contender_call(const contender *who, const workload *work, workload_call call,
                          uint8_t *out) {
    if (call.has_fresh_keys)
        return call_with_keys(work, who->device, call, out);
    return who->public_key ? call_library(work, who, call, out)
                           : call_cold(work, who->device, call, out);
}

pqa_status contender_enter(contender *who, pqa_device *device, const workload *work) {
    const pqa_set *set = work->set;
    *who = (contender){.device = device};
    pqa_status status =
        pqa_key_load_public(device, &who->public_key, set, work->pk, set->public_key_bytes);
    if (status != PQA_OK)
        return status;
    return pqa_key_load_private(device, &who->private_key, set, work->sk, set->private_key_bytes);
}

void contender_leave(contender *who) {
    pqa_key_free(who->public_key);
    pqa_key_free(who->private_key);
}
