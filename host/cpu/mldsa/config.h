// How mldsa-native is built: all of it is static, it never draws coins itself, and its hashes are
// ours. It includes this file by the name in MLD_CONFIG_FILE.
#ifndef PQA_CPU_MLDSA_CONFIG_H
#define PQA_CPU_MLDSA_CONFIG_H

#include "cpu/public.h"
#include "pqa_set_table.h"

// The assembly has this prefix written into its names.
#define MLD_CONFIG_NAMESPACE_PREFIX mldsa
#define MLD_CONFIG_INTERNAL_API_QUALIFIER __attribute__((unused)) static
#define MLD_CONFIG_EXTERNAL_API_QUALIFIER __attribute__((unused)) static
#define MLD_CONFIG_NO_RANDOMIZED_API
#define MLD_CONFIG_MAX_SIGNING_ATTEMPTS PQA_MLDSA_ATTEMPT_LIMIT
#define MLD_CONFIG_FIPS202_CUSTOM_HEADER "cpu/mldsa/hashes.h"
#define MLD_CONFIG_FIPS202X4_CUSTOM_HEADER "cpu/mldsa/hashes.h"

// It would clear each variable after every attempt. One wipe of the stack at the end covers them
// all, and the library clears the outputs of a failure.
#define MLD_CONFIG_CUSTOM_ZEROIZE
#define mld_zeroize(bytes, len) (void)(bytes)

// It marks what its time may show, and docs/develop/cpu.md lists that.
#include "aws-lc/mldsa/sys.h"
#undef MLD_CT_TESTING_DECLASSIFY
#define MLD_CT_TESTING_DECLASSIFY pqa_make_bytes_public
#undef MLD_CT_TESTING_SECRET
#define MLD_CT_TESTING_SECRET pqa_make_bytes_secret

#endif
