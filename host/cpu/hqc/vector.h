// The compiler's vectors. The source file sets VECTOR_BYTES and TARGET. A comparison gives a mask
// in each lane.
#ifndef PQA_CPU_HQC_VECTOR_H
#define PQA_CPU_HQC_VECTOR_H

#include "cpu/hqc/kernels.h"

#define VECTOR_OF(type) type __attribute__((vector_size(VECTOR_BYTES), may_alias))
typedef VECTOR_OF(uint8_t) vector_u8;
typedef VECTOR_OF(int8_t) vector_s8;
typedef VECTOR_OF(uint16_t) vector_u16;
typedef VECTOR_OF(int16_t) vector_s16;
typedef VECTOR_OF(uint32_t) vector_u32;
typedef VECTOR_OF(limb) vector_limbs;

enum { LANES_16 = VECTOR_BYTES / 2, LANES_32 = VECTOR_BYTES / 4 };

// From any address.
INLINE TARGET vector_u8 load(const void *at) {
    vector_u8 x;
    memcpy(&x, at, sizeof x);
    return x;
}

INLINE TARGET void store(void *at, vector_u8 x) {
    memcpy(at, &x, sizeof x);
}

// `if_set` where the mask is set, and `if_clear` elsewhere.
#define SELECT(mask, if_set, if_clear) ((if_clear) ^ ((mask) & ((if_set) ^ (if_clear))))

#endif
