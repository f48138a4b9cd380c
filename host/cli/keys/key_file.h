// Keys as OpenSSL writes them: SubjectPublicKeyInfo and PKCS #8, in PEM or DER.
#ifndef PQA_CLI_KEY_FILE_H
#define PQA_CLI_KEY_FILE_H

#include "cli/files/object.h"

// Whether normalised text has a PEM block.
bool is_pem(const blob *text);
// Whether the bytes are one whole ASN.1 sequence.
bool is_der(const blob *bytes);

// Whether the bytes of a file look like a key in either form. It does not decode them.
bool looks_like_key_file(const blob *file);

// Replaces the bytes of such a file with its raw key, or with its seed if it has one.
int unwrap_key(blob *file, const char *name, const pqa_set *set, object_kind kind);

#endif
