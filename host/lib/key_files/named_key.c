// The key file of a set that has no standard one. docs/use/key-files.md defines it.
#include <ctype.h>
#include <openssl/asn1t.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <string.h>

#include "key_block.h"

enum { VERSION = 1 };

typedef struct {
    ASN1_INTEGER *version;
    ASN1_UTF8STRING *set;
    ASN1_UTF8STRING *kind;
    ASN1_OCTET_STRING *key;
    ASN1_OCTET_STRING *checksum;
} named_key;

// clang-format off
ASN1_SEQUENCE(named_key) = {
    ASN1_SIMPLE(named_key, version, ASN1_INTEGER),
    ASN1_SIMPLE(named_key, set, ASN1_UTF8STRING),
    ASN1_SIMPLE(named_key, kind, ASN1_UTF8STRING),
    ASN1_SIMPLE(named_key, key, ASN1_OCTET_STRING),
    ASN1_SIMPLE(named_key, checksum, ASN1_OCTET_STRING),
} static_ASN1_SEQUENCE_END(named_key)

static const char *word_for(pqa_key_type kind) {
    return kind == PQA_PRIVATE_KEY ? "private" : "public";
}
// clang-format on

static pqa_bytes bytes_of(const ASN1_STRING *field) {
    return (pqa_bytes){ASN1_STRING_get0_data(field), (size_t)ASN1_STRING_length(field)};
}

static bool holds(const ASN1_STRING *field, const void *data, size_t len) {
    return bytes_of(field).len == len && CRYPTO_memcmp(bytes_of(field).data, data, len) == 0;
}

static bool spells(const ASN1_STRING *field, const char *word) {
    return holds(field, word, strlen(word));
}

// NULL if the DER has another form.
static named_key *parse(const blob *der) {
    const uint8_t *at = der->data;
    return (named_key *)ASN1_item_d2i(NULL, &at, (long)der->len, ASN1_ITEM_rptr(named_key));
}

static void release(named_key *fields) {
    if (fields) {
        ASN1_STRING_clear_free(fields->key);
        fields->key = NULL;
    }
    ASN1_item_free((ASN1_VALUE *)fields, ASN1_ITEM_rptr(named_key));
}

static bool compute_checksum(uint8_t checksum[SHA256_DIGEST_LENGTH], const named_key *fields) {
    const pqa_bytes zero = {(const uint8_t *)"", 1};
    const pqa_bytes parts[] = {bytes_of(fields->set), zero, bytes_of(fields->kind), zero,
                               bytes_of(fields->key)};
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    bool is_done = hash && EVP_DigestInit_ex2(hash, EVP_sha256(), NULL);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        is_done = is_done && EVP_DigestUpdate(hash, parts[i].data, parts[i].len);
    is_done = is_done && EVP_DigestFinal_ex(hash, checksum, NULL);
    EVP_MD_CTX_free(hash);
    return is_done;
}

// The checksum is tested here, so that a damaged name is not reported as another set.
static const char *damage_of(const named_key *fields, pqa_key_type kind) {
    uint8_t checksum[SHA256_DIGEST_LENGTH];
    if (ASN1_INTEGER_get(fields->version) != VERSION)
        return "its version is not 1; is it from a later release?";
    if (!compute_checksum(checksum, fields) || !holds(fields->checksum, checksum, sizeof checksum))
        return "its checksum is wrong";
    return spells(fields->kind, word_for(kind)) ? NULL : "its kind is neither public nor private";
}

bool named_identify(key_block *block) {
    named_key *fields = parse(&block->der);
    if (!fields)
        return false;
    const pqa_bytes name = bytes_of(fields->set);
    for (size_t i = 0; i < name.len && i + 1 < sizeof block->algorithm; i++)
        block->algorithm[i] = (char)(isgraph(name.data[i]) ? name.data[i] : '?');
    block->form = NAMED_KEY;
    block->kind =
        spells(fields->kind, word_for(PQA_PRIVATE_KEY)) ? PQA_PRIVATE_KEY : PQA_PUBLIC_KEY;
    block->set = pqa_set_find(block->algorithm);
    block->damage = damage_of(fields, block->kind);
    release(fields);
    return true;
}

bool named_decode(key_block *block) {
    named_key *fields = parse(&block->der);
    if (!fields)
        return false;
    const bool is_done =
        blob_try_copy(&block->key, bytes_of(fields->key).data, bytes_of(fields->key).len);
    release(fields);
    return is_done;
}

bool named_encode(blob *der, const pqa_set *set, pqa_key_type kind, pqa_bytes key) {
    named_key *fields = (named_key *)ASN1_item_new(ASN1_ITEM_rptr(named_key));
    uint8_t checksum[SHA256_DIGEST_LENGTH];
    uint8_t *encoded = NULL;
    int len = 0;
    if (fields && ASN1_INTEGER_set(fields->version, VERSION) &&
        ASN1_STRING_set(fields->set, set->name, -1) &&
        ASN1_STRING_set(fields->kind, word_for(kind), -1) &&
        ASN1_STRING_set(fields->key, key.data, (int)key.len) &&
        compute_checksum(checksum, fields) &&
        ASN1_STRING_set(fields->checksum, checksum, sizeof checksum))
        len = ASN1_item_i2d((ASN1_VALUE *)fields, &encoded, ASN1_ITEM_rptr(named_key));
    release(fields);
    if (len <= 0)
        return false;
    const bool is_done = blob_try_copy(der, encoded, (size_t)len);
    OPENSSL_clear_free(encoded, (size_t)len);
    return is_done;
}
