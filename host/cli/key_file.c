#include "key_file.h"

#include <openssl/asn1.h>
#include <openssl/core_names.h>
#include <openssl/decoder.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <string.h>
#include <strings.h>

#define PEM_START "-----BEGIN "

typedef struct {
    EVP_PKEY *key;
    bool is_private;
    bool is_encrypted;
} finding;

static const uint8_t *find_words(const blob *text, size_t from, const char *words) {
    for (size_t at = from; at + strlen(words) <= text->len; at++)
        if (memcmp(text->data + at, words, strlen(words)) == 0)
            return text->data + at;
    return NULL;
}

// The first PEM block from `from` on, or NULL.
static const uint8_t *find_pem(const blob *text, size_t from) {
    return find_words(text, from, PEM_START);
}

bool is_pem(const blob *text) {
    return find_pem(text, 0) != NULL;
}

bool is_der(const blob *bytes) {
    const uint8_t *content = bytes->data;
    long len;
    int tag, tag_class;
    return ASN1_get_object(&content, &len, &tag, &tag_class, (long)bytes->len) ==
               V_ASN1_CONSTRUCTED &&
           tag == V_ASN1_SEQUENCE && tag_class == V_ASN1_UNIVERSAL &&
           content + len == bytes->data + bytes->len;
}

bool looks_like_key_file(const blob *file) {
    return is_der(file) || (is_pem(file) && find_words(file, 0, " KEY-----"));
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type is OpenSSL's
static int refuse_passphrase(char *passphrase, int room, int is_writing, void *is_encrypted) {
    (void)passphrase, (void)room, (void)is_writing;
    *(bool *)is_encrypted = true;
    return -1;
}

static void decode_as(finding *found, const uint8_t *data, size_t len, bool is_private) {
    OSSL_DECODER_CTX *decoder = OSSL_DECODER_CTX_new_for_pkey(
        &found->key, NULL, NULL, NULL, is_private ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY, NULL,
        NULL);
    found->is_private = is_private;
    if (decoder &&
        OSSL_DECODER_CTX_set_pem_password_cb(decoder, refuse_passphrase, &found->is_encrypted))
        (void)OSSL_DECODER_from_data(decoder, &data, &len);
    OSSL_DECODER_CTX_free(decoder);
}

// A PEM file may hold several things, such as both keys of a pair.
static void find_key(finding *found, const blob *file, bool is_private) {
    const uint8_t *end = file->data + file->len;
    const uint8_t *block = is_der(file) ? file->data : find_pem(file, 0);
    while (block && !found->key) {
        const uint8_t *next =
            is_der(file) ? NULL : find_pem(file, (size_t)(block - file->data) + 1);
        decode_as(found, block, (size_t)((next ? next : end) - block), is_private);
        block = next;
    }
}

// The first of OpenSSL's errors that is about a key, and not about a decoder that did not suit.
static const char *openssl_reason(void) {
    const char *detail;
    for (unsigned long code; (code = ERR_get_error_all(NULL, NULL, NULL, &detail, NULL)) != 0;)
        if (ERR_GET_LIB(code) == ERR_LIB_PROV && *detail)
            return detail;
    return "the file is damaged, or holds something else";
}

static bool take_part(blob *bytes, const EVP_PKEY *key, const char *part) {
    return EVP_PKEY_get_octet_string_param(key, part, bytes->data, bytes->capacity, &bytes->len);
}

static int take_key(blob *file, const finding *found, const char *name, size_t whole_bytes) {
    const char *whole = found->is_private ? OSSL_PKEY_PARAM_PRIV_KEY : OSSL_PKEY_PARAM_PUB_KEY;
    blob_free(file);
    int status = blob_allocate(file, whole_bytes);
    if (status != EXIT_DONE || (found->is_private && take_part(file, found->key, "seed")) ||
        take_part(file, found->key, whole))
        return status;
    return COMPLAIN(EXIT_DEVICE, "%s: OpenSSL could not export the key", name);
}

// OpenSSL does not say why it refuses a public key. If the wrapping is sound, the device will.
static bool take_refused_key(blob *file, const pqa_set *set) {
    bool is_encrypted;
    BIO *source = BIO_new_mem_buf(file->data, (int)file->len);
    X509_PUBKEY *info = NULL;
    if (source)
        info = is_der(file)
                   ? d2i_X509_PUBKEY_bio(source, NULL)
                   : PEM_read_bio_X509_PUBKEY(source, NULL, refuse_passphrase, &is_encrypted);
    ASN1_OBJECT *algorithm;
    const uint8_t *key;
    int len;
    char name[32];
    const bool taken = info && X509_PUBKEY_get0_param(&algorithm, &key, &len, NULL, info) &&
                       OBJ_obj2txt(name, sizeof name, algorithm, 0) > 0 &&
                       strcasecmp(name, set->name) == 0 && (size_t)len == set->public_key_bytes;
    if (taken) {
        file->len = (size_t)len;
        memcpy(file->data, key, file->len);
    }
    X509_PUBKEY_free(info);
    BIO_free(source);
    return taken;
}

static const char *kind_of(bool is_private) {
    return is_private ? "private" : "public";
}

// Says what the file holds in place of the key that was looked for.
static void describe(char *what, size_t room, finding *found, const blob *file) {
    const bool wants_private = found->is_private;
    const char *form = is_der(file) ? "DER" : "PEM";
    snprintf(what, room, "%s that OpenSSL cannot read as one: %s", form, openssl_reason());
    find_key(found, file, !wants_private);
    if (!found->key && find_words(file, 0, PEM_START "CERTIFICATE-"))
        snprintf(what, room, "a certificate; `openssl x509 -pubkey -noout` gives its public key");
    else if (found->key)
        snprintf(what, room, "a %s key of %s in %s%s", kind_of(found->is_private),
                 EVP_PKEY_get0_type_name(found->key), form,
                 found->is_private && !wants_private
                     ? "; `openssl pkey -pubout` gives its public key"
                     : "");
    else if (found->is_encrypted)
        snprintf(what, room, "an encrypted private key in %s%s", form,
                 wants_private ? "; pipe it through `openssl pkey` into `--sk -`" : "");
}

// PEM that was pasted is often indented or double-spaced, which OpenSSL refuses.
static void close_up_lines(blob *text) {
    size_t kept = 0;
    for (size_t at = 0; at < text->len; at++) {
        bool starts_line = kept == 0 || text->data[kept - 1] == '\n';
        if (!starts_line || (text->data[at] != ' ' && text->data[at] != '\n'))
            text->data[kept++] = text->data[at];
    }
    text->len = kept;
}

int unwrap_key(blob *file, const char *name, const pqa_set *set, object_kind kind) {
    finding found = {0};
    int status;
    if (!is_der(file))
        close_up_lines(file);
    ERR_clear_error();
    find_key(&found, file, kind == PRIVATE_KEY);
    if (found.key && EVP_PKEY_is_a(found.key, set->name)) {
        status = take_key(file, &found, name, object_bytes(set, kind));
    } else if (!found.key && kind == PUBLIC_KEY && take_refused_key(file, set)) {
        status = EXIT_DONE;
    } else {
        char what[256];
        describe(what, sizeof what, &found, file);
        status = COMPLAIN(EXIT_USAGE, "%s: expected a %s key of %s, but found %s", name,
                          kind_of(kind == PRIVATE_KEY), set->name, what);
    }
    EVP_PKEY_free(found.key);
    return status;
}
