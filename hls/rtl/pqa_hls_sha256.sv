// pqa_sha256 with the compression function from hls/. The padding is the hand-written unit's.
module pqa_hls_sha256 (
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

  logic [7:0][31:0] initial_hash, hash;
  logic [31:0] word;
  logic word_last, word_valid, word_ready;

  for (genvar i = 0; i < 8; i++) begin : g_word
    assign initial_hash[i] = 32'(pqa_sha2_pkg::initial_word(1'b0, 3'(i)) >> 32);
    assign digest_o[32*i+:32] = {<<8{hash[i]}};
  end

  pqa_sha2_pad #(.Width(32)) u_pad (
      .rst_i    (rst_i || clear_i),
      .restart_i(digest_valid_o && digest_ready_i),
      .word_o   (word),
      .last_o   (word_last),
      .valid_o  (word_valid),
      .ready_i  (word_ready),
      .*
  );

  pqa_hls_sha256_compress u_compress (
      .initial_i   (initial_hash),
      .word_i      (word),
      .last_i      (word_last),
      .valid_i     (word_valid),
      .ready_o     (word_ready),
      .hash_o      (hash),
      .hash_valid_o(digest_valid_o),
      .hash_ready_i(digest_ready_i),
      .*
  );

endmodule
