// ML-DSA in plain C.
#define IS_PORTABLE true
#include "cpu/mldsa/schemes.h"

const pqa_cpu_scheme *pqa_mldsa_find(unsigned set_id, bool portable) {
#ifdef __x86_64__
    if (!portable && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
        __builtin_cpu_supports("popcnt"))
        return pqa_mldsa_avx2(set_id);
#endif
    (void)portable;
    return scheme_of(set_id);
}
