#include "cpu_engine.h"

#include <openssl/crypto.h>

#include "sets.h"
#include "wipe.h"

enum { KEY_ALIGNMENT = 64 };

typedef struct {
    pqa_engine engine;
    bool portable;
} cpu_engine;

typedef struct {
    const pqa_cpu_scheme *scheme;
    void *hash_state;
    size_t allocated;
    _Alignas(KEY_ALIGNMENT) uint8_t loaded[];
} cpu_key;

const pqa_cpu_scheme *pqa_cpu_scheme_of(const pqa_engine *engine, const pqa_set *set) {
    return pqa_cpu_scheme_find(pqa_set_entry_of(set)->wire_id,
                               ((const cpu_engine *)engine)->portable);
}

pqa_status pqa_cpu_status(pqa_error *error, pqa_cpu_result result, const pqa_set *set,
                          pqa_wire_opcode opcode) {
    switch (result) {
    case PQA_CPU_OK:
        return PQA_OK;
    case PQA_CPU_NO_MEMORY:
        return PQA_FAIL_MEMORY(error);
    case PQA_CPU_LIBRARY_FAILED:
        return PQA_FAIL(error, PQA_ERR_SYSTEM, "OpenSSL failed to run %s", set->name);
    case PQA_CPU_KEY_WEIGHTS:
        return pqa_fail_key(error, "F has the wrong number of +1 or -1 coefficients, or a byte "
                                   "that is not five trits");
    case PQA_CPU_KEY_SINGULAR:
        return pqa_fail_key(error, "one of its matrices has no inverse");
    case PQA_CPU_KEY_PARTS:
        return pqa_fail_key(error, "its secret part does not belong to its public key");
    default:
        return pqa_fail_cause(error, (pqa_wire_cause)result, opcode);
    }
}

// ---- Keys ----

static size_t aligned(size_t len) {
    return (len + KEY_ALIGNMENT - 1) / KEY_ALIGNMENT * KEY_ALIGNMENT;
}

static void forget(pqa_engine *engine, pqa_key *key) {
    (void)engine;
    cpu_key *state = key->state;
    if (!state)
        return;
    if (state->scheme->release)
        state->scheme->release(state->loaded);
    if (state->scheme->hash && state->scheme->hash->release)
        state->scheme->hash->release(state->hash_state);
    pqa_clear_and_free(state, state->allocated);
    key->state = NULL;
}

static pqa_status load(pqa_engine *engine, pqa_key *key, const uint8_t *bytes) {
    pqa_error *error = &engine->context->error;
    const pqa_cpu_scheme *scheme = pqa_cpu_scheme_of(engine, key->set);
    bool is_private = key->kind == PQA_KEY_PRIVATE;
    size_t loaded = is_private ? scheme->loaded_private_bytes : scheme->loaded_public_bytes;
    size_t hash_bytes = scheme->hash ? scheme->hash->state_bytes : 0;
    size_t size = sizeof(cpu_key) + aligned(loaded) + aligned(hash_bytes);

    forget(engine, key);
    cpu_key *state = aligned_alloc(KEY_ALIGNMENT, size);
    if (!state)
        return PQA_FAIL_MEMORY(error);
    *state = (cpu_key){.scheme = scheme, .allocated = size};
    state->hash_state = memset(state->loaded + aligned(loaded), 0, hash_bytes);
    key->state = state;
    if (scheme->encaps_batch)
        key->encaps_batch = scheme->max_batch;

    pqa_cpu_result result =
        (is_private ? scheme->load_private : scheme->load_public)(state->loaded, bytes);
    return pqa_cpu_status(error, result, key->set,
                          is_private ? PQA_OPCODE_LOAD_PRIVATE : PQA_OPCODE_LOAD_PUBLIC);
}

static bool takes_own_keys(const pqa_engine *engine, const pqa_set *set) {
    return pqa_cpu_scheme_of(engine, set)->takes_key_bytes;
}

// ---- Items ----

static pqa_status status_in(pqa_engine *engine, const pqa_batch *batch, pqa_cpu_result result) {
    pqa_error *error = &engine->context->error;
    if (batch->coins->failed)
        return pqa_coins_fail(batch->coins, error);
    return pqa_cpu_status(error, result, batch->set, batch->opcode);
}

static pqa_status absorb(pqa_engine *engine, pqa_batch *batch, pqa_bytes piece) {
    const cpu_key *key = batch->key->state;
    return status_in(engine, batch,
                     key->scheme->hash->absorb(key->hash_state, piece.data, piece.len));
}

static pqa_status begin(pqa_engine *engine, pqa_batch *batch) {
    const cpu_key *key = batch->key->state;
    const bool is_private = batch->key->kind == PQA_KEY_PRIVATE;
    const pqa_status status = status_in(
        engine, batch, key->scheme->hash->begin(key->hash_state, key->loaded, is_private));
    const bool has_prefix = batch->message_prefix.len > 0;
    return status == PQA_OK && has_prefix ? absorb(engine, batch, batch->message_prefix) : status;
}

