// The hashes of schemes that sign a plain SHA-2 digest of the message.
#ifndef PQA_CPU_SHA2_HASH_H
#define PQA_CPU_SHA2_HASH_H

#include "cpu/scheme.h"

extern const pqa_cpu_hash pqa_sha256_hash, pqa_sha384_hash, pqa_sha512_hash;

// The one whose digest has this many bytes.
#define PQA_SHA2_HASH(bytes)                                                                       \
    ((bytes) == 64 ? &pqa_sha512_hash : (bytes) == 48 ? &pqa_sha384_hash : &pqa_sha256_hash)

#endif
