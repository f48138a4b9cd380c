// OpenSSL's key management, for every algorithm. Its default provider reads and writes the files,
// and keys pass between the two as the parameters "pub", "priv" and "seed".
#include "algorithms.h"
#include "key_object.h"

static const char *const param_names[PARTS] = {OSSL_PKEY_PARAM_PUB_KEY, OSSL_PKEY_PARAM_PRIV_KEY,
                                               OSSL_PKEY_PARAM_ML_KEM_SEED};

#define PART_PARAMS                                                                                \
    OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PUB_KEY, NULL, 0),                                     \
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_PRIV_KEY, NULL, 0),                                \
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ML_KEM_SEED, NULL, 0)

// How many parts a selection reaches. A private key brings its public key along.
static size_t selected_parts(int selection) {
    if (selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY)
        return PARTS;
    return selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY ? 1 : 0;
}

// Leaves *bytes alone if there is no such parameter.
static bool read_part(const uint8_t **bytes, const key_object *key, key_part part,
                      const OSSL_PARAM params[], const char *name) {
    return read_bytes(key->provider, bytes, key_part_bytes(key, part), params, name);
}

// ---- Questions ----

static int has(const void *object, int selection) {
    const key_object *key = object;
    const size_t parts = selected_parts(selection);
    return key && (parts == 0 || key->parts[parts == PARTS ? PRIVATE_PART : PUBLIC_PART]);
}

static int match(const void *first, const void *second, int selection) {
    const key_object *a = first, *b = second;
    if (a->algorithm != b->algorithm || selected_parts(selection) == 0)
        return a->algorithm == b->algorithm;
    return a->parts[PUBLIC_PART] && b->parts[PUBLIC_PART] &&
           memcmp(a->parts[PUBLIC_PART], b->parts[PUBLIC_PART], key_part_bytes(a, PUBLIC_PART)) ==
               0;
}

// A private key was checked when it was imported.
static int validate(const void *key, int selection, int check_type) {
    (void)check_type;
    return has(key, selection) && (selected_parts(selection) == 0 || key_check_public(key));
}

static bool give_number(OSSL_PARAM params[], const char *name, size_t number) {
    OSSL_PARAM *param = OSSL_PARAM_locate(params, name);
    return !param || OSSL_PARAM_set_size_t(param, number);
}

static bool give_part(OSSL_PARAM params[], const char *name, const key_object *key, key_part part) {
    OSSL_PARAM *param = OSSL_PARAM_locate(params, name);
    return !param || !key->parts[part] ||
           OSSL_PARAM_set_octet_string(param, key->parts[part], key_part_bytes(key, part));
}

static int get_params(void *object, OSSL_PARAM params[]) {
    const key_object *key = object;
    const bool signs = key->set->signature_bytes;
    const size_t category = key->algorithm->category;
    // As the default provider counts them: for ML-KEM, the number in the set's name.
    const size_t bits = signs ? 8 * key->set->public_key_bytes : 4 * SECURITY_BITS(category);
    for (key_part part = 0; part < PARTS; part++)
        if (!give_part(params, param_names[part], key, part))
            return 0;
    // The empty name says that ML-DSA signs the message, and not a digest.
    OSSL_PARAM *digest = OSSL_PARAM_locate(params, OSSL_PKEY_PARAM_MANDATORY_DIGEST);
    return give_part(params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, key, PUBLIC_PART) &&
           give_number(params, OSSL_PKEY_PARAM_BITS, bits) &&
           give_number(params, OSSL_PKEY_PARAM_SECURITY_BITS, SECURITY_BITS(category)) &&
           give_number(params, OSSL_PKEY_PARAM_SECURITY_CATEGORY, category) &&
           give_number(params, OSSL_PKEY_PARAM_MAX_SIZE, key_text_bytes(key)) &&
           (!signs || !digest || OSSL_PARAM_set_utf8_string(digest, ""));
}

static const OSSL_PARAM *gettable_params(void *owner) {
    static const OSSL_PARAM known[] = {
        PART_PARAMS,
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, NULL, 0),
        OSSL_PARAM_int(OSSL_PKEY_PARAM_BITS, NULL),
        OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_BITS, NULL),
        OSSL_PARAM_int(OSSL_PKEY_PARAM_SECURITY_CATEGORY, NULL),
        OSSL_PARAM_int(OSSL_PKEY_PARAM_MAX_SIZE, NULL),
        OSSL_PARAM_utf8_string(OSSL_PKEY_PARAM_MANDATORY_DIGEST, NULL, 0),
        OSSL_PARAM_END};
    (void)owner;
    return known;
}

// ---- Keys in and out ----

// A TLS server fills an empty key with its client's share in this way.
static int set_params(void *key, const OSSL_PARAM params[]) {
    const uint8_t *given[PARTS] = {NULL};
    return read_part(&given[PUBLIC_PART], key, PUBLIC_PART, params,
                     OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY) &&
           (!given[PUBLIC_PART] || key_import(key, given));
}

static const OSSL_PARAM *settable_params(void *owner) {
    static const OSSL_PARAM known[] = {
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, NULL, 0), OSSL_PARAM_END};
    (void)owner;
    return known;
}

static int import(void *key, int selection, const OSSL_PARAM params[]) {
    const uint8_t *given[PARTS] = {NULL};
    for (key_part part = 0; part < selected_parts(selection); part++)
        if (!read_part(&given[part], key, part, params, param_names[part]))
            return 0;
    return key_import(key, given);
}

