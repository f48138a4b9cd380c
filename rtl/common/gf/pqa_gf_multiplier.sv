// The product of two or three elements of GF(16) or GF(256), with no register.
//
// docs/schemes/rainbow/core.md compares the architectures. All give the same result.
module pqa_gf_multiplier
  import pqa_gf_pkg::*;
#(
    parameter int unsigned Bits = 8,  // 4 or 8
    parameter int unsigned Inputs = 2,  // 2 or 3
    // 0: one factor's bits select among the other's multiples. 1: the tower, by the schoolbook.
    // 2: the tower, by Karatsuba. 3: tables of logarithms and powers.
    parameter int unsigned Architecture = 0
) (
    input  logic [Inputs-1:0][Bits-1:0] factors_i,
    output logic [  Bits-1:0]           product_o
);

  localparam int unsigned Matrix = 0, Karatsuba = 2, Logarithms = 3;

  if (!(Bits inside {4, 8} && Inputs inside {2, 3} && Architecture <= Logarithms)) begin : g_bad
    $error("Bits must be 4 or 8, Inputs 2 or 3, and Architecture 0 to 3");
  end

  typedef logic [Bits-1:0] element_t;

  localparam gf_t Generator = Bits == 4 ? 8'h04 : 8'h12;

  typedef element_t [2**Bits-1:0] table_t;

  // The powers of the generator, or with `inverted` the logarithms.
  function automatic table_t tabulate(bit inverted);
    table_t entries;
    element_t power;
    entries = '0;
    power   = 1;
    for (int exponent = 0; exponent < 2 ** Bits; exponent++) begin
      if (inverted) entries[power] = Bits'(exponent);
      else entries[exponent] = power;
      power = Bits'(matrix_product(Generator, 8'(power)));
    end
    return entries;
  endfunction

  if (Architecture == Logarithms) begin : g_logarithms
    localparam table_t Power = tabulate(1'b0), Logarithm = tabulate(1'b1);

    // Exponents add modulo 2^Bits - 1, so a carry comes round to the lowest bit.
    always_comb begin
      element_t exponent;
      logic carry, has_zero;
      exponent = Logarithm[factors_i[0]];
      has_zero = factors_i[0] == '0;
      for (int i = 1; i < Inputs; i++) begin
        {carry, exponent} = {1'b0, exponent} + {1'b0, Logarithm[factors_i[i]]};
        exponent += Bits'(carry);
        has_zero |= factors_i[i] == '0;
      end
      product_o = has_zero ? '0 : Power[exponent];
    end
  end else begin : g_gates
    // The running product is the late operand, so it takes the short side of the matrix.
    function automatic element_t times(element_t early, element_t late);
      if (Architecture == Matrix) return Bits'(matrix_product(8'(early), 8'(late)));
      if (Bits == 4) return Bits'(product_16(4'(early), 4'(late), Architecture == Karatsuba));
      return Bits'(product_256(8'(early), 8'(late), Architecture == Karatsuba));
    endfunction

    always_comb begin
      product_o = factors_i[0];
      for (int i = 1; i < Inputs; i++) product_o = times(factors_i[i], product_o);
    end
  end

endmodule
