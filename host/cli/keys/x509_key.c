// SubjectPublicKeyInfo, PKCS #8 and certificates, for the sets that have an `oid`.
#define _GNU_SOURCE // for memmem()
#include <openssl/core_names.h>
#include <openssl/decoder.h>
#include <openssl/encoder.h>
#include <openssl/err.h>
#include <openssl/x509v3.h>
#include <string.h>

#include "key_block.h"

#define SEED_PARAMETER "seed"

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
    block->kind = PUBLIC_KEY;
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
    block->kind = PRIVATE_KEY;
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
static int decode_public(key_block *block) {
    X509_PUBKEY *info = block->certificate ? NULL : d2i_X509_PUBKEY(DER_OF(block));
    if (!info && !block->certificate)
        return OUT_OF_MEMORY();
    const uint8_t *key;
    int len;
    X509_PUBKEY_get0_param(NULL, &key, &len, NULL,
                           info ? info : X509_get_X509_PUBKEY(block->certificate));
    // OpenSSL clears the last bits if the bit string says that they are unused.
    if (len > 0 && !memmem(block->der.data, block->der.len, key, (size_t)len))
        block->damage = "its key is not a whole number of bytes";
    int status = blob_copy(&block->key, key, (size_t)len);
    X509_PUBKEY_free(info);
    return status;
}

// The first of OpenSSL's errors that is about a key, and not about a decoder that did not suit.
static const char *openssl_reason(void) {
    static char reason[160];
    const char *detail;
    for (unsigned long code; (code = ERR_get_error_all(NULL, NULL, NULL, &detail, NULL)) != 0;) {
        if (ERR_GET_LIB(code) == ERR_LIB_PROV && *detail) {
            snprintf(reason, sizeof reason, "OpenSSL says: %s", detail);
            return reason;
        }
    }
    return "OpenSSL cannot read its key";
}

static bool take_part(blob *bytes, const EVP_PKEY *key, const char *part) {
    return EVP_PKEY_get_octet_string_param(key, part, bytes->data, bytes->capacity, &bytes->len);
}

// OpenSSL knows every layout of PKCS #8's inner string, and checks the seed against the expanded
// key.
static int decode_private(key_block *block) {
    const pqa_set *set = block->set;
    EVP_PKEY *key = NULL;
    ERR_clear_error();
    OSSL_DECODER_CTX *decoder = OSSL_DECODER_CTX_new_for_pkey(
        &key, "DER", "PrivateKeyInfo", set->oid, EVP_PKEY_KEYPAIR, NULL, NULL);
    pqa_bytes unread = {block->der.data, block->der.len};
    if (!decoder || !OSSL_DECODER_from_data(decoder, &unread.data, &unread.len) || !key)
        block->damage = openssl_reason();
    int status = blob_allocate(&block->key, set->private_key_bytes);
    if (status == EXIT_DONE)
        status = blob_allocate(&block->public_key, set->public_key_bytes);
    if (status == EXIT_DONE && !block->damage &&
        !(take_part(&block->public_key, key, OSSL_PKEY_PARAM_PUB_KEY) &&
          (take_part(&block->key, key, SEED_PARAMETER) ||
           take_part(&block->key, key, OSSL_PKEY_PARAM_PRIV_KEY))))
        status = COMPLAIN(EXIT_DEVICE, "OpenSSL could not export a key of %s", set->name);
    EVP_PKEY_free(key);
    OSSL_DECODER_CTX_free(decoder);
    return status;
}

int x509_decode(key_block *block) {
    return block->kind == PRIVATE_KEY ? decode_private(block) : decode_public(block);
}

// ---- Writing ----

// A private key is written as its seed and its expanded form together. Any bytes are a seed, so
// damage to a seed alone could not be noticed.
int x509_encode(blob *der, const pqa_set *set, object_kind kind, const blob *key, pqa_bytes seed) {
    const bool is_private = kind == PRIVATE_KEY;
    const int selection = is_private ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY;
    OSSL_PARAM parts[] = {OSSL_PARAM_construct_octet_string(is_private ? OSSL_PKEY_PARAM_PRIV_KEY
                                                                       : OSSL_PKEY_PARAM_PUB_KEY,
                                                            key->data, key->len),
                          OSSL_PARAM_END, OSSL_PARAM_END};
    if (seed.len > 0)
        parts[1] = OSSL_PARAM_construct_octet_string(SEED_PARAMETER, (void *)seed.data, seed.len);

    ERR_clear_error();
    EVP_PKEY_CTX *importer = EVP_PKEY_CTX_new_from_name(NULL, set->oid, NULL);
    EVP_PKEY *imported = NULL;
    OSSL_ENCODER_CTX *encoder = NULL;
    if (importer && EVP_PKEY_fromdata_init(importer) > 0 &&
        EVP_PKEY_fromdata(importer, &imported, selection, parts) > 0)
        encoder = OSSL_ENCODER_CTX_new_for_pkey(
            imported, selection, "DER", is_private ? "PrivateKeyInfo" : "SubjectPublicKeyInfo",
            NULL);
    uint8_t *encoded = NULL;
    size_t len = 0;
    int status = encoder && OSSL_ENCODER_to_data(encoder, &encoded, &len)
                     ? blob_copy(der, encoded, len)
                     : COMPLAIN(EXIT_DEVICE, "the device's %s cannot be written: %s",
                                object_name(kind), openssl_reason());
    OPENSSL_clear_free(encoded, len);
    OSSL_ENCODER_CTX_free(encoder);
    EVP_PKEY_free(imported);
    EVP_PKEY_CTX_free(importer);
    return status;
}
