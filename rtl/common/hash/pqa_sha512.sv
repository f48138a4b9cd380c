// SHA-512, or with sha384_i SHA-384, one round a cycle. pqa_sha2.sv states the rules of the ports.
//
// sha384_i must hold while a message's words are offered. SHA-384's digest is the low 48 bytes,
// and the rest is zero. With no gaps, the digest is valid 82 cycles a block, and one more, after
// the first word is taken.
module pqa_sha512 (
    input  logic         clk_i,
    input  logic         rst_i,
    input  logic         clear_i,
    input  logic         sha384_i,
    input  logic [63:0]  data_i,
    input  logic [3:0]   count_i,
    input  logic         last_i,
    input  logic         valid_i,
    output logic         ready_o,
    output logic [511:0] digest_o,
    output logic         digest_valid_o,
    input  logic         digest_ready_i
);

  logic sha384_q;
  logic [7:0][63:0] initial_hash;
  logic [511:0] digest;

  always_ff @(posedge clk_i) begin
    if (rst_i || clear_i) sha384_q <= 1'b0;
    else if (valid_i && ready_o) sha384_q <= sha384_i;
  end

  for (genvar i = 0; i < 8; i++) begin : g_initial
    assign initial_hash[i] = pqa_sha2_pkg::initial_word(sha384_q, 3'(i));
  end

  pqa_sha2 #(.Width(64)) u_sha2 (.initial_i(initial_hash), .digest_o(digest), .*);

  assign digest_o = {sha384_q ? 128'b0 : digest[511:384], digest[383:0]};

endmodule
