// What PKCS #8 wraps for ML-KEM and ML-DSA: a seed, the expanded key, or both.
//
//   CHOICE { seed [0] OCTET STRING, expandedKey OCTET STRING, both SEQUENCE { seed, expandedKey } }
//
// Three earlier layouts, which OpenSSL can still write, are read too: either string bare, and the
// expanded key with the public key after it. Every layout has a size of its own.
#include <openssl/asn1.h>
#include <openssl/crypto.h>
#include <string.h>

#include "key_block.h"

typedef struct {
    int tag, tag_class, is_constructed;
} element;

static const element STRING = {V_ASN1_OCTET_STRING, V_ASN1_UNIVERSAL, 0};
static const element SEED_ALONE = {0, V_ASN1_CONTEXT_SPECIFIC, 0};
static const element BOTH = {V_ASN1_SEQUENCE, V_ASN1_UNIVERSAL, 1};

static size_t size_of(element kind, size_t len) {
    return (size_t)ASN1_object_size(kind.is_constructed, (int)len, kind.tag);
}

static size_t content_of_both(const pqa_set *set) {
    return size_of(STRING, set->seed_bytes) + size_of(STRING, set->private_key_bytes);
}

static void put_header(uint8_t **at, element kind, size_t len) {
    ASN1_put_object(at, kind.is_constructed, (int)len, kind.tag, kind.tag_class);
}

// The content of an element of this kind and length, or NULL if another is there.
static const uint8_t *content_of(const uint8_t *at, element kind, size_t len) {
    uint8_t header[8], *end = header;
    put_header(&end, kind, len);
    return memcmp(at, header, (size_t)(end - header)) == 0 ? at + (end - header) : NULL;
}

// NULL where the layout has no such part.
typedef struct {
    const uint8_t *seed, *sk, *pk;
} key_parts;

static key_parts split_both(const uint8_t *string, const pqa_set *set) {
    const uint8_t *first = content_of(string, BOTH, content_of_both(set));
    const uint8_t *seed = first ? content_of(first, STRING, set->seed_bytes) : NULL;
    const uint8_t *sk =
        seed ? content_of(seed + set->seed_bytes, STRING, set->private_key_bytes) : NULL;
    return sk ? (key_parts){.seed = seed, .sk = sk} : (key_parts){0};
}

static key_parts split(pqa_bytes string, const pqa_set *set) {
    const size_t seed_len = set->seed_bytes, sk_len = set->private_key_bytes;
    const size_t pair_len = sk_len + set->public_key_bytes;
    if (seed_len > 0 && string.len == size_of(BOTH, content_of_both(set)))
        return split_both(string.data, set);
    if (seed_len > 0 && string.len == size_of(SEED_ALONE, seed_len))
        return (key_parts){.seed = content_of(string.data, SEED_ALONE, seed_len)};
    if (seed_len > 0 && string.len == seed_len)
        return (key_parts){.seed = string.data};
    if (string.len == size_of(STRING, sk_len))
        return (key_parts){.sk = content_of(string.data, STRING, sk_len)};
    if (string.len == sk_len)
        return (key_parts){.sk = string.data};
    const uint8_t *pair =
        string.len == size_of(STRING, pair_len) ? content_of(string.data, STRING, pair_len) : NULL;
    return (key_parts){.sk = pair, .pk = pair ? pair + sk_len : NULL};
}

static bool expand(pqa_device *cpu, blob *pk, blob *sk, const pqa_set *set, const uint8_t *seed) {
    return blob_try_allocate(pk, set->public_key_bytes) &&
           blob_try_allocate(sk, set->private_key_bytes) &&
           pqa_keygen(cpu, pk->data, pk->len, sk->data, sk->len, set, seed, set->seed_bytes) ==
               PQA_OK;
}

static bool take_seed(key_block *block, pqa_device *cpu, key_parts parts) {
    blob sk = {0};
    const bool is_done = expand(cpu, &block->public_key, &sk, block->set, parts.seed) &&
                         blob_try_copy(&block->key, parts.seed, block->set->seed_bytes);
    if (is_done && parts.sk && CRYPTO_memcmp(parts.sk, sk.data, sk.len) != 0)
        block->damage = "its seed does not give its expanded key";
    blob_free(&sk);
    return is_done;
}

static bool take_expanded(key_block *block, pqa_device *cpu, key_parts parts) {
    blob *pk = &block->public_key, *sk = &block->key;
    if (!blob_try_allocate(pk, block->set->public_key_bytes) ||
        !blob_try_copy(sk, parts.sk, block->set->private_key_bytes))
        return false;
    const pqa_status status =
        pqa_derive_public_key(cpu, pk->data, pk->len, block->set, sk->data, sk->len);
    snprintf(block->fault, sizeof block->fault, "%s", pqa_last_error(cpu));
    if (status == PQA_ERR_KEY)
        block->damage = block->fault;
    else if (status == PQA_OK && parts.pk && memcmp(parts.pk, pk->data, pk->len) != 0)
        block->damage = "the public key beside it is not its own";
    return status == PQA_OK || status == PQA_ERR_KEY;
}

bool seed_or_key_decode(key_block *block, pqa_bytes string) {
    const key_parts parts = split(string, block->set);
    if (!parts.seed && !parts.sk) {
        block->damage = "it holds neither a seed nor an expanded key of its set";
        return true;
    }
    pqa_device *cpu;
    const bool is_done = pqa_device_open(&cpu, NULL, 0, "cpu", NULL) == PQA_OK &&
                         (parts.seed ? take_seed : take_expanded)(block, cpu, parts);
    pqa_device_close(cpu);
    return is_done;
}

static void put_string(uint8_t **at, const uint8_t *data, size_t len) {
    put_header(at, STRING, len);
    memcpy(*at, data, len);
    *at += len;
}

bool expand_seed(blob *sk, const pqa_set *set, const uint8_t *seed) {
    pqa_device *cpu;
    blob pk = {0};
    const bool is_done =
        pqa_device_open(&cpu, NULL, 0, "cpu", NULL) == PQA_OK && expand(cpu, &pk, sk, set, seed);
    pqa_device_close(cpu);
    blob_free(&pk);
    return is_done;
}

// Any bytes are a seed, so damage to a seed alone could not be noticed.
static bool encode_both(blob *string, const pqa_set *set, const uint8_t *seed) {
    blob sk = {0};
    const bool is_done = expand_seed(&sk, set, seed) &&
                         blob_try_allocate(string, size_of(BOTH, content_of_both(set)));
    if (is_done) {
        uint8_t *at = string->data;
        put_header(&at, BOTH, content_of_both(set));
        put_string(&at, seed, set->seed_bytes);
        put_string(&at, sk.data, sk.len);
    }
    blob_free(&sk);
    return is_done;
}

bool seed_or_key_encode(blob *string, const pqa_set *set, pqa_bytes key) {
    if (is_seed(set, PQA_PRIVATE_KEY, key.len))
        return encode_both(string, set, key.data);
    if (!blob_try_allocate(string, size_of(STRING, key.len)))
        return false;
    put_string(&(uint8_t *){string->data}, key.data, key.len);
    return true;
}
