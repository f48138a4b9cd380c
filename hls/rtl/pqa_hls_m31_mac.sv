// pqa_m31_mac, from the proc in hls/kernels/m31.x. Its channels never wait, but they need a reset.
module pqa_hls_m31_mac
  import pqa_m31_pkg::*;
(
    input  logic     clk_i,
    input  logic     rst_i,
    input  element_t a_i,
    input  element_t b_i,
    input  logic     keep_i,
    output element_t sum_o
);

  // verilator lint_off UNUSEDPARAM
  localparam int unsigned Latency = pqa_xls_m31_mac_pkg::Latency;
  // verilator lint_on UNUSEDPARAM

  logic unused_ready, unused_valid;

  pqa_xls_m31_mac u_kernel (
      .clk                (clk_i),
      .rst                (rst_i),
      .m31__operands      ({a_i, b_i, keep_i}),
      .m31__operands_valid(1'b1),
      .m31__operands_ready(unused_ready),
      .m31__sums          (sum_o),
      .m31__sums_valid    (unused_valid),
      .m31__sums_ready    (1'b1)
  );

endmodule
