// The three nested counters of pqa_smes_walker, and the place in the array of row b.
//
// They move on in each cycle with advance_i. busy_o outlasts them until the walk's effects have
// landed: for as long as it takes a selection to reach the scalar memory, if the walk makes any.
module pqa_smes_loops
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  logic  start_i,
    input  walk_t walk_i,
    input  lane_t last_lane_i,
    input  logic  advance_i,
    output logic  running_o,
    output logic  busy_o,

    output walk_t      walk_o,
    output logic [7:0] a_o,
    output logic [7:0] b_o,
    output column_t    c_o,
    output logic       a_ends_o,
    output logic [7:0] turn_o,    // turns so far
    output lane_t      lane_o,
    output chunk_t     chunk_o
);

  localparam int unsigned ShortDrain = 2, LongDrain = ScalarDelay + SelectionDelay;

  logic [4:0] drain_q;
  logic b_ends, c_ends;

  assign b_ends = b_o == walk_o.last_b;
  assign c_ends = c_o == walk_o.last_c;

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      turn_o <= turn_o + 1'b1;
      a_o <= a_ends_o ? '0 : a_o + 1'b1;
      a_ends_o <= a_ends_o ? walk_o.last_a == 0 : a_o + 1'b1 == walk_o.last_a;
    end
    if (advance_i && a_ends_o) begin
      b_o <= b_o + 1'b1;
      lane_o <= lane_o == last_lane_i ? '0 : lane_o + 1'b1;
      if (lane_o == last_lane_i) chunk_o <= chunk_o + 1'b1;
      if (b_ends) begin
        // Monomials are z_c * z_b with c <= b.
        b_o <= walk_o.kind == WalkMonomials ? 8'(c_o) + 1'b1 : '0;
        {lane_o, chunk_o} <= '0;
        c_o <= c_o + 1'b1;
        running_o <= !c_ends;
      end
    end

    if (running_o) begin
      drain_q <= walk_o.kind inside {WalkGet, WalkGather} ? 5'(LongDrain) : 5'(ShortDrain);
    end else if (busy_o) begin
      drain_q <= drain_q - 1'b1;
      busy_o  <= drain_q != 1;
    end

    if (start_i || clear_i) begin
      walk_o <= clear_i ? '0 : walk_i;
      {a_o, b_o, c_o, turn_o, lane_o, chunk_o, drain_q} <= '0;
      a_ends_o <= walk_i.last_a == 0;
      {running_o, busy_o} <= {2{!clear_i}};
    end
  end

endmodule
