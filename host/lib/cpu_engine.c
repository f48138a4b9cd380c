// Runs jobs on the code in host/cpu/.
#include <openssl/crypto.h>

#include "engine.h"
#include "sets.h"
#include "wipe.h"

enum { KEY_ALIGNMENT = 64 };

typedef struct {
    pqa_engine engine;
    bool portable;
    const pqa_key *hashing;
} cpu_engine;

typedef struct {
    const pqa_cpu_scheme *scheme;
    void *hash_state;
    size_t allocated;
    _Alignas(KEY_ALIGNMENT) uint8_t loaded[];
} cpu_key;

static const pqa_cpu_scheme *scheme_of(const pqa_engine *engine, const pqa_set *set) {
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
    default:
        return pqa_fail_cause(error, (pqa_wire_cause)result, opcode);
    }
}

static size_t aligned(size_t len) {
    return (len + KEY_ALIGNMENT - 1) / KEY_ALIGNMENT * KEY_ALIGNMENT;
}

static pqa_status load(pqa_engine *engine, pqa_key *key, const uint8_t *bytes) {
    pqa_error *error = &engine->context->error;
    const pqa_cpu_scheme *scheme = scheme_of(engine, key->set);
    bool is_private = key->kind == PQA_KEY_PRIVATE;
    size_t loaded = is_private ? scheme->loaded_private_bytes : scheme->loaded_public_bytes;
    size_t hash_bytes = scheme->hash ? scheme->hash->state_bytes : 0;
    size_t size = sizeof(cpu_key) + aligned(loaded) + aligned(hash_bytes);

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

static void forget(pqa_engine *engine, pqa_key *key) {
    (void)engine;
    cpu_key *state = key->state;
    if (!state)
        return;
    if (state->scheme->release)
        state->scheme->release(state->loaded);
    if (state->scheme->hash)
        state->scheme->hash->release(state->hash_state);
    pqa_clear_and_free(state, state->allocated);
}

static pqa_status begin(pqa_engine *engine, const pqa_job *job) {
    if (!pqa_shape_of(job->opcode)->has_message)
        return PQA_OK;
    const cpu_key *key = job->key->state;
    ((cpu_engine *)engine)->hashing = job->key;
    const pqa_cpu_result result =
        key->scheme->hash->begin(key->hash_state, key->loaded, job->key->kind == PQA_KEY_PRIVATE);
    return pqa_cpu_status(&engine->context->error, result, job->set, job->opcode);
}

static pqa_status absorb(pqa_engine *engine, const uint8_t *piece, size_t len) {
    const pqa_key *handle = ((cpu_engine *)engine)->hashing;
    const cpu_key *key = handle->state;
    const pqa_cpu_result result = key->scheme->hash->absorb(key->hash_state, piece, len);
    return pqa_cpu_status(&engine->context->error, result, handle->set, PQA_OPCODE_SIGN);
}

static pqa_cpu_result compute(const pqa_engine *engine, const pqa_job *job, const uint8_t *digest) {
    pqa_coin_source *coins = &job->coins->source;
    if (job->opcode == PQA_OPCODE_KEYGEN)
        return scheme_of(engine, job->set)->keygen(job->public_out, job->secret_out, coins);

    const cpu_key *key = job->key->state;
    switch (job->opcode) {
    case PQA_OPCODE_ENCAPS:
        if (job->further_items > 0)
            return key->scheme->encaps_batch(key->loaded, 1 + job->further_items, job->public_out,
                                             job->secret_out, coins);
        return key->scheme->encaps(key->loaded, job->public_out, job->secret_out, coins);
    case PQA_OPCODE_DECAPS:
        return key->scheme->decaps(key->loaded, job->secret_out, job->input);
    case PQA_OPCODE_ENCRYPT:
        return key->scheme->encrypt(key->loaded, job->public_out, job->input, job->message_len,
                                    coins);
    case PQA_OPCODE_DECRYPT:
        return key->scheme->decrypt(key->loaded, job->secret_out, job->input);
    case PQA_OPCODE_SIGN:
        if (key->scheme->sign_with_coins)
            return key->scheme->sign_with_coins(key->loaded, job->public_out, digest, coins);
        return key->scheme->sign(key->loaded, job->public_out, digest);
    case PQA_OPCODE_VERIFY:
        return key->scheme->verify(key->loaded, job->input, digest);
    default:
        return PQA_CPU_LIBRARY_FAILED;
    }
}

static pqa_status finish(pqa_engine *engine, const pqa_job *job) {
    uint8_t digest[PQA_CPU_MOST_DIGEST_BYTES];
    pqa_cpu_result result = PQA_CPU_OK;
    if (pqa_shape_of(job->opcode)->has_message) {
        const cpu_key *key = job->key->state;
        result = key->scheme->hash->finish(key->hash_state, digest);
    }
    if (result == PQA_CPU_OK)
        result = compute(engine, job, digest);
    if (job->coins->failed)
        return pqa_coins_fail(job->coins, &engine->context->error);
    return pqa_cpu_status(&engine->context->error, result, job->set, job->opcode);
}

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
        PQA_RAN_ON_CPU, load, forget, begin, absorb, finish, cancel, close_engine,
    };
    cpu_engine *cpu = malloc(sizeof *cpu);
    if (cpu)
        *cpu = (cpu_engine){{&calls, context}, portable, NULL};
    return cpu ? &cpu->engine : NULL;
}
