// The core's hashes, and the engine's view of their digests.
//
// A message to sign or verify comes straight from the shell, so it is hashed while the engine
// works. MPPK's secrets come from the engine. The size of a field element picks the function:
// SHA-256 for 8 bytes, SHA-384 for 12 and SHA-512 for 16.
module pqa_hppk_hash
  import pqa_isa_pkg::*;
(
    input logic       clk_i,
    input logic       rst_i,
    input logic       clear_i,
    input logic [4:0] element_bytes_i,

    input  pqa_shell_pkg::field_word_t message_i,
    input  logic                       message_valid_i,
    input  logic [63:0]                secret_data_i,
    input  logic                       secret_last_i,
    input  logic                       secret_valid_i,
    output logic                       ready_o,          // for both, which never come together

    output logic  digest_valid_o,
    input  logic  get_i,
    input  move_t move_i,
    output limb_t piece_o          // one cycle after get_i, and otherwise zero
);

  logic clear_q, short_q, sha384_q, release_q;
  logic short_ready, long_ready, short_valid, long_valid;
  logic [3:0][63:0] short_digest;
  logic [7:0][63:0] long_digest;
  logic [63:0] word;

  assign ready_o = short_q ? short_ready : long_ready;
  assign word = short_q ? short_digest[move_i.index[2:1]] : long_digest[move_i.index[3:1]];

  always_ff @(posedge clk_i) begin
    clear_q        <= rst_i || clear_i;
    short_q        <= element_bytes_i == 8;
    sha384_q       <= element_bytes_i == 12;
    digest_valid_o <= short_valid || long_valid;
    release_q      <= get_i && move_i.lane[DigestReleaseBit];
    piece_o        <= '0;
    if (get_i) begin
      piece_o[31:0] <= move_i.index[0] ? word[63:32] : word[31:0];
      if (move_i.lane[DigestWideBit]) piece_o[63:32] <= word[63:32];
    end
  end

  logic unused_fields;
  assign unused_fields = ^{move_i.port, message_i.is_message};

  pqa_sha256 u_sha256 (
      .clk_i,
      .rst_i         (1'b0),
      .clear_i       (clear_q),
      .data_i        (secret_valid_i ? secret_data_i : message_i.data),
      .count_i       (secret_valid_i ? 4'd8 : message_i.count),
      .last_i        (secret_valid_i ? secret_last_i : message_i.last),
      .valid_i       (secret_valid_i || message_valid_i && short_q),
      .ready_o       (short_ready),
      .digest_o      (short_digest),
      .digest_valid_o(short_valid),
      .digest_ready_i(release_q)
  );

  pqa_sha512 u_sha512 (
      .clk_i,
      .rst_i         (1'b0),
      .clear_i       (clear_q),
      .sha384_i      (sha384_q),
      .data_i        (message_i.data),
      .count_i       (message_i.count),
      .last_i        (message_i.last),
      .valid_i       (message_valid_i && !short_q),
      .ready_o       (long_ready),
      .digest_o      (long_digest),
      .digest_valid_o(long_valid),
      .digest_ready_i(release_q)
  );

endmodule
