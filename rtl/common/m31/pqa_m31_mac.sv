// a * b in GF(2^31 - 1), plus the result of the cycle before if keep_i. One a cycle.
//
// This is the arithmetic of pqa_m31_lane without its memories, and the twin of pqa_hls_m31_mac.
module pqa_m31_mac
  import pqa_m31_pkg::*;
(
    input  logic     clk_i,
    input  element_t a_i,
    input  element_t b_i,
    input  logic     keep_i,
    output element_t sum_o
);

  localparam int unsigned Latency = MultiplierLatency + 2;

  element_t product;
  logic [Latency-3:0] keep_q;
  logic [31:0] sum_q, kept;

  pqa_m31_multiplier u_multiplier (.product_o(product), .*);

  assign kept = keep_q[Latency-3] ? sum_q : '0;

  always_ff @(posedge clk_i) begin
    keep_q <= {keep_q[Latency-4:0], keep_i};
    sum_q  <= 32'(({1'b0, kept[30:0], kept[31]} + {1'b0, product, 1'b1}) >> 1);
    sum_o  <= fold(sum_q);
  end

endmodule
