// Gauss-Jordan elimination over GF(2^31 - 1), on a matrix in the memories of a pqa_m31_array.
//
// A column's pivot is its first nonzero entry in a row that has had none. Rows never move: a table
// keeps each pivot's place. A column with no pivot is free, and its step runs with a factor of 0.
// So the time depends only on the system's shape, and on the turns that the unit is denied.
//
// Pass k applies pivot k - 1 to columns k and above, in every row, a chunk a cycle. Column k comes
// first and is searched as it leaves the lanes, so pivot k is inverted during the rest of the pass,
// and its row is picked from the other columns as they go by. Pass 0 only searches and picks.
// An inversion works in place: each pass also takes the columns below k, which hold the inverse.
//
// After that, each answer_i brings elements out on value_o, canonical but for a -M^-1 k of zero:
// - GoalKernel: the vector that is -1 at the last free column. If the rank is one short of the
//   unknowns, it spans the kernel;
// - GoalSolutions: the solution for each right-hand side, which is right if no column is free;
// - the other two: row row_i of [M^-1 | -M^-1 k]. Row r must lie in lane r % 32 of chunk r / 32.
//
// It overwrites the matrix, and two held words for each chunk. All data, the rank and the pivots'
// places are secret. To wipe those that are kept here, hold clear_i for two cycles more than the
// widest system had columns. One cycle stops the unit.
module pqa_m31_gauss_jordan
  import pqa_m31_pkg::*;
