#include "workload.h"

#include <stdlib.h>
#include <string.h>

#include "attempts.h"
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

size_t workload_input_bytes(const workload *work) {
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
        return (item_outputs){workload_input_bytes(work), set->secret_bytes};
    case PQA_OP_DECAPS:
        return (item_outputs){0, set->secret_bytes};
    case PQA_OP_DECRYPT:
        return (item_outputs){0, set->max_message_bytes};
    case PQA_OP_VERIFY:
        return (item_outputs){0, 0};
    default:
        return (item_outputs){workload_input_bytes(work), 0};
    }
}

size_t workload_call_bytes(const workload *work, workload_call call) {
    item_outputs each = outputs_of(work, call.operation);
    return call.items * (each.public_bytes + each.secret_bytes);
}

size_t workload_output_bytes(const workload *work) {
    const pqa_set *set = work->set;
    return set->public_key_bytes + set->private_key_bytes + workload_input_bytes(work) +
           set->secret_bytes;
}

size_t workload_inputs(const workload *work, pqa_operation operation) {
    if (operation == PQA_OP_SIGN && signs_in_attempts(work->set))
        return BENCH_SIGNING_INPUTS;
    return operation == PQA_OP_KEYGEN ? work->keygen_inputs : BENCH_OTHER_INPUTS;
}

bool workload_is_slow(const workload *work, pqa_operation operation) {
    return operation == PQA_OP_KEYGEN && work->keygen_inputs == BENCH_LARGE_KEYGEN_INPUTS;
}

// The operation that makes `inputs`.
static pqa_operation maker_of(const pqa_set *set) {
    return set->signature_bytes ? PQA_OP_SIGN : PQA_OP_ENCAPS;
}

static bool run_golden(const workload *work, pqa_operation operation, size_t input, uint8_t *out) {
    return workload_call_golden(work, workload_single(operation, input), out);
}

static bool make_fresh_keys(workload *work, size_t items) {
    const workload_call keygen = {.operation = PQA_OP_KEYGEN, .items = items};
    const workload_call make = {
        .operation = maker_of(work->set), .items = items, .has_fresh_keys = true};
    work->fresh_pk = malloc(workload_call_bytes(work, keygen));
    work->fresh_inputs = malloc(workload_call_bytes(work, make));
    if (!work->fresh_pk || !work->fresh_inputs)
        return false;
    work->fresh_sk = work->fresh_pk + items * work->set->public_key_bytes;
    return workload_call_golden(work, keygen, work->fresh_pk) &&
           workload_call_golden(work, make, work->fresh_inputs);
}

bool workload_make(workload *work, const pqa_set *set, size_t items, bool with_fresh_keys) {
    const unsigned id = pqa_set_entry_of(set)->wire_id;
    const bool is_large = set->public_key_bytes > BENCH_LARGE_KEY_BYTES;
    const bool is_streamed = pqa_set_entry_of(set)->kdi_batch != 0;
    *work = (workload){.set = set,
                       .keygen_inputs = is_large ? BENCH_LARGE_KEYGEN_INPUTS : BENCH_KEYGEN_INPUTS,
                       .coin_bytes = SPARE_COINS + (is_streamed ? set->private_key_bytes : 0)};
    const size_t coin_sets = items > work->keygen_inputs ? items : work->keygen_inputs;
    const size_t each = workload_input_bytes(work);
    work->coins = malloc(coin_sets * work->coin_bytes);
    work->pk = malloc(workload_output_bytes(work));
    // An encapsulation writes its secret after its ciphertext.
    work->inputs = malloc(items * each + set->secret_bytes);
    work->encrypted = malloc(items * each);
    if (items > BENCH_MOST_ITEMS || !work->coins || !work->pk || !work->inputs || !work->encrypted)
        return false;
    work->sk = work->pk + set->public_key_bytes;
    workload_fill(work->coins, coin_sets * work->coin_bytes, id);

    bool made = run_golden(work, PQA_OP_KEYGEN, work->keygen_inputs - 1, work->pk) &&
                golden_load_public(&work->public_key, id, work->pk) == PQA_CAUSE_NONE &&
                golden_load_private(&work->private_key, id, work->sk) == PQA_CAUSE_NONE;
    made = made && (!signs_in_attempts(set) || choose_signing_inputs(work));
    for (size_t i = 0; made && i < items; i++)
        made = run_golden(work, maker_of(set), i, work->inputs + i * each);
    for (size_t i = 0; made && set->operations & PQA_OP_ENCRYPT && i < items; i++)
        made = run_golden(work, PQA_OP_ENCRYPT, i, work->encrypted + i * each);
    return made && (!with_fresh_keys || make_fresh_keys(work, items));
}

void workload_free(workload *work) {
    golden_free_public(work->public_key);
    golden_free_private(work->private_key);
    free(work->coins);
    free(work->pk);
    free(work->inputs);
    free(work->encrypted);
    free(work->fresh_pk);
    free(work->fresh_inputs);
}

const uint8_t *workload_coins(const workload *work, size_t input) {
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
    const uint8_t *message = workload_coins(work, input);
    size_t offset = input * workload_input_bytes(work);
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

static golden_result golden_fresh_item(const workload *work, pqa_operation operation, size_t input,
                                       golden_coins *coins, uint8_t *public_out,
                                       uint8_t *secret_out) {
    const pqa_set *set = work->set;
    const unsigned id = pqa_set_entry_of(set)->wire_id;
    workload own = {.set = set,
                    .inputs = work->fresh_inputs,
                    .coins = work->coins,
                    .coin_bytes = work->coin_bytes};
    golden_result result =
        operation & (PQA_OP_ENCAPS | PQA_OP_VERIFY)
            ? golden_load_public(&own.public_key, id,
                                 work->fresh_pk + input * set->public_key_bytes)
            : golden_load_private(&own.private_key, id,
                                  work->fresh_sk + input * set->private_key_bytes);
    if (result == PQA_CAUSE_NONE)
        result = golden_item(&own, operation, input, coins, public_out, secret_out);
    golden_free_public(own.public_key);
    golden_free_private(own.private_key);
    return result;
}

bool workload_call_golden(const workload *work, workload_call call, uint8_t *out) {
    golden_coins coins = {workload_coins(work, call.input), call.items * work->coin_bytes, 0};
    item_outputs each = outputs_of(work, call.operation);
    uint8_t *secrets = out + call.items * each.public_bytes;
    bool done = true;
    for (size_t i = 0; i < call.items && done; i++)
        done = (call.has_fresh_keys ? golden_fresh_item : golden_item)(
                   work, call.operation, call.input + i, &coins, out + i * each.public_bytes,
                   secrets + i * each.secret_bytes) == PQA_CAUSE_NONE;
    return done;
}
