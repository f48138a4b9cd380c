// ML-DSA with mldsa-native's arithmetic for AVX2, which avx2_kernels.S assembles. Much of its
// packing and adding is plain C, which the compiler vectorises.
#ifdef __x86_64__

#ifndef __clang__
#pragma GCC target("avx2,bmi2")
#endif

#define IS_PORTABLE false
#define MLD_CONFIG_USE_NATIVE_BACKEND_ARITH
#define MLD_CONFIG_ARITH_BACKEND_FILE "native/x86_64/meta.h"
#include "cpu/mldsa/schemes.h"

const pqa_cpu_scheme *pqa_mldsa_avx2(unsigned set_id) {
    return scheme_of(set_id);
}

#endif
