// The arithmetic of HPPK KEM encapsulation with 32-bit elements, one term of a sum at a time.
//
// A segment of the ciphertext is two plain integer sums of coefficient * (u * x^power mod p). Each
// pipeline carries a tag beside its data, so the RTL around it need not know its depth.
import barrett;
import limbs;

const P = u32:0xffff_fffb;
const RECIPROCAL = barrett::reciprocal_of(P);

type Coefficient = uN[72];
type Term = uN[104];
// It holds 16 terms, and a sum has at most 9.
type Sum = uN[108];

fn multiply(a: u32, b: u32) -> u32 { barrett::reduce(limbs::product<u32:16>(a, b), P, RECIPROCAL) }

// u * x^power mod p, for a power up to 2. Neither u nor x need be below p.
pub fn monomial(tag: u9, u: u32, x: u32, power: u2) -> (u9, u32) {
    let once = multiply(u, if power == u2:0 { u32:1 } else { x });
    (tag, multiply(once, if power[1:] { x } else { u32:1 }))
}

pub fn term(tag: u3, coefficient: Coefficient, value: u32) -> (u3, Term) {
    let low = limbs::product<u32:18>(coefficient[:36], value as u36);
    let high = limbs::product<u32:18>(coefficient[36:], value as u36);
    (tag, (high as uN[68] + low[36:] as uN[68]) ++ low[:36])
}

pub fn accumulate(sum: Sum, addend: Term, first: bool) -> Sum {
    (if first { Sum:0 } else { sum }) + addend as Sum
}

#[quickcheck]
fn monomials_are_reduced(u: u32, x: u32) -> bool {
    let (wide_u, wide_x, p) = (u as uN[96], x as uN[96], P as uN[96]);
    monomial(u9:0, u, x, u2:0).1 as uN[96] == wide_u % p &&
    monomial(u9:0, u, x, u2:1).1 as uN[96] == wide_u * wide_x % p &&
    monomial(u9:0, u, x, u2:2).1 as uN[96] == wide_u * wide_x * wide_x % p
}

#[test]
fn coins_beyond_p_are_reduced() {
    assert_eq(monomial(u9:5, P, u32:7, u2:0), (u9:5, u32:0));
    assert_eq(monomial(u9:0, P + u32:4, P + u32:3, u2:2).1, u32:36);
}

#[quickcheck]
fn a_term_is_the_product(coefficient: Coefficient, value: u32) -> bool {
    term(u3:0, coefficient, value).1 == coefficient as Term * value as Term
}

#[test]
fn the_largest_sum_fits() {
    let largest = term(u3:0, all_ones!<Coefficient>(), P - u32:1).1;
    let sum = for (i, sum) in u32:0..u32:9 { accumulate(sum, largest, i == u32:0) }(Sum:1);
    assert_eq(sum as uN[112], largest as uN[112] * uN[112]:9);
}
