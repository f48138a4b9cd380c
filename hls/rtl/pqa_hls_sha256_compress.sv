// pqa_sha2_compress for SHA-256, from hls/kernels/sha256.x, with the same rules and the same timing.
//
// The kernel is a whole clock cycle, control included. This holds its state, and wipes it.
module pqa_hls_sha256_compress (
    input  logic             clk_i,
    input  logic             rst_i,
    input  logic             clear_i,
    input  logic [7:0][31:0] initial_i,
    input  logic [31:0]      word_i,
    input  logic             last_i,
    input  logic             valid_i,
    output logic             ready_o,
    output logic [7:0][31:0] hash_o,
    output logic             hash_valid_o,
    input  logic             hash_ready_i
);

  localparam int unsigned StateBits = pqa_xls_sha256_pkg::OutBits;

  logic [StateBits-1:0] state_d, state_q;
  logic hash_taken, full;

  pqa_xls_sha256 u_kernel (
      .state     (state_q),
      .start     (initial_i),
      .word      (word_i),
      .last      (last_i),
      .valid     (valid_i),
      .hash_ready(hash_ready_i),
      .out       (state_d)
  );

  always_ff @(posedge clk_i) state_q <= rst_i || clear_i || hash_taken ? '0 : state_d;

  // XLS puts a struct's first field on top.
  assign {hash_o, hash_valid_o, hash_taken, full} = state_q[StateBits-1-:$bits(hash_o)+3];
  assign ready_o = !full;

endmodule
