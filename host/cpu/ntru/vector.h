// The compiler's vector of 16-bit values. The source file sets LANES and TARGET.
#ifndef PQA_CPU_NTRU_VECTOR_H
#define PQA_CPU_NTRU_VECTOR_H

#include "cpu/ntru/kernels.h"

typedef uint16_t vector __attribute__((vector_size(2 * LANES)));
typedef limb limb_vector __attribute__((vector_size(2 * LANES)));

INLINE TARGET vector load(const uint16_t *at) {
    vector x;
    memcpy(&x, at, sizeof x);
    return x;
}

INLINE TARGET void store(uint16_t *at, vector x) {
    memcpy(at, &x, sizeof x);
}

#endif
