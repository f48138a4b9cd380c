// Batches of Bernstein and Yang's division steps, in the variant where delta starts at 1/2:
//
//     (delta, f, g) -> (1 - delta, g, (g - f) / 2)             if delta > 0 and g is odd
//                      (1 + delta, f, (g + (g mod 2) f) / 2)   otherwise
//
// k steps depend only on the low k bits of f and g, so they run on single limbs.
#ifndef PQA_CPU_DIVSTEPS_H
#define PQA_CPU_DIVSTEPS_H

#include "cpu/arithmetic/limbs.h"

enum { ROUND_STEPS = 20, BATCH_ROUNDS = 3, BATCH_STEPS = ROUND_STEPS * BATCH_ROUNDS };

// The effect of a batch: 2^60 f' = u f + v g and 2^60 g' = q f + r g.
// The magnitudes in each row add up to at most 2^60.
typedef struct transition {
    int64_t u, v, q, r;
} transition;

// Runs 1 to BATCH_ROUNDS rounds. Takes and returns zeta = -(delta + 1/2), which starts at -1.
typedef limb divsteps_batch(transition *effect, limb zeta, limb f, limb g, int rounds);

divsteps_batch pqa_divsteps_portable;
// Uses conditional moves on x86-64, where every processor has them. Elsewhere it is portable C.
divsteps_batch pqa_divsteps_native;

#endif
