// Division steps take (f, g) from (modulus, x) to (+-gcd, 0). If b is the top right entry of the
// product of all n batches' matrices, then b x = 2^(60 n) f modulo the modulus. Only that entry is
// worked out, in exact integers, and it is reduced once. Numbers are kept in base 2^60.
#include "cpu/arithmetic/invert.h"

__extension__ typedef __int128 signed_double_limb;

enum { DIGIT_BITS = BATCH_STEPS, MAX_BATCHES = 11, MAX_HALF = (MAX_BATCHES + 1) / 2 };
#define DIGIT_MASK (((limb)1 << DIGIT_BITS) - 1)

// The top digit of a number carries the sign, and the others are in [0, 2^60).
typedef int64_t digit;

// ceil((9437 bits + 1) / 4096) steps suffice for 0 <= g <= f <= 2^bits. The bound is Bernstein's,
// and Harrison proved it in HOL Light.
INLINE int steps_for(int bytes) {
    return (9437 * 8 * bytes + 1 + 4095) / 4096;
}

INLINE void to_digits(digit *out, const limb *x, int count) {
    UNROLL for (int i = 0; i < count; i++) {
        out[i] = (digit)limbs_bits(x, count, DIGIT_BITS * i, DIGIT_BITS);
    }
}

// out = sign * x + (addend & mask) as limbs, where the sign is 1 or -1 and the result is not
// negative.
INLINE void to_limbs(limb *out, const digit *x, int64_t sign, const digit *addend, int64_t mask,
                     int count) {
    int64_t carry = 0;
    UNROLL for (int i = 0; i < count; i++) {
        carry += sign * x[i] + (addend[i] & mask);
        const limb low = (limb)carry & DIGIT_MASK;
        carry >>= DIGIT_BITS;
        const int spilt = (LIMB_BITS - DIGIT_BITS) * i; // bits that belong in the limb below
        out[i] = low >> spilt;
        if (i > 0) {
            out[i - 1] |= low << (LIMB_BITS - spilt);
        }
    }
}

INLINE signed_double_limb product(int64_t a, int64_t b) {
    return (signed_double_limb)a * b;
}

// Removes the lowest digit from a sum below 2^123 in magnitude, so that the rest fits one limb.
// Written as sum >> 60 it would become a slow double shift.
INLINE digit take_digit(signed_double_limb *sum) {
    const limb low = (limb)*sum;
    const limb high = opaque((limb)(*sum >> LIMB_BITS) << (LIMB_BITS - DIGIT_BITS));
    *sum = (int64_t)(high + (low >> DIGIT_BITS));
    return (digit)opaque(low & DIGIT_MASK);
}

// (x, y) = (u x + v y, q x + r y) / 2^(60 * dropped). With `dropped` 1 the division must be exact,
// and with 0 the numbers grow by a digit.
INLINE void transform(digit *x, digit *y, transition t, int count, int dropped) {
    signed_double_limb x_sum = 0, y_sum = 0;
    UNROLL for (int i = 0; i < count; i++) {
        x_sum += product(t.u, x[i]) + product(t.v, y[i]);
        const digit next_x = take_digit(&x_sum);
        y_sum += product(t.q, x[i]) + product(t.r, y[i]);
        const digit next_y = take_digit(&y_sum);
        if (i >= dropped) {
            x[i - dropped] = next_x;
            y[i - dropped] = next_y;
        }
    }
    x[count - dropped] = (digit)opaque((limb)x_sum);
    y[count - dropped] = (digit)opaque((limb)y_sum);
}

