// SHA-256, one round a cycle. pqa_sha2.sv states the rules of the ports.
//
// With no gaps, the digest is valid 66 cycles a block, and one more, after the first word is taken.
module pqa_sha256 (
    input  logic         clk_i,
    input  logic         rst_i,
    input  logic         clear_i,
    input  logic [63:0]  data_i,
    input  logic [3:0]   count_i,
    input  logic         last_i,
    input  logic         valid_i,
    output logic         ready_o,
    output logic [255:0] digest_o,
    output logic         digest_valid_o,
    input  logic         digest_ready_i
);

  logic [7:0][31:0] initial_hash;

  for (genvar i = 0; i < 8; i++) begin : g_initial
    assign initial_hash[i] = 32'(pqa_sha2_pkg::initial_word(1'b0, 3'(i)) >> 32);
  end

  pqa_sha2 #(.Width(32)) u_sha2 (.initial_i(initial_hash), .*);

endmodule
