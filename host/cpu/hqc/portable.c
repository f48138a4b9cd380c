// The kernels on the 128 bits that every x86-64 and AArch64 processor has, and a carry-less product
// that is made of integer ones.
#define VECTOR_BYTES 16
#define TARGET
#include "cpu/hqc/vector_kernels.h"

#define PRODUCTS 1
typedef vector_limbs bundle;

// Each factor is cut into four combs, which keep every fourth bit. In an integer product of two
// combs, a tooth's carries stay in the three bits above it, if at most 15 terms meet there. So the
// top four bits of a are taken apart; times a comb, they carry nothing.
static __attribute__((noinline)) bundle carryless(limb a, limb b) {
    const limb comb = 0x1111111111111111, top = (limb)15 << (LIMB_BITS - 4);
    const double_limb wide_comb = (double_limb)comb << LIMB_BITS | comb;
    double_limb product = 0;
    UNROLL for (int tooth = 0; tooth < 4; tooth++) {
        double_limb sum = 0;
        UNROLL for (int i = 0; i < 4; i++) {
            sum ^= (double_limb)(a & ~top & comb << i) * (b & comb << (tooth - i + 4) % 4);
        }
        product ^= (sum & wide_comb << tooth) ^ (double_limb)(a & top) * (b & comb << tooth);
    }
    return (bundle){(limb)product, (limb)(product >> LIMB_BITS)};
}

INLINE bundle carryless_low(bundle a, bundle b) {
    return carryless(a[0], b[0]);
}

INLINE bundle carryless_high(bundle a, bundle b) {
    return carryless(a[1], b[1]);
}

INLINE bundle straddle(bundle below, bundle above) {
    return (bundle){below[1], above[0]};
}

#include "cpu/hqc/product.h"

void pqa_hqc_use_portable(hqc_set *set) {
    set->kernels = &kernels;
    set->add_product = add_product;
}
