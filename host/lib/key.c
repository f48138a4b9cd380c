// Key handles, and the forms in which a private key may come.
#include "checks.h"
#include "cpu_engine.h"
#include "run.h"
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

// An empty handle, on the engine that will use the key.
static pqa_status new_key(pqa_device *device, pqa_key **made, pqa_key_kind kind,
                          const pqa_set *set) {
    const unsigned uses = kind == PQA_KEY_PRIVATE ? PQA_OP_DECAPS | PQA_OP_DECRYPT | PQA_OP_SIGN
                                                  : PQA_OP_ENCAPS | PQA_OP_ENCRYPT | PQA_OP_VERIFY;
    pqa_engine *engine = NULL;
    const pqa_status status = pqa_device_choose(device, &engine, set, set->operations & uses);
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
    *made = device->keys = key;
    return PQA_OK;
}

static pqa_status fill(pqa_key *key, const uint8_t *bytes) {
    const pqa_status status = key->engine->calls->load(key->engine, key, bytes);
    key->device->context.report.ran_on = key->engine->calls->place;
    pqa_report_key(key);
    return pqa_device_leave(key->device, status);
}

// The end of every call that makes a handle.
static pqa_status hand_over(pqa_key **result, pqa_key *key, pqa_status status) {
    if (result)
        *result = status == PQA_OK ? key : NULL;
    if (!result || status != PQA_OK)
        pqa_key_free(key);
    return status;
}

static pqa_status enter(pqa_device *device, const pqa_set *set, pqa_key *const *result) {
    const pqa_status status = pqa_device_enter(device, set);
    if (status == PQA_OK && !result)
        return PQA_FAIL(&device->context.error, PQA_ERR_ARGUMENT, "the key pointer is NULL");
    return status;
}

pqa_status pqa_key_load_public(pqa_device *device, pqa_key **key, const pqa_set *set,
                               const uint8_t *pk, size_t pk_len) {
    pqa_key *made = NULL;
    pqa_status status = enter(device, set, key);
    if (status == PQA_OK)
        status = pqa_check_buffer(device, set, PQA_SEGMENT_PUBLIC_KEY, 1, pk, pk_len);
    if (status == PQA_OK)
        status = new_key(device, &made, PQA_KEY_PUBLIC, set);
    if (status == PQA_OK)
        status = fill(made, pk);
    return hand_over(key, made, status);
}

// ---- Private keys ----

// A private key in the form that every device loads.
typedef struct {
    const uint8_t *sk;
    uint8_t *pair; // room for a public and then a private key, or NULL if none was needed
    size_t pair_len;
    bool is_generated; // from a seed, so `pair` has both keys and they match
} plain_key;

static pqa_status make_room(pqa_device *device, plain_key *plain, const pqa_set *set) {
    plain->pair_len = set->public_key_bytes + set->private_key_bytes;
    plain->pair = malloc(plain->pair_len);
    if (!plain->pair)
        return PQA_FAIL_MEMORY(&device->context.error);
    plain->sk = plain->pair + set->public_key_bytes;
    return PQA_OK;
}

static pqa_status generate(pqa_device *device, plain_key *plain, const pqa_set *set,
                           pqa_input coins) {
    const pqa_status status = make_room(device, plain, set);
    if (status != PQA_OK)
        return status;
    plain->is_generated = true;
    pqa_batch keygen = {
        .opcode = PQA_OPCODE_KEYGEN,
        .set = set,
        .count = 1,
        .public_out = {plain->pair, set->public_key_bytes},
        .secret_out = {plain->pair + set->public_key_bytes, set->private_key_bytes}};
    return pqa_run(device, &keygen, coins);
}

// The rewriting is a matter of format, so it is done on the CPU for every device.
static pqa_status shorten(pqa_device *device, plain_key *plain, const pqa_set *set,
                          const uint8_t *long_sk) {
    const pqa_status status = make_room(device, plain, set);
    if (status != PQA_OK)
        return status;
    const pqa_cpu_result result =
        pqa_cpu_scheme_of(device->cpu, set)
            ->shorten_private(plain->pair + set->public_key_bytes, long_sk);
    return pqa_cpu_status(&device->context.error, result, set, PQA_OPCODE_LOAD_PRIVATE);
}

static pqa_status make_plain(pqa_device *device, plain_key *plain, const pqa_set *set,
                             pqa_input given) {
    if (given.len > 0 && given.len == set->seed_bytes) {
        const pqa_status status = pqa_check_bytes(device, "seed", given.data, given.len);
        return status == PQA_OK ? generate(device, plain, set, given) : status;
    }
    if (given.data && given.len > 0 && given.len == set->long_private_key_bytes)
        return shorten(device, plain, set, given.data);
    plain->sk = given.data;
    return pqa_check_buffer(device, set, PQA_SEGMENT_PRIVATE_KEY, 1, given.data, given.len);
}

