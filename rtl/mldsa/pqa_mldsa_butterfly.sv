// (a + w b, a - w b) mod q, after ButterflyLatency cycles. w is in Montgomery's form.
module pqa_mldsa_butterfly
  import pqa_mldsa_field_pkg::*;
  import pqa_mldsa_transform_pkg::*;
(
    input  logic         clk_i,
    input  coefficient_t a_i,
    input  coefficient_t b_i,
    input  coefficient_t twiddle_i,
    output coefficient_t a_o,
    output coefficient_t b_o
);

  coefficient_t a, product;

  pqa_mldsa_delay #(
      .Cycles(MultiplierLatency)
  ) u_bypass (
      .clk_i,
      .park_i(1'b0),
      .data_i(a_i),
      .data_o(a)
  );

  pqa_mldsa_multiplier u_twiddle (
      .clk_i,
      .a_i      (b_i),
      .b_i      (twiddle_i),
      .product_o(product)
  );

  pqa_mldsa_adder u_sum (
      .clk_i,
      .a_i     (a),
      .b_i     (product),
      .result_o(a_o)
  );

  pqa_mldsa_adder #(
      .Subtracts(1'b1)
  ) u_difference (
      .clk_i,
      .a_i     (a),
      .b_i     (product),
      .result_o(b_o)
  );

endmodule
