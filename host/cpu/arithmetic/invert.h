// Constant-time inversion modulo an odd number.
//
// Operands have bytes / 8 + 1 limbs and are below 2^(8 * bytes). They must also fit that many limbs
// of 60 bits with 4 bits to spare, which INVERTIBLE_WIDTH checks.
#ifndef PQA_CPU_INVERT_H
#define PQA_CPU_INVERT_H

#include "cpu/arithmetic/divsteps.h"
#include "cpu/arithmetic/ring.h"

#define INVERTIBLE_WIDTH(bytes)                                                                    \
    ((bytes) <= MAX_RING_BYTES && 8 * (bytes) + 4 <= BATCH_STEPS * ((bytes) / LIMB_BYTES + 1))

// For x below the modulus, returns the mask of "x is a unit" and, if it is, sets out = 1 / x.
limb pqa_invert(limb *out, const limb *x, const limb *modulus, int bytes, divsteps_batch *batch);

// Returns the mask of "3, 5, 7, 11, 13 or 31 divides both". That is the reason for over nine in
// ten random pairs that are not coprime, and it is far cheaper to find than by inversion.
limb pqa_share_small_factor(const limb *a, const limb *b, int bytes);

#endif
