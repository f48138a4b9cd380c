// ML-KEM in plain C.
#define IS_PORTABLE true
#include "cpu/mlkem/schemes.h"

const pqa_cpu_scheme *pqa_mlkem_find(unsigned set_id, bool portable) {
    const pqa_cpu_scheme *avx2 = portable ? NULL : pqa_mlkem_avx2(set_id);
    return avx2 ? avx2 : scheme_of(set_id);
}
