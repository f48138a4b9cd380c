// Multiplication and multiply-accumulate in GF(q), q = 2^31 - 1.
//
// An element is any 31-bit word, so zero is 0 or q. Since 2^31 = 1, a carry out of the top comes
// round to the bottom.
import limbs;

type Element = u31;

// A sum of two elements is at most 2q, so this cannot overflow.
fn fold(sum: u32) -> Element { sum[:31] + sum[31:] as Element }

// A factor of 0 gives 0, never q: the smes core's wipe relies on it.
pub fn multiply(a: Element, b: Element) -> Element {
    let whole = limbs::product<u32:16>(a as u32, b as u32);
    fold(whole[:31] as u32 + whole[31:62] as u32)
}

// The sum stays unfolded and at most 2q. Its top bit enters as the next addition's carry, so the
// loop, which no schedule can cut, holds one carry chain.
fn accumulate(sum: u32, term: Element) -> u32 {
    ((sum[:31] ++ sum[31:]) as u33 + (term ++ true) as u33)[1:]
}

// For each (a, b, keep), sends a * b, plus its last answer if `keep`.
pub proc Mac {
    operands: chan<(Element, Element, bool)> in;
    sums: chan<Element> out;

    config(operands: chan<(Element, Element, bool)> in, sums: chan<Element> out) {
        (operands, sums)
    }

    init { u32:0 }

    next(sum: u32) {
        let (tok, (a, b, keep)) = recv(join(), operands);
        let sum = accumulate(if keep { sum } else { u32:0 }, multiply(a, b));
        send(tok, sums, fold(sum));
        sum
    }
}

#[test]
fn edge_products() {
    const Q = Element:0x7fff_ffff;
    assert_eq(multiply(Q - Element:1, Q - Element:1), Element:1);
    assert_eq(multiply(Element:0x4000_0000, Element:2), Element:1);
    assert_eq(multiply(Element:0, Q), Element:0);
}

#[quickcheck]
fn sums_two_products(a: Element, b: Element, c: Element, d: Element) -> bool {
    const Q = u64:0x7fff_ffff;
    let sum = accumulate(accumulate(u32:0, multiply(a, b)), multiply(c, d));
    let once_more = accumulate(sum, a);
    fold(once_more) as u64 % Q == (a as u64 * b as u64 + c as u64 * d as u64 + a as u64) % Q
}
