// Takes a key apart as it comes (FIPS 203, algorithms 13 and 16), at three words in four cycles:
//
//   a private key   s   t   rho   H(ek)   z
//   a public key        t   rho
//
// s and t go to the keys' rows as coefficients, t and rho to the absorber as bytes, and the last
// three to the seed bus. A public key's coefficients are checked here (section 7.2). A bad one
// changes no cycle.
module pqa_mlkem_key_intake
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
(
    input logic clk_i,
    input logic halt_i,

    input logic     admits_i,
    input context_t owner_i,
    input request_t request_i,

    // The key comes from pdi, from sdi, or from the key generation before it.
    input  word_t [2:0] data_i,
    input  logic  [2:0] valid_i,
    output logic  [2:0] ready_o,

    input  logic        may_seed_i,  // a word that is taken in the next cycle may go to the seed bus
    output seed_write_t seed_o,
    output key_write_t  row_o,
    output word_write_t bytes_o,
    output cursor_t     cursor_o,    // of bytes_o
    output report_t     report_o
);

  typedef enum logic [2:0] {
    StIdle,
    StS,
    StT,
    StRho,
    StHash,
    StZ
  } state_e;

  state_e state_d, state_q, arrived_in_q;
  request_t request_q;
  context_t owner_q;
  word_count_t left_q, stored_q;
  word_t word_q;
  logic [2:0] source_q;
  logic [1:0] third_q, index_q;
  logic begins, fire, final_q, part_ends, in_vector, rests, arrived_q, unused;

  assign unused = ^request_q;
  assign begins = admits_i && (request_i.brings_public || request_i.brings_private);
  assign fire = (valid_i & ready_o) != '0;
  assign part_ends = fire && final_q;
  assign in_vector = state_q inside {StS, StT};
  assign rests = fire && in_vector && third_q == 2;

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StIdle:  if (begins) state_d = request_i.brings_private ? StS : StT;
      StS:     if (part_ends) state_d = StT;
      StT:     if (part_ends) state_d = StRho;
      StRho:   if (part_ends) state_d = request_q.brings_private ? StHash : StIdle;
      StHash:  if (part_ends) state_d = StZ;
      StZ:     if (part_ends) state_d = StIdle;
      default: state_d = StIdle;
    endcase
    if (halt_i) state_d = StIdle;
  end

  // Every part ends with a cycle's rest, so that ready_o need not look ahead to the next part.
  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    ready_o <= state_q == StIdle || rests || part_ends || !(in_vector || may_seed_i) ? '0 : source_q;

    if (fire) begin
      left_q  <= left_q - 1'b1;
      final_q <= left_q == 2;
      third_q <= rests ? '0 : third_q + 1'b1;
    end
    if (part_ends) begin
      left_q <= state_q == StS ? VectorWords[request_q.last_column] : word_count_t'(SeedWords);
    end
    if (state_q == StIdle) begin
      left_q  <= VectorWords[request_i.last_column];
      final_q <= 1'b0;
      third_q <= '0;
    end

    if (begins) begin
      request_q <= request_i;
      owner_q <= owner_i;
      source_q <= request_i.keeps ? 3'b100 : request_i.brings_private ? 3'b010 : 3'b001;
    end
    if (halt_i) begin
      request_q <= '0;
      owner_q <= '0;
      source_q <= '0;
    end

    arrived_q <= fire;
    arrived_in_q <= fire ? state_q : StIdle;
    if (!fire) word_q <= '0;
    else word_q <= source_q[0] ? data_i[0] : source_q[1] ? data_i[1] : data_i[2];
  end

  // Seeds. H(ek) of a key that the core has just made is computed by the absorber, and not checked.
  always_comb begin
    seed_o = '0;
    if (arrived_in_q inside {StRho, StHash, StZ}) begin
      seed_o.slot  = request_q.slot;
      seed_o.index = index_q;
      seed_o.data  = word_q;
    end
    if (arrived_in_q == StRho) begin
      seed_o.seed = SeedRho;
      seed_o.readers.matrix = 1'b1;
    end
    if (arrived_in_q == StHash) begin
      seed_o.seed = SeedHash;
      seed_o.readers.noise = !request_q.keeps;
      seed_o.readers.sender = !request_q.keeps;
    end
    if (arrived_in_q == StZ) begin
      seed_o.seed = SeedZ;
      seed_o.readers.absorber = 1'b1;
    end
  end

  // The bytes of ek.
  logic is_public;

  assign is_public = arrived_in_q inside {StT, StRho};
  assign cursor_o  = '{owner: owner_q, words: stored_q};

  always_ff @(posedge clk_i) begin
    if (arrived_q) index_q <= index_q + 1'b1;
    if (is_public) stored_q <= stored_q + 1'b1;
    if (admits_i || halt_i) begin
      index_q  <= '0;
      stored_q <= '0;
    end
    bytes_o <= is_public ? {1'b1, owner_q, stored_q, word_q} : '0;
  end

  // Coefficients.
  quad_t quad;
  position_t position_q;
  column_t column_q;
  logic [3:0] too_large_q;
  logic quad_valid, secret_q, row_ends;

  pqa_mlkem_gearbox u_gearbox (
      .clk_i,
      .halt_i,
      .valid_i(arrived_in_q inside {StS, StT}),
      .word_i (word_q),
      .valid_o(quad_valid),
      .quad_o (quad)
  );

  assign row_ends = quad_valid && position_q == '1 && column_q == request_q.last_column;

  always_ff @(posedge clk_i) begin
    if (quad_valid) {column_q, position_q} <= {column_q, position_q} + 1'b1;
    if (row_ends) begin
      column_q <= '0;
      secret_q <= 1'b0;
    end
    if (state_q == StIdle) begin
      column_q   <= '0;
      position_q <= '0;
      secret_q   <= request_i.brings_private;
    end

    // The columns to the right are written too, so that nothing stays of a key of higher rank.
    row_o <= '0;
    if (quad_valid) begin
      row_o <= '{
          columns: {Columns{1'b1}} << column_q,
          slot: request_q.slot,
          secret: secret_q,
          position: position_q,
          quad: quad
      };
    end
    for (int i = 0; i < 4; i++) too_large_q[i] <= !is_reduced(row_o.quad[i]);

    report_o <= '0;
    report_o.owner <= owner_q;
    report_o.stored.secret_row <= row_ends && secret_q;
    report_o.stored.bad_element <= request_q.brings_public && too_large_q != '0;
    report_o.stored.rho <= arrived_in_q == StRho && index_q == '1;
    report_o.stored.hash <= arrived_in_q == StHash && index_q == '1 && !request_q.keeps;
    report_o.stored.z <= arrived_in_q == StZ && index_q == '1;
  end

  pqa_assert u_one_key_at_a_time (
      .clk_i,
      .rst_i  (halt_i),
      .holds_i(!begins || (state_q == StIdle && !arrived_q))
  );

endmodule
