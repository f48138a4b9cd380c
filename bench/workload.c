#include "workload.h"

#include <stdlib.h>
#include <string.h>

#include "sets.h"

// Several times what any operation draws, beside the size of a large private key.
enum { SPARE_COINS = 2048 };

// SplitMix64 from a fixed seed, so that every run simulates the same cycles. These keys are public.
void workload_fill(uint8_t *bytes, size_t len, uint64_t seed) {
    uint64_t state = seed;
    for (size_t at = 0; at < len; at += sizeof state) {
        uint64_t word = state += 0x9E3779B97F4A7C15u;
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9u;
        word = (word ^ word >> 27) * 0x94D049BB133111EBu;
        word ^= word >> 31;
        memcpy(bytes + at, &word, sizeof word);
    }
}

static size_t input_bytes(const workload *work) {
    return work->set->ciphertext_bytes + work->set->signature_bytes;
}

// The outputs of one item. In a batch, all the public ones come before the secret ones.
typedef struct {
    size_t public_bytes, secret_bytes;
} item_outputs;

static item_outputs outputs_of(const workload *work, pqa_operation operation) {
    const pqa_set *set = work->set;
    switch (operation) {
    case PQA_OP_KEYGEN:
        return (item_outputs){set->public_key_bytes, set->private_key_bytes};
    case PQA_OP_ENCAPS:
        return (item_outputs){input_bytes(work), set->secret_bytes};
    case PQA_OP_DECAPS:
        return (item_outputs){0, set->secret_bytes};
    case PQA_OP_DECRYPT:
        return (item_outputs){0, set->max_message_bytes};
    case PQA_OP_VERIFY:
        return (item_outputs){0, 0};
    default:
        return (item_outputs){input_bytes(work), 0};
    }
}

size_t workload_call_bytes(const workload *work, workload_call call) {
    item_outputs each = outputs_of(work, call.operation);
    return call.items * (each.public_bytes + each.secret_bytes);
}

size_t workload_output_bytes(const workload *work) {
    const pqa_set *set = work->set;
    return set->public_key_bytes + set->private_key_bytes + input_bytes(work) + set->secret_bytes;
}

size_t workload_inputs(const workload *work, pqa_operation operation) {
    return operation == PQA_OP_KEYGEN ? work->keygen_inputs : work->other_inputs;
}

bool workload_make(workload *work, const pqa_set *set) {
    unsigned id = pqa_set_entry_of(set)->wire_id;
    bool is_large = set->public_key_bytes > BENCH_LARGE_KEY_BYTES;
    bool is_streamed = pqa_set_entry_of(set)->kdi_batch != 0;
    *work = (workload){.set = set,
                       .keygen_inputs = is_large ? BENCH_LARGE_KEYGEN_INPUTS : BENCH_KEYGEN_INPUTS,
                       .other_inputs = BENCH_OTHER_INPUTS,
                       .coin_bytes = SPARE_COINS + (is_streamed ? set->private_key_bytes : 0)};
    size_t coin_sets = is_large ? work->other_inputs : work->keygen_inputs;
    work->coins = malloc(coin_sets * work->coin_bytes);
    work->pk = malloc(workload_output_bytes(work));
    // An encapsulation writes its secret after its ciphertext.
    work->inputs = malloc(work->other_inputs * input_bytes(work) + set->secret_bytes);
    work->encrypted = malloc(work->other_inputs * input_bytes(work));
    if (!work->coins || !work->pk || !work->inputs || !work->encrypted)
        return false;
    work->sk = work->pk + set->public_key_bytes;
    workload_fill(work->coins, coin_sets * work->coin_bytes, id);

    bool made = workload_run_golden(work, PQA_OP_KEYGEN, work->keygen_inputs - 1, work->pk) &&
                golden_load_public(&work->public_key, id, work->pk) == PQA_CAUSE_NONE &&
                golden_load_private(&work->private_key, id, work->sk) == PQA_CAUSE_NONE;
    pqa_operation maker = set->signature_bytes ? PQA_OP_SIGN : PQA_OP_ENCAPS;
    for (size_t i = 0; made && i < work->other_inputs; i++)
        made = workload_run_golden(work, maker, i, work->inputs + i * input_bytes(work));
    for (size_t i = 0; made && set->operations & PQA_OP_ENCRYPT && i < work->other_inputs; i++)
        made =
            workload_run_golden(work, PQA_OP_ENCRYPT, i, work->encrypted + i * input_bytes(work));
    return made;
}

