// SHA-2 units that share a queue and a padder, with a register on every wire to and from them.
//
// Each message names its unit, and waits in the queue until that unit's last digest is released.
// The queue also lets the shell go on to the next request. A port's number is its stage in
// pqa_engine's pipeline.
module pqa_engine_hasher
  import pqa_engine_pkg::*;
#(
    parameter int unsigned Width = 32,  // 32 for SHA-256, 64 for SHA-384 and SHA-512
    parameter int unsigned Units = 2    // 1 or 2
) (
    input logic clk_i,
    input logic flush_i,
    input logic sha384_i,  // steady while a message is here

    input  word_t word_i,
    input  logic  unit_i,
    input  logic  push_i,
    output logic  room_o,  // for the six words that may be under way, and one more

    output logic      [Units-1:0] ready_o,  // two cycles before a GET may issue
    input  far_read_t [Units-1:0] read2_i,
    output logic      [     63:0] word5_o   // zero unless one was read
);

  localparam int unsigned Depth = 16, UnderWay = 6, DigestWords = Width / 8;
  // A digest is whole Rounds - 12 cycles after its last word, and is read 6 cycles after ready_o.
  localparam int unsigned Rounds = Width == 32 ? 64 : 80;
  localparam int unsigned Countdown = Rounds - 12 - 6 - 1;

  logic [$clog2(Depth):0] level;
  logic [Units-1:0] unit_ready;
  logic [Units-1:0][63:0] words4;
  logic [7:0][Width-1:0] initial_hash;
  logic [Width-1:0] padded;
  logic [63:0] word4;
  word_t word_q, word;
  logic flush_q, sha384_q, push_q, pushed_unit_q, unit, unit_q, valid, ready;
  logic padded_last, padded_valid, padded_ready;

  (* keep *) always_ff @(posedge clk_i) begin
    flush_q       <= flush_i;
    sha384_q      <= sha384_i;
    word_q        <= word_i;
    pushed_unit_q <= unit_i;
    push_q        <= push_i;
  end

  always_comb begin
    word4 = '0;
    for (int n = 0; n < Units; n++) word4 |= words4[n];
    for (int i = 0; i < 8; i++) begin
      initial_hash[i] = Width'(pqa_sha2_pkg::initial_word(sha384_q, 3'(i)) >> 64 - Width);
    end
  end

  assign padded_ready = unit_ready[Units>1&&unit_q];

  always_ff @(posedge clk_i) begin
    room_o  <= 32'(level) < Depth - UnderWay;
    word5_o <= word4;
    if (flush_q) unit_q <= 1'b0;
    else if (valid && ready) unit_q <= unit;
  end

  pqa_fifo #(
      .Width($bits({unit, word})),
      .Depth(Depth)
  ) u_fifo (
      .clk_i,
      .rst_i  (flush_q),
      .clear_i(1'b0),
      .push_i (push_q),
      .data_i ({pushed_unit_q, word_q}),
      .level_o(level),
      .data_o ({unit, word}),
      .valid_o(valid),
      .ready_i(ready)
  );

  pqa_sha2_pad #(.Width(Width)) u_pad (
      .clk_i,
      .rst_i    (flush_q),
      .restart_i(padded_last && padded_valid && padded_ready),
      .data_i   (word.data),
      .count_i  (word.count),
      .last_i   (word.last),
      .valid_i  (valid),
      .ready_o  (ready),
      .word_o   (padded),
      .last_o   (padded_last),
      .valid_o  (padded_valid),
      .ready_i  (padded_ready)
  );

  for (genvar n = 0; n < Units; n++) begin : gen_unit
    logic [7:0][Width-1:0] hash;
    logic [DigestWords-1:0][63:0] digest;
    logic [DigestWords-1:0] chosen4_q;
    logic [$clog2(Countdown+1)-1:0] left_q;
    far_read_t read3_q;
    logic offered, hash_valid, clear4_q;

    assign offered = padded_valid && (Units == 1 || unit_q == 1'(n));

    always_comb begin
      for (int i = 0; i < 8; i++) digest[i*Width/64][i*Width%64+:Width] = {<<8{hash[i]}};
      words4[n] = '0;
      for (int i = 0; i < DigestWords; i++) words4[n] |= {64{chosen4_q[i]}} & digest[i];
    end

    always_ff @(posedge clk_i) begin
      read3_q   <= read2_i[n];
      chosen4_q <= read3_q.valid ? DigestWords'(1) << read3_q.index : '0;
      clear4_q  <= flush_q || read3_q.releases;
      ready_o[n] <= !flush_q && !read3_q.releases && (ready_o[n] || left_q == 1);
      if (flush_q) left_q <= '0;
      else if (offered && unit_ready[n] && padded_last) left_q <= $bits(left_q)'(Countdown);
      else if (left_q != 0) left_q <= left_q - 1'b1;
    end

    // It is released by its clear, which keeps logic off its widest net.
    pqa_sha2_compress #(.Width(Width)) u_compress (
        .clk_i,
        .rst_i       (1'b0),
        .clear_i     (clear4_q),
        .initial_i   (initial_hash),
        .word_i      (padded),
        .last_i      (padded_last),
        .valid_i     (offered),
        .ready_o     (unit_ready[n]),
        .hash_o      (hash),
        .hash_valid_o(hash_valid),
        .hash_ready_i(1'b0)
    );

    pqa_assert u_read_only_when_whole (
        .clk_i,
        .rst_i  (flush_q),
        .holds_i(chosen4_q == '0 || hash_valid)
    );
  end

  pqa_assert u_never_overflows (.clk_i, .rst_i(flush_q), .holds_i(!push_q || 32'(level) < Depth));

endmodule
