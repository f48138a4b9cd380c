// Turns a seed into its stream: H(Z, 0), H(Z, 1) and so on, where Z = H(seed).
//
// Unit 0 hashes the seed. Then the units take the counter blocks in turn, and run ahead of the
// stream's reader until stop_i, so a stream is as long as it has to be. After hold_i, Z is not used
// before the time that the longest sData takes, which hides the message's length.
module pqa_ntru_hasher
  import pqa_ntru_pkg::*;
#(
    parameter int unsigned Units = 3,
    parameter bit Unrolled = 1'b0
) (
    input logic clk_i,
    input logic stop_i,  // ready for the next seed 3 cycles later

    input set_t set_i,
    input logic hold_i,  // the reader starts on sData

    input  hash_word_t seed_i,
    input  logic       seed_valid_i,
    output logic       seed_room_o,   // for 16 more words

    output logic [63:0] stream_o,
    output logic        stream_valid_o,
    input  logic        stream_ready_i,
    output logic        stream_stop_o    // what has left of the stream is void in the next cycle
);

  if (Units < 1) begin : g_bad_units
    $error("Units must be at least 1");
  end

  localparam int unsigned BlockCycles = Unrolled ? 33 : 66;
  localparam int unsigned FeedCycles = 12;  // from hold_i to the first round, and to the digest

  function automatic logic [8:0] deadline(set_t set);
    int unsigned padded_bytes = 3 + Longest[set] + 2 * CoinBytes[set] + 9;
    return 9'((padded_bytes + 63) / 64 * BlockCycles + FeedCycles);
  endfunction

  typedef logic [Units-1:0] units_t;

  function automatic units_t next_unit(units_t unit);
    return unit << 1 | unit >> Units - 1;
  endfunction

  hash_word_t feed_q;
  units_t push_q, read_q, hungry, full, valid;
  // Only unit 0 takes a seed.
  // verilator lint_off UNUSEDSIGNAL
  units_t half_empty;
  // verilator lint_on UNUSEDSIGNAL
  logic [Units-1:0][63:0] words;
  logic clear, clear_seed;

  always_ff @(posedge clk_i) stream_stop_o <= stop_i;

  pqa_ntru_copy u_clear (.clk_i, .data_i(stream_stop_o), .data_o(clear));
  pqa_ntru_copy u_clear_seed (.clk_i, .data_i(stream_stop_o), .data_o(clear_seed));

  for (genvar i = 0; i < Units; i++) begin : g_unit
    pqa_ntru_hash_unit #(
        .Depth   (i == 0 ? 32 : 16),
        .Unrolled(Unrolled)
    ) u_unit (
        .clk_i,
        .stop_i      (stream_stop_o),
        .word_i      (feed_q),
        .push_i      (push_q[i]),
        .half_empty_o(half_empty[i]),
        .hungry_o    (hungry[i]),
        .full_o      (full[i]),
        .read_i      (read_q[i]),
        .word_o      (words[i]),
        .valid_o     (valid[i])
    );
  end

  assign seed_room_o = half_empty[0];

  // Collecting digests: Z first, and then the stream's blocks in order.
  logic [63:0] merged, digest_word_q;
  logic [8:0] wait_q;
  logic [4:0] level;
  logic [1:0] words_q;
  units_t read_turn_q;
  logic streaming_q, waiting_q, collecting_q, room_q, digest_valid_q, collects, collected;

  always_comb begin
    merged = '0;
    for (int i = 0; i < Units; i++) merged |= words[i];
  end

  assign collects  = (full & read_turn_q) != 0 && !collecting_q && !waiting_q && room_q;
  assign collected = digest_valid_q && words_q == 2'd3;

  always_ff @(posedge clk_i) begin
    digest_word_q <= merged;
    room_q <= level >> 3 == 0;
    if (clear) begin
      {streaming_q, waiting_q, collecting_q, digest_valid_q, read_q, words_q, wait_q} <= '0;
      read_turn_q <= units_t'(1);
    end else begin
      if (hold_i) wait_q <= set_i ? deadline(1) : deadline(0);
      else if (waiting_q) wait_q <= wait_q - 1'b1;
      waiting_q <= hold_i || (waiting_q && wait_q != 1);

      read_q <= collects ? read_turn_q : '0;
      collecting_q <= collects || (collecting_q && !collected);
      digest_valid_q <= valid != 0;
      if (digest_valid_q) words_q <= words_q + 1'b1;
      if (collected) streaming_q <= 1'b1;
      if (collected && streaming_q) read_turn_q <= next_unit(read_turn_q);
    end
  end

  pqa_fifo #(
      .Width(64),
      .Depth(16)
  ) u_stream (
      .clk_i,
      .rst_i  (1'b0),
      .clear_i(clear),
      .push_i (digest_valid_q && streaming_q),
      .data_i (digest_word_q),
      .level_o(level),
      .data_o (stream_o),
      .valid_o(stream_valid_o),
      .ready_i(stream_ready_i)
  );

  // Feeding the units: the seed, or the four words of Z and a counter.
  logic [3:0][63:0] z_q;
  logic [3:0][7:0] counter_q;
  logic [4:0] feeding_q;  // one-hot
  units_t feed_turn_q;
  logic feeds, turns_z_q;

  assign feeds = streaming_q && feeding_q == 0 && (hungry & feed_turn_q) != 0;

  always_ff @(posedge clk_i) begin
    if (clear_seed) z_q <= '0;
    else if (turns_z_q) z_q <= {streaming_q ? z_q[0] : digest_word_q, z_q[3:1]};

    if (!streaming_q) feed_q <= seed_i;
    else if (!feeding_q[4]) feed_q <= '{last: 1'b0, count: 4'd8, data: z_q[0]};
    else feed_q <= {1'b1, 4'd4, 32'b0, counter_q[0], counter_q[1], counter_q[2], counter_q[3]};

    if (clear) begin
      {feeding_q, turns_z_q, push_q, counter_q} <= '0;
      feed_turn_q <= units_t'(1);
    end else begin
      feeding_q <= {feeding_q[3:0], feeds};
      turns_z_q <= streaming_q ? feeds || feeding_q[2:0] != 0 : valid[0];
      push_q <= seed_valid_i || feeding_q != 0 ? feed_turn_q : '0;
      if (feeding_q[4]) begin
        counter_q   <= counter_q + 1'b1;
        feed_turn_q <= next_unit(feed_turn_q);
      end
    end
  end

endmodule
