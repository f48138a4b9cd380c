// The sponge for the two long hashes, H(ek) and J(z, c). A message of n blocks takes 24 n + 2
// cycles.
//
// The feed shifts a block into a buffer while the permutation before it runs, and that
// permutation's last round adds it. So absorbing costs no cycle. J's state is secret, and is zeroed
// with its digest.
module pqa_mlkem_absorber
  import pqa_keccak_pkg::*;
  import pqa_sponge_pkg::*;
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
#(
    parameter int unsigned Depth = MaxDepth
) (
    input logic        clk_i,
    input logic        halt_i,
    input sweep_t      sweep_i,
    input scoreboard_t board_i,

    input seed_write_t seed_i,
    input word_write_t ciphertext_i,
    input word_write_t key_i,
    input cursor_t     key_cursor_i,
    input word_write_t made_key_i,
    input cursor_t     made_key_cursor_i,

    output logic        claim_o,
    input  logic        grant_i,
    output seed_write_t seed_o,
    output report_t     report_o
);

  localparam int unsigned BlockWords = 17;
  // From the feed's begins_o to its first word at the buffer's input.
  localparam int unsigned FeedLatency = 7;

  digest_t fed_digest, digest_q, leaving_q;
  word_t fed, entering_q;
  logic begins, fed_final, reserved_q;

  pqa_mlkem_absorber_feed #(
      .Depth(Depth)
  ) u_feed (
      .*,
      .room_i  (!reserved_q),
      .begins_o(begins),
      .word_o  (fed),
      .final_o (fed_final),
      .digest_o(fed_digest)
  );

  // The buffer stands still only while it holds a whole block. Otherwise zeros pass through it.
  keccak_lane_t [BlockWords-1:0] buffer_q;
  logic [FeedLatency+BlockWords-3:1] filling_q;
  logic loaded_q, moves_q, adds;

  always_ff @(posedge clk_i) begin
    filling_q <= $bits(filling_q)'({filling_q, begins});
    if (begins) reserved_q <= 1'b1;
    // An order that is decided now takes the buffer two cycles later, which is when it is complete.
    if (filling_q[FeedLatency+BlockWords-3]) loaded_q <= 1'b1;
    if (adds || halt_i) begin
      reserved_q <= 1'b0;
      loaded_q   <= 1'b0;
    end
    if (halt_i) filling_q <= '0;

    moves_q <= !loaded_q || adds;
    entering_q <= fed;
  end

  // As in pqa_sponge, each run of slices has its own copy of the control.
  for (genvar low = 0; low < 64; low += 16) begin : g_slices
    logic shifts_q;

    (* keep *)
    always_ff @(posedge clk_i) shifts_q <= moves_q;

    always_ff @(posedge clk_i) begin
      if (shifts_q) begin
        for (int lane = 1; lane < BlockWords; lane++) begin
          buffer_q[lane-1][low+:16] <= buffer_q[lane][low+:16];
        end
        buffer_q[BlockWords-1][low+:16] <= entering_q[low+:16];
      end
    end
  end

  typedef enum logic [1:0] {
    StIdle,       // the state is zero
    StRounds,
    StLastRound,  // wait for the next block, if the message has one
    StDigest      // wait for the seed bus
  } state_e;

  state_e state_d, state_q;
  sponge_order_t order_d, order_q;
  logic [4:0] round_q;
  logic final_q;

  assign adds = loaded_q && (state_q == StIdle || (state_q == StLastRound && !final_q));

  // The copy of a digest, by its age. Word n is at the sponge's output at age OrderLatency + n.
  logic [OrderLatency+SeedWords-1:0] copied_q;

  always_comb begin
    state_d = state_q;
    order_d = '{index: round_q, add: adds, shift: 1'b1, default: 1'b0};
    unique case (state_q)
      StIdle: begin
        order_d.step  = adds;
        order_d.index = LoadIndex;
        if (adds) state_d = StRounds;
      end
      StRounds: begin
        order_d.step = 1'b1;
        if (round_q == LastRound - 1) state_d = StLastRound;
      end
      StLastRound: begin
        order_d.step = adds || final_q;
        if (final_q) state_d = StDigest;
        else if (adds) state_d = StRounds;
      end
      default: begin
        order_d.copy = grant_i;
        order_d.zero = grant_i;
        if (grant_i) state_d = StIdle;
      end
    endcase
    if (halt_i) begin
      state_d = StIdle;
      order_d = '{zero: 1'b1, shift: 1'b1, default: '0};
    end
  end

  word_t word;
  logic [1:0] index_q;
  logic writes;

  assign writes = copied_q[OrderLatency+:SeedWords] != '0;

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    order_q <= order_d;
    if (state_q == StRounds) round_q <= round_q + 1'b1;
    if (adds || halt_i) begin
      round_q  <= '0;
      final_q  <= fed_final;
      digest_q <= fed_digest;
    end

    copied_q <= $bits(copied_q)'({copied_q, order_d.copy});
    if (state_q == StDigest || halt_i) leaving_q <= digest_q;
    if (final_q && state_q == StRounds && round_q == LastRound - 2) claim_o <= 1'b1;
    if (copied_q[OrderLatency+SeedWords-2] || halt_i) claim_o <= 1'b0;

    index_q <= writes ? index_q + 1'b1 : '0;
    seed_o  <= '0;
    if (writes) begin
      seed_o.readers.noise <= leaving_q.seed == SeedHash && !leaving_q.is_sent;
      seed_o.readers.sender <= leaving_q.seed != SeedHash || leaving_q.is_sent;
      seed_o.slot <= leaving_q.slot;
      seed_o.seed <= leaving_q.seed;
      seed_o.index <= index_q;
      seed_o.data <= word;
    end

    // With the first word: a reader takes the others no sooner than they are written.
    report_o <= '0;
    report_o.owner <= leaving_q.owner;
    report_o.stored.hash <= copied_q[OrderLatency] && leaving_q.seed == SeedHash;
    report_o.stored.checkable <= copied_q[OrderLatency] && leaving_q.seed == SeedCheck;
    report_o.stored.rejection <= copied_q[OrderLatency] && leaving_q.seed == SeedRejection;
  end

  pqa_sponge #(
      .OutputLanes(SeedWords)
  ) u_sponge (
      .clk_i,
      .order_i(order_q),
      .block_i({{(RateLanes - BlockWords) * 64{1'b0}}, buffer_q}),
      .word_o (word)
  );

endmodule
