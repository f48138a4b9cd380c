// What the parts of the key files' code share.
#ifndef PQA_CLI_KEY_BLOCK_H
#define PQA_CLI_KEY_BLOCK_H

#include <openssl/types.h>

#include "key_file.h"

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
    object_kind kind;
    char algorithm[LABEL_ROOM]; // printable
    const pqa_set *set;         // NULL if the algorithm is none of ours
    X509 *certificate;
    const char *damage; // NULL if none was seen
    // Once it has been decoded:
    blob key;
    blob public_key; // empty if a private key does not tell it
} key_block;

// x509_key.c and named_key.c. Each `identify` returns false if the DER has another form, and each
// `decode` sets `damage` if the key is unsound.
bool x509_identify(key_block *block);
int x509_decode(key_block *block);
int x509_encode(blob *der, const pqa_set *set, object_kind kind, const blob *key, pqa_bytes seed);
bool x509_has_issued(const key_block *issuer, const key_block *subject);

bool named_identify(key_block *block);
int named_decode(key_block *block);
int named_encode(blob *der, const pqa_set *set, object_kind kind, const blob *key);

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

pem_block pem_next(pem_reader *reader);
// Leaves `der` empty if the body is not base64.
int pem_decode(blob *der, const pem_block *block);
int pem_encode(blob *text, const char *label, const blob *der);
// The label that this project gives a key.
void pem_label_of(char label[LABEL_ROOM], const pqa_set *set, object_kind kind);

#endif
