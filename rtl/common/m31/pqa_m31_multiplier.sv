// a * b in GF(2^31 - 1), a product a cycle, with a latency of MultiplierLatency.
//
// Each of the four digit products is one DSP block. Since 2^31 = 1, the 62-bit product is reduced
// by adding its halves. A factor of 0 gives 0, never q. Every multiplication in this field goes
// through here, and its users take their timing from MultiplierLatency.
module pqa_m31_multiplier
  import pqa_m31_pkg::*;
(
    input  logic     clk_i,
    input  element_t a_i,
    input  element_t b_i,
    output element_t product_o
);

  // The top digits have 15 bits, so the top bits of their products are zero.
  // verilator lint_off UNUSEDSIGNAL
  logic [1:0][1:0][31:0] digits;
  // verilator lint_on UNUSEDSIGNAL

  for (genvar i = 0; i < 2; i++) begin : g_a
    for (genvar j = 0; j < 2; j++) begin : g_b
      pqa_dsp #(
          .Width(16)
      ) u_dsp (
          .clk_i,
          .a_i(16'(a_i >> 16 * i)),
          .b_i(16'(b_i >> 16 * j)),
          .product_o(digits[i][j])
      );
    end
  end

  logic [31:0] low_q;
  logic [30:0] left_q, right_q;
  logic [29:0] high_q;
  logic [61:0] whole_q;

  always_ff @(posedge clk_i) begin
    low_q <= digits[0][0];
    left_q <= digits[1][0][30:0];
    right_q <= digits[0][1][30:0];
    high_q <= digits[1][1][29:0];

    whole_q <= {{high_q, low_q[31:16]} + {14'b0, 32'(left_q) + 32'(right_q)}, low_q[15:0]};

    product_o <= fold(32'(whole_q[30:0]) + 32'(whole_q[61:31]));
  end

endmodule
