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

size_t workload_output_bytes(const workload *work) {
    const pqa_set *set = work->set;
    return set->public_key_bytes + set->private_key_bytes + input_bytes(work) + set->secret_bytes;
}

bool workload_make(workload *work, const pqa_set *set) {
    unsigned id = pqa_set_entry_of(set)->wire_id;
    bool is_large = set->public_key_bytes > BENCH_LARGE_KEY_BYTES;
    bool is_streamed = pqa_set_entry_of(set)->kdi_batch != 0;
    *work = (workload){.set = set,
                       .keygen_inputs = is_large ? BENCH_LARGE_KEYGEN_INPUTS : BENCH_KEYGEN_INPUTS,
                       .other_inputs = is_streamed ? BENCH_LARGE_OTHER_INPUTS : BENCH_OTHER_INPUTS,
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

bool workload_run_golden(const workload *work, pqa_operation operation, size_t input,
                         uint8_t *out) {
    const pqa_set *set = work->set;
    golden_coins coins = {work->coins + input * work->coin_bytes, work->coin_bytes, 0};
    size_t offset = input * input_bytes(work);
    golden_result result = PQA_CAUSE_BAD_OPCODE;
    switch (operation) {
    case PQA_OP_KEYGEN:
        result =
            golden_keygen(pqa_set_entry_of(set)->wire_id, out, out + set->public_key_bytes, &coins);
        break;
    case PQA_OP_ENCAPS:
        result = golden_encaps(work->public_key, out, out + set->ciphertext_bytes, &coins);
        break;
    case PQA_OP_DECAPS:
        result = golden_decaps(work->private_key, out, work->inputs + offset);
        break;
    case PQA_OP_ENCRYPT:
        result = golden_encrypt(work->public_key, out, coins.bytes, set->max_message_bytes, &coins,
                                NULL);
        break;
    case PQA_OP_DECRYPT:
        result = golden_decrypt(work->private_key, out, work->encrypted + offset, NULL);
        break;
    case PQA_OP_SIGN:
        result = golden_sign(work->private_key, out, coins.bytes, BENCH_MESSAGE_BYTES, &coins);
        break;
    case PQA_OP_VERIFY:
        result = golden_verify(work->public_key, work->inputs + offset, coins.bytes,
                               BENCH_MESSAGE_BYTES);
        break;
    }
    return result == PQA_CAUSE_NONE;
}

// Gives the golden model's form: the length, then the message.
static pqa_status decrypt(const workload *work, const contender *who, const uint8_t *ct,
                          uint8_t *out) {
    size_t len;
    pqa_status status = pqa_decrypt(who->private_key, out + 1, work->set->max_message_bytes, &len,
                                    ct, input_bytes(work));
    out[0] = (uint8_t)len;
    return status;
}

pqa_status workload_run(const workload *work, const contender *who, pqa_operation operation,
                        size_t input, uint8_t *out) {
    const pqa_set *set = work->set;
    const uint8_t *coins = work->coins + input * work->coin_bytes;
    size_t len = input_bytes(work);
    switch (operation) {
    case PQA_OP_KEYGEN:
        return pqa_keygen(who->device, out, set->public_key_bytes, out + set->public_key_bytes,
                          set->private_key_bytes, set, coins, work->coin_bytes);
    case PQA_OP_ENCAPS:
        return pqa_encaps(who->public_key, out, len, out + len, set->secret_bytes, coins,
                          work->coin_bytes);
    case PQA_OP_DECAPS:
        return pqa_decaps(who->private_key, out, set->secret_bytes, work->inputs + input * len,
                          len);
    case PQA_OP_ENCRYPT:
        return pqa_encrypt(who->public_key, out, len, coins, set->max_message_bytes, coins,
                           work->coin_bytes);
    case PQA_OP_DECRYPT:
        return decrypt(work, who, work->encrypted + input * len, out);
    case PQA_OP_SIGN:
        return pqa_sign(who->private_key, out, len, coins, BENCH_MESSAGE_BYTES, coins,
                        work->coin_bytes);
    case PQA_OP_VERIFY:
        return pqa_verify(who->public_key, coins, BENCH_MESSAGE_BYTES, work->inputs + input * len,
                          len);
    }
    return PQA_ERR_UNSUPPORTED;
}

bool workload_run_golden_batch(const workload *work, size_t count, uint8_t *out) {
    golden_coins coins = {work->coins, work->coin_bytes, 0};
    uint8_t *secrets = out + count * input_bytes(work);
    bool done = true;
    for (size_t i = 0; i < count && done; i++)
        done = golden_encaps(work->public_key, out + i * input_bytes(work),
                             secrets + i * work->set->secret_bytes, &coins) == PQA_CAUSE_NONE;
    return done;
}

pqa_status workload_run_batch(const workload *work, const contender *who, size_t count,
                              uint8_t *out) {
    size_t len = count * input_bytes(work);
    return pqa_encaps_batch(who->public_key, count, out, len, out + len,
                            count * work->set->secret_bytes, work->coins, work->coin_bytes);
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
