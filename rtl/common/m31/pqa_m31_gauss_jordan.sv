// Gauss-Jordan elimination over GF(2^31 - 1), on a matrix in the work memory of a pqa_m31_array.
//
// A column's pivot is its first nonzero entry in a row that has had none. Rows never move: a table
// keeps each pivot's place. A column with no pivot is free, and its step runs with a factor of 0.
// So the time depends on the system's shape alone.
//
// Pass k applies pivot k - 1 to columns k and above, in every row, a chunk a cycle. Column k comes
// first and is searched as it leaves the lanes, so pivot k is inverted during the rest of the pass,
// and its row is picked from the other columns as they go by. Pass 0 only searches and picks.
//
// Then the answer comes out on value_o, in canonical elements, one for each unknown in turn:
// - with `kernel`, the vector that is -1 at the last free column. If the rank is one short of the
//   unknowns, it spans the kernel;
// - otherwise the solution for each right-hand side, which is right if no column is free.
//
// It overwrites the matrix and held words 0 to 7. All data, the rank and the pivots' places are
// secret: hold clear_i for 128 cycles to wipe those that are kept here. One cycle stops the unit.
module pqa_m31_gauss_jordan
  import pqa_m31_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  logic    start_i,
    input  system_t system_i,  // steady from start_i until busy_o falls
    output logic    busy_o,

    output column_t  rank_o,
    output element_t value_o,
    output logic     value_valid_o,

    output array_op_t  op_o,
    output lanes_t     candidates_o,
    input  selection_t selection_i
);

  // Ages of a token: its table entry is in entry_q, its operation is on op_o, and its selection is
  // on selection_i.
  localparam int unsigned Entry = 2;
  localparam int unsigned Issue = Entry + MultiplierLatency;
  localparam int unsigned Candidates = Issue + CandidateDelay - 1;
  localparam int unsigned Selected = Issue + SelectionDelay;

  typedef struct packed {
    logic   found;
    chunk_t chunk;
    lane_t  lane;
  } place_t;

  pass_token_t token;
  // verilator lint_off UNUSEDSIGNAL
  pass_token_t token_q[1:Selected], issued, landed;
  place_t place_q[Entry+1:Selected];  // for a read, where its unknown's pivot is
  // verilator lint_on UNUSEDSIGNAL
  column_t table_address, free_q;

  assign issued = token_q[Issue];
  assign landed = token_q[Selected];

  pqa_m31_pass_counter #(
      // The pivot's place is known at age Selected + 1, and the next column needs it at Candidates.
      .PickDistance(Selected + 1 - Candidates),
      // Its inverse is ready InverterLatency later, and the next pass needs it at age 1.
      .PassDistance(Selected + InverterLatency),
      .ReadDistance(Selected + 2)
  ) u_counter (
      .clk_i,
      .clear_i,
      .start_i,
      .last_chunk_i(system_i.last_chunk),
      .last_column_i(system_i.last_column),
      .last_unknown_i(system_i.last_unknown),
      .kernel_i(system_i.kernel),
      .busy_o,
      .token_o(token),
      .entry_o(table_address)
  );

  // Entry j of the table is the pivot row's element in column j until column j has been searched,
  // and then the place of its own pivot.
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

  always_ff @(posedge clk_i) begin
    entry_q <= table_word;
    token_q[1] <= token;
    if (token.read && system_i.kernel) token_q[1].column <= free_q;
    for (int age = 2; age <= Selected; age++) token_q[age] <= token_q[age-1];
    place_q[Entry+1] <= token_q[Entry].read ? place_t'(entry_q) : '0;
    for (int age = Entry + 2; age <= Selected; age++) place_q[age] <= place_q[age-1];
    if (clear_i) begin
      for (int age = 1; age <= Selected; age++) token_q[age] <= '0;
      for (int age = Entry + 1; age <= Selected; age++) place_q[age] <= '0;
    end
  end

  // The search.
  lanes_t [MaxChunks-1:0] unused_q;
  place_t pivot_place_q;
  element_t pivot_q;
  column_t pivot_column_q;
  logic searched_q, pivot_bank_q;

  always_ff @(posedge clk_i) begin
    searched_q <= landed.search && landed.chunk == system_i.last_chunk;
    if (landed.search && (landed.chunk == 0 || !pivot_place_q.found)) begin
      pivot_place_q <= '{found: selection_i.found, chunk: landed.chunk, lane: selection_i.lane};
      pivot_q <= selection_i.value;
      pivot_column_q <= landed.column;
      pivot_bank_q <= landed.bank;
    end
    if (searched_q && pivot_place_q.found) begin
      unused_q[pivot_place_q.chunk][pivot_place_q.lane] <= 1'b0;
      rank_o <= rank_o + 1'b1;
    end
    if (searched_q && !pivot_place_q.found) free_q <= pivot_column_q;
    if (start_i) {unused_q, rank_o, free_q} <= {system_i.rows, column_t'(0), column_t'(0)};
    if (clear_i) begin
      {searched_q, pivot_place_q, pivot_q, pivot_column_q, pivot_bank_q} <= '0;
      {unused_q, rank_o, free_q} <= '0;
    end
  end

  lanes_t pivot_lane;

  assign pivot_lane = lanes_t'(pivot_place_q.found) << pivot_place_q.lane;

  always_ff @(posedge clk_i) begin
    candidates_o <= lanes_t'(place_q[Candidates].found) << place_q[Candidates].lane;
    if (token_q[Candidates].search) candidates_o <= unused_q[token_q[Candidates].chunk];
    if (token_q[Candidates].pick && token_q[Candidates].chunk == pivot_place_q.chunk) begin
      candidates_o <= pivot_lane;
    end
  end

  always_ff @(posedge clk_i) begin
    table_write_q <= clear_i || searched_q || (landed.pick && selection_i.found);
    table_write_address_q <= clear_i ? sweep_q : searched_q ? pivot_column_q : landed.column;
    table_data_q <= clear_i ? '0 : searched_q ? element_t'(pivot_place_q) : selection_i.value;
    sweep_q <= clear_i ? sweep_q + 1'b1 : '0;

    value_valid_o <= landed.read && !clear_i;
    value_o <= !landed.read ? '0 : place_q[Selected].found ? selection_i.value : ~One;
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
    else if (token_q[1].rescale) scale_q <= inverse;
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
  array_op_t patch_q, update;

  always_ff @(posedge clk_i) begin
    patch_q <= '0;
    if (searched_q && !clear_i) begin
      patch_q.store_side <= 1'b1;
      patch_q.store_address <= held_address_t'({pivot_bank_q, pivot_place_q.chunk});
      patch_q.side <= pivot_q - One;
      patch_q.lanes <= pivot_lane;
    end
  end

  always_comb begin
    update = '0;
    update.add_work = issued.update || issued.read;
    update.work_address = '{column: issued.column, chunk: issued.chunk | place_q[Issue].chunk};
    update.write_all = issued.update;
    update.capture = issued.search;
    update.nonzero_only = issued.search;
    if (issued.update) begin
      update.shared = {SharedWords{~factor}};
      update.held_address = {2{held_address_t'({!issued.bank, issued.chunk})}};
    end
    if (issued.search) update.store_address = held_address_t'({issued.bank, issued.chunk});
  end

  assign op_o = update | patch_q;

endmodule
