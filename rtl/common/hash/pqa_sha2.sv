// SHA-2 of a message of any length below 2^61 bytes. Use it through pqa_sha256 or pqa_sha512.
//
// Bytes are in stream order on both sides: the first is in the low bits. Every word but the last
// has a count of 8, the last has 0 to 8, and unused bytes are zero. ready_o depends on no input.
// It is low from the last word until the cycle after the digest is taken.
//
// Timing depends only on the length. All data state is secret: clear_i zeroes it at once, and so
// does the cycle after the digest is taken.
module pqa_sha2 #(
    parameter int unsigned Width = 32  // 32 for SHA-256, 64 for SHA-384 and SHA-512
) (
    input  logic                  clk_i,
    input  logic                  rst_i,
    input  logic                  clear_i,
    input  logic [7:0][Width-1:0] initial_i,       // as for pqa_sha2_compress
    input  logic [63:0]           data_i,
    input  logic [3:0]            count_i,
    input  logic                  last_i,
    input  logic                  valid_i,
    output logic                  ready_o,
    output logic [8*Width-1:0]    digest_o,
    output logic                  digest_valid_o,
    input  logic                  digest_ready_i
);

  logic [Width-1:0] word;
  logic word_last, word_valid, word_ready;
  logic [7:0][Width-1:0] hash;

  pqa_sha2_pad #(.Width(Width)) u_pad (
      .clk_i,
      .rst_i    (rst_i || clear_i),
      .restart_i(digest_valid_o && digest_ready_i),
      .data_i,
      .count_i,
      .last_i,
      .valid_i,
      .ready_o,
      .word_o   (word),
      .last_o   (word_last),
      .valid_o  (word_valid),
      .ready_i  (word_ready)
  );

  pqa_sha2_compress #(.Width(Width)) u_compress (
      .clk_i,
      .rst_i,
      .clear_i,
      .initial_i,
      .word_i      (word),
      .last_i      (word_last),
      .valid_i     (word_valid),
      .ready_o     (word_ready),
      .hash_o      (hash),
      .hash_valid_o(digest_valid_o),
      .hash_ready_i(digest_ready_i)
  );

  for (genvar i = 0; i < 8; i++) begin : g_byte_order
    assign digest_o[Width*i+:Width] = {<<8{hash[i]}};
  end

endmodule
