// The kernels on AVX2, and the product on PCLMULQDQ.
#include "cpu/hqc/kernels.h"

#ifdef __x86_64__

#include <immintrin.h>

#define VECTOR_BYTES 32
#define TARGET __attribute__((target("avx2,pclmul")))
#include "cpu/hqc/vector_kernels.h"

#define PRODUCTS 1
typedef __m128i bundle;

INLINE TARGET bundle carryless_low(bundle a, bundle b) {
    return _mm_clmulepi64_si128(a, b, 0x00);
}

INLINE TARGET bundle carryless_high(bundle a, bundle b) {
    return _mm_clmulepi64_si128(a, b, 0x11);
}

INLINE TARGET bundle straddle(bundle below, bundle above) {
    return _mm_alignr_epi8(above, below, LIMB_BYTES);
}

#include "cpu/hqc/product.h"

void pqa_hqc_use_avx2(hqc_set *set) {
    set->kernels = &kernels;
    set->add_product = add_product;
}

#endif
