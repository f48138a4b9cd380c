// The sum of eight products mod q, after 10 cycles, in nine DSP blocks. Operands may be any 12
// bits.
//
// The sum s is below 2^27, and is reduced once, as Barrett does: t = (s >> 9) * floor(2^29 / q) >>
// 20. The two truncations cost less than 2^9 / q + 2^18 / 2^20 < 1, so s - t q is below 2 q, and 13
// bits of it are enough.
module pqa_mlkem_dot
  import pqa_mlkem_pkg::*;
(
    input  logic               clk_i,
    input  coefficient_t [7:0] a_i,
    input  coefficient_t [7:0] b_i,
    output coefficient_t       sum_o
);

  logic [23:0] products[8], ones_q[8];
  logic [24:0] twos_q[4];
  logic [25:0] fours_q[2];
  logic [26:0] sum_q;
  logic [12:0] quotient, quotient_q, multiple_q, remainder_q, reduced;
  logic [2:0][12:0] low_q;
  logic [19:0] unused_fraction;
  logic [2:0] unused_high;

  for (genvar i = 0; i < 8; i++) begin : g_product
    pqa_dsp #(
        .Width(12)
    ) u_dsp (
        .clk_i,
        .a_i      (a_i[i]),
        .b_i      (b_i[i]),
        .product_o(products[i])
    );
  end

  pqa_dsp u_quotient (
      .clk_i,
      .a_i      (sum_q[26:9]),
      .b_i      (18'(2 ** 29 / Q)),
      .product_o({unused_high, quotient, unused_fraction})
  );

  // q = 2^11 + 2^10 + 2^8 + 1.
  logic [4:0] high_multiple;

  assign high_multiple = quotient_q[12:8] + quotient_q[4:0] + {quotient_q[2:0], 2'b0} +
      {quotient_q[1:0], 3'b0};
  assign reduced = remainder_q - 13'(Q);

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 8; i++) ones_q[i] <= products[i];
    for (int i = 0; i < 4; i++) twos_q[i] <= 25'(ones_q[2*i]) + 25'(ones_q[2*i+1]);
    for (int i = 0; i < 2; i++) fours_q[i] <= 26'(twos_q[2*i]) + 26'(twos_q[2*i+1]);
    sum_q <= 27'(fours_q[0]) + 27'(fours_q[1]);

    low_q <= {low_q[1:0], sum_q[12:0]};
    quotient_q <= quotient;
    multiple_q <= {high_multiple, quotient_q[7:0]};
    remainder_q <= low_q[2] - multiple_q;
    sum_o <= reduced[12] ? remainder_q[11:0] : reduced[11:0];
  end

endmodule
