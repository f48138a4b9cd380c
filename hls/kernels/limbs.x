// Wide products from pieces that each fit one DSP block.
//
// XLS never cuts a multiplication between two stages, so a plain `*` of wide operands would set the
// clock. Products that do not overlap are joined by wiring, and need no adder.
import std;

// a * b, for operands of two limbs of L bits.
pub fn product<L: u32, W: u32 = {u32:2 * L}, P: u32 = {u32:4 * L}>(a: uN[W], b: uN[W]) -> uN[P] {
    const_assert!(L <= u32:18);
    let (a0, a1) = (a[0+:uN[L]], a[L+:uN[L]]);
    let (b0, b1) = (b[0+:uN[L]], b[L+:uN[L]]);
    let outer = std::umul(a1, b1) ++ std::umul(a0, b0);
    let inner = std::uadd(std::umul(a1, b0), std::umul(a0, b1));
    ((outer >> L) + inner as uN[P]) as uN[P - L] ++ outer as uN[L]
}

#[quickcheck]
fn is_the_product(a: u36, b: u36) -> bool { product<u32:18>(a, b) == std::umul(a, b) }

#[test]
fn carries_through_every_limb() {
    assert_eq(product<u32:16>(u32:0xffff_ffff, u32:0xffff_ffff), u64:0xffff_fffe_0000_0001);
}
