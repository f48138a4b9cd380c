// Runs jobs on the code in host/cpu/, with OpenSSL hashing the messages.
#include <openssl/evp.h>

#include "engine.h"
#include "sets.h"
#include "wipe.h"

enum { KEY_ALIGNMENT = 64 };

typedef struct {
    pqa_engine engine;
    bool portable;
    EVP_MD_CTX *hash;
} cpu_engine;

typedef struct {
    const pqa_cpu_scheme *scheme;
    EVP_MD *digest; // fetched once: the look-up costs more than a signature
    size_t allocated;
    _Alignas(KEY_ALIGNMENT) uint8_t loaded[];
} cpu_key;

static const pqa_cpu_scheme *scheme_of(const pqa_engine *engine, const pqa_set *set) {
    return pqa_cpu_scheme_find(pqa_set_entry_of(set)->wire_id,
                               ((const cpu_engine *)engine)->portable);
}

static pqa_status fail_hash(pqa_engine *engine) {
    return PQA_FAIL(&engine->context->error, PQA_ERR_SYSTEM, "OpenSSL could not hash the message");
}

// Adds the causes that no core reports.
static pqa_status status_of(pqa_error *error, pqa_wire_cause cause, const pqa_set *set,
                            pqa_wire_opcode opcode) {
    if (cause == PQA_CAUSE_NONE)
        return PQA_OK;
    if (cause == pqa_cpu_no_memory())
        return PQA_FAIL_MEMORY(error);
    if (cause == pqa_cpu_openssl_lacks())
        return PQA_FAIL(error, PQA_ERR_UNSUPPORTED,
                        "on the CPU, %s needs OpenSSL 3.5 or later with a provider of it, and this "
                        "program runs with OpenSSL %s",
                        set->scheme, OpenSSL_version(OPENSSL_VERSION_STRING));
    if (cause == pqa_cpu_openssl_failed())
        return PQA_FAIL(error, PQA_ERR_SYSTEM, "OpenSSL failed to run %s", set->name);
    if (cause == pqa_cpu_unmatched_halves())
        return PQA_FAIL(error, PQA_ERR_KEY,
                        "malformed key: its secret part does not belong to its public key");
    return pqa_fail_cause(error, cause, opcode);
}

static pqa_status load(pqa_engine *engine, pqa_key *key, const uint8_t *bytes) {
    pqa_error *error = &engine->context->error;
    const pqa_cpu_scheme *scheme = scheme_of(engine, key->set);
    bool is_private = key->kind == PQA_KEY_PRIVATE;
    size_t loaded = is_private ? scheme->loaded_private_bytes : scheme->loaded_public_bytes;
    size_t size = (sizeof(cpu_key) + loaded + KEY_ALIGNMENT - 1) / KEY_ALIGNMENT * KEY_ALIGNMENT;

    cpu_key *state = aligned_alloc(KEY_ALIGNMENT, size);
    if (!state)
        return PQA_FAIL_MEMORY(error);
    *state = (cpu_key){.scheme = scheme, .allocated = size};
    key->state = state;
    if (scheme->encaps_batch)
        key->encaps_batch = scheme->max_batch;

    if (key->set->signature_bytes) {
        state->digest = EVP_MD_fetch(NULL, scheme->digest_name, NULL);
        if (!state->digest)
            return PQA_FAIL(error, PQA_ERR_SYSTEM, "OpenSSL has no %s", scheme->digest_name);
    }
    pqa_wire_cause cause =
        (is_private ? scheme->load_private : scheme->load_public)(state->loaded, bytes);
    return status_of(error, cause, key->set,
                     is_private ? PQA_OPCODE_LOAD_PRIVATE : PQA_OPCODE_LOAD_PUBLIC);
}

static void forget(pqa_engine *engine, pqa_key *key) {
    (void)engine;
    cpu_key *state = key->state;
    if (!state)
        return;
    if (state->scheme->release)
        state->scheme->release(state->loaded);
    EVP_MD_free(state->digest);
    pqa_clear_and_free(state, state->allocated);
}

static pqa_status begin(pqa_engine *engine, const pqa_job *job) {
    if (job->opcode != PQA_OPCODE_SIGN && job->opcode != PQA_OPCODE_VERIFY)
        return PQA_OK;
    const cpu_key *key = job->key->state;
    EVP_MD_CTX *hash = ((cpu_engine *)engine)->hash;
    return EVP_DigestInit_ex2(hash, key->digest, NULL) ? PQA_OK : fail_hash(engine);
}

static pqa_status absorb(pqa_engine *engine, const uint8_t *piece, size_t len) {
    return EVP_DigestUpdate(((cpu_engine *)engine)->hash, piece, len) ? PQA_OK : fail_hash(engine);
}

static pqa_wire_cause compute(const pqa_engine *engine, const pqa_job *job, const uint8_t *digest) {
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
        return PQA_CAUSE_BAD_OPCODE;
    }
}

static pqa_status finish(pqa_engine *engine, const pqa_job *job) {
    uint8_t digest[EVP_MAX_MD_SIZE];
    if (pqa_shape_of(job->opcode)->has_message &&
        !EVP_DigestFinal_ex(((cpu_engine *)engine)->hash, digest, NULL))
        return fail_hash(engine);

    pqa_wire_cause cause = compute(engine, job, digest);
    if (job->coins->failed)
        return pqa_coins_fail(job->coins, &engine->context->error);
    return status_of(&engine->context->error, cause, job->set, job->opcode);
}

static void cancel(pqa_engine *engine) {
    EVP_MD_CTX_reset(((cpu_engine *)engine)->hash);
}

static void close_engine(pqa_engine *engine) {
    EVP_MD_CTX_free(((cpu_engine *)engine)->hash);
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
    if (!cpu)
        return NULL;
    *cpu = (cpu_engine){{&calls, context}, portable, EVP_MD_CTX_new()};
    if (cpu->hash)
        return &cpu->engine;
    free(cpu);
    return NULL;
}
