// Unsigned integers as little-endian arrays of 64-bit limbs, in constant time.
//
// Every count and width here is a constant at the call, so each loop unrolls to straight code and
// short arrays live in registers. A mask is all ones for true and zero for false.
#ifndef PQA_CPU_LIMBS_H
#define PQA_CPU_LIMBS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "cpu/public.h"

// GCC would load pairs of limbs that were just stored singly, and each such load stalls.
#ifndef __clang__
#pragma GCC optimize("no-tree-vectorize")
#endif

#ifdef PQA_CPU_ADX
#include "cpu/arithmetic/limbs_adx.h"
#endif

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "limbs are copied as bytes");

// Instrumenting the unrolled code would take the compiler minutes, and would find nothing more.
#ifdef __SANITIZE_ADDRESS__
#define INLINE static inline
#define UNROLL
#else
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 20")
#endif

typedef uint64_t limb;
__extension__ typedef unsigned __int128 double_limb;

enum { LIMB_BITS = 64, LIMB_BYTES = 8 };

INLINE int limbs_for(int bytes) {
    return (bytes + LIMB_BYTES - 1) / LIMB_BYTES;
}

// Hides a mask's origin from the optimiser, which could otherwise turn its use into a branch.
INLINE limb opaque(limb value) {
    __asm__("" : "+r"(value));
    return value;
}

// Gives away one bit: whether any of the mask's is set.
INLINE bool make_public(limb mask) {
    return pqa_make_public(mask != 0);
}

INLINE limb zero_mask(limb value) {
    return opaque(((value | -value) >> (LIMB_BITS - 1)) - 1);
}

// The borrow is 0 or 1.
INLINE limb subtract_borrow(limb a, limb b, limb *borrow) {
    const limb partial = a - b;
    const limb difference = partial - *borrow;
    *borrow = (limb)(a < b) + (limb)(partial < *borrow);
    return difference;
}

INLINE limb multiply_high(limb a, limb b) {
    return (limb)((double_limb)a * b >> LIMB_BITS);
}

// Returns the low limb of a * b + c + *high, and leaves the high limb in *high.
INLINE limb multiply_add(limb a, limb b, limb c, limb *high) {
    const double_limb product = (double_limb)a * b;
    limb low = (limb)product + c;
    const limb top = (limb)(product >> LIMB_BITS) + (low < c);
    low += *high;
    *high = top + (low < *high);
    return low;
}

INLINE void limbs_load(limb *out, const uint8_t *bytes, int len) {
    const int whole = len / LIMB_BYTES;
    UNROLL for (int i = 0; i < whole; i++) {
        memcpy(&out[i], bytes + i * LIMB_BYTES, LIMB_BYTES);
    }
    if (len % LIMB_BYTES != 0) {
        limb top = 0;
        UNROLL for (int i = 0; i < len % LIMB_BYTES; i++) {
            top |= (limb)bytes[whole * LIMB_BYTES + i] << 8 * i;
        }
        out[whole] = top;
    }
}

INLINE void limbs_store(uint8_t *bytes, const limb *x, int len) {
    UNROLL for (int i = 0; i < limbs_for(len); i++) {
        const limb value = x[i];
        const int left = len - i * LIMB_BYTES;
        memcpy(bytes + i * LIMB_BYTES, &value, (size_t)(left < LIMB_BYTES ? left : LIMB_BYTES));
    }
}

INLINE void limbs_copy(limb *out, const limb *x, int count) {
    UNROLL for (int i = 0; i < count; i++) {
        out[i] = x[i];
    }
}

// Bits `first` to `first + width - 1` of x, where width is 1 to 64. Bits beyond x are zero.
INLINE limb limbs_bits(const limb *x, int count, int first, int width) {
    const int index = first / LIMB_BITS;
    const int shift = first % LIMB_BITS;
    limb bits = index < count ? x[index] >> shift : 0;
    if (shift != 0 && shift + width > LIMB_BITS && index + 1 < count) {
        bits |= x[index + 1] << (LIMB_BITS - shift);
    }
    return bits & ~(limb)0 >> (LIMB_BITS - width);
}

INLINE limb limbs_zero_mask(const limb *x, int count) {
    limb any = 0;
    UNROLL for (int i = 0; i < count; i++) {
        any |= x[i];
    }
    return zero_mask(any);
}

// out = a - b, wrapped. Returns the mask of a < b.
INLINE limb limbs_subtract(limb *out, const limb *a, const limb *b, int count) {
    limb borrow = 0;
    UNROLL for (int i = 0; i < count; i++) {
        out[i] = subtract_borrow(a[i], b[i], &borrow);
    }
    return opaque(-borrow);
}

// x = replacement if the mask is set.
INLINE void limbs_replace(limb *x, const limb *replacement, limb mask, int count) {
    UNROLL for (int i = 0; i < count; i++) {
        x[i] ^= (x[i] ^ replacement[i]) & mask;
    }
}

// sum += x * factor, wrapped to sum_count limbs, where count <= sum_count.
INLINE void limbs_add_product(limb *sum, int sum_count, const limb *x, int count, limb factor) {
#ifdef PQA_CPU_ADX
    if (count >= 2 && sum_count == count + 1) {
        adx_add_product(sum, x, count, factor);
        return;
    }
#endif
    limb carry = 0;
    UNROLL for (int i = 0; i < count; i++) {
        sum[i] = multiply_add(x[i], factor, sum[i], &carry);
    }
    UNROLL for (int i = count; i < sum_count; i++) {
        sum[i] += carry;
        carry = sum[i] < carry;
    }
}

// sum = floor(sum / 2^64), where sum has count + 1 limbs.
INLINE void limbs_drop_lowest(limb *sum, int count) {
    limbs_copy(sum, sum + 1, count);
    sum[count] = 0;
}

// 1 / odd mod 2^64. The first guess is right to 5 bits, and each of Newton's steps doubles that.
INLINE limb limb_inverse(limb odd) {
    limb inverse = 3 * odd ^ 2;
    UNROLL for (int step = 0; step < 4; step++) {
        inverse *= 2 - odd * inverse;
    }
    return inverse;
}

#endif
