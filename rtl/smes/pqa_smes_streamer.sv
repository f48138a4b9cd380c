// Runs the public key past the array, a word of four coefficients a cycle, for eight items at once.
//
// Lane 4i + e multiplies coefficient e by item i's monomial. A monomial has m = 2n coefficients, so
// a word may straddle two. The pattern repeats every n words, which hold two monomials, and word w
// is added to work address w mod n. So each element of an image is left as two partial sums.
//
// The walker puts monomial t in held word t mod 4. It needs 16 cycles for one, and the stream at
// least 24 to use it up, so the stream waits only at its start.
module pqa_smes_streamer
  import pqa_m31_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  logic [6:0] n_i,
    input  logic       start_i,
    output logic       busy_o,
    output logic       bad_o,    // a coefficient is not below q. It comes at most as busy_o falls

    input  logic [SharedWords-1:0][31:0] word_i,
    input  logic                         word_last_i,
    input  logic                         word_valid_i,
    output logic                         word_ready_o,

    output logic slot_free_o,
    input  logic slot_claimed_i,
    input  logic slot_filled_i,
    input  logic walking_i,

    output array_op_t op_o
);

  localparam int unsigned Slots = 4;

  logic [6:0] word_q;
  logic [2:0] claimed_q, filled_q;
  logic running_q, first_round_q, odd_round_q, spent_q, top_bit_q, in_fire, ends_round, bad;

  assign in_fire = word_valid_i && word_ready_o;
  assign ends_round = word_q == n_i - 1'b1;
  assign slot_free_o = !claimed_q[$clog2(Slots)];  // no more than Slots are claimed
  assign busy_o = running_q || op_o.write_all;

  always_comb begin
    bad = top_bit_q;
    for (int e = 0; e < SharedWords; e++) bad |= op_o.shared[e] == Modulus;
  end

  always_ff @(posedge clk_i) begin
    op_o <= '0;
    top_bit_q <= 1'b0;
    if (in_fire) begin
      for (int e = 0; e < SharedWords; e++) begin
        op_o.shared[e] <= word_i[e][30:0];
        if (word_i[e][31]) top_bit_q <= 1'b1;
      end
      for (int half = 0; half < 2; half++) begin
        op_o.held_address[half] <= held_address_t'({odd_round_q, {word_q, 1'(half)} >= 8'(n_i)});
      end
      op_o.add_work <= !first_round_q;
      op_o.work_address <= work_address_t'(word_q);
      op_o.write_all <= 1'b1;

      word_q <= ends_round ? '0 : word_q + 1'b1;
      if (ends_round) {first_round_q, odd_round_q} <= {1'b0, !odd_round_q};
      if (word_last_i) running_q <= 1'b0;
    end
    bad_o <= bad;

    spent_q <= in_fire && (ends_round || word_q == (n_i - 1'b1) >> 1);
    claimed_q <= claimed_q + 3'(slot_claimed_i) - 3'(spent_q);
    filled_q <= filled_q + 3'(slot_filled_i) - 3'(spent_q);
    // A word needs at most two monomials. The count is stale for 2 cycles after one is spent, and
    // those cycles' words lie within the second.
    word_ready_o <= running_q && !(in_fire && word_last_i) && (filled_q >= 2 || !walking_i);

    if (start_i || clear_i) begin
      {word_q, claimed_q, filled_q, odd_round_q, spent_q, word_ready_o} <= '0;
      {running_q, first_round_q} <= {2{!clear_i}};
    end
  end

endmodule
