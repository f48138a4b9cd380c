// The three nested counters of pqa_smes_loop_unit, and the place in the array of row b.
//
// They move on in each cycle with advance_i. busy_o outlasts them for as long as the next step
// could meet a word that is still on its way. Most loops need no such wait, because the next step
// takes their words in the order in which they were made.
module pqa_smes_loop_counter
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  logic  start_i,
    input  loop_t loop_i,
    input  logic  advance_i,
    output logic  running_o,
    output logic  busy_o,

    output loop_t      loop_o,
    output logic [7:0] a_o,
    output logic [7:0] b_o,
    output column_t    c_o,
    output logic       a_begins_o,
    output logic       a_ends_o,
    output logic       b_ends_o,
    output logic [7:0] turn_o,      // turns so far
    output row_t       row_o
);

  // The next step's first turn comes 4 cycles after this wait.
  localparam int unsigned SpreadDrain = FactorDistance - 4;
  localparam int unsigned GatherDrain = ScalarDelay + SelectionDelay;

  logic [4:0] drain_q;
  logic c_ends, ends_chunk;
  logic [7:0] next_b;

  assign ends_chunk = row_o.lane == loop_o.last_lane;
  assign b_ends_o = b_o == loop_o.last_b;
  assign c_ends = c_o == loop_o.last_c;
  // Monomials are z_c * z_b with c <= b.
  assign next_b = !b_ends_o ? b_o + 1'b1 : loop_o.kind == LoopMonomials ? c_o + 1'b1 : '0;

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      turn_o <= turn_o + 1'b1;
      a_o <= a_ends_o ? '0 : a_o + 1'b1;
      a_begins_o <= a_ends_o;
      a_ends_o <= a_ends_o ? loop_o.last_a == 0 : a_o + 1'b1 == loop_o.last_a;
    end
    if (advance_i && a_ends_o) begin
      b_o <= next_b;
      row_o.lane <= ends_chunk ? '0 : row_o.lane + 1'b1;
      if (ends_chunk) row_o.chunk <= row_o.chunk + 1'b1;
      if (b_ends_o) begin
        row_o <= loop_o.first_row;
        c_o <= c_o + 1'b1;
        running_o <= !c_ends;
      end
    end

    if (running_o) begin
      drain_q <= loop_o.kind == LoopSpread ? 5'(SpreadDrain) :
                 loop_o.kind == LoopGather ? 5'(GatherDrain) : 5'd1;
    end else if (busy_o) begin
      drain_q <= drain_q - 1'b1;
      busy_o  <= drain_q != 1;
    end

    if (start_i) begin
      loop_o <= loop_i;
      row_o <= loop_i.first_row;
      a_ends_o <= loop_i.last_a == 0;
      {a_begins_o, running_o, busy_o} <= '1;
    end
    if (start_i || clear_i) {a_o, b_o, c_o, turn_o, drain_q} <= '0;
    if (clear_i) {loop_o, row_o, a_begins_o, a_ends_o, running_o, busy_o} <= '0;
  end

  pqa_assert starts_when_idle (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!(start_i && busy_o))
  );

endmodule
