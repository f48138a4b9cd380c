// Barrett reduction of a 64-bit value by a modulus m with 2^31 < m < 2^32.
//
// With the reciprocal floor(2^65 / m), the estimate floor(x / 2^30) * reciprocal / 2^35 is less than
// x / m by under 2^30 / m + x / 2^65 < 1. So its floor is at most 1 short, and one correction serves.
import limbs;

pub fn reciprocal_of(modulus: u32) -> u34 { ((uN[66]:1 << 65) / modulus as uN[66]) as u34 }

pub fn reduce(x: u64, modulus: u32, reciprocal: u34) -> u32 {
    let quotient = limbs::product<u32:17>(x[30:], reciprocal)[35:];
    // The rest is below 2m, so 33 bits hold it. For a constant modulus just below 2^32, `negated`
    // and `reciprocal` have few ones, and the products become shifts and additions.
    let negated = -(modulus as u33);
    let rest = x as u33 + limbs::product<u32:17>(quotient as u34, negated as u34) as u33;
    let corrected = rest + negated;
    if corrected[32:] { rest as u32 } else { corrected as u32 }
}

#[quickcheck]
fn is_the_remainder(x: u64, low: u31) -> bool {
    let modulus = true ++ (if low == u31:0 { u31:1 } else { low });
    reduce(x, modulus, reciprocal_of(modulus)) as u64 == x % modulus as u64
}

// The estimate is short exactly when the remainder is small.
#[quickcheck]
fn is_exact_around_a_multiple(factor: u32, low: u31) -> bool {
    let modulus = true ++ (low | u31:1);
    let multiple = (factor | u32:1) as u64 * modulus as u64;
    reduce(multiple, modulus, reciprocal_of(modulus)) == u32:0 &&
    reduce(multiple - u64:1, modulus, reciprocal_of(modulus)) == modulus - u32:1
}
