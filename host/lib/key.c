// Key handles.
#include <stdlib.h>

#include "checks.h"
#include "sets.h"
#include "wipe.h"

void pqa_key_detach(pqa_key *key) {
    pqa_message_cancel(key);
    if (key->next)
        key->next->previous = key->previous;
    *(key->previous ? &key->previous->next : &key->device->keys) = key->next;
    key->engine->calls->forget(key->engine, key);
    *key = (pqa_key){0};
}

void pqa_key_free(pqa_key *key) {
    if (key && key->device)
        pqa_key_detach(key);
    free(key);
}

static pqa_status load(pqa_device *device, pqa_key **loaded, pqa_key_kind kind, const pqa_set *set,
                       const uint8_t *bytes, size_t len) {
    bool is_private = kind == PQA_KEY_PRIVATE;
    unsigned segment = is_private ? PQA_SEGMENT_PRIVATE_KEY : PQA_SEGMENT_PUBLIC_KEY;
    unsigned uses = is_private ? PQA_OP_DECAPS | PQA_OP_DECRYPT | PQA_OP_SIGN
                               : PQA_OP_ENCAPS | PQA_OP_ENCRYPT | PQA_OP_VERIFY;
    pqa_engine *engine = NULL;
    if (loaded)
        *loaded = NULL;
    pqa_status status = pqa_device_enter(device, set);
    if (status != PQA_OK)
        return status;
    if (!loaded)
        return PQA_FAIL(&device->context.error, PQA_ERR_ARGUMENT, "the key pointer is NULL");
    status = pqa_check_buffer(device, set, segment, 1, bytes, len);
    if (status == PQA_OK)
        status = pqa_device_choose(device, &engine, set, set->operations & uses);
    if (status != PQA_OK)
        return status;

    pqa_key *key = malloc(sizeof *key);
    if (!key)
        return PQA_FAIL_MEMORY(&device->context.error);
    *key = (pqa_key){.device = device,
                     .next = device->keys,
                     .set = set,
                     .kind = kind,
                     .engine = engine,
                     .encaps_batch = 1};
    if (key->next)
        key->next->previous = key;
    device->keys = key;

    status = engine->calls->load(engine, key, bytes);
    device->context.report.ran_on = engine->calls->place;
    device->context.report.key_load_cycles = key->load_cycles;
    if (status == PQA_OK)
        *loaded = key;
    else
        pqa_key_free(key);
    return status;
}

// The rewriting is a matter of format, so it is done on the CPU for every device.
static pqa_status load_long_form(pqa_device *device, pqa_key **loaded, const pqa_set *set,
                                 const uint8_t *long_sk) {
    pqa_error *error = &device->context.error;
    *loaded = NULL;
    pqa_status status = pqa_device_enter(device, set);
    if (status != PQA_OK)
        return status;
    uint8_t *sk = malloc(set->private_key_bytes);
    if (!sk)
        return PQA_FAIL_MEMORY(error);
    const pqa_cpu_scheme *scheme = pqa_cpu_scheme_find(pqa_set_entry_of(set)->wire_id, true);
    status =
        pqa_cpu_status(error, scheme->shorten_private(sk, long_sk), set, PQA_OPCODE_LOAD_PRIVATE);
    if (status == PQA_OK)
        status = load(device, loaded, PQA_KEY_PRIVATE, set, sk, set->private_key_bytes);
    pqa_clear_and_free(sk, set->private_key_bytes);
    return status;
}

// The handle keeps the whole key, so only this first load pays for the expansion.
static pqa_status load_seed(pqa_device *device, pqa_key **loaded, const pqa_set *set,
                            const uint8_t *seed) {
    const size_t pk_len = set->public_key_bytes, sk_len = set->private_key_bytes;
    *loaded = NULL;
    pqa_status status = pqa_device_enter(device, set);
    if (status == PQA_OK)
        status = pqa_check_bytes(device, "seed", seed, set->seed_bytes);
    if (status != PQA_OK)
        return status;
    uint8_t *pair = malloc(pk_len + sk_len);
    if (!pair)
        return PQA_FAIL_MEMORY(&device->context.error);
    status = pqa_keygen(device, pair, pk_len, pair + pk_len, sk_len, set, seed, set->seed_bytes);
    const uint64_t expansion_cycles = device->context.report.cycles;
    if (status == PQA_OK)
        status = load(device, loaded, PQA_KEY_PRIVATE, set, pair + pk_len, sk_len);
    if (*loaded)
        device->context.report.key_load_cycles = (*loaded)->load_cycles += expansion_cycles;
    pqa_clear_and_free(pair, pk_len + sk_len);
    return status;
}

pqa_status pqa_key_load_public(pqa_device *device, pqa_key **key, const pqa_set *set,
                               const uint8_t *pk, size_t pk_len) {
    return load(device, key, PQA_KEY_PUBLIC, set, pk, pk_len);
}

pqa_status pqa_key_load_private(pqa_device *device, pqa_key **key, const pqa_set *set,
                                const uint8_t *sk, size_t sk_len) {
    bool is_sound = key && sk_len > 0 && pqa_set_is_known(set);
    if (is_sound && sk && sk_len == set->long_private_key_bytes)
        return load_long_form(device, key, set, sk);
    if (is_sound && sk_len == set->seed_bytes)
        return load_seed(device, key, set, sk);
    return load(device, key, PQA_KEY_PRIVATE, set, sk, sk_len);
}
