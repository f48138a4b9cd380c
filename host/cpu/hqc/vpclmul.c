// The product on VPCLMULQDQ, which makes two carry-less products at once.
#include "cpu/hqc/kernels.h"

#ifdef __x86_64__

#include <immintrin.h>

#define TARGET __attribute__((target("avx2,pclmul,vpclmulqdq")))
#define PRODUCTS 2
typedef __m256i bundle;

INLINE TARGET bundle carryless_low(bundle a, bundle b) {
    return _mm256_clmulepi64_epi128(a, b, 0x00);
}

INLINE TARGET bundle carryless_high(bundle a, bundle b) {
    return _mm256_clmulepi64_epi128(a, b, 0x11);
}

INLINE TARGET bundle straddle(bundle below, bundle above) {
    return _mm256_alignr_epi8(above, below, LIMB_BYTES);
}

#include "cpu/hqc/product.h"

void pqa_hqc_use_vpclmul(hqc_set *set) {
    pqa_hqc_use_avx2(set);
    set->add_product = add_product;
}

#endif
