// The kernels on AVX2.
#include "cpu/ntru/kernels.h"

#ifdef __x86_64__

#define LANES 16
#define TARGET __attribute__((target("avx2")))
#include "cpu/ntru/vectors.h"

const ntru_kernels *pqa_ntru_avx2(void) {
    return __builtin_cpu_supports("avx2") ? &kernels : NULL;
}

#else

const ntru_kernels *pqa_ntru_avx2(void) {
    return NULL;
}

#endif
