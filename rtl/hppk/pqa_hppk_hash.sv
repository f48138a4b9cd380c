// The core's hashes, and the engine's view of their digests.
//
// A message to sign or verify comes straight from the shell, so it is hashed while the engine
// works. The size of a field element picks the function: SHA-256 for 8 bytes, SHA-384 for 12 and
// SHA-512 for 16. MPPK's secrets come from the engine, and go to the SHA-256 units in turn.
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
    output limb_t piece_o          // 4 cycles after get_i, and otherwise zero
);

  logic short_q, sha384_q, release_digest, long_ready, long_valid;
  logic [HashUnits-1:0] short_ready, short_valid, secret_fills;
  logic [HashUnits-1:0] filling_q, reading_q;  // one-hot: whose turn it is
  logic [HashUnits-1:0][63:0] short_words;
  logic [63:0] long_word, word, word_q;
  logic [3:1] high_half_q, wide_q;  // these follow the word, by cycles since get_i

  // A unit that is not being filled has room, at the latest a few cycles after its last word.
  assign ready_o = &short_ready && long_ready;
  assign secret_fills = secret_valid_i && ready_o ? filling_q : '0;
  assign release_digest = get_i && move_i.lane[DigestReleaseBit];

  function automatic logic [HashUnits-1:0] next(logic [HashUnits-1:0] turn);
    return turn << 1 | turn >> HashUnits - 1;
  endfunction

  always_comb begin
    word = long_word;
    for (int n = 0; n < HashUnits; n++) word |= short_words[n];
  end

  always_ff @(posedge clk_i) begin
    if (secret_valid_i && secret_last_i && ready_o) filling_q <= next(filling_q);
    if (release_digest) reading_q <= next(reading_q);
    if (rst_i || clear_i) {filling_q, reading_q} <= {2{HashUnits'(1)}};
  end

  always_ff @(posedge clk_i) begin
    short_q        <= element_bytes_i == 8;
    sha384_q       <= element_bytes_i == 12;
    digest_valid_o <= (short_valid & reading_q) != 0 || long_valid;
    high_half_q    <= {high_half_q[2:1], move_i.index[0]};
    wide_q         <= {wide_q[2:1], move_i.lane[DigestWideBit]};
    word_q         <= word;
    piece_o        <= wide_q[3] ? limb_t'(word_q) : limb_t'(word_q[32*high_half_q[3]+:32]);
  end

  logic unused_fields;
  assign unused_fields = ^{move_i.port, message_i.is_message};

  for (genvar n = 0; n < HashUnits; n++) begin : gen_short
    // A message is the only input of its operation, so its turn is the first unit's.
    logic from_message;
    assign from_message = n == 0 && !secret_valid_i;

    pqa_hppk_hash_port #(.DigestWords(4)) u_short (
        .clk_i,
        .clear_i       (rst_i || clear_i),
        .sha384_i      (1'b0),
        .data_i        (from_message ? message_i.data : secret_data_i),
        .count_i       (from_message ? message_i.count : 4'd8),
        .last_i        (from_message ? message_i.last : secret_last_i),
        .valid_i       (from_message ? message_valid_i && short_q : secret_fills[n]),
        .ready_o       (short_ready[n]),
        .digest_valid_o(short_valid[n]),
        .read_i        (get_i && short_q && reading_q[n]),
        .word_index_i  (move_i.index[3:1]),
        .release_i     (release_digest && reading_q[n]),
        .word_o        (short_words[n])
    );
  end

  pqa_hppk_hash_port #(.DigestWords(8)) u_long (
      .clk_i,
      .clear_i       (rst_i || clear_i),
      .sha384_i      (sha384_q),
      .data_i        (message_i.data),
      .count_i       (message_i.count),
      .last_i        (message_i.last),
      .valid_i       (message_valid_i && !short_q),
      .ready_o       (long_ready),
      .digest_valid_o(long_valid),
      .read_i        (get_i && !short_q),
      .word_index_i  (move_i.index[3:1]),
      .release_i     (release_digest),
      .word_o        (long_word)
  );

endmodule