// out = b / 2^(60 n) modulo the modulus, in [-1, modulus].
//
// b is the top row of the later batches' product times the right column of the earlier ones'.
// Building the two from opposite ends keeps the numbers short: k batches give entries of at most
// 2^(60 k), which is k digits. Montgomery's reduction runs in the same pass over the digits of b.
// It adds less than 2^(60 n) moduli to |b| <= 2^(60 n), which gives the range.
INLINE void reduced_entry(digit *out, const transition *effects, int n, const digit *modulus,
                          limb minus_inverse, int count) {
    const int early = n / 2, late = n - early;
    digit column[2][MAX_HALF], row[2][MAX_HALF], multiple[MAX_BATCHES];
    column[0][0] = effects[0].v;
    column[1][0] = effects[0].r;
    UNROLL for (int k = 1; k < early; k++) {
        transform(column[0], column[1], effects[k], k, 0);
    }
    row[0][0] = effects[n - 1].u;
    row[1][0] = effects[n - 1].v;
    UNROLL for (int k = 1; k < late; k++) {
        const transition t = effects[n - 1 - k];
        transform(row[0], row[1], (transition){t.u, t.q, t.v, t.r}, k, 0);
    }
    // A position sums at most 15 products of at most 2^120, so its carry may need two limbs.
    signed_double_limb sum = 0;
    UNROLL for (int at = 0; at < n + count - 1; at++) {
        UNROLL for (int i = 0; i < early; i++) {
            if (at - i >= 0 && at - i < late) {
                sum += product(column[0][i], row[0][at - i]);
                sum += product(column[1][i], row[1][at - i]);
            }
        }
        UNROLL for (int i = count - 1; i > 0; i--) {
            if (at - i >= 0 && at - i < n) {
                sum += product(modulus[i], multiple[at - i]);
            }
        }
        if (at < n) {
            multiple[at] = (digit)opaque((limb)sum * minus_inverse & DIGIT_MASK);
            sum += product(modulus[0], multiple[at]);
        } else {
            out[at - n] = (digit)((limb)sum & DIGIT_MASK);
        }
        sum >>= DIGIT_BITS;
    }
    out[count - 1] = (digit)sum;
}

typedef struct gcd_state {
    digit f[RING_LIMBS], g[RING_LIMBS];
    transition effects[MAX_BATCHES];
} gcd_state;

// For a unit the entry is not 0 modulo the modulus, so it is -1 or in (0, modulus). Times the sign
// of f, it needs the modulus added just when it is negative.
INLINE limb finish(inversion *job, const gcd_state *s, int batches, int count) {
    const int64_t f_negative = (int64_t)opaque((limb)(s->f[count - 1] >> (LIMB_BITS - 1)));
    digit modulus[RING_LIMBS], entry[RING_LIMBS];
    limb gcd[RING_LIMBS];
    to_digits(modulus, job->modulus, count);
    reduced_entry(entry, s->effects, batches, modulus, -limb_inverse(job->modulus[0]), count);
    const int64_t negative = (int64_t)opaque((limb)(entry[count - 1] >> (LIMB_BITS - 1)));
    to_limbs(job->inverse, entry, f_negative | 1, modulus, negative ^ f_negative, count);
    to_limbs(gcd, s->f, f_negative | 1, modulus, 0, count);
    gcd[0] ^= 1;
    return limbs_zero_mask(gcd, count);
}

// `widest` is a constant, and needs as many limbs and batches as `bytes` does. Its digits have at
// least 4 bits to spare.
INLINE limb invert(inversion *jobs, int job_count, int bytes, divsteps_batch *batch, int widest) {
    const int count = widest / LIMB_BYTES + 1;
    const int batches = (steps_for(widest) + BATCH_STEPS - 1) / BATCH_STEPS;
    gcd_state states[MAX_LANES];
    divsteps_lane lanes[MAX_LANES];
    for (int i = 0; i < job_count; i++) {
        to_digits(states[i].f, jobs[i].modulus, count);
        to_digits(states[i].g, jobs[i].value, count);
        lanes[i].zeta = ~(limb)0;
        lanes[i].f = jobs[i].modulus[0];
        lanes[i].g = jobs[i].value[0];
    }
    for (int k = 0; k < batches; k++) {
        batch(lanes, job_count, k < batches - 1 ? BATCH_STEPS : steps_for(bytes) - k * BATCH_STEPS);
        for (int i = 0; i < job_count; i++) {
            gcd_state *s = &states[i];
            s->effects[k] = lanes[i].effect;
            transform(s->f, s->g, s->effects[k], count, 1);
            lanes[i].f = (limb)s->f[0];
            lanes[i].g = (limb)s->g[0];
        }
    }
    limb all_units = ~(limb)0;
    for (int i = 0; i < job_count; i++) {
        all_units &= finish(&jobs[i], &states[i], batches, count);
    }
    return all_units;
}

limb pqa_invert(inversion *jobs, int job_count, int bytes, divsteps_batch *batch) {
    switch (bytes) {
    case 4:
    case 6:
        return invert(jobs, job_count, bytes, batch, 6);
    case 8:
    case 9:
        return invert(jobs, job_count, bytes, batch, 9);
    case 13:
        return invert(jobs, job_count, bytes, batch, 13);
    case 17:
    case 18:
        return invert(jobs, job_count, bytes, batch, 18);
    case 26:
        return invert(jobs, job_count, bytes, batch, 26);
    default:
        return invert(jobs, job_count, bytes, batch, 34);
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
