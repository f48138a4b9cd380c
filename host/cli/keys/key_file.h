// Key files that say what they hold, in PEM or DER.
//
// A set with an `oid` uses the forms of X.509 (x509_key.c). Any other uses a block that names the
// set and has a checksum (named_key.c). So a new scheme needs no line here.
#ifndef PQA_CLI_KEY_FILE_H
#define PQA_CLI_KEY_FILE_H

#include "cli/files/object.h"

typedef struct {
    const char *name; // of the file, for messages
    const pqa_set *set;
    object_kind kind; // PUBLIC_KEY or PRIVATE_KEY
} key_request;

// Whether normalised text has a PEM block, or part of one.
bool is_pem(const blob *text);
// Whether the bytes are one or more keys or certificates in DER, of any algorithm.
bool is_der_key(const blob *bytes);

// Each replaces `key` with the file's raw key, or with its seed if it has one. `key` may be `file`.
int read_pem_key(blob *key, const blob *text, const key_request *request);
int read_der_key(blob *key, const blob *file, const key_request *request);

// Replaces a raw key with its file. `seed` is empty unless a private key came from one.
int encode_key(blob *key, const pqa_set *set, object_kind kind, pqa_bytes seed, key_format format);

#endif