static pqa_status load_plain(pqa_device *device, pqa_key **made, const pqa_set *set,
                             const plain_key *plain) {
    pqa_status status = new_key(device, made, PQA_KEY_PRIVATE, set);
    if (status == PQA_OK)
        status = fill(*made, plain->sk);
    return status == PQA_OK && !plain->is_generated ? pqa_check_loaded_key(*made, plain->sk)
                                                    : status;
}

pqa_status pqa_key_load_private(pqa_device *device, pqa_key **key, const pqa_set *set,
                                const uint8_t *sk, size_t sk_len) {
    plain_key plain = {0};
    pqa_key *made = NULL;
    pqa_status status = enter(device, set, key);
    if (status == PQA_OK)
        status = make_plain(device, &plain, set, (pqa_input){sk, sk_len});
    if (status == PQA_OK) {
        // The handle keeps the whole key, so only this first load pays for expanding a seed.
        const uint64_t expansion_cycles = device->context.report.cycles;
        device->context.report = (pqa_report){0};
        status = load_plain(device, &made, set, &plain);
        if (status == PQA_OK)
            device->context.report.key_load_cycles = made->load_cycles += expansion_cycles;
    }
    pqa_clear_and_free(plain.pair, plain.pair_len);
    return hand_over(key, made, status);
}

// ---- A public key as the result ----

static pqa_status derive(pqa_device *device, uint8_t *pk, const pqa_set *set,
                         const plain_key *plain) {
    pqa_error *error = &device->context.error;
    const pqa_cpu_scheme *scheme = pqa_cpu_scheme_of(device->cpu, set);
    if (plain->is_generated) {
        memcpy(pk, plain->pair, set->public_key_bytes);
        return PQA_OK;
    }
    if (!scheme->public_of_private)
        return PQA_FAIL(error, PQA_ERR_UNSUPPORTED,
                        "a private key of %s does not determine its public key", set->scheme);
    pqa_key *checked = NULL;
    const pqa_status status = load_plain(device, &checked, set, plain);
    pqa_key_free(checked);
    if (status != PQA_OK)
        return status;
    return pqa_cpu_status(error, scheme->public_of_private(pk, plain->sk), set,
                          PQA_OPCODE_LOAD_PRIVATE);
}

pqa_status pqa_derive_public_key(pqa_device *device, uint8_t *pk, size_t pk_len, const pqa_set *set,
                                 const uint8_t *sk, size_t sk_len) {
    plain_key plain = {0};
    pqa_status status = PQA_CHECK_APART(device, 1, {pk, pk_len}, {sk, sk_len});
    if (status != PQA_OK)
        return status;
    status = pqa_device_enter(device, set);
    if (status == PQA_OK)
        status = pqa_check_buffer(device, set, PQA_SEGMENT_PUBLIC_KEY, 1, pk, pk_len);
    if (status == PQA_OK)
        status = make_plain(device, &plain, set, (pqa_input){sk, sk_len});
    if (status == PQA_OK)
        status = derive(device, pk, set, &plain);
    pqa_clear_and_free(plain.pair, plain.pair_len);
    if (status != PQA_OK)
        pqa_clear(pk, pk_len);
    return status;
}

static pqa_status generate_and_keep(pqa_key *key, pqa_output pk, pqa_input coins) {
    pqa_device *device = key->device;
    pqa_engine *maker = NULL;
    pqa_status status = pqa_device_choose(device, &maker, key->set, PQA_OP_KEYGEN);
    if (status != PQA_OK)
        return status;
    if (maker == key->engine && maker->keeps_keys) {
        pqa_batch keygen = {
            .opcode = PQA_OPCODE_KEYGEN, .set = key->set, .count = 1, .key = key, .public_out = pk};
        return pqa_run(device, &keygen, coins);
    }

    plain_key plain = {0};
    status = generate(device, &plain, key->set, coins);
    if (status == PQA_OK) {
        memcpy(pk.data, plain.pair, pk.len);
        status = fill(key, plain.sk);
        device->context.report.ran_on = maker->calls->place;
    }
    pqa_clear_and_free(plain.pair, plain.pair_len);
    return status;
}

pqa_status pqa_keygen_keep(pqa_device *device, pqa_key **private_key, uint8_t *pk, size_t pk_len,
                           const pqa_set *set, const uint8_t *coins, size_t coins_len) {
    pqa_key *made = NULL;
    pqa_status status = PQA_CHECK_APART(device, 1, {pk, pk_len}, {coins, coins_len});
    if (status != PQA_OK)
        return hand_over(private_key, NULL, status);
    status = enter(device, set, private_key);
    if (status == PQA_OK)
        status = pqa_check_bytes(device, "coin", coins, coins_len);
    if (status == PQA_OK)
        status = pqa_check_buffer(device, set, PQA_SEGMENT_PUBLIC_KEY, 1, pk, pk_len);
    if (status == PQA_OK)
        status = new_key(device, &made, PQA_KEY_PRIVATE, set);
    if (status == PQA_OK)
        status = generate_and_keep(made, (pqa_output){pk, pk_len}, (pqa_input){coins, coins_len});
    if (status != PQA_OK)
        pqa_clear(pk, pk_len);
    return hand_over(private_key, made, status);
}
