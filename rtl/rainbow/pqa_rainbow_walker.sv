// Walks the passes of pqa_rainbow_pkg, one place a step, with no pause between passes.
//
// Loading visits each vector, in the order of the key's bytes: a row at a time. An operation visits
// each word: a group of rows at a time, so its addresses simply count. Nothing here is secret.
module pqa_rainbow_walker
  import pqa_rainbow_pkg::*;
#(
    parameter shape_t Shape = '0
) (
    input logic clk_i,

    input logic  loading_i,
    input logic  rewind_i,  // go to the start of first_i
    input pass_e first_i,
    input logic  step_i,

    output address_t address_o,
    output lane_t    lane_o,
    output logic     is_tail_o,    // this vector holds only the last v - o elements of a column
    output step_t    step_o,
    output logic     ends_pass_o,
    output logic     ends_key_o,
    output then_e    then_o
);

  pass_t [Passes-1:0] plan;

  for (genvar i = 0; i < Passes; i++) begin : g_plan
    localparam pass_t Pass = describe(Shape, i);
    assign plan[i] = Pass;
  end

  // verilator lint_off UNUSEDSIGNAL
  pass_t pass_q;  // its base and first column are needed only on entry
  // verilator lint_on UNUSEDSIGNAL
  pass_t entered;
  pass_e index_q, index_d;
  address_t row_address_q, next_row_address;
  slot_t column_q, row_column_q, next_row_column;
  group_t group_q;
  logic half_q, ends_column, ends_row, ends_group, in_first_group, in_last_group, by_column;

  assign index_d = rewind_i ? first_i : loading_i ? pass_q.next_stored : pass_e'(index_q + 1'b1);

  always_comb begin
    entered = '0;
    for (int i = 0; i < Passes; i++) if (index_d == pass_e'(i)) entered = plan[i];
  end

  assign in_first_group = group_q == pass_q.first_group;
  assign in_last_group = group_q == pass_q.last_group;
  assign ends_column = half_q || !pass_q.both_halves;
  assign ends_row = ends_column && column_q == pass_q.last_column;
  assign ends_group = !loading_i || lane_o == lane_t'(Shape.lanes - 1);
  assign ends_pass_o = ends_row && in_last_group && (!loading_i || lane_o == pass_q.last_lane);
  assign ends_key_o = ends_pass_o && pass_q.next_stored == index_q;
  assign then_o = pass_q.then;
  // Of that sink's columns only the tail's is odd. Testing one bit keeps the gearbox's loop short.
  assign is_tail_o = pass_q.sink == SinkVariables && column_q[0] == 1'(ColumnOfTail);

  // Each row of a triangle starts one column later than the row before.
  always_comb begin
    next_row_column  = row_column_q;
    next_row_address = row_address_q;
    if (pass_q.triangle) begin
      next_row_column += loading_i ? slot_t'(1) : slot_t'(Shape.lanes);
      next_row_address += pass_q.both_halves ? address_t'(2) : address_t'(1);
    end
    if (ends_group) next_row_address = address_o + 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (rewind_i || step_i && ends_pass_o) begin
      index_q <= index_d;
      pass_q <= entered;
      {address_o, row_address_q} <= {2{entered.base}};
      {column_q, row_column_q} <= {2{entered.first_column}};
      group_q <= entered.first_group;
      lane_o <= '0;
      half_q <= entered.half;
    end else if (step_i) begin
      half_q <= half_q ^ pass_q.both_halves;
      if (ends_row) begin
        {address_o, row_address_q} <= {2{next_row_address}};
        {column_q, row_column_q} <= {2{next_row_column}};
        group_q <= group_q + group_t'(ends_group);
        lane_o <= ends_group ? '0 : lane_o + 1'b1;
      end else begin
        address_o <= address_o + 1'b1;
        column_q  <= column_q + slot_t'(ends_column);
      end
    end
  end

  assign by_column = pass_q.sink inside {SinkStash, SinkSolver};

  always_comb begin
    step_o.group = group_q;
    step_o.column = column_q;
    step_o.half = half_q;
    step_o.unweighted = pass_q.unweighted;
    step_o.reads_stash = in_first_group ? pass_q.resumes : by_column;
    step_o.to_solver = pass_q.sink == SinkSolver && in_last_group;
    step_o.to_stash = by_column && !step_o.to_solver;
    step_o.writes_stash = step_o.reads_stash || step_o.to_stash;
    step_o.to_sum = pass_q.sink == SinkSum;
    step_o.to_variables = pass_q.sink == SinkVariables;
    step_o.solves = ends_pass_o && pass_q.solves;
    step_o.finishes = ends_pass_o && pass_q.then == ThenFinish;
  end

endmodule
