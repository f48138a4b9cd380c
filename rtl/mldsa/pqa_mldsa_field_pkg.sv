// The field of ML-DSA (FIPS 204): the integers modulo q = 2^23 - 2^13 + 1.
package pqa_mldsa_field_pkg;

  localparam int unsigned Q = 8380417;

  typedef logic [22:0] coefficient_t;

  // x < q. As a comparison it would take a carry chain, and three times the LUTs.
  function automatic logic is_reduced(coefficient_t x);
    return x[22:13] != '1 || x[12:0] == '0;
  endfunction

  // The rest are for constants only.
  function automatic coefficient_t times(coefficient_t a, coefficient_t b);
    return coefficient_t'(46'(a) * 46'(b) % 46'(Q));
  endfunction

  // x * 2^23, for pqa_mldsa_multiplier divides by that.
  function automatic coefficient_t montgomery(coefficient_t x);
    return times(x, coefficient_t'(2 ** 23 - Q));
  endfunction

  // 1753^exponent. That root of unity has order 512.
  function automatic coefficient_t zeta(logic [8:0] exponent);
    coefficient_t power = 1, square = 1753;
    for (int unsigned i = 0; i < 9; i++) begin
      if (exponent[i]) power = times(power, square);
      square = times(square, square);
    end
    return power;
  endfunction

endpackage
