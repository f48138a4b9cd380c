// Builds the list of a ternary polynomial's positions: r by IGF-2, or F from a key.
//
// It first empties a bitmap of the positions seen, and then takes a number a cycle. For r it
// reports after a fixed count of candidates, whichever survived, and later only if too few did.
module pqa_ntru_sampler
  import pqa_ntru_pkg::*;
#(
    parameter int unsigned FewerBlocks = 0
) (
    input logic   clk_i,
    input logic   halt_i,
    input sweep_t sweep_i,

    input set_t set_i,
    input logic is_key_i,
    input logic start_i,

    output logic                     drawing_o,
    input  logic [CandidateBits-1:0] number_i,
    input  logic                     valid_i,

    output logic          write_o,
    output list_address_t address_o,
    output positions_t    group_o,    // the newest lowest

    output logic has_plus_o,  // the positions of +1 are in the list
    output logic busy_o,
    output logic finished_o,
    output logic bad_position_o,
    output logic repeat_o
);

  typedef logic [CandidateBits-1:0] number_t;

  function automatic number_t limit(set_t set);
    return number_t'(2 ** CandidateBits / Degree[set] * Degree[set]);
  endfunction

  function automatic logic [7:0] last_candidate(int unsigned blocks);
    return 8'((blocks - FewerBlocks) * 256 / CandidateBits - 1);
  endfunction

  function automatic number_t reduce(number_t number, number_t multiple);
    logic [CandidateBits:0] difference = {1'b0, number} - {1'b0, multiple};
    return difference[CandidateBits] ? number : number_t'(difference);
  endfunction

  set_t set;
  logic is_key, clear;

  pqa_ntru_copy #(3) u_mode (
      .clk_i,
      .data_i({set_i, is_key_i, halt_i}),
      .data_o({set, is_key, clear})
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
  // Four banks let the bitmap be emptied in the time that a polynomial takes to move.
  index_t forget_index_q;
  logic [3:0] marked;
  logic [7:6] follows_q;
  logic forgetting_q, seen_q;

  for (genvar bank = 0; bank < 4; bank++) begin : g_bank
    pqa_ntru_memory #(
        .Width(1)
    ) u_seen (
        .clk_i,
        .sweep_i,
        .write_i        (forgetting_q || (in_range_q[5] && position_q[5][1:0] == 2'(bank))),
        .write_address_i(forgetting_q ? forget_index_q : position_q[5][10:2]),
        .write_data_i   (!forgetting_q),
        .read_address_i (position_q[4][10:2]),
        .read_data_o    (marked[bank])
    );
  end

  always_ff @(posedge clk_i) begin
    follows_q <= {follows_q[6], in_range_q[6] && position_q[5] == position_q[6]};
    seen_q <= follows_q[7] || marked[position_q[7][1:0]];
  end

  // Stage 8 appends to the list.
  logic [7:0] drawn_q, plus_last, all_last;
  logic [6:0] count_q;
  logic minus_q, full_q, plus_due_q, all_due_q, forgot, appends, sign_ends, ends;

  assign plus_last = set ? last_candidate(PlusBlocks[1]) : last_candidate(PlusBlocks[0]);
  assign all_last = set ? last_candidate(PositionBlocks[1]) : last_candidate(PositionBlocks[0]);
  assign forgot = forgetting_q && forget_index_q == last_quad(set);
  assign appends = !full_q && (is_key ? valid_q[8] : in_range_q[8] && !seen_q);
  assign sign_ends = count_q == 7'(set ? Weight[1] - 1 : Weight[0] - 1);
  assign ends = drawing_o && full_q && (all_due_q || is_key);

  always_ff @(posedge clk_i) begin
    forgetting_q <= !clear && (start_i || (forgetting_q && !forgot));
    forget_index_q <= forgetting_q ? forget_index_q + 1'b1 : '0;
    drawing_o <= !clear && (forgot || (drawing_o && !ends));
    busy_o <= !clear && (start_i || (busy_o && !ends));
    finished_o <= ends;

    if (!drawing_o) begin
      {drawn_q, count_q, minus_q, plus_due_q, all_due_q} <= '0;
      full_q <= !forgot;
    end else begin
      if (valid_q[8]) begin
        drawn_q <= drawn_q + 1'b1;
        if (drawn_q == plus_last) plus_due_q <= 1'b1;
        if (drawn_q == all_last) all_due_q <= 1'b1;
      end
      if (appends) count_q <= sign_ends ? '0 : count_q + 1'b1;
      if (appends && sign_ends) {full_q, minus_q} <= {minus_q, 1'b1};
    end
    has_plus_o <= plus_due_q && minus_q;

    if (clear) group_o <= '0;
    else if (appends) group_o <= {group_o[Lanes-2:0], position_q[8]};
    write_o <= appends;
    address_o <= '{of_key: is_key, minus: minus_q, group: count_q[6:3]};
    bad_position_o <= is_key && appends && !in_range_q[8];
    repeat_o <= is_key && appends && seen_q;
  end

endmodule
