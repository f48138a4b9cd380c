// The tower GF(2) < GF(4) < GF(16) < GF(256) of Rainbow's third round.
//
// At each level the high half of an element is the coefficient of a new root r with r^2 = r + c,
// and c is 1, 2 and 8 in turn. The elements below 16 are GF(16), so these functions serve both
// fields: synthesis drops the logic of a high half that is zero.
package pqa_gf_pkg;

  typedef logic [7:0] gf_t;

  // An element times each element of one bit: the columns of the matrix that multiplies by it.
  typedef gf_t [7:0] multiples_t;

  function automatic gf_t times_2(gf_t a);
    return (a ^ a << 1) & 8'haa | a >> 1 & 8'h55;
  endfunction

  function automatic gf_t times_4(gf_t a);
    return (a ^ a << 2) & 8'hcc | times_2(a >> 2 & 8'h33);
  endfunction

  function automatic logic [3:0] times_8(logic [3:0] a);
    return 4'(times_4(times_2(8'(a))));
  endfunction

  function automatic multiples_t multiples(gf_t a);
    multiples_t m;
    m[3:0] = {times_4(times_2(a)), times_4(a), times_2(a), a};
    for (int i = 0; i < 4; i++) m[4+i] = {m[i][7:4] ^ m[i][3:0], times_8(m[i][7:4])};
    return m;
  endfunction

  function automatic gf_t matrix_product(gf_t a, gf_t b);
    multiples_t m;
    gf_t sum;
    m   = multiples(a);
    sum = '0;
    for (int i = 0; i < 8; i++) sum ^= m[i] & {8{b[i]}};
    return sum;
  endfunction

  // The tower's own formula. Its high half is a1 b1 + a1 b0 + a0 b1 by the schoolbook, and
  // (a1 + a0)(b1 + b0) + a0 b0 by Karatsuba, who needs three products of halves and not four.
  function automatic logic [1:0] product_4(logic [1:0] a, logic [1:0] b, bit karatsuba);
    logic low, high, mixed;
    {high, low} = a & b;
    mixed = karatsuba ? (^a & ^b) ^ low : high ^ (a[1] & b[0]) ^ (a[0] & b[1]);
    return {mixed, low ^ high};
  endfunction

  function automatic logic [3:0] product_16(logic [3:0] a, logic [3:0] b, bit karatsuba);
    logic [1:0] low, high, mixed;
    low  = product_4(a[1:0], b[1:0], karatsuba);
    high = product_4(a[3:2], b[3:2], karatsuba);
    if (karatsuba) mixed = product_4(a[3:2] ^ a[1:0], b[3:2] ^ b[1:0], 1'b1) ^ low;
    else mixed = high ^ product_4(a[3:2], b[1:0], 1'b0) ^ product_4(a[1:0], b[3:2], 1'b0);
    return {mixed, low ^ 2'(times_2(8'(high)))};
  endfunction

  function automatic gf_t product_256(gf_t a, gf_t b, bit karatsuba);
    logic [3:0] low, high, mixed;
    low  = product_16(a[3:0], b[3:0], karatsuba);
    high = product_16(a[7:4], b[7:4], karatsuba);
    if (karatsuba) mixed = product_16(a[7:4] ^ a[3:0], b[7:4] ^ b[3:0], 1'b1) ^ low;
    else mixed = high ^ product_16(a[7:4], b[3:0], 1'b0) ^ product_16(a[3:0], b[7:4], 1'b0);
    return {mixed, low ^ times_8(high)};
  endfunction

endpackage
