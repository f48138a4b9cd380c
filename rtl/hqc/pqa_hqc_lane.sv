// One link of the multiplier's chain. It holds its share of the sparse operand's positions, and in
// each step adds one window of X^p times a dense operand to the sum that passes through it.
//
// Coefficient i of that product is coefficient (i - p) mod n of the operand, whose copy is extended
// cyclically, so a window is 224 consecutive bits. Everything that enters leaves for the next lane
// a cycle later, so no wire is longer than from one lane to its neighbour. The positions are
// secret.
module pqa_hqc_lane
  import pqa_hqc_pkg::*;
  import pqa_hqc_lane_pkg::*;
#(
    parameter int unsigned Index = 0,
    parameter int unsigned SlotWidth = 4
) (
    input logic clk_i,

    input  set_t   set_i,
    input  fill_t  fill_i,
    input  entry_t entry_i,
    input  step_t  step_i,
    output set_t   set_o,
    output fill_t  fill_o,
    output entry_t entry_o,
    output step_t  step_o,

    input  window_t sum_i,  // LaneLatency - 1 cycles after step_i
    output window_t sum_o
);

  typedef struct packed {
    logic      used;
    position_t position;
  } item_t;

  (* ram_style = "distributed" *) item_t list_q[2**SlotWidth];
  item_t item_q;
  position_t n, origin_q, offset_q;
  logic [16:0] difference_q;  // signed
  logic steps_q;
  logic [1:0] adds_q;
  logic [2:0] operand_q;
  window_t window;

  assign n = position_t'(for_set(set_o, RingBits));

  always_ff @(posedge clk_i) begin
    set_o   <= set_i;
    fill_o  <= fill_i;
    entry_o <= entry_i;
    step_o  <= step_i;
  end

  always_ff @(posedge clk_i) begin
    if (entry_o.erases || (entry_o.stores && entry_o.lane == lane_t'(Index))) begin
      list_q[SlotWidth'(entry_o.slot)] <= '{used: entry_o.stores, position: entry_o.position};
    end
  end

  always_ff @(posedge clk_i) begin
    item_q <= list_q[SlotWidth'(step_o.slot)];
    origin_q <= step_o.origin;
    steps_q <= step_o.valid;

    difference_q <= 17'(origin_q) - 17'(item_q.position);

    offset_q <= difference_q[15:0] + (difference_q[16] ? n : '0);

    adds_q <= {adds_q[0], steps_q && item_q.used};
    operand_q <= {operand_q[1:0], step_o.operand};
    sum_o <= sum_i ^ window;
  end

  pqa_hqc_window u_window (
      .clk_i,
      .fill_i   (fill_o),
      .valid_i  (adds_q[1]),
      .operand_i(operand_q[2]),
      .offset_i (offset_q),
      .window_o (window)
  );

endmodule
