// Division steps take (f, g) from (modulus, x) to (+-gcd, 0), while d x = f and e x = g hold
// modulo the modulus. Each batch divides by 2^60, so the numbers are kept in base 2^60.
#include "cpu/arithmetic/invert.h"

__extension__ typedef __int128 signed_double_limb;

enum { DIGIT_BITS = BATCH_STEPS };
#define DIGIT_MASK (((limb)1 << DIGIT_BITS) - 1)

// The top digit carries the sign, and the others are in [0, 2^60).
typedef int64_t digits[RING_LIMBS];

// ceil((9437 bits + 1) / 4096) steps suffice for 0 <= g <= f <= 2^bits. The bound is Bernstein's,
// and Harrison proved it in HOL Light.
static int rounds_for(int bytes) {
    const int steps = (9437 * 8 * bytes + 1 + 4095) / 4096;
    return (steps + ROUND_STEPS - 1) / ROUND_STEPS;
}

INLINE void to_digits(digits out, const limb *x, int count) {
    UNROLL for (int i = 0; i < count; i++) {
        out[i] = (int64_t)limbs_bits(x, count, DIGIT_BITS * i, DIGIT_BITS);
    }
}

// out = sign * x + addend as limbs, where the sign is 1 or -1 and the result is not negative.
INLINE void to_limbs(limb *out, const digits x, int64_t sign, const digits addend, int count) {
    int64_t carry = 0;
    UNROLL for (int i = 0; i < count; i++) {
        carry += sign * x[i] + addend[i];
        const limb digit = (limb)carry & DIGIT_MASK;
        carry >>= DIGIT_BITS;
        const int spilt = (LIMB_BITS - DIGIT_BITS) * i; // bits that belong in the limb below
        out[i] = digit >> spilt;
        if (i > 0) {
            out[i - 1] |= digit << (LIMB_BITS - spilt);
        }
    }
}

// out = (a x + b y + c z) / 2^60, which is exact.
INLINE void combine(digits out, int64_t a, const digits x, int64_t b, const digits y, int64_t c,
                    const digits z, int count) {
    signed_double_limb sum = 0;
    UNROLL for (int i = 0; i < count; i++) {
        sum += (signed_double_limb)a * x[i] + (signed_double_limb)b * y[i] +
               (signed_double_limb)c * z[i];
        if (i > 0) {
            out[i - 1] = (int64_t)opaque((limb)sum & DIGIT_MASK);
        }
        // The carry fits one limb. Written as sum >> 60 it would become a slow double shift.
        const limb high = opaque((limb)(sum >> LIMB_BITS) << (LIMB_BITS - DIGIT_BITS));
        sum = (int64_t)(high + ((limb)sum >> DIGIT_BITS));
    }
    out[count - 1] = (int64_t)opaque((limb)sum);
}

// out = (a d + b e) / 2^60 modulo the modulus. The multiple of the modulus that makes the division
// exact is within 2^59, so each batch adds at most half the modulus to the bound on d and e.
INLINE void combine_modular(digits out, int64_t a, const digits d, int64_t b, const digits e,
                            const digits modulus, limb minus_inverse, int count) {
    const limb multiple = ((limb)a * (limb)d[0] + (limb)b * (limb)e[0]) * minus_inverse;
    const int spare = LIMB_BITS - DIGIT_BITS;
    combine(out, a, d, b, e, (int64_t)(multiple << spare) >> spare, modulus, count);
}

// At most 12 batches leave |d| under 8 moduli, so sign * d + 8 moduli is in (0, 16 moduli).
INLINE void normalise(limb *out, const digits d, int64_t sign, const digits modulus, int count) {
    const digits zero = {0};
    digits multiple;
    limb result[RING_LIMBS], subtrahend[RING_LIMBS];
    UNROLL for (int i = 0; i < count; i++) {
        multiple[i] = (int64_t)((limb)modulus[i] << 3 & DIGIT_MASK) |
                      (i > 0 ? modulus[i - 1] >> (DIGIT_BITS - 3) : 0);
    }
    to_limbs(result, d, sign, multiple, count);
    to_limbs(subtrahend, multiple, 1, zero, count);
    UNROLL for (int halving = 0; halving < 4; halving++) {
        reduce_once(result, subtrahend, count);
        UNROLL for (int i = 0; i < count; i++) {
            subtrahend[i] = limbs_bits(subtrahend, count, LIMB_BITS * i + 1, LIMB_BITS);
        }
    }
    limbs_copy(out, result, count);
}

typedef struct gcd_state {
    digits modulus, f, g, d, e;
    limb minus_inverse;
} gcd_state;

