// How mlkem-native is built: all of it is static, it never draws coins itself, and its hashes are
// ours. It includes this file by the name in MLK_CONFIG_FILE.
#ifndef PQA_CPU_MLKEM_CONFIG_H
#define PQA_CPU_MLKEM_CONFIG_H

#include "aws-lc/mlkem/sys.h"
#include "cpu/public.h"

// The assembly has this prefix written into its names.
#define MLK_CONFIG_NAMESPACE_PREFIX mlkem
#define MLK_CONFIG_INTERNAL_API_QUALIFIER __attribute__((unused)) static
#define MLK_CONFIG_EXTERNAL_API_QUALIFIER static
#define MLK_CONFIG_NO_RANDOMIZED_API
#define MLK_CONFIG_FIPS202_CUSTOM_HEADER "cpu/mlkem/hashes.h"
#define MLK_CONFIG_FIPS202X4_CUSTOM_HEADER "cpu/mlkem/hashes.h"

// It marks the parts of a public key where it derives them, or finds them in a private key.
#undef MLK_CT_TESTING_DECLASSIFY
#define MLK_CT_TESTING_DECLASSIFY pqa_make_bytes_public

#endif
