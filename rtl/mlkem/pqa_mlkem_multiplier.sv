// a * b / 2^12 mod q, for operands below q, after MultiplierLatency cycles, in one DSP block.
//
// This is Montgomery's reduction, a nibble at a time. q = 13 * 2^8 + 1, so taking n * q from a number
// whose low nibble is n clears that nibble, and leaves 13 n to subtract eight bits higher. After three
// nibbles the value is (a b - m q) / 2^12 with m < 2^12, which lies between -q and q.
module pqa_mlkem_multiplier
  import pqa_mlkem_pkg::*;
(
    input  logic         clk_i,
    input  coefficient_t a_i,
    input  coefficient_t b_i,
    output coefficient_t product_o
);

  // A table, so that each bit is one LUT and no adder.
  function automatic logic [7:0] times_13(logic [3:0] nibble);
    logic [7:0] multiple = '0;
    for (int unsigned n = 0; n < 16; n++) if (nibble == 4'(n)) multiple = 8'(13 * n);
    return multiple;
  endfunction

  logic [23:0] product, product_q;
  // Two's complement.
  logic [20:0] first_q;
  logic [16:0] second_q;
  logic [12:0] third_q;

  pqa_dsp #(
      .Width(12)
  ) u_dsp (
      .clk_i,
      .a_i,
      .b_i,
      .product_o(product)
  );

  always_ff @(posedge clk_i) begin
    product_q <= product;
    first_q   <= {17'(product_q[23:8]) - 17'(times_13(product_q[3:0])), product_q[7:4]};
    second_q  <= {first_q[20:8] - 13'(times_13(first_q[3:0])), first_q[7:4]};
    third_q   <= {second_q[16:8] - 9'(times_13(second_q[3:0])), second_q[7:4]};
    product_o <= third_q[11:0] + (third_q[12] ? 12'(Q) : '0);
  end

endmodule
