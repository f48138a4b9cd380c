// A round packs each row of its matrix into one limb with the value that the row describes:
//
//     bits 63..44: the low 20 bits of f (or g)    43..22: v (or r)    21..0: u (or q)
//
// so one addition updates all three. Doubling f instead of halving g keeps a shift off the
// critical path; step i then finds the parity of g in bit 44 + i. The two signed fields stay within
// 2^20, and g carries a bias so that they never borrow from the bits above them.
#include "cpu/arithmetic/divsteps.h"

enum { FIELD_BITS = 22, VALUE_LSB = 2 * FIELD_BITS };
#define BIAS ((limb)1 << (VALUE_LSB - 1))

typedef struct packed_state {
    limb zeta, f, g;
} packed_state;

INLINE limb sign_mask(limb x) {
    return opaque((limb)((int64_t)x >> (LIMB_BITS - 1)));
}

INLINE packed_state portable_round(packed_state s) {
    UNROLL for (int step = 0; step < ROUND_STEPS; step++) {
        const limb positive = sign_mask(s.zeta);
        const limb odd = sign_mask(s.g << (ROUND_STEPS - 1 - step));
        const limb swap = positive & odd;
        const limb addend = (s.f ^ positive) - positive;
        s.f = 2 * (s.f ^ ((s.f ^ (s.g - BIAS)) & swap));
        s.g += addend & odd;
        s.zeta = (s.zeta ^ swap) - 1;
    }
    return s;
}

#ifdef __x86_64__
// Every outcome is computed and one is kept, which makes a step three dependent instructions long.
// C cannot promise a conditional move rather than a branch.
INLINE packed_state native_round(packed_state s) {
    limb sum, difference, doubled_g, parity, flipped;
    __asm__(".set .Lshift, %c[steps]\n"
            ".rept %c[steps]\n"
            ".set .Lshift, .Lshift - 1\n"
            "mov %[g], %[parity]\n"
            "mov %[g], %[difference]\n"
            "mov %[zeta], %[flipped]\n"
            "lea (%[g], %[f]), %[sum]\n"
            "sub %[f], %[difference]\n"
            "lea (%[unbias], %[g], 2), %[doubled_g]\n"
            "add %[f], %[f]\n"
            "not %[flipped]\n"
            ".if .Lshift\n"
            "shl $.Lshift, %[parity]\n"
            ".else\n" // a shift by zero sets no flags
            "test %[parity], %[parity]\n"
            ".endif\n"
            "cmovs %[sum], %[g]\n"
            "test %[parity], %[zeta]\n"
            "cmovs %[difference], %[g]\n"
            "cmovs %[doubled_g], %[f]\n"
            "cmovs %[flipped], %[zeta]\n"
            "sub $1, %[zeta]\n"
            ".endr"
            : [zeta] "+&r"(s.zeta), [f] "+&r"(s.f), [g] "+&r"(s.g), [sum] "=&r"(sum),
              [difference] "=&r"(difference), [doubled_g] "=&r"(doubled_g), [parity] "=&r"(parity),
              [flipped] "=&r"(flipped)
            : [unbias] "r"(-2 * BIAS), [steps] "i"(ROUND_STEPS)
            : "cc");
    return s;
}
#else
#define native_round portable_round
#endif

INLINE int64_t low_field(limb row) {
    return (int64_t)(row << (LIMB_BITS - FIELD_BITS)) >> (LIMB_BITS - FIELD_BITS);
}

// Rounding undoes the borrow of a negative low field.
INLINE int64_t high_field(limb row) {
    const limb rounded = row + ((limb)1 << (FIELD_BITS - 1));
    return (int64_t)(rounded << (LIMB_BITS - VALUE_LSB)) >> (LIMB_BITS - FIELD_BITS);
}

INLINE limb run_batch(transition *effect, limb zeta, limb f, limb g, int rounds, bool native) {
    // A short batch starts from a multiple of the identity, so that every batch divides by 2^60.
    const int64_t scale = (int64_t)1 << ROUND_STEPS * (BATCH_ROUNDS - rounds);
    transition all = {scale, 0, 0, scale};
    for (int round = 0; round < rounds; round++) {
        packed_state s = {zeta, (f << VALUE_LSB) + 1,
                          (g << VALUE_LSB) + ((limb)1 << FIELD_BITS) + BIAS};
        s = native ? native_round(s) : portable_round(s);
        zeta = s.zeta;
        const transition t = {low_field(s.f), high_field(s.f), low_field(s.g),
                              high_field(s.g - BIAS)};
        const limb next_f = ((limb)t.u * f + (limb)t.v * g) >> ROUND_STEPS;
        g = ((limb)t.q * f + (limb)t.r * g) >> ROUND_STEPS;
        f = next_f;
        all = (transition){t.u * all.u + t.v * all.q, t.u * all.v + t.v * all.r,
                           t.q * all.u + t.r * all.q, t.q * all.v + t.r * all.r};
    }
    *effect = all;
    return zeta;
}

limb pqa_divsteps_portable(transition *effect, limb zeta, limb f, limb g, int rounds) {
    return run_batch(effect, zeta, f, g, rounds, false);
}

limb pqa_divsteps_native(transition *effect, limb zeta, limb f, limb g, int rounds) {
    return run_batch(effect, zeta, f, g, rounds, true);
}
