// The outer code's field: GF(256) modulo x^8 + x^4 + x^3 + x + 1, with alpha = x + 1.
package pqa_hqc_field_pkg;

  typedef logic [7:0] element_t;
  // An element times each power of x: the columns of the matrix that multiplies by it.
  typedef element_t [7:0] multiples_t;

  localparam element_t Alpha = 8'h03;
  localparam element_t AlphaInverse = 8'hf6;

  function automatic multiples_t multiples_of(element_t a);
    multiples_t multiples;
    multiples[0] = a;
    for (int i = 1; i < 8; i++) begin
      multiples[i] = multiples[i-1] << 1 ^ (8'h1b & {8{multiples[i-1][7]}});
    end
    return multiples;
  endfunction

  function automatic element_t scaled(multiples_t multiples, element_t b);
    element_t sum = '0;
    for (int i = 0; i < 8; i++) sum ^= multiples[i] & {8{b[i]}};
    return sum;
  endfunction

  function automatic element_t product_of(element_t a, element_t b);
    return scaled(multiples_of(a), b);
  endfunction

  // The rest make constants.

  function automatic element_t power_of(element_t base, int unsigned exponent);
    multiples_t multiples = multiples_of(base);
    element_t   power = 8'h01;
    for (int unsigned i = 0; i < exponent; i++) power = scaled(multiples, power);
    return power;
  endfunction

  // Zero stands for the inverse of zero.
  function automatic element_t [255:0] inverses();
    element_t [255:0] found = '0;
    element_t up = 8'h01, down = 8'h01;
    for (int i = 0; i < 255; i++) begin
      found[up] = down;
      up = product_of(Alpha, up);
      down = product_of(AlphaInverse, down);
    end
    return found;
  endfunction

  // The coefficients of (Y - alpha)(Y - alpha^2)...(Y - alpha^degree).
  function automatic element_t [63:0] generator(int unsigned degree);
    element_t [63:0] g = 512'h1;
    multiples_t root = multiples_of(Alpha);
    for (int unsigned factor = 1; factor <= degree; factor++) begin
      for (int unsigned j = factor; j > 0; j--) g[j] = g[j-1] ^ scaled(root, g[j]);
      g[0] = scaled(root, g[0]);
      root = multiples_of(scaled(root, Alpha));
    end
    return g;
  endfunction

endpackage
