// ML-KEM with mlkem-native's arithmetic for AVX2, which avx2_kernels.S assembles.
#include "cpu/mlkem/mlkem.h"

#ifdef __x86_64__

#define IS_PORTABLE false
#define MLK_CONFIG_USE_NATIVE_BACKEND_ARITH
#define MLK_CONFIG_ARITH_BACKEND_FILE "native/x86_64/meta.h"
#include "cpu/mlkem/schemes.h"

const pqa_cpu_scheme *pqa_mlkem_avx2(unsigned set_id) {
    const bool can_run = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
    return can_run ? scheme_of(set_id) : NULL;
}

#else

const pqa_cpu_scheme *pqa_mlkem_avx2(unsigned set_id) {
    (void)set_id;
    return NULL;
}

#endif
