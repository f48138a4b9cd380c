// The queue of fetched code, and the decision to issue its first instruction.
//
// The assembler has spaced dependent instructions with pauses, so there is no scoreboard. An
// instruction waits only for something outside the lanes: input, room for output, or a busy unit.
// Waiting can only widen the gaps that the assembler left, which is always safe.
module pqa_engine_issue
  import pqa_isa_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic flush_i,

    input  logic  fetch_i,
    input  code_t code_i,   // three cycles after fetch_i
    output logic  room_o,
    output logic  empty_o,

    input logic [4:0] input_level_i,
    input logic       output_room_i,
    input logic       inverter_busy_i,
    input logic       divider_busy_i,
    input logic       power_busy_i,
    input logic       digest_valid_i,

    output code_t code_o,
    output logic  issue_o,
    output logic  take_o
);

  localparam int unsigned Depth = 16;
  // Three fetches are on their way here, and room_o takes effect on the fourth.
  localparam int unsigned UnderWay = 4;

  logic [2:0] fetched_q;
  logic [$clog2(Depth):0] level;
  logic [$bits(code_o.pause)-1:0] pause_q;
  logic valid, due, has_input, unit_ready, can_issue;
  move_t move;

  pqa_fifo #(
      .Width($bits(code_t)),
      .Depth(Depth)
  ) u_queue (
      .clk_i,
      .rst_i,
      .clear_i(flush_i),
      .push_i (fetched_q[2]),
      .data_i (code_i),
      .level_o(level),
      .data_o (code_o),
      .valid_o(valid),
      .ready_i(issue_o)
  );

  assign move = code_o.a;
  assign due = valid && pause_q == 0;
  assign has_input = input_level_i >= 5'(move.index);

  always_comb begin
    unique case (source_e'(move.port))
      SourceQuotient: unit_ready = !divider_busy_i;
      SourceDigest:   unit_ready = digest_valid_i;
      SourcePower:    unit_ready = !power_busy_i;
      default:        unit_ready = !inverter_busy_i;
    endcase
    unique case (op_e'(code_o.op))
      OpTake:  can_issue = has_input;
      OpSend:  can_issue = output_room_i;
      OpGet:   can_issue = unit_ready;
      default: can_issue = 1'b1;
    endcase
  end

  assign issue_o = due && can_issue;
  assign take_o = due && code_o.op == OpTake && has_input;
  assign empty_o = !valid && fetched_q == 0;

  logic unused_lane;
  assign unused_lane = ^move.lane;

  always_ff @(posedge clk_i) begin
    room_o <= 32'(level) < Depth - UnderWay;
    if (rst_i || flush_i) begin
      fetched_q <= '0;
      pause_q   <= '0;
    end else begin
      fetched_q <= {fetched_q[1:0], fetch_i};
      if (issue_o) pause_q <= code_o.pause;
      else if (pause_q != 0) pause_q <= pause_q - 1'b1;
    end
  end

endmodule
