// What the parts of the key files' code share.
//
// A set with an `oid` uses the forms of X.509 (x509_key.c). Any other uses a block that names the
// set and has a checksum (named_key.c). So a new scheme needs no line here.
//
// Unless it asks a question, a function that returns bool gives false if memory or OpenSSL fails.
#ifndef PQA_KEY_BLOCK_H
#define PQA_KEY_BLOCK_H

#include <openssl/types.h>

#include "support/blob.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define SYSTEM_FAILURE "out of memory, or a failure in OpenSSL"

typedef enum {
    UNREADABLE,
    X509_KEY, // SubjectPublicKeyInfo or PKCS #8
    CERTIFICATE,
    NAMED_KEY,
    ENCRYPTED_KEY,
    FOREIGN_KEY // known only by its PEM label, such as OPENSSH PRIVATE KEY
} block_form;

enum { LABEL_ROOM = 80 };

// One key of a file, and what its wrapping says of it.
typedef struct {
    blob der;
    size_t line; // 0 in DER
    block_form form;
    pqa_key_type kind;
    char algorithm[LABEL_ROOM]; // printable
    const pqa_set *set;         // NULL if the algorithm is none of ours
    X509 *certificate;
    const char *damage; // NULL if none was seen
    // Once it has been decoded:
    blob key;
    blob public_key;             // empty if a private key does not tell it
    char fault[PQA_ERROR_BYTES]; // what `damage` points to, if a device worded it
} key_block;

static inline const char *kind_name(pqa_key_type kind) {
    return kind == PQA_PRIVATE_KEY ? "private key" : "public key";
}

static inline bool is_seed(const pqa_set *set, pqa_key_type kind, size_t len) {
    return kind == PQA_PRIVATE_KEY && len > 0 && len == set->seed_bytes;
}

// Whether a key of this size loads.
static inline bool key_fits(const pqa_set *set, pqa_key_type kind, size_t len) {
    if (kind == PQA_PUBLIC_KEY)
        return len == set->public_key_bytes;
    return len == set->private_key_bytes || is_seed(set, kind, len) ||
           (len > 0 && len == set->long_private_key_bytes);
}

// read_key.c. Whether the bytes begin with a key or a certificate, of any algorithm.
bool is_der_key(pqa_bytes bytes);
// Sets *set if it is NULL. `message` receives the cause of a failure, or a warning.
pqa_status read_key(blob *key, char message[PQA_KEY_FILE_ERROR_BYTES], const pqa_set **set,
                    pqa_key_type kind, pqa_bytes bytes);

// x509_key.c and named_key.c. Each `identify` returns false if the DER has another form, and each
// `decode` sets `damage` if the key is unsound.
bool x509_identify(key_block *block);
bool x509_decode(key_block *block);
bool x509_encode(blob *der, const pqa_set *set, pqa_key_type kind, pqa_bytes key);
bool x509_has_issued(const key_block *issuer, const key_block *subject);

bool named_identify(key_block *block);
bool named_decode(key_block *block);
bool named_encode(blob *der, const pqa_set *set, pqa_key_type kind, pqa_bytes key);

// seed_or_key.c: the string inside PKCS #8.
bool seed_or_key_decode(key_block *block, pqa_bytes string);
bool expand_seed(blob *sk, const pqa_set *set, const uint8_t *seed);
bool seed_or_key_encode(blob *string, const pqa_set *set, pqa_bytes key);

// pem.c
typedef struct {
    char label[LABEL_ROOM]; // empty after the last block
    size_t line;
    pqa_bytes body;
    const char *damage; // NULL if it has its BEGIN and END lines
} pem_block;

typedef struct {
    const blob *text;
    size_t at;
    size_t lines_passed;
} pem_reader;

// The ASCII of a file in any encoding, which the other functions take as `text`.
bool pem_text_of(blob *text, pqa_bytes file);
// Whether it has a block, or part of one.
bool is_pem(const blob *text);
pem_block pem_next(pem_reader *reader);
// Leaves `der` empty if the body is not base64.
bool pem_decode(blob *der, const pem_block *block);
bool pem_encode(blob *text, const char *label, const blob *der);
// The label that this project gives a key.
void pem_label_of(char label[LABEL_ROOM], const pqa_set *set, pqa_key_type kind);

#endif