INLINE void start(gcd_state *s, divsteps_lane *lane, const inversion *job, int count) {
    to_digits(s->modulus, job->modulus, count);
    to_digits(s->f, job->modulus, count);
    to_digits(s->g, job->value, count);
    UNROLL for (int i = 0; i < count; i++) {
        s->d[i] = 0;
        s->e[i] = i == 0;
    }
    s->minus_inverse = -limb_inverse(job->modulus[0]);
    lane->zeta = ~(limb)0;
    lane->f = job->modulus[0];
    lane->g = job->value[0];
}

// Nothing reads g or e after the last batch.
INLINE void advance(gcd_state *s, divsteps_lane *lane, bool last, int count) {
    const transition t = lane->effect;
    const digits zero = {0};
    digits next;
    combine(next, t.u, s->f, t.v, s->g, 0, zero, count);
    if (!last) {
        combine(s->g, t.q, s->f, t.r, s->g, 0, zero, count);
    }
    limbs_copy((limb *)s->f, (const limb *)next, count);
    lane->f = (limb)next[0];
    lane->g = (limb)s->g[0];
    combine_modular(next, t.u, s->d, t.v, s->e, s->modulus, s->minus_inverse, count);
    if (!last) {
        combine_modular(s->e, t.q, s->d, t.r, s->e, s->modulus, s->minus_inverse, count);
    }
    limbs_copy((limb *)s->d, (const limb *)next, count);
}

INLINE limb finish(inversion *job, const gcd_state *s, int count) {
    const digits zero = {0};
    const int64_t sign = (int64_t)opaque((limb)(s->f[count - 1] >> (LIMB_BITS - 1))) | 1;
    limb gcd[RING_LIMBS];
    to_limbs(gcd, s->f, sign, zero, count);
    normalise(job->inverse, s->d, sign, s->modulus, count);
    gcd[0] ^= 1;
    return limbs_zero_mask(gcd, count);
}

INLINE limb invert(inversion *jobs, int job_count, int rounds, divsteps_batch *batch, int count) {
    gcd_state states[MAX_LANES];
    divsteps_lane lanes[MAX_LANES];
    for (int i = 0; i < job_count; i++) {
        start(&states[i], &lanes[i], &jobs[i], count);
    }
    for (; rounds > 0; rounds -= BATCH_ROUNDS) {
        const bool last = rounds <= BATCH_ROUNDS;
        batch(lanes, job_count, last ? rounds : BATCH_ROUNDS);
        for (int i = 0; i < job_count; i++) {
            advance(&states[i], &lanes[i], last, count);
        }
    }
    limb all_units = ~(limb)0;
    for (int i = 0; i < job_count; i++) {
        all_units &= finish(&jobs[i], &states[i], count);
    }
    return all_units;
}

limb pqa_invert(inversion *jobs, int job_count, int bytes, divsteps_batch *batch) {
    const int rounds = rounds_for(bytes);
    switch (bytes / LIMB_BYTES + 1) {
    case 1:
        return invert(jobs, job_count, rounds, batch, 1);
    case 2:
        return invert(jobs, job_count, rounds, batch, 2);
    case 3:
        return invert(jobs, job_count, rounds, batch, 3);
    case 4:
        return invert(jobs, job_count, rounds, batch, 4);
    default:
        return invert(jobs, job_count, rounds, batch, RING_LIMBS);
    }
}

// Congruent to x modulo 2^60 - 1, and so modulo each of that number's factors.
static limb digit_sum(const limb *x) {
    limb sum = 0;
    UNROLL for (int i = 0; i < RING_LIMBS; i++) {
        sum += limbs_bits(x, RING_LIMBS, DIGIT_BITS * i, DIGIT_BITS);
    }
    return sum;
}

// Multiplying by 1 / prime mod 2^64 maps the multiples of the prime, and only them, to their
// quotients.
INLINE limb divides_both(limb prime, limb a, limb b) {
    const limb largest_quotient = ~(limb)0 / prime;
    const limb inverse = limb_inverse(prime);
    return opaque(a * inverse <= largest_quotient) & opaque(b * inverse <= largest_quotient);
}

limb pqa_share_small_factor(const limb a[RING_LIMBS], const limb b[RING_LIMBS]) {
    const limb x = digit_sum(a);
    const limb y = digit_sum(b);
    return -(divides_both(3, x, y) | divides_both(5, x, y) | divides_both(7, x, y) |
             divides_both(11, x, y) | divides_both(13, x, y) | divides_both(31, x, y));
}
