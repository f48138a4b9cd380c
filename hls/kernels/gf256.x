// GF(256) as the tower of Rainbow's third round: GF(2) < GF(4) < GF(16) < GF(256).
//
// At each level the high half of an element is the coefficient of a new root r with r^2 = r + c,
// and c is 1, 2 and 8 in turn.

fn times_2(a: u8) -> u8 { ((a ^ (a << 1)) & u8:0xaa) | ((a >> 1) & u8:0x55) }

fn times_4(a: u8) -> u8 { ((a ^ (a << 2)) & u8:0xcc) | times_2((a >> 2) & u8:0x33) }

fn times_16(a: u8) -> u8 { (a[4:] ^ a[:4]) ++ times_4(times_2(a))[4:] }

// The element times each element of one bit.
fn multiples(a: u8) -> u8[8] {
    let low = [a, times_2(a), times_4(a), times_4(times_2(a))];
    low ++ map(low, times_16)
}

// The bits of `b` choose among the multiples of `a`, so products that share `a` share those.
pub fn multiply(a: u8, b: u8) -> u8 {
    let columns = multiples(a);
    for (i, sum) in u32:0..u32:8 {
        sum ^ (columns[i] & signex(b[i+:u1], a))
    }(u8:0)
}

// a^14, the inverse in GF(16).
fn power_14(a: u8) -> u8 {
    for (_, power) in u32:0..u32:3 {
        let odd = multiply(power, a);
        multiply(odd, odd)
    }(u8:1)
}

fn entry(index: u32) -> u4 { power_14(index as u8) as u4 }

const INVERSES = map(u32:0..u32:16, entry);

// The conjugate over the norm, which lies in GF(16). Zero gives zero.
pub fn inverse(a: u8) -> u8 {
    let conjugate = a ^ (a >> 4);
    multiply(conjugate, INVERSES[multiply(conjugate, a) as u4] as u8)
}

#[test]
fn each_root_solves_its_equation() {
    assert_eq(multiply(u8:2, u8:2), u8:2 ^ u8:1);
    assert_eq(multiply(u8:4, u8:4), u8:4 ^ u8:2);
    assert_eq(multiply(u8:16, u8:16), u8:16 ^ u8:8);
}

#[quickcheck]
fn is_a_field(a: u8, b: u8, c: u8) -> bool {
    multiply(multiply(a, b), c) == multiply(a, multiply(c, b)) &&
    multiply(a, inverse(a)) == (a != u8:0) as u8
}