void workload_free(workload *work) {
    golden_free_public(work->public_key);
    golden_free_private(work->private_key);
    free(work->coins);
    free(work->pk);
    free(work->inputs);
    free(work->encrypted);
}

static const uint8_t *coins_of(const workload *work, size_t input) {
    return work->coins + input * work->coin_bytes;
}

// The golden model puts the length before the message.
static golden_result golden_message(const workload *work, uint8_t *message, const uint8_t *ct) {
    uint8_t plaintext[1 + UINT8_MAX];
    golden_result result = golden_decrypt(work->private_key, plaintext, ct, NULL);
    memcpy(message, plaintext + 1, work->set->max_message_bytes);
    return result;
}

static golden_result golden_item(const workload *work, pqa_operation operation, size_t input,
                                 golden_coins *coins, uint8_t *public_out, uint8_t *secret_out) {
    const uint8_t *message = coins_of(work, input);
    size_t offset = input * input_bytes(work);
    switch (operation) {
    case PQA_OP_KEYGEN:
        return golden_keygen(pqa_set_entry_of(work->set)->wire_id, public_out, secret_out, coins);
    case PQA_OP_ENCAPS:
        return golden_encaps(work->public_key, public_out, secret_out, coins);
    case PQA_OP_DECAPS:
        return golden_decaps(work->private_key, secret_out, work->inputs + offset);
    case PQA_OP_ENCRYPT:
        return golden_encrypt(work->public_key, public_out, message, work->set->max_message_bytes,
                              coins, NULL);
    case PQA_OP_DECRYPT:
        return golden_message(work, secret_out, work->encrypted + offset);
    case PQA_OP_SIGN:
        return golden_sign(work->private_key, public_out, message, BENCH_MESSAGE_BYTES, coins);
    case PQA_OP_VERIFY:
        return golden_verify(work->public_key, work->inputs + offset, message, BENCH_MESSAGE_BYTES);
    }
    return PQA_CAUSE_BAD_OPCODE;
}

bool workload_call_golden(const workload *work, workload_call call, uint8_t *out) {
    golden_coins coins = {coins_of(work, call.input), call.items * work->coin_bytes, 0};
    item_outputs each = outputs_of(work, call.operation);
    uint8_t *secrets = out + call.items * each.public_bytes;
    bool done = true;
    for (size_t i = 0; i < call.items && done; i++)
        done =
            golden_item(work, call.operation, call.input + i, &coins, out + i * each.public_bytes,
                        secrets + i * each.secret_bytes) == PQA_CAUSE_NONE;
    return done;
}

bool workload_run_golden(const workload *work, pqa_operation operation, size_t input,
                         uint8_t *out) {
    return workload_call_golden(work, (workload_call){operation, input, 1}, out);
}

static const pqa_bytes *list_messages(pqa_bytes *list, const workload *work, workload_call call,
                                      size_t len) {
    for (size_t i = 0; i < call.items; i++)
        list[i] = (pqa_bytes){coins_of(work, call.input + i), len};
    return list;
}

// In the library, too, a single call is a batch of one.
static pqa_status call_library(const workload *work, const contender *who, workload_call call,
                               uint8_t *out) {
    const pqa_set *set = work->set;
    const size_t items = call.items, coins_len = items * work->coin_bytes;
    const size_t len = items * input_bytes(work), offset = call.input * input_bytes(work);
    const uint8_t *coins = coins_of(work, call.input);
    pqa_bytes list[BENCH_OTHER_INPUTS];
    size_t lengths[BENCH_OTHER_INPUTS];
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

pqa_status workload_call_on(const workload *work, const contender *who, workload_call call,
                            uint8_t *out) {
    return who->public_key ? call_library(work, who, call, out)
                           : call_cold(work, who->device, call, out);
}

pqa_status workload_run(const workload *work, const contender *who, pqa_operation operation,
                        size_t input, uint8_t *out) {
    return workload_call_on(work, who, (workload_call){operation, input, 1}, out);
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
