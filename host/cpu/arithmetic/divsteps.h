// Batches of Bernstein and Yang's division steps, in the variant where delta starts at 1/2:
//
//     (delta, f, g) -> (1 - delta, g, (g - f) / 2)             if delta > 0 and g is odd
//                      (1 + delta, f, (g + (g mod 2) f) / 2)   otherwise
//
// k steps depend only on the low k bits of f and g, so they run on single limbs. Each step waits
// for the last, which leaves the processor time to run a second, independent lane beside the first.
#ifndef PQA_CPU_DIVSTEPS_H
#define PQA_CPU_DIVSTEPS_H

#include "cpu/arithmetic/limbs.h"

enum { ROUND_STEPS = 20, BATCH_ROUNDS = 3, BATCH_STEPS = ROUND_STEPS * BATCH_ROUNDS };
enum { MAX_LANES = 2 };

// The effect of a batch, up to a common sign: 2^60 f' = u f + v g and 2^60 g' = q f + r g.
// The magnitudes in each row add up to at most 2^60. A short batch is scaled up to match.
typedef struct transition {
    int64_t u, v, q, r;
} transition;

typedef struct divsteps_lane {
    limb zeta;         // -(delta + 1/2), which starts at -1 and is carried from batch to batch
    limb f, g;         // in: their low 60 bits
    transition effect; // out
} divsteps_lane;

// Runs 1 to BATCH_STEPS steps on 1 to MAX_LANES lanes.
typedef void divsteps_batch(divsteps_lane *lanes, int lane_count, int steps);

divsteps_batch pqa_divsteps_portable;
// Needs BMI2 on x86-64. Elsewhere it is portable C.
divsteps_batch pqa_divsteps_native;

#endif
