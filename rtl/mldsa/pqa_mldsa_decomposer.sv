// Decompose (FIPS 204, algorithm 36), after four cycles: r0 + gamma2 is rest_o + 1 - wrapped_o.
//
// With g = r + gamma2 - 1, the high bits are g / (2 gamma2), rounded down, and rest_o is the
// remainder. The largest quotient, 44 or 16, wraps to 0. The divisor is 372 * 2^9 or 1023 * 2^9,
// and for the 15 bits above those nine an 18-bit reciprocal is exact.
module pqa_mldsa_decomposer
  import pqa_mldsa_field_pkg::*;
  import pqa_mldsa_sets_pkg::*;
(
    input  logic                clk_i,
    input  logic                is_44_i,
    input  coefficient_t        r_i,
    output logic         [ 5:0] high_o,
    output logic         [18:0] rest_o,
    output logic                wrapped_o
);

  localparam int unsigned DivisorOf44 = 2 * Gamma2Of44 / 2 ** 9, Divisor = 2 * Gamma2 / 2 ** 9;

  logic [23:0] g_q;
  logic [18:0] low_q[2:3];
  logic [5:0] quotient, quotient_q;
  logic [25:0] unused_fraction;
  logic [3:0] unused_zeros;
  logic wraps;

  pqa_dsp u_dsp (
      .clk_i,
      .a_i      (18'(g_q[23:9])),
      .b_i      (18'(is_44_i ? 2 ** 26 / DivisorOf44 + 1 : 2 ** 26 / Divisor + 1)),
      .product_o({unused_zeros, quotient, unused_fraction})
  );

  // The quotient times the divisor, in as many bits as the remainder has. A table for each octal
  // digit of the quotient is one LUT a bit.
  function automatic logic [9:0] multiple(logic [2:0] digit, int unsigned weight, logic is_44);
    logic [9:0] product = '0;
    for (int unsigned n = 0; n < 8; n++) begin
      if (digit == 3'(n)) product = 10'(is_44 ? n * weight * DivisorOf44 : n * weight * Divisor);
    end
    return product;
  endfunction

  (* keep *) logic [9:0] partial;

  assign partial = low_q[3][18:9] - multiple(quotient_q[2:0], 1, is_44_i);
  assign wraps   = is_44_i ? quotient_q[5] && quotient_q[3:2] == '1 : quotient_q[4];

  always_ff @(posedge clk_i) begin
    g_q <= 24'(r_i) + 24'(is_44_i ? Gamma2Of44 - 1 : Gamma2 - 1);
    low_q[2] <= g_q[18:0];
    low_q[3] <= low_q[2];
    quotient_q <= quotient;
    rest_o <= {partial - multiple(quotient_q[5:3], 8, is_44_i), low_q[3][8:0]};
    high_o <= wraps ? '0 : quotient_q;
    wrapped_o <= wraps;
  end

endmodule
