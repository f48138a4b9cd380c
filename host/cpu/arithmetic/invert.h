// Constant-time inversion modulo an odd number.
//
// Operands are below 2^(8 * bytes), and only their first bytes / 8 + 1 limbs are used. The code is
// compiled for the widths that INVERTIBLE_WIDTH accepts.
#ifndef PQA_CPU_INVERT_H
#define PQA_CPU_INVERT_H

#include "cpu/arithmetic/divsteps.h"
#include "cpu/arithmetic/ring.h"

#define INVERTIBLE_WIDTH(bytes)                                                                    \
    ((bytes) == 4 || (bytes) == 6 || (bytes) == 8 || (bytes) == 9 || (bytes) == 13 ||              \
     (bytes) == 17 || (bytes) == 18 || (bytes) == 26 || (bytes) == 34)

typedef struct inversion {
    limb modulus[RING_LIMBS];
    limb value[RING_LIMBS];   // below the modulus
    limb inverse[RING_LIMBS]; // out, if the value is a unit
} inversion;

// Does 1 to MAX_LANES inversions side by side. Returns the mask of "every value is a unit".
limb pqa_invert(inversion *jobs, int job_count, int bytes, divsteps_batch *batch);

// Returns the mask of "3, 5, 7, 11, 13 or 31 divides both". That is the reason for over nine in
// ten random pairs that are not coprime, and it is far cheaper to find than by inversion.
limb pqa_share_small_factor(const limb a[RING_LIMBS], const limb b[RING_LIMBS]);

#endif
