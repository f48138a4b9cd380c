// pqa_barrett_reducer, from hls/kernels/barrett.x.
module pqa_hls_barrett_reducer (
    input  logic        clk_i,
    input  logic [63:0] x_i,
    input  logic [31:0] modulus_i,
    input  logic [33:0] reciprocal_i,
    output logic [31:0] remainder_o
);

  // verilator lint_off UNUSEDPARAM
  localparam int unsigned Latency = pqa_xls_barrett_pkg::Latency;
  // verilator lint_on UNUSEDPARAM

  pqa_xls_barrett u_kernel (
      .clk       (clk_i),
      .x         (x_i),
      .modulus   (modulus_i),
      .reciprocal(reciprocal_i),
      .out       (remainder_o)
  );

endmodule