static pqa_cpu_result sign_or_verify(const cpu_key *key, const pqa_batch *batch,
                                     const pqa_item *item) {
    const pqa_cpu_scheme *scheme = key->scheme;
    uint8_t digest[PQA_CPU_MOST_DIGEST_BYTES];
    const pqa_cpu_result result = scheme->hash->finish(key->hash_state, digest);
    if (result != PQA_CPU_OK)
        return result;
    if (batch->opcode == PQA_OPCODE_VERIFY)
        return scheme->verify(key->loaded, item->input.data, digest);
    if (scheme->sign_with_coins)
        return scheme->sign_with_coins(key->loaded, item->public_out.data, digest,
                                       &batch->coins->source);
    return scheme->sign(key->loaded, item->public_out.data, digest);
}

static pqa_cpu_result compute(const pqa_engine *engine, const pqa_batch *batch,
                              const pqa_item *item) {
    const cpu_key *state = batch->key ? batch->key->state : NULL;
    const pqa_cpu_scheme *scheme = state ? state->scheme : pqa_cpu_scheme_of(engine, batch->set);
    const void *key = state ? state->loaded : item->key.data;
    pqa_coin_source *coins = &batch->coins->source;
    uint8_t *public_out = item->public_out.data, *secret_out = item->secret_out.data;
    switch (batch->opcode) {
    case PQA_OPCODE_KEYGEN:
        return scheme->keygen(public_out, secret_out, coins);
    case PQA_OPCODE_ENCAPS:
        if (item->count > 1)
            return scheme->encaps_batch(key, item->count, public_out, secret_out, coins);
        return scheme->encaps(key, public_out, secret_out, coins);
    case PQA_OPCODE_DECAPS:
        return scheme->decaps(key, secret_out, item->input.data);
    case PQA_OPCODE_ENCRYPT:
        return scheme->encrypt(key, public_out, item->input.data, item->input.len, coins);
    case PQA_OPCODE_DECRYPT:
        return scheme->decrypt(key, secret_out, item->input.data);
    default: // a signature's key is always loaded, since it holds the message's hash
        return state ? sign_or_verify(state, batch, item) : PQA_CPU_LIBRARY_FAILED;
    }
}

// Runs the batch's next item, whose message, if it has one, has been absorbed.
static pqa_status finish(pqa_engine *engine, pqa_batch *batch) {
    const size_t coins_before = batch->coins->used;
    pqa_item item;
    pqa_batch_item(batch, &item, batch->done);
    const pqa_status status = status_in(engine, batch, compute(engine, batch, &item));
    // As on a core, a bad key does not move the coins of later items.
    if (status == PQA_ERR_KEY)
        batch->coins->used = coins_before + pqa_fixed_coin_bytes(batch->set, batch->opcode);
    return pqa_batch_record(batch, &item, status, &engine->context->error);
}

static pqa_status run(pqa_engine *engine, pqa_batch *batch) {
    const bool has_message = pqa_shape_of(batch->opcode)->has_message;
    pqa_status status = PQA_OK;
    while (status == PQA_OK && batch->done < batch->count) {
        status = pqa_check_interrupt(engine->context);
        if (status == PQA_OK && has_message)
            status = begin(engine, batch);
        if (status == PQA_OK && has_message)
            status = absorb(engine, batch, batch->messages[batch->done]);
        if (status == PQA_OK)
            status = finish(engine, batch);
    }
    return status;
}

// The next `begin` drops what was absorbed.
static void cancel(pqa_engine *engine) {
    (void)engine;
}

static void close_engine(pqa_engine *engine) {
    free(engine);
}

const pqa_cpu_scheme *pqa_cpu_scheme_of_key(const pqa_key *key, const void **loaded) {
    if (key->engine->calls->place != PQA_RAN_ON_CPU)
        return NULL;
    const cpu_key *state = key->state;
    *loaded = state->loaded;
    return state->scheme;
}

pqa_engine *pqa_cpu_engine_new(pqa_context *context, bool portable) {
    static const pqa_engine_calls calls = {
        .place = PQA_RAN_ON_CPU,
        .takes_own_keys = takes_own_keys,
        .load = load,
        .forget = forget,
        .run = run,
        .begin = begin,
        .absorb = absorb,
        .finish = finish,
        .cancel = cancel,
        .close = close_engine,
    };
    cpu_engine *cpu = malloc(sizeof *cpu);
    if (cpu)
        *cpu = (cpu_engine){{.calls = &calls, .context = context}, portable};
    return cpu ? &cpu->engine : NULL;
}
