// SubjectPublicKeyInfo, PKCS #8 and certificates, for the sets that have an `oid`. Only
// OpenSSL's ASN.1 is used, so it need not know the algorithm.
#define _GNU_SOURCE // for memmem()
#include <openssl/x509v3.h>
#include <string.h>

#include "key_block.h"

// The arguments of a d2i function, which advances its pointer.
#define DER_OF(block) NULL, &(const uint8_t *){(block)->der.data}, (long)(block)->der.len

// ---- What a block is. No key is computed with. ----

static void name_algorithm(key_block *block, const ASN1_OBJECT *algorithm) {
    char oid[LABEL_ROOM] = "";
    OBJ_obj2txt(oid, sizeof oid, algorithm, 1);
    for (size_t i = 0; pqa_set_at(i); i++)
        if (pqa_set_at(i)->oid && strcmp(pqa_set_at(i)->oid, oid) == 0)
            block->set = pqa_set_at(i);
    // OpenSSL's providers have plainer names than the standards: RSA for rsaEncryption.
    EVP_KEYMGMT *known = EVP_KEYMGMT_fetch(NULL, oid, NULL);
    snprintf(block->algorithm, sizeof block->algorithm, "%s",
             block->set ? block->set->name
             : known    ? EVP_KEYMGMT_get0_name(known)
                        : oid);
    EVP_KEYMGMT_free(known);
}

static bool identify_public(key_block *block) {
    X509_PUBKEY *info = d2i_X509_PUBKEY(DER_OF(block));
    block->certificate = info ? NULL : d2i_X509(DER_OF(block));
    if (!info && !block->certificate)
        return false;
    ASN1_OBJECT *algorithm;
    X509_PUBKEY_get0_param(&algorithm, NULL, NULL, NULL,
                           info ? info : X509_get_X509_PUBKEY(block->certificate));
    block->form = info ? X509_KEY : CERTIFICATE;
    block->kind = PQA_PUBLIC_KEY;
    name_algorithm(block, algorithm);
    X509_PUBKEY_free(info);
    return true;
}

static bool identify_private(key_block *block) {
    PKCS8_PRIV_KEY_INFO *info = d2i_PKCS8_PRIV_KEY_INFO(DER_OF(block));
    X509_SIG *encrypted = info ? NULL : d2i_X509_SIG(DER_OF(block));
    if (!info && !encrypted)
        return false;
    const ASN1_OBJECT *algorithm;
    block->form = info ? X509_KEY : ENCRYPTED_KEY;
    block->kind = PQA_PRIVATE_KEY;
    if (info && PKCS8_pkey_get0(&algorithm, NULL, NULL, NULL, info))
        name_algorithm(block, algorithm);
    PKCS8_PRIV_KEY_INFO_free(info);
    X509_SIG_free(encrypted);
    return true;
}

bool x509_identify(key_block *block) {
    return identify_private(block) || identify_public(block);
}

bool x509_has_issued(const key_block *issuer, const key_block *subject) {
    if (!issuer->certificate || !subject->certificate)
        return false;
    const X509_NAME *name = X509_get_subject_name(issuer->certificate);
    return X509_check_ca(issuer->certificate) &&
           X509_NAME_cmp(name, X509_get_issuer_name(subject->certificate)) == 0 &&
           X509_NAME_cmp(name, X509_get_subject_name(subject->certificate)) != 0;
}

// ---- Reading ----

// The bytes go to the device as they are, and it checks them.
static bool decode_public(key_block *block) {
    X509_PUBKEY *info = block->certificate ? NULL : d2i_X509_PUBKEY(DER_OF(block));
    if (!info && !block->certificate)
        return false;
    const uint8_t *key;
    int len;
    X509_PUBKEY_get0_param(NULL, &key, &len, NULL,
                           info ? info : X509_get_X509_PUBKEY(block->certificate));
    // OpenSSL clears the last bits if the bit string says that they are unused.
    if (len > 0 && !memmem(block->der.data, block->der.len, key, (size_t)len))
        block->damage = "its key is not a whole number of bytes";
    const bool is_done = blob_try_copy(&block->key, key, (size_t)len);
    X509_PUBKEY_free(info);
    return is_done;
}

static bool decode_private(key_block *block) {
    PKCS8_PRIV_KEY_INFO *info = d2i_PKCS8_PRIV_KEY_INFO(DER_OF(block));
    const uint8_t *string;
    const X509_ALGOR *algorithm;
    int len;
    bool is_done = info && PKCS8_pkey_get0(NULL, &string, &len, &algorithm, info);
    if (is_done && algorithm->parameter)
        block->damage = "its algorithm has parameters, and should have none";
    else if (is_done)
        is_done = seed_or_key_decode(block, (pqa_bytes){string, (size_t)len});
    PKCS8_PRIV_KEY_INFO_free(info);
    return is_done;
}

bool x509_decode(key_block *block) {
    return block->kind == PQA_PRIVATE_KEY ? decode_private(block) : decode_public(block);
}

// ---- Writing ----

// Each gives the length of the DER, or 0. The structure owns its parts once they are set.
static int encode_public(uint8_t **der, ASN1_OBJECT **algorithm, uint8_t **string, int len) {
    X509_PUBKEY *info = X509_PUBKEY_new();
    int der_len = 0;
    if (info && X509_PUBKEY_set0_param(info, *algorithm, V_ASN1_UNDEF, NULL, *string, len)) {
        *algorithm = NULL, *string = NULL;
        der_len = i2d_X509_PUBKEY(info, der);
    }
    X509_PUBKEY_free(info);
    return der_len;
}

static int encode_private(uint8_t **der, ASN1_OBJECT **algorithm, uint8_t **string, int len) {
    PKCS8_PRIV_KEY_INFO *info = PKCS8_PRIV_KEY_INFO_new();
    int der_len = 0;
    if (info && PKCS8_pkey_set0(info, *algorithm, 0, V_ASN1_UNDEF, NULL, *string, len)) {
        *algorithm = NULL, *string = NULL;
        der_len = i2d_PKCS8_PRIV_KEY_INFO(info, der);
    }
    PKCS8_PRIV_KEY_INFO_free(info);
    return der_len;
}

bool x509_encode(blob *der, const pqa_set *set, pqa_key_type kind, pqa_bytes key) {
    blob wrapped = {0};
    if (kind == PQA_PRIVATE_KEY) {
        if (!seed_or_key_encode(&wrapped, set, key))
            return false;
        key = (pqa_bytes){wrapped.data, wrapped.len};
    }
    ASN1_OBJECT *algorithm = OBJ_txt2obj(set->oid, 1);
    uint8_t *string = OPENSSL_memdup(key.data, key.len), *encoded = NULL;
    int len = 0;
    if (algorithm && string)
        len = (kind == PQA_PRIVATE_KEY ? encode_private : encode_public)(&encoded, &algorithm,
                                                                         &string, (int)key.len);
    const bool is_done = len > 0 && blob_try_copy(der, encoded, (size_t)len);
    OPENSSL_clear_free(encoded, len > 0 ? (size_t)len : 0);
    OPENSSL_clear_free(string, key.len);
    ASN1_OBJECT_free(algorithm);
    blob_free(&wrapped);
    return is_done;
}