#(
    parameter int unsigned Chunks = MaxChunks,
    parameter bit Inverts = 1'b1,  // it has the tables for the last two goals
    parameter bit HoldsHigh = 1'b0  // its held words count down from the last, not up from 0
) (
    input logic clk_i,
    input logic clear_i,

    input  logic    start_i,
    input  system_t system_i,  // with start_i
    input  logic    answer_i,
    input  column_t row_i,     // with answer_i
    output logic    busy_o,

    output column_t  rank_o,  // final a cycle before busy_o falls
    output element_t value_o,
    output logic     value_valid_o,

    // A cycle with wants_o and without denied_i is its turn, IssueDelay cycles before the
    // operation.
    output logic       wants_o,
    input  logic       denied_i,
    output array_op_t  op_o,
    output lanes_t     candidates_o,
    input  selection_t selection_i
);

  // Ages of a token: its table entry is in entry_q, its operation is on op_o, and its selection is
  // on selection_i.
  localparam int unsigned Entry = IssueDelay - MultiplierLatency;
  localparam int unsigned Issue = IssueDelay;
  localparam int unsigned Candidates = Issue + CandidateDelay - 1;
  localparam int unsigned Selected = Issue + SelectionDelay;

  typedef struct packed {
    logic   found;
    chunk_t chunk;
    lane_t  lane;
  } place_t;

  pass_token_t token;
  // verilator lint_off UNUSEDSIGNAL
  system_t system_q;
  pass_token_t token_q[2:Selected], issuing, landed;
  place_t place_q[Entry+1:Selected];  // for a read, where its unknown's pivot is
  // verilator lint_on UNUSEDSIGNAL
  column_t table_address, free_q;
  logic inverts, started_q;

  assign issuing = token_q[Issue-1];
  assign landed  = token_q[Selected];
  assign inverts = Inverts && system_q.goal inside {GoalInverse, GoalTransposed};

  always_ff @(posedge clk_i) begin
    started_q <= start_i && !clear_i;
    if (start_i) system_q <= system_i;
    if (clear_i) system_q <= '0;
  end

  pqa_m31_pass_counter #(
      // The pivot's place is known at age Selected + 1. The next column needs it at Candidates, and
      // the patch just before Issue.
      .PickDistance(Selected + 1 - Candidates),
      .PatchDistance(Selected + 2 - Issue),
      // Its inverse is ready InverterLatency later, and the next pass needs it just before Entry.
      .PassDistance(Selected + InverterLatency + 2 - Entry),
      .EndDistance(Selected + 3)
  ) u_counter (
      .clk_i,
      .clear_i,
      .start_i,
      .answer_i,
      .row_i,
      .last_chunk_i(system_q.last_chunk),
      .last_column_i(system_q.last_column),
      .last_unknown_i(system_q.last_unknown),
      .goal_i(system_q.goal),
      .busy_o,
      .wants_o,
      .denied_i,
      .token_o(token),
      .entry_o(table_address)
  );

  // Entry j of the table is the pivot row's element in column j. Once column j has been searched it
  // is the place of its own pivot, except in an inversion, which goes on updating that column.
  element_t table_word, entry_q, table_data_q;
  column_t table_write_address_q, sweep_q;
  logic table_write_q;

  pqa_ram #(
      .Width($bits(element_t)),
      .AddressWidth($bits(column_t))
  ) u_table (
      .clk_i,
      .write_i(table_write_q),
      .write_address_i(table_write_address_q),
      .write_data_i(table_data_q),
      .read_address_i(table_address),
      .read_data_o(table_word)
  );

  // For an element of an inverse, at age Entry: its row's place, and the column that holds it.
  column_t inverse_place, inverse_column;

  always_ff @(posedge clk_i) begin
    // A column's first chunk reads for them all. If a later one had to wait for its turn, the pick
    // from an earlier one might have replaced the entry.
    if ((token_q[2].update && token_q[2].chunk == 0) || token_q[2].read) entry_q <= table_word;
    token_q[2] <= token;
    for (int age = 3; age <= Selected; age++) token_q[age] <= token_q[age-1];
    place_q[Entry+1] <= '0;
    if (token_q[Entry].read) begin
      place_q[Entry+1] <= inverts ? {1'b1, inverse_place} : place_t'(entry_q);
      if (inverts) token_q[Entry+1].column <= inverse_column;
      if (system_q.goal == GoalKernel) token_q[Entry+1].column <= free_q;
    end
    for (int age = Entry + 2; age <= Selected; age++) place_q[age] <= place_q[age-1];
    if (clear_i) begin
      entry_q <= '0;
      for (int age = 2; age <= Selected; age++) token_q[age] <= '0;
      for (int age = Entry + 1; age <= Selected; age++) place_q[age] <= '0;
    end
  end

  // The search.
  lanes_t [Chunks-1:0] unused_q;
  lanes_t pivot_lane, spent_lane_q, searchable_q;
  logic [Chunks-1:0] spends_q;
  place_t pivot_place_q;
  element_t pivot_q;
  column_t pivot_column_q;
  logic searched_q;

  assign pivot_lane = lanes_t'(pivot_place_q.found) << pivot_place_q.lane;

  always_ff @(posedge clk_i) begin
    searched_q <= landed.search && landed.chunk == system_q.last_chunk;
    if (landed.search && (landed.chunk == 0 || !pivot_place_q.found)) begin
      pivot_place_q <= '{found: selection_i.found, chunk: landed.chunk, lane: selection_i.lane};
      pivot_q <= selection_i.value;
      pivot_column_q <= landed.column;
    end
    if (searched_q && pivot_place_q.found) rank_o <= rank_o + 1'b1;
    if (searched_q && !pivot_place_q.found) free_q <= pivot_column_q;
    if (started_q || clear_i) {rank_o, free_q} <= '0;
    if (clear_i) {searched_q, pivot_place_q, pivot_q, pivot_column_q} <= '0;

    spent_lane_q <= pivot_lane;
    searchable_q <= '0;
    for (int h = 0; h < Chunks; h++) begin
      spends_q[h] <= searched_q && pivot_place_q.chunk == chunk_t'(h);
      if (spends_q[h]) unused_q[h] <= unused_q[h] & ~spent_lane_q;
      if (started_q) begin
        unused_q[h] <= system_q.last_chunk == chunk_t'(h) ? system_q.last_rows : system_q.rows;
      end
      if (token_q[Candidates-1].search && token_q[Candidates-1].chunk == chunk_t'(h)) begin
        searchable_q <= unused_q[h];
      end
    end
    if (clear_i) unused_q <= '0;

    candidates_o <= searchable_q | lanes_t'(place_q[Candidates].found) << place_q[Candidates].lane;
    if (token_q[Candidates].pick && token_q[Candidates].chunk == pivot_place_q.chunk) begin
      candidates_o <= pivot_lane;
    end
  end

  // In place, the pivot's column c must become e - (c - e) / p, where e is 1 in the pivot's row.
  // The usual update gives that, if the table says that the pivot row had p + 1 there.
  element_t searched_entry_q;
  logic notes_q;

  always_ff @(posedge clk_i) begin
    notes_q <= searched_q && !clear_i;
    searched_entry_q <= inverts ? pivot_q + One : element_t'(pivot_place_q);
    table_write_q <= clear_i || notes_q || (landed.pick && landed.chunk == pivot_place_q.chunk);
    table_write_address_q <= clear_i ? sweep_q : notes_q ? pivot_column_q : landed.column;
    table_data_q <= clear_i ? '0 : notes_q ? searched_entry_q : selection_i.value;
    sweep_q <= clear_i ? sweep_q + 1'b1 : '0;

    value_valid_o <= landed.read && !clear_i;
    if (!landed.read) value_o <= '0;
    else if (!place_q[Selected].found) value_o <= ~One;
    else value_o <= landed.negates ? ~selection_i.value : selection_i.value;
  end

  // Stored column j ends as the inverse's column for pivot j's row, and that row as its row j. Two
  // tables undo this. Both map the constant, which lies just beyond the unknowns, to itself.
  if (Inverts) begin : g_inverse
    // The place of column j's pivot, and the column of row r's.
    column_t [1:0] pair_q, words, found_q;
    logic write_q, erases_q;

    always_ff @(posedge clk_i) begin
      write_q  <= clear_i || (inverts && (started_q || searched_q));
      erases_q <= clear_i;
      if (clear_i) pair_q <= {2{sweep_q}};
      else if (started_q) pair_q <= {2{system_q.last_unknown + 1'b1}};
      else pair_q <= {pivot_place_q.chunk, pivot_place_q.lane, pivot_column_q};
      found_q <= words;
    end

    for (genvar i = 0; i < 2; i++) begin : g_table
      pqa_ram #(
          .Width($bits(column_t)),
          .AddressWidth($bits(column_t))
      ) u_table (
          .clk_i,
          .write_i(write_q),
          .write_address_i(pair_q[i]),
          .write_data_i(erases_q ? '0 : pair_q[1-i]),
          .read_address_i(i == 0 ? table_address : token.column),
          .read_data_o(words[i])
      );
    end

    assign {inverse_column, inverse_place} = found_q;
  end else begin : g_no_inverse
    assign {inverse_column, inverse_place} = '0;
  end

  // Each column's factor: its element of the pivot row, over the pivot.
  element_t inverse, scale_q, factor;

  pqa_m31_inverter u_inverter (
      .clk_i,
      .clear_i,
      .start_i(searched_q),
      .x_i(pivot_q),
      .inverse_o(inverse)
  );

  always_ff @(posedge clk_i) begin
    if (clear_i || start_i) scale_q <= '0;
    else if (token_q[Entry-1].rescale) scale_q <= inverse;
  end

  pqa_m31_multiplier u_multiplier (
      .clk_i,
      .a_i(entry_q),
      .b_i(scale_q),
      .product_o(factor)
  );

  // A searched column is captured in one of two banks of held words, and the next pass subtracts
  // multiples of it. With 1 taken from its pivot, the same operation also normalises the pivot row:
  // a - (a / p) * (p - 1) = a / p.
  function automatic held_address_t held_word(chunk_t chunk, logic bank);
    return {chunk, bank} ^ {$bits(held_address_t) {HoldsHigh}};
  endfunction

  array_op_t op_q;
  shelf_t shelf_q;
  cell_t cell_q;
  logic updates_q;

  always_ff @(posedge clk_i) begin
    shelf_q <= system_q.shelf + {1'b0, token_q[Issue-3].chunk | place_q[Issue-3].chunk};
    cell_q <= cell_at(system_q.in_key, shelf_q, token_q[Issue-2].column);
    updates_q <= issuing.update;

    op_q <= '0;
    if (issuing.update || issuing.read) begin
      op_q.add_key  <= system_q.in_key;
      op_q.add_work <= !system_q.in_key;
      op_q.z_cell   <= cell_q;
    end
    if (issuing.update) begin
      op_q.from_held <= 1'b1;
      op_q.held_address <= {SharedWords{held_word(issuing.chunk, !issuing.bank)}};
      op_q.write_key <= system_q.in_key;
      op_q.write_work <= !system_q.in_key;
      op_q.everywhere <= 1'b1;
      op_q.target <= cell_q;
    end
    if (issuing.search) begin
      op_q.capture <= 1'b1;
      op_q.nonzero_only <= 1'b1;
      op_q.store_address <= held_word(issuing.chunk, issuing.bank);
    end
    if (issuing.patch) begin
      op_q.store_side <= 1'b1;
      op_q.store_address <= held_word(pivot_place_q.chunk, issuing.bank);
      op_q.side <= pivot_q - One;
      op_q.lanes <= pivot_lane;
    end
  end

  always_comb begin
    op_o = op_q;
    if (updates_q) op_o.shared = {SharedWords{~factor}};
  end

  pqa_assert one_writer_of_the_table (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!(notes_q && landed.pick))
  );
  pqa_assert takes_only_what_it_can_do (
      .clk_i,
      .rst_i(clear_i),
      .holds_i(!start_i || (32'(system_i.last_chunk) < Chunks &&
               (Inverts || system_i.goal inside {GoalSolutions, GoalKernel})))
  );

endmodule
