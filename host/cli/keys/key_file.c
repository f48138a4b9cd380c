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

// Each block of PEM costs a pass of OpenSSL's decoders. The largest key of ML-KEM takes under 5 KB.
enum { LARGEST_FILE = 65536 };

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

// Moves to the next thing in a file, starting from an empty block. PEM may hold several, such as
// both keys of a pair.
static bool next_block(pqa_bytes *block, const blob *file) {
    const uint8_t *end = file->data + file->len, *next = NULL;
    const uint8_t *start = block->data ? block->data + block->len : file->data;
    if (!is_der(file)) {
        start = find_pem(file, (size_t)(start - file->data));
        next = start ? find_pem(file, (size_t)(start - file->data) + 1) : NULL;
    }
    if (!start || start == end)
        return false;
    *block = (pqa_bytes){start, (size_t)((next ? next : end) - start)};
    return true;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the type is OpenSSL's
static int refuse_passphrase(char *passphrase, int room, int is_writing, void *context) {
    (void)passphrase, (void)room, (void)is_writing, (void)context;
    return -1;
}

// Only the set's own decoders may run. Those of DSA and DH compute a public key from numbers of any
// size, in a time that grows with the cube of it.
static EVP_PKEY *find_key(const blob *file, const pqa_set *set, bool is_private) {
    EVP_PKEY *key = NULL;
    OSSL_DECODER_CTX *decoder = OSSL_DECODER_CTX_new_for_pkey(
        &key, NULL, NULL, set->name, is_private ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY, NULL,
        NULL);
    if (decoder && OSSL_DECODER_CTX_set_pem_password_cb(decoder, refuse_passphrase, NULL)) {
        for (pqa_bytes block = {0}; !key && next_block(&block, file);) {
            pqa_bytes unread = block;
            (void)OSSL_DECODER_from_data(decoder, &unread.data, &unread.len);
        }
    }
    OSSL_DECODER_CTX_free(decoder);
    return key;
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

static int take_key(blob *file, const EVP_PKEY *key, bool is_private, const char *name,
                    size_t whole_bytes) {
    const char *whole = is_private ? OSSL_PKEY_PARAM_PRIV_KEY : OSSL_PKEY_PARAM_PUB_KEY;
    blob_free(file);
    int status = blob_allocate(file, whole_bytes);
    if (status != EXIT_DONE || (is_private && take_part(file, key, "seed")) ||
        take_part(file, key, whole))
        return status;
    return COMPLAIN(EXIT_DEVICE, "%s: OpenSSL could not export the key", name);
}

// OpenSSL does not say why it refuses a public key. If the wrapping is sound, the device will.
static bool take_refused_key(blob *file, const pqa_set *set) {
    BIO *source = BIO_new_mem_buf(file->data, (int)file->len);
    X509_PUBKEY *info = NULL;
    if (source)
        info = is_der(file) ? d2i_X509_PUBKEY_bio(source, NULL)
                            : PEM_read_bio_X509_PUBKEY(source, NULL, refuse_passphrase, NULL);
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

// What the wrapping of a key says of it. The key itself is not read.
typedef struct {
    char algorithm[40]; // empty if this is no key, or an encrypted one
    bool is_private;
    bool is_encrypted;
} wrapping;

// OpenSSL's providers have plainer names than the standards: RSA for rsaEncryption.
static void name_algorithm(wrapping *found, const ASN1_OBJECT *algorithm) {
    OBJ_obj2txt(found->algorithm, sizeof found->algorithm, algorithm, 0);
    EVP_KEYMGMT *known = EVP_KEYMGMT_fetch(NULL, found->algorithm, NULL);
    if (known)
        snprintf(found->algorithm, sizeof found->algorithm, "%s", EVP_KEYMGMT_get0_name(known));
    EVP_KEYMGMT_free(known);
}

static wrapping wrapping_of_der(const uint8_t *der, long len) {
    PKCS8_PRIV_KEY_INFO *private_key = d2i_PKCS8_PRIV_KEY_INFO(NULL, &(const uint8_t *){der}, len);
    X509_PUBKEY *public_key = d2i_X509_PUBKEY(NULL, &(const uint8_t *){der}, len);
    X509_SIG *encrypted = d2i_X509_SIG(NULL, &(const uint8_t *){der}, len);
    wrapping found = {.is_private = private_key != NULL, .is_encrypted = encrypted != NULL};
    const ASN1_OBJECT *of_private;
    ASN1_OBJECT *of_public;
    if (private_key && PKCS8_pkey_get0(&of_private, NULL, NULL, NULL, private_key))
        name_algorithm(&found, of_private);
    if (public_key && X509_PUBKEY_get0_param(&of_public, NULL, NULL, NULL, public_key))
        name_algorithm(&found, of_public);
    PKCS8_PRIV_KEY_INFO_free(private_key);
    X509_PUBKEY_free(public_key);
    X509_SIG_free(encrypted);
    return found;
}

static wrapping wrapping_of_pem(pqa_bytes block) {
    // These older forms have the algorithm only in their label.
    static const char *const labels[] = {PEM_STRING_RSA, PEM_STRING_DSA, PEM_STRING_ECPRIVATEKEY};
    BIO *source = BIO_new_mem_buf(block.data, (int)block.len);
    char *label = NULL, *header = NULL;
    uint8_t *der = NULL;
    long len = 0;
    wrapping found = {0};
    if (source && PEM_read_bio_ex(source, &label, &header, &der, &len, PEM_FLAG_SECURE))
        found = wrapping_of_der(der, len);
    for (size_t i = 0; label && i < COUNT_OF(labels); i++) {
        if (strcmp(label, labels[i]) != 0)
            continue;
        found = (wrapping){.is_private = true};
        memcpy(found.algorithm, label, strcspn(label, " "));
    }
    OPENSSL_secure_free(label);
    OPENSSL_secure_free(header);
    OPENSSL_secure_clear_free(der, (size_t)len);
    BIO_free(source);
    return found;
}

// That of the first key of the wanted kind, or else that of the first key.
static wrapping likeliest_wrapping(const blob *file, bool wants_private) {
    wrapping first = {0};
    for (pqa_bytes block = {0}; next_block(&block, file);) {
        const wrapping found =
            is_der(file) ? wrapping_of_der(block.data, (long)block.len) : wrapping_of_pem(block);
        if (found.is_encrypted ? wants_private
                               : *found.algorithm && found.is_private == wants_private)
            return found;
        if (!*first.algorithm && !first.is_encrypted)
            first = found;
    }
    return first;
}

// Says what the file holds in place of the key that was looked for.
static void describe(char *what, size_t room, const blob *file, const pqa_set *set,
                     bool wants_private) {
    const char *form = is_der(file) ? "DER" : "PEM";
    snprintf(what, room, "%s that OpenSSL cannot read as one: %s", form, openssl_reason());
    const wrapping found = likeliest_wrapping(file, wants_private);
    const bool is_own = strcasecmp(found.algorithm, set->name) == 0;
    if (found.is_encrypted)
        snprintf(what, room, "an encrypted private key in %s%s", form,
                 wants_private ? "; pipe it through `openssl pkey` into `--sk -`" : "");
    else if (*found.algorithm && !(is_own && found.is_private == wants_private))
        snprintf(
            what, room, "a %s key of %s in %s%s", kind_of(found.is_private), found.algorithm, form,
            found.is_private && !wants_private ? "; `openssl pkey -pubout` gives its public key"
                                               : "");
    else if (!*found.algorithm && find_words(file, 0, PEM_START "CERTIFICATE-"))
        snprintf(what, room, "a certificate; `openssl x509 -pubkey -noout` gives its public key");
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
    const bool is_private = kind == PRIVATE_KEY;
    if (!is_der(file))
        close_up_lines(file);
    if (file->len > LARGEST_FILE)
        return COMPLAIN(EXIT_USAGE, "%s: expected a %s key of %s, but found more than %d KiB of %s",
                        name, kind_of(is_private), set->name, LARGEST_FILE >> 10,
                        is_der(file) ? "DER" : "PEM");
    ERR_clear_error();
    EVP_PKEY *key = find_key(file, set, is_private);
    int status = EXIT_DONE;
    if (key && EVP_PKEY_is_a(key, set->name)) {
        status = take_key(file, key, is_private, name, object_bytes(set, kind));
    } else if (is_private || !take_refused_key(file, set)) {
        char what[256];
        describe(what, sizeof what, file, set, is_private);
        status = COMPLAIN(EXIT_USAGE, "%s: expected a %s key of %s, but found %s", name,
                          kind_of(is_private), set->name, what);
    }
    EVP_PKEY_free(key);
    return status;
}
