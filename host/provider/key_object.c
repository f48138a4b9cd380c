#include "key_object.h"

#include "x25519.h"

static const char *const part_names[PARTS] = {"public key", "private key", "seed"};

// ---- Sizes ----

static size_t x25519_bytes(const key_object *key) {
    return key->algorithm->has_x25519 ? X25519_BYTES : 0;
}

size_t key_part_bytes(const key_object *key, key_part part) {
    if (part == SEED_PART)
        return key->algorithm->has_x25519 ? 0 : key->set->seed_bytes;
    return x25519_bytes(key) +
           (part == PUBLIC_PART ? key->set->public_key_bytes : key->set->private_key_bytes);
}

size_t key_text_bytes(const key_object *key) {
    return key->set->ciphertext_bytes + key->set->signature_bytes + x25519_bytes(key);
}

size_t key_secret_bytes(const key_object *key) {
    return key->set->secret_bytes + x25519_bytes(key);
}

// ---- Memory ----

key_object *key_new(const provider *owner, const algorithm *kind) {
    key_object *key = allocate(owner, sizeof *key);
    if (key)
        *key = (key_object){owner, kind, pqa_set_find(kind->set_name), {NULL}};
    return key;
}

// Secret parts go to OpenSSL's secure heap, if the program has set one up.
static bool add_part(key_object *key, key_part part, const uint8_t *bytes) {
    const size_t len = key_part_bytes(key, part);
    key->parts[part] = part == PUBLIC_PART ? OPENSSL_malloc(len) : OPENSSL_secure_malloc(len);
    if (key->parts[part] && bytes)
        memcpy(key->parts[part], bytes, len);
    return key->parts[part] || FAIL(key->provider, REASON_SYSTEM, "out of memory");
}

static bool keep_if(key_object *key, bool is_good) {
    for (key_part part = 0; !is_good && part < PARTS; part++) {
        // This also frees what is not in the secure heap.
        OPENSSL_secure_clear_free(key->parts[part], key_part_bytes(key, part));
        key->parts[part] = NULL;
    }
    return is_good;
}

void key_free(void *key) {
    if (key)
        keep_if(key, false);
    OPENSSL_free(key);
}

bool key_require(const key_object *key, key_part part) {
    return key->parts[part] ||
           FAIL(key->provider, REASON_KEY, "the operation needs a %s", part_names[part]);
}

bool key_copy(key_object *key, const key_object *from, size_t count) {
    bool is_good = true;
    for (key_part part = 0; is_good && part < count && from->parts[part]; part++)
        is_good = add_part(key, part, from->parts[part]);
    return keep_if(key, is_good);
}

// ---- New keys ----

static bool derive_x25519_public(key_object *key) {
    return !key->algorithm->has_x25519 ||
           x25519(key->provider, key->parts[PUBLIC_PART] + key->set->public_key_bytes, NULL,
                  key->parts[PRIVATE_PART] + key->set->private_key_bytes, NULL);
}

static bool generate_with(key_object *key, request *keygen, const uint8_t *seed) {
    const pqa_set *set = key->set;
    if (seed)
        memcpy(keygen->coins, seed, set->seed_bytes);
    else if (!draw_coins(key->provider, keygen->coins, set->seed_bytes))
        return false;
    if (!run_request(key->provider, keygen) || !add_part(key, PUBLIC_PART, NULL) ||
        !add_part(key, PRIVATE_PART, NULL))
        return false;
    memcpy(key->parts[PUBLIC_PART], keygen->pk, set->public_key_bytes);
    memcpy(key->parts[PRIVATE_PART], keygen->sk, set->private_key_bytes);
    if (!key->algorithm->has_x25519)
        return add_part(key, SEED_PART, keygen->coins);
    return draw_coins(key->provider, key->parts[PRIVATE_PART] + set->private_key_bytes,
                      X25519_BYTES) &&
           derive_x25519_public(key);
}

bool key_generate(key_object *key, const uint8_t *seed) {
    request *keygen = new_request(key->provider, PQA_OP_KEYGEN, key->set);
    const bool is_good = keygen && generate_with(key, keygen, seed);
    free_request(keygen);
    return keep_if(key, is_good);
}

// ---- Keys from outside ----
//
// These are expanded and checked on the CPU, as OpenSSL's own decoders do. An import must not
// depend on the device: when one fails, OpenSSL quietly uses the provider that the key came from.

static bool on_cpu(const key_object *key, pqa_status (*step)(pqa_device *, const key_object *)) {
    pqa_device *cpu;
    char error[PQA_ERROR_BYTES];
    if (pqa_device_open(&cpu, error, sizeof error, "cpu", NULL) != PQA_OK)
        return FAIL(key->provider, REASON_SYSTEM, "%s", error);
    const bool is_good =
        step(cpu, key) == PQA_OK || FAIL(key->provider, REASON_KEY, "%s", pqa_last_error(cpu));
    pqa_device_close(cpu);
    return is_good;
}

static pqa_status expand_seed(pqa_device *cpu, const key_object *key) {
    const pqa_set *set = key->set;
    return pqa_keygen(cpu, key->parts[PUBLIC_PART], set->public_key_bytes, key->parts[PRIVATE_PART],
                      set->private_key_bytes, set, key->parts[SEED_PART], set->seed_bytes);
}

static pqa_status derive_public(pqa_device *cpu, const key_object *key) {
    const pqa_set *set = key->set;
    return pqa_derive_public_key(cpu, key->parts[PUBLIC_PART], set->public_key_bytes, set,
                                 key->parts[PRIVATE_PART], set->private_key_bytes);
}

static pqa_status load_public(pqa_device *cpu, const key_object *key) {
    pqa_key *loaded;
    const pqa_status status = pqa_key_load_public(cpu, &loaded, key->set, key->parts[PUBLIC_PART],
                                                  key->set->public_key_bytes);
    pqa_key_free(loaded);
    return status;
}

static bool import_from(key_object *key, const uint8_t *const given[PARTS], key_part source) {
    for (key_part part = 0; part <= source; part++)
        if (!add_part(key, part, part == source ? given[part] : NULL))
            return false;
    // A public key alone is checked by the device, whenever it is used.
    if (source == PUBLIC_PART)
        return true;
    if (!on_cpu(key, source == SEED_PART ? expand_seed : derive_public) ||
        !derive_x25519_public(key))
        return false;
    for (key_part part = 0; part < source; part++)
        if (given[part] && CRYPTO_memcmp(given[part], key->parts[part], key_part_bytes(key, part)))
            return FAIL(key->provider, REASON_KEY, "the %s does not belong to the %s",
                        part_names[part], part_names[source]);
    return true;
}

bool key_import(key_object *key, const uint8_t *const given[PARTS]) {
    if (key->parts[PUBLIC_PART])
        return FAIL(key->provider, REASON_KEY, "a key cannot be changed");
    for (size_t source = PARTS; source-- > 0;)
        if (given[source])
            return keep_if(key, import_from(key, given, source));
    return FAIL(key->provider, REASON_KEY, "no public key, private key or seed is given");
}

bool key_check_public(const key_object *key) {
    return on_cpu(key, load_public);
}
