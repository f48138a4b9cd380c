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
        sum >>= DIGIT_BITS;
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

INLINE limb invert(limb *out, const limb *x, const limb *modulus, int rounds, divsteps_batch *batch,
                   int count) {
    const limb minus_inverse = -limb_inverse(modulus[0]);
    const digits zero = {0};
    digits m, f, g, d = {0}, e = {1};
    to_digits(m, modulus, count);
    to_digits(f, modulus, count);
    to_digits(g, x, count);
    limb zeta = ~(limb)0;
    for (; rounds > 0; rounds -= BATCH_ROUNDS) {
        transition t;
        digits next_f, next_d;
        zeta =
            batch(&t, zeta, (limb)f[0], (limb)g[0], rounds < BATCH_ROUNDS ? rounds : BATCH_ROUNDS);
        combine(next_f, t.u, f, t.v, g, 0, zero, count);
        combine(g, t.q, f, t.r, g, 0, zero, count);
        combine_modular(next_d, t.u, d, t.v, e, m, minus_inverse, count);
        combine_modular(e, t.q, d, t.r, e, m, minus_inverse, count);
        UNROLL for (int i = 0; i < count; i++) {
            f[i] = next_f[i];
            d[i] = next_d[i];
        }
    }
    const int64_t sign = (int64_t)opaque((limb)(f[count - 1] >> (LIMB_BITS - 1))) | 1;
    limb gcd[RING_LIMBS];
    to_limbs(gcd, f, sign, zero, count);
    normalise(out, d, sign, m, count);
    gcd[0] ^= 1;
    return limbs_zero_mask(gcd, count);
}

limb pqa_invert(limb *out, const limb *x, const limb *modulus, int bytes, divsteps_batch *batch) {
    const int rounds = rounds_for(bytes);
    switch (bytes / LIMB_BYTES + 1) {
    case 1:
        return invert(out, x, modulus, rounds, batch, 1);
    case 2:
        return invert(out, x, modulus, rounds, batch, 2);
    case 3:
        return invert(out, x, modulus, rounds, batch, 3);
    case 4:
        return invert(out, x, modulus, rounds, batch, 4);
    default:
        return invert(out, x, modulus, rounds, batch, RING_LIMBS);
    }
}

// Congruent to x modulo 2^60 - 1, and so modulo each of that number's factors.
static limb digit_sum(const limb *x, int count) {
    limb sum = 0;
    UNROLL for (int i = 0; i < RING_LIMBS; i++) {
        sum += limbs_bits(x, count, DIGIT_BITS * i, DIGIT_BITS);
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

limb pqa_share_small_factor(const limb *a, const limb *b, int bytes) {
    const limb x = digit_sum(a, bytes / LIMB_BYTES + 1);
    const limb y = digit_sum(b, bytes / LIMB_BYTES + 1);
    return -(divides_both(3, x, y) | divides_both(5, x, y) | divides_both(7, x, y) |
             divides_both(11, x, y) | divides_both(13, x, y) | divides_both(31, x, y));
}
