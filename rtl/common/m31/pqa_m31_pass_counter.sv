// The schedule of pqa_m31_gauss_jordan. It sees no data, which is why elimination is constant-time.
//
// The distances are the least cycles from a search's last token to the next column, to the patch
// and to the next pass; and from the last token of all to the end. While a token waits for its turn
// at the array, the whole schedule stands still. So no distance is ever shorter.
module pqa_m31_pass_counter
  import pqa_m31_pkg::*;
#(
    parameter int unsigned PickDistance  = 7,
    parameter int unsigned PatchDistance = 16,
    parameter int unsigned PassDistance  = 59,
    parameter int unsigned EndDistance   = 24
) (
    input logic clk_i,
    input logic clear_i,

    input  logic    start_i,
    input  logic    answer_i,
    input  column_t row_i,           // of an inverse, with answer_i
    input  chunk_t  last_chunk_i,    // these four are right from the cycle after start_i
    input  column_t last_column_i,
    input  column_t last_unknown_i,
    input  goal_e   goal_i,
    output logic    busy_o,

    output logic wants_o,
    input  logic denied_i,

    // A cycle after its turn.
    output pass_token_t token_o,
    output column_t     entry_o   // the table entry that the token needs
);

  typedef enum logic [2:0] {
    StIdle,
    StFirstColumn,
    StAwaitPlace,
    StOtherColumns,
    StAwaitInverse,
    StRead,
    StDrain
  } state_e;

  state_e state_d, state_q, after_pass;
  column_t first_q, final_q, column_q, unknown_q, next_first_q;
  chunk_t chunk_q;
  // Cycles since the token that is being waited on, up to PassDistance - 1.
  logic [$clog2(PassDistance)-1:0] waited_q;
  logic inverts, moves, updates, reads, ends_column, ends_pass, ends_unknowns, ends_answer;
  logic patch_d, patch_q, opens_q, searches_q, bank_q, is_last_pass, has_waited;

  assign inverts = goal_i inside {GoalInverse, GoalTransposed};
  assign moves = !(wants_o && denied_i);
  assign updates = state_q inside {StFirstColumn, StOtherColumns} && !patch_q;
  assign reads = state_q == StRead;
  assign ends_column = updates && chunk_q == last_chunk_i;
  // A pass of an inversion goes round to the column before its first.
  assign ends_pass = ends_column && column_q == (inverts && !opens_q ? final_q : last_column_i);
  assign is_last_pass = !searches_q || (!inverts && first_q == last_column_i);
  assign after_pass = is_last_pass ? StDrain : StAwaitInverse;
  assign has_waited = 32'(waited_q) == PassDistance - 1;
  assign patch_d = state_q inside {StOtherColumns, StAwaitInverse} &&
      32'(waited_q) == PatchDistance - 1;

  // A row of a transposed inverse ends with the constant, one place beyond the unknowns.
  assign ends_unknowns = goal_i == GoalInverse || unknown_q == final_q;
  assign ends_answer = ends_unknowns &&
      (goal_i inside {GoalKernel, GoalTransposed} || column_q == last_column_i);

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StIdle: state_d = start_i ? StFirstColumn : answer_i ? StRead : StIdle;
      StFirstColumn: if (ends_column) state_d = ends_pass ? after_pass : StAwaitPlace;
      StAwaitPlace: if (32'(waited_q) == PickDistance - 1) state_d = StOtherColumns;
      StOtherColumns: if (ends_pass) state_d = after_pass;
      StAwaitInverse: if (has_waited) state_d = StFirstColumn;
      StRead: if (ends_answer) state_d = StDrain;
      StDrain: if (32'(waited_q) == EndDistance - 1) state_d = StIdle;
      default: state_d = StIdle;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (moves) begin
      state_q <= state_d;
      patch_q <= patch_d;
      wants_o <= patch_d || state_d inside {StFirstColumn, StOtherColumns, StRead};

      if (!has_waited) waited_q <= waited_q + 1'b1;
      if (state_q == StFirstColumn || reads || (updates && is_last_pass)) waited_q <= 1;

      if (updates) chunk_q <= ends_column ? '0 : chunk_q + 1'b1;
      if (ends_column) column_q <= column_q == last_column_i ? '0 : column_q + 1'b1;
      if (state_q == StAwaitInverse) column_q <= next_first_q;
      if (state_q == StAwaitInverse && has_waited) begin
        first_q <= next_first_q;
        final_q <= first_q;
        searches_q <= first_q != last_unknown_i;
        bank_q <= !bank_q;
        opens_q <= 1'b0;
      end

      if (reads && goal_i != GoalInverse) unknown_q <= ends_unknowns ? '0 : unknown_q + 1'b1;
      if (reads && ends_unknowns) column_q <= column_q + 1'b1;
    end
    next_first_q <= first_q == last_column_i ? '0 : first_q + 1'b1;

    if (state_q == StIdle) begin
      {first_q, column_q, unknown_q, chunk_q, waited_q, bank_q} <= '0;
      {opens_q, searches_q} <= '1;
      final_q <= last_unknown_i + column_t'(goal_i == GoalTransposed);
      if (answer_i && goal_i == GoalSolutions) column_q <= last_unknown_i + 1'b1;
      if (answer_i && goal_i == GoalInverse) unknown_q <= row_i;
      if (answer_i && goal_i == GoalTransposed) column_q <= row_i;
    end

    token_o <= '0;
    entry_o <= reads ? unknown_q : column_q;
    if (wants_o && !denied_i) begin
      token_o.update <= updates;
      token_o.search <= updates && searches_q && state_q == StFirstColumn;
      token_o.pick <= updates && searches_q && state_q == StOtherColumns;
      token_o.rescale <= state_q == StFirstColumn && chunk_q == 0 && !opens_q;
      token_o.patch <= patch_q;
      token_o.bank <= bank_q;
      token_o.read <= reads;
      token_o.negates <= reads && goal_i == GoalInverse && column_q == last_column_i;
      token_o.column <= column_q;
      token_o.chunk <= chunk_q;
    end

    if (clear_i) begin
      state_q <= StIdle;
      {wants_o, patch_q, token_o} <= '0;
    end
  end

  assign busy_o = state_q != StIdle;

  pqa_assert starts_when_idle (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!(start_i || answer_i) || !busy_o)
  );

endmodule