static int export(void *object, int selection, OSSL_CALLBACK *callback, void *argument) {
    const key_object *key = object;
    OSSL_PARAM params[PARTS + 1];
    size_t count = 0;
    for (; count < selected_parts(selection) && key->parts[count]; count++)
        params[count] = OSSL_PARAM_construct_octet_string(param_names[count], key->parts[count],
                                                          key_part_bytes(key, count));
    params[count] = OSSL_PARAM_construct_end();
    return count > 0 && callback(params, argument);
}

static const OSSL_PARAM *part_types(int selection) {
    static const OSSL_PARAM known[] = {PART_PARAMS, OSSL_PARAM_END};
    return selected_parts(selection) ? known : NULL;
}

static void *duplicate(const void *object, int selection) {
    const key_object *from = object;
    key_object *key = key_new(from->provider, from->algorithm);
    if (key && key_copy(key, from, selected_parts(selection)))
        return key;
    key_free(key);
    return NULL;
}

// ---- Generation ----

typedef struct {
    key_object model; // has no parts
    bool wants_a_pair;
    bool has_seed;
    uint8_t seed[MOST_COIN_BYTES];
} generator;

static void generator_free(void *self) {
    OPENSSL_clear_free(self, sizeof(generator));
}

static int generator_set_params(void *object, const OSSL_PARAM params[]) {
    generator *self = object;
    const uint8_t *seed = NULL;
    if (!read_part(&seed, &self->model, SEED_PART, params, param_names[SEED_PART]))
        return 0;
    if (seed) {
        memcpy(self->seed, seed, self->model.set->seed_bytes);
        self->has_seed = true;
    }
    return 1;
}

static const OSSL_PARAM *generator_settable_params(void *self, void *owner) {
    static const OSSL_PARAM known[] = {
        OSSL_PARAM_octet_string(OSSL_PKEY_PARAM_ML_KEM_SEED, NULL, 0), OSSL_PARAM_END};
    (void)self, (void)owner;
    return known;
}

static void *generator_new(const provider *owner, const algorithm *kind, int selection,
                           const OSSL_PARAM params[]) {
    generator *self = allocate(owner, sizeof *self);
    if (!self)
        return NULL;
    self->model = (key_object){owner, kind, pqa_set_find(kind->set_name), {NULL}};
    self->wants_a_pair = selected_parts(selection) > 0;
    if (generator_set_params(self, params))
        return self;
    generator_free(self);
    return NULL;
}

// A seed serves once, so that no two keys are the same by oversight.
static void *generate(void *object, OSSL_CALLBACK *progress, void *argument) {
    generator *self = object;
    (void)progress, (void)argument;
    key_object *key = key_new(self->model.provider, self->model.algorithm);
    if (!key || !self->wants_a_pair)
        return key;
    if (!key_generate(key, self->has_seed ? self->seed : NULL)) {
        key_free(key);
        return NULL;
    }
    self->has_seed = false;
    pqa_wipe(self->seed, sizeof self->seed);
    return key;
}

// ---- The tables ----

// OpenSSL does not tell a function for which algorithm it is called, so each needs two of its own.
#define DEFINE_MANAGER(id, names, ...)                                                             \
    static const algorithm id = {__VA_ARGS__};                                                     \
    static void *id##_new(void *owner) {                                                           \
        return key_new(owner, &(id));                                                              \
    }                                                                                              \
    static void *id##_generator_new(void *owner, int selection, const OSSL_PARAM params[]) {       \
        return generator_new(owner, &(id), selection, params);                                     \
    }                                                                                              \
    static const OSSL_DISPATCH id##_functions[] = {                                                \
        FUNCTION(KEYMGMT_NEW, id##_new),                                                           \
        FUNCTION(KEYMGMT_FREE, key_free),                                                          \
        FUNCTION(KEYMGMT_DUP, duplicate),                                                          \
        FUNCTION(KEYMGMT_HAS, has),                                                                \
        FUNCTION(KEYMGMT_MATCH, match),                                                            \
        FUNCTION(KEYMGMT_VALIDATE, validate),                                                      \
        FUNCTION(KEYMGMT_GET_PARAMS, get_params),                                                  \
        FUNCTION(KEYMGMT_GETTABLE_PARAMS, gettable_params),                                        \
        FUNCTION(KEYMGMT_SET_PARAMS, set_params),                                                  \
        FUNCTION(KEYMGMT_SETTABLE_PARAMS, settable_params),                                        \
        FUNCTION(KEYMGMT_IMPORT, import),                                                          \
        FUNCTION(KEYMGMT_IMPORT_TYPES, part_types),                                                \
        FUNCTION(KEYMGMT_EXPORT, export),                                                          \
        FUNCTION(KEYMGMT_EXPORT_TYPES, part_types),                                                \
        FUNCTION(KEYMGMT_GEN_INIT, id##_generator_new),                                            \
        FUNCTION(KEYMGMT_GEN_SET_PARAMS, generator_set_params),                                    \
        FUNCTION(KEYMGMT_GEN_SETTABLE_PARAMS, generator_settable_params),                          \
        FUNCTION(KEYMGMT_GEN, generate),                                                           \
        FUNCTION(KEYMGMT_GEN_CLEANUP, generator_free),                                             \
        OSSL_DISPATCH_END};
EACH_KEM(DEFINE_MANAGER)
EACH_SIGNATURE(DEFINE_MANAGER)

#define MANAGER(id, names, ...) {names, PROPERTIES, id##_functions, NULL},
const OSSL_ALGORITHM key_managers[] = {EACH_KEM(MANAGER) EACH_SIGNATURE(MANAGER){0}};
