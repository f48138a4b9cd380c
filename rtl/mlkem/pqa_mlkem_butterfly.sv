// One butterfly mod q, after MultiplierLatency + 2 cycles. Constants are in Montgomery's form.
//
//   forward: (a + w b, a - w b), with w in the cycle of a and b
//   inverse: (a + b, w (a - b)), with w two cycles later; if Scales, the sum is multiplied too
module pqa_mlkem_butterfly
  import pqa_mlkem_pkg::*;
#(
    parameter bit Inverse = 1'b0,
    parameter bit Scales  = 1'b0
) (
    input  logic         clk_i,
    input  coefficient_t a_i,
    input  coefficient_t b_i,
    input  coefficient_t twiddle_i,
    input  coefficient_t scale_i,
    output coefficient_t a_o,
    output coefficient_t b_o
);

  coefficient_t left, right, sum, difference, factor, product, bypass, bypassed;

  if (Inverse) begin : g_inverse
    assign left = a_i;
    assign right = b_i;
    assign bypass = sum;
    assign factor = difference;
    assign a_o = bypassed;
    assign b_o = product;
  end else begin : g_forward
    assign bypass = a_i;
    assign factor = b_i;
    assign left = bypassed;
    assign right = product;
    assign a_o = sum;
    assign b_o = difference;
  end

  pqa_mlkem_adder u_sum (
      .clk_i,
      .a_i     (left),
      .b_i     (right),
      .result_o(sum)
  );

  pqa_mlkem_adder #(
      .Subtracts(1'b1)
  ) u_difference (
      .clk_i,
      .a_i     (left),
      .b_i     (right),
      .result_o(difference)
  );

  pqa_mlkem_multiplier u_twiddle (
      .clk_i,
      .a_i      (factor),
      .b_i      (twiddle_i),
      .product_o(product)
  );

  if (Scales) begin : g_scale
    pqa_mlkem_multiplier u_scale (
        .clk_i,
        .a_i      (bypass),
        .b_i      (scale_i),
        .product_o(bypassed)
    );
  end else begin : g_bypass
    logic unused_scale;

    assign unused_scale = ^scale_i;

    pqa_mlkem_delay #(
        .Cycles(MultiplierLatency)
    ) u_bypass (
        .clk_i,
        .park_i (1'b0),
        .data_i (bypass),
        .data_o (bypassed)
    );
  end

endmodule
