// A round packs each row of its matrix into one limb with the value that the row describes, so that
// one addition updates all three. A row starts as its 20 low bits, less 2^41 for f or 2^62 for g.
// After 20 halvings it is a sum of three signed fields of 21 bits:
//
//     f - 2^21 u - 2^42 v        g - 2^21 q - 2^42 r
//
// The entries are negated because they lie in (-2^20, 2^20].
#include "cpu/arithmetic/divsteps.h"

enum { FIELD_BITS = ROUND_STEPS + 1 };

// f is always odd, so its lowest bit is not kept. With h = floor(g / 2) for an odd g,
// (g + f) / 2 = h + half_f + 1 and (g - f) / 2 = h + ~half_f + 1.
typedef struct packed_lane {
    limb zeta, half_f, g;
} packed_lane;

INLINE limb signed_shift(limb x, int bits) {
    return (limb)((int64_t)x >> bits);
}

INLINE void portable_step(packed_lane *s) {
    const limb positive = opaque(signed_shift(s->zeta, LIMB_BITS - 1));
    const limb odd = opaque(-(s->g & 1));
    const limb swap = positive & odd;
    const limb half_g = signed_shift(s->g, 1);
    s->g = half_g - odd + ((s->half_f ^ positive) & odd);
    s->half_f ^= (s->half_f ^ half_g) & swap;
    s->zeta = (s->zeta ^ swap) - 1;
}

#ifdef __x86_64__
// The same, with the parity of g in the carry flag. C cannot promise a conditional move.
// `volatile` keeps the steps of two lanes alternating.
INLINE void native_step(packed_lane *s) {
    limb swap, next_g;
    __asm__ volatile("sarx %[sign_bit], %[zeta], %[swap]\n"
                     "mov %[half_f], %[next_g]\n"
                     "xor %[swap], %[next_g]\n"
                     "sar $1, %[g]\n"
                     "cmovnc %[zero], %[swap]\n"
                     "cmovnc %[zero], %[next_g]\n"
                     "adc %[g], %[next_g]\n"
                     "xor %[swap], %[zeta]\n"
                     "test %[swap], %[swap]\n"
                     "cmovs %[g], %[half_f]\n"
                     "dec %[zeta]"
                     : [zeta] "+&r"(s->zeta), [half_f] "+&r"(s->half_f), [g] "+&r"(s->g),
                       [swap] "=&r"(swap), [next_g] "=&r"(next_g)
                     : [zero] "r"((limb)0), [sign_bit] "r"((limb)LIMB_BITS - 1)
                     : "cc");
    s->g = next_g;
}
#else
#define native_step portable_step
#endif

INLINE packed_lane pack(const divsteps_lane *lane) {
    const limb low_bits = ((limb)1 << ROUND_STEPS) - 1;
    const limb f = (lane->f & low_bits) - ((limb)1 << (FIELD_BITS + ROUND_STEPS));
    const limb g = (lane->g & low_bits) - ((limb)1 << (2 * FIELD_BITS + ROUND_STEPS));
    return (packed_lane){lane->zeta, signed_shift(f, 1), g};
}

// Adding half of each lower field's range undoes its borrow.
INLINE void unpack_row(int64_t *middle, int64_t *top, limb row) {
    row += (limb)1 << (FIELD_BITS - 1);
    *middle = (int64_t)(row << (LIMB_BITS - 2 * FIELD_BITS)) >> (LIMB_BITS - FIELD_BITS);
    *top = (int64_t)(row + ((limb)1 << (2 * FIELD_BITS - 1))) >> 2 * FIELD_BITS;
}

// The round's matrix stays negated. That negates both f and g, which changes no later step.
INLINE void apply_round(divsteps_lane *lane, const packed_lane *s, bool first, bool last) {
    const transition all = lane->effect;
    const limb f = lane->f, g = lane->g;
    transition t;
    unpack_row(&t.u, &t.v, 2 * s->half_f);
    unpack_row(&t.q, &t.r, s->g);
    if (!last) {
        lane->f = ((limb)t.u * f + (limb)t.v * g) >> ROUND_STEPS;
        lane->g = ((limb)t.q * f + (limb)t.r * g) >> ROUND_STEPS;
    }
    lane->zeta = s->zeta;
    lane->effect = first ? t
                         : (transition){t.u * all.u + t.v * all.q, t.u * all.v + t.v * all.r,
                                        t.q * all.u + t.r * all.q, t.q * all.v + t.r * all.r};
}

INLINE void step_lanes(packed_lane *packed, int lane_count, bool native) {
    UNROLL for (int i = 0; i < lane_count; i++) {
        native ? native_step(&packed[i]) : portable_step(&packed[i]);
    }
}

// A round that stops k steps early leaves its entries 2^k times too large. So every round divides
// by 2^20, even one of no steps.
INLINE void run_batch(divsteps_lane *lanes, int lane_count, int steps, bool native) {
    UNROLL for (int round = 0; round < BATCH_ROUNDS; round++, steps -= ROUND_STEPS) {
        packed_lane packed[MAX_LANES];
        UNROLL for (int i = 0; i < lane_count; i++) {
            packed[i] = pack(&lanes[i]);
        }
        if (steps >= ROUND_STEPS) {
            UNROLL for (int step = 0; step < ROUND_STEPS; step++) {
                step_lanes(packed, lane_count, native);
            }
        } else {
            for (int step = 0; step < steps; step++) {
                step_lanes(packed, lane_count, native);
            }
        }
        UNROLL for (int i = 0; i < lane_count; i++) {
            apply_round(&lanes[i], &packed[i], round == 0, round == BATCH_ROUNDS - 1);
        }
    }
}

void pqa_divsteps_portable(divsteps_lane *lanes, int lane_count, int steps) {
    lane_count == 1 ? run_batch(lanes, 1, steps, false) : run_batch(lanes, 2, steps, false);
}

void pqa_divsteps_native(divsteps_lane *lanes, int lane_count, int steps) {
    lane_count == 1 ? run_batch(lanes, 1, steps, true) : run_batch(lanes, 2, steps, true);
}
