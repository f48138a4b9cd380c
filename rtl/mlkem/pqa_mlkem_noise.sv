// The sponge for G and then the PRF (FIPS 203, section 4.1), which makes the coins of all of a
// request's noise:
//
//   key generation   (rho, sigma) = G(d, k)     s and e, for the NTT
//   encryption       (K, r) = G(m, H(ek))       y for the NTT; then e1 and e2, for the addends
//
// G's first half goes to the seed bus. Its second half never leaves this unit. A permutation takes
// 26 cycles with its load, and once G is over nothing pauses. So e1 and e2 need no report: they are
// stored long before the first row has come through both transforms. All that is here is secret,
// and is zeroed or shifted out after use.
module pqa_mlkem_noise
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

    output logic        claim_o,
    input  logic        grant_i,
    output seed_write_t seed_o,

    output word_write_t transform_o,  // 32 words for each polynomial
    output word_write_t addends_o,    // 16 words for each
    output report_t     report_o
);

  localparam int unsigned BlockWords = 17;

  typedef enum logic [2:0] {
    StIdle,     // the state is zero
    StG,        // rounds
    StGOutput,  // wait for the seed bus
    StSeed,     // G's output is on its way to the seed register
    StLoad,
    StPrf,      // rounds
    StOutput
  } state_e;

  state_e state_d, state_q;
  sponge_order_t order_d, order_q;
  request_t request_q, primed_request;
  context_t owner_q, primed_owner;
  word_t [2*SeedWords-1:0] seeds;
  word_t word, word_q;
  logic [4:0] round_q;
  logic [3:0] nonce_q, last_nonce_q;
  logic [2:0] k_q;
  logic primed, takes, long_q, past_k_q, final_q, second_block_q, rounds_end, squeezes_on;

  // G's copy, by its age. Lane n of its output is in word_q at age Arrival + n.
  localparam int unsigned Arrival = OrderLatency + 1;
  logic [Arrival+2*SeedWords-1:0] g_copied_q;

  pqa_mlkem_noise_seeds #(
      .Depth(Depth)
  ) u_seeds (
      .clk_i,
      .halt_i,
      .sweep_i,
      .board_i,
      .seed_i,
      .primed_o (primed),
      .owner_o  (primed_owner),
      .request_o(primed_request),
      .takes_i  (takes),
      .refills_i(g_copied_q[Arrival-2+:2*SeedWords] != '0),
      .word_i   (word),
      .spent_i  (state_q == StLoad && final_q),
      .seeds_o  (seeds)
  );

  assign takes = state_q == StIdle && primed;
  assign rounds_end = round_q == LastRound;
  // Eta 3 takes 192 bytes, which is more than a block.
  assign squeezes_on = long_q && !second_block_q;

  always_comb begin
    state_d = state_q;
    order_d = '{index: round_q, shift: 1'b1, default: 1'b0};
    unique case (state_q)
      StIdle, StLoad: begin
        order_d.index = LoadIndex;
        order_d.step  = takes || state_q == StLoad;
        order_d.add   = order_d.step;
        if (order_d.step) state_d = takes ? StG : StPrf;
      end
      StG, StPrf: begin
        order_d.step = 1'b1;
        if (rounds_end) state_d = state_q == StG ? StGOutput : StOutput;
      end
      StGOutput: begin
        order_d.copy = grant_i;
        order_d.zero = grant_i;
        if (grant_i) state_d = StSeed;
      end
      StSeed:  if (g_copied_q[Arrival+2*SeedWords-3]) state_d = StLoad;
      StOutput: begin
        order_d.copy = 1'b1;
        order_d.index = '0;
        order_d.step = squeezes_on;
        order_d.zero = !squeezes_on;
        state_d = squeezes_on ? StPrf : final_q ? StIdle : StLoad;
      end
      default: state_d = StIdle;
    endcase
    if (halt_i) begin
      state_d = StIdle;
      order_d = '{zero: 1'b1, shift: 1'b1, default: '0};
    end
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    order_q <= order_d;
    g_copied_q <= $bits(g_copied_q)'({g_copied_q, state_q == StGOutput && grant_i});
    if (state_q == StOutput) round_q <= 5'(squeezes_on);
    else round_q <= state_q inside {StG, StPrf} ? round_q + 1'b1 : '0;

    if (state_q == StOutput) begin
      second_block_q <= squeezes_on;
      if (!squeezes_on) nonce_q <= nonce_q + 1'b1;
      if (!squeezes_on) final_q <= nonce_q + 1'b1 == last_nonce_q;
    end
    if (state_q == StIdle) begin
      owner_q <= primed_owner;
      request_q <= primed_request;
      nonce_q <= '0;
      final_q <= 1'b0;
      second_block_q <= 1'b0;
    end
    // 2 k polynomials for the NTT, or k of them and k + 1 addends.
    last_nonce_q <= {1'b0, request_q.last_column, 1'b1} + 4'(!request_q.generates);
    k_q <= 3'(request_q.last_column) + 1'b1;
    past_k_q <= nonce_q >= 4'(k_q);
    long_q <= secret_format(request_q.last_column) == Eta3 && (request_q.generates || !past_k_q);

    if (state_q == StG && round_q == LastRound - 2) claim_o <= 1'b1;
    if (g_copied_q[OrderLatency+SeedWords-2] || halt_i) claim_o <= 1'b0;
  end

  // The block, with FIPS 202's padding. The sponge takes it in the second cycle of the rounds'
  // state.
  keccak_lane_t [RateLanes-1:0] block;
  logic [12:0] suffix_q;
  logic is_g_q, is_prf_q, has_hash_q;

  always_ff @(posedge clk_i) begin
    is_g_q <= state_q == StG;
    is_prf_q <= state_q != StG;
    has_hash_q <= state_q == StG && !request_q.generates;
    if (state_q != StG) suffix_q <= {5'h1f, 8'(nonce_q)};
    else suffix_q <= request_q.generates ? {5'h06, 8'(3'(request_q.last_column) + 3'd1)} : '0;
  end

  always_comb begin
    block = '0;
    block[2*SeedWords-1:0] = seeds;
    block[SeedWords][12:0] |= suffix_q;
    block[2*SeedWords][2:1] = {2{has_hash_q}};
    block[2*SeedWords][63] = is_g_q;
    block[BlockWords-1][63] = is_prf_q;
  end

  pqa_sponge #(
      .OutputLanes(BlockWords)
  ) u_sponge (
      .clk_i,
      .order_i(order_q),
      .block_i(block),
      .word_o (word)
  );

  // G's first half.
  logic [1:0] index_q;
  logic seeding, unused;

  assign seeding = g_copied_q[OrderLatency+:SeedWords] != '0;
  assign unused = ^request_q;

  always_ff @(posedge clk_i) begin
    index_q <= seeding ? index_q + 1'b1 : '0;
    seed_o  <= '0;
    if (seeding) begin
      seed_o.readers.sender <= 1'b1;
      seed_o.readers.matrix <= request_q.generates;
      seed_o.readers.absorber <= request_q.generates && !request_q.keeps;
      seed_o.slot <= slot_of(owner_q);
      seed_o.seed <= request_q.generates ? SeedRho : SeedSecret;
      seed_o.index <= index_q;
      seed_o.data <= word;
    end
  end

  // The PRF's output: what a block is for is noted at its copy, and its words are counted as they
  // come.
  logic [OrderLatency:0] copied_q;
  context_t output_owner_q;
  logic [2:0] polynomial_q;
  logic [4:0] address_q, last_address_q;
  logic for_addends_q, was_long_q, was_second_q, storing_q, half_stored;

  // A frame reads its polynomial's halves together, but more slowly than they are stored.
  assign half_stored = storing_q && !for_addends_q && address_q == (was_long_q ? 5'd7 : 5'd3);

  always_ff @(posedge clk_i) begin
    word_q   <= word;
    copied_q <= {copied_q[OrderLatency-1:0], state_q == StOutput};
    if (state_q == StOutput || halt_i) begin
      output_owner_q <= owner_q;
      for_addends_q <= past_k_q && !request_q.generates;
      // Key generation's e is stored as polynomials 4 to 7, whatever k is.
      polynomial_q <= past_k_q ? (3'(nonce_q) - k_q) | {request_q.generates, 2'b0} : 3'(nonce_q);
      was_long_q <= long_q;
      was_second_q <= second_block_q;
    end

    last_address_q <= was_second_q ? 5'd23 : was_long_q ? 5'(BlockWords - 1) : 5'd15;
    address_q <= storing_q ? address_q + 1'b1 : was_second_q ? 5'(BlockWords) : '0;
    storing_q <= !halt_i && (copied_q[OrderLatency] || (storing_q && address_q != last_address_q));

    report_o <= '0;
    report_o.owner <= g_copied_q[OrderLatency] ? owner_q : output_owner_q;
    report_o.stored.rho <= g_copied_q[OrderLatency] && request_q.generates;
    report_o.stored.secret <= g_copied_q[OrderLatency] && !request_q.generates;
    report_o.stored.noise <= 8'(half_stored) << polynomial_q;
  end

  assign transform_o = '{
          valid: storing_q && !for_addends_q,
          owner: output_owner_q,
          address: {polynomial_q, address_q},
          data: word_q
      };
  assign addends_o = '{
          valid: storing_q && for_addends_q,
          owner: output_owner_q,
          address: {1'b0, polynomial_q, address_q[3:0]},
          data: word_q
      };

endmodule
