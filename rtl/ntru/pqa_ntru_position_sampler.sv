// Builds the list of a ternary polynomial's positions: by IGF-2, or from those that a key lists.
//
// It takes a number a cycle. For IGF-2 it finishes after a fixed count of candidates, whichever
// survived, and later only if too few did. Then it empties its bitmap of the positions seen.
module pqa_ntru_position_sampler
  import pqa_ntru_pkg::*;
#(
    parameter int unsigned FewerBlocks = 0
) (
    input logic   clk_i,
    input logic   clear_i,
    input sweep_t sweep_i,

    input set_t set_i,
    input logic is_key_i,
    input logic is_g_i,
    input logic start_i,

    output logic                     drawing_o,  // numbers may come from 64 cycles after it rises
    input  logic [CandidateBits-1:0] number_i,
    input  logic                     valid_i,

    output logic       write_o,
    output logic       minus_o,
    output logic [3:0] group_number_o,
    output positions_t group_o,         // the newest lowest

    output logic has_plus_o,  // the positions of +1 have been written
    output logic finished_o,
    output logic bad_position_o,
    output logic repeat_o
);

  typedef logic [CandidateBits-1:0] number_t;
  typedef logic [11:0] drawn_t;

  localparam int unsigned Banks = 8, BankWords = Degree[1] / Banks + 1;

  function automatic number_t limit(set_t set);
    return number_t'(2 ** CandidateBits / Degree[set] * Degree[set]);
  endfunction

  function automatic drawn_t last_candidate(int unsigned blocks);
    return drawn_t'((blocks - FewerBlocks) * 256 / CandidateBits - 1);
  endfunction

  function automatic number_t reduce(number_t number, number_t multiple);
    logic [CandidateBits:0] difference = {1'b0, number} - {1'b0, multiple};
    return difference[CandidateBits] ? number : number_t'(difference);
  endfunction

  set_t set;
  logic is_key, is_g, clear;

  pqa_ntru_copy #(4) u_mode (
      .clk_i,
      .data_i({set_i, is_key_i, is_g_i, clear_i}),
      .data_o({set, is_key, is_g, clear})
  );

  // Stages 1 to 4 reduce a number modulo N. Bit n of a flag belongs to stage n.
  number_t number_q, below_4n_q, below_2n_q, bound_q;
  position_t position_q[4:8];
  logic [8:1] valid_q;
  logic [8:2] in_range_q;

  always_ff @(posedge clk_i) begin
    bound_q <= is_key ? number_t'(degree(set)) : set ? limit(1) : limit(0);
    valid_q <= {valid_q[7:1], valid_i && drawing_o};
    in_range_q <= {in_range_q[7:2], valid_q[1] && number_q < bound_q};
    number_q <= number_i;
    below_4n_q <= reduce(number_q, number_t'(degree(set)) << 2);
    below_2n_q <= reduce(below_4n_q, number_t'(degree(set)) << 1);
    position_q[4] <= position_t'(reduce(below_2n_q, number_t'(degree(set))));
    for (int i = 5; i <= 8; i++) position_q[i] <= position_q[i-1];
  end

  // Stage 4 looks a position up, and stage 5 marks it. Only the very next number can miss the mark.
  logic [7:0] forget_word_q;
  logic [Banks-1:0] marked;
  logic [7:6] follows_q;
  logic forgetting_q, seen_q;

  for (genvar bank = 0; bank < Banks; bank++) begin : g_bank
    pqa_ntru_memory #(
        .Width(1),
        .AddressWidth($bits(forget_word_q))
    ) u_seen (
        .clk_i,
        .sweep_i,
        .write_i        (forgetting_q || (in_range_q[5] && position_q[5][2:0] == 3'(bank))),
        .write_address_i(forgetting_q ? forget_word_q : position_q[5][10:3]),
        .write_data_i   (!forgetting_q),
        .read_i         (in_range_q[4] && position_q[4][2:0] == 3'(bank)),
        .erase_i        (1'b0),
        .read_address_i (position_q[4][10:3]),
        .read_data_o    (marked[bank])
    );
  end

  always_ff @(posedge clk_i) begin
    follows_q <= {follows_q[6], in_range_q[6] && position_q[5] == position_q[6]};
    seen_q <= follows_q[7] || marked != 0;
  end

  // Stage 8 appends to the list. g has one -1 fewer than it has +1, so it counts those from 1.
  drawn_t drawn_q, plus_last, all_last_q;
  logic [8:0] count_q, last_count_q;
  logic waiting_q, minus_q, full_q, plus_due_q, all_due_q, begins, appends, sign_ends, ends;

  assign plus_last = set ? last_candidate(PlusBlocks[1]) : last_candidate(PlusBlocks[0]);
  assign begins = waiting_q && (!forgetting_q || forget_word_q[7]);
  assign appends = !full_q && (is_key ? valid_q[8] : in_range_q[8] && !seen_q);
  assign sign_ends = count_q == last_count_q;
  assign ends = drawing_o && full_q && (all_due_q || is_key);

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Sets; i++) begin
      if (set == set_t'(i)) begin
        all_last_q   <= is_g ? last_candidate(BlocksOfG[i]) : last_candidate(PositionBlocks[i]);
        last_count_q <= is_g ? 9'(WeightOfG[i]) : 9'(Weight[i] - 1);
      end
    end

    waiting_q <= !clear && (start_i || (waiting_q && !begins));
    drawing_o <= !clear && (begins || (drawing_o && !ends));
    finished_o <= ends;
    forgetting_q <= !clear && (ends || (forgetting_q && 32'(forget_word_q) != BankWords - 1));
    forget_word_q <= forgetting_q ? forget_word_q + 1'b1 : '0;

    if (!drawing_o) begin
      drawn_q <= '0;
      count_q <= '0;
      minus_q <= 1'b0;
      full_q <= !begins;
      plus_due_q <= 1'b0;
      all_due_q <= 1'b0;
      group_o <= '0;
    end else begin
      if (valid_q[8]) begin
        drawn_q <= drawn_q + 1'b1;
        if (drawn_q == plus_last) plus_due_q <= 1'b1;
        if (drawn_q == all_last_q) all_due_q <= 1'b1;
      end
      if (appends) begin
        group_o <= {group_o[Lanes-2:0], position_q[8]};
        count_q <= sign_ends ? 9'(is_g) : count_q + 1'b1;
        if (sign_ends) minus_q <= 1'b1;
        if (sign_ends) full_q <= minus_q;
      end
    end

    has_plus_o <= drawing_o && plus_due_q && minus_q;
    write_o <= appends;
    minus_o <= minus_q;
    group_number_o <= count_q[6:3];
    bad_position_o <= is_key && appends && !in_range_q[8];
    repeat_o <= is_key && appends && seen_q;
  end

  pqa_assert the_bitmap_is_empty_in_time (
      .clk_i,
      .rst_i  (clear),
      .holds_i(!(forgetting_q && drawing_o && valid_q[1]))
  );

endmodule
