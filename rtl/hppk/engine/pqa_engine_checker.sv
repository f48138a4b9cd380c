// Turns the two check instructions into a failure, or into the decision to draw again.
//
// A rejected draw fails a single attempt at once, and a whole request after DrawLimit rejections in
// a row. A step may try two draws together, the first in lane 0. The count then starts again when
// the first has passed.
module pqa_engine_checker
  import pqa_isa_pkg::*;
  import pqa_protocol_pkg::*;
#(
    parameter int unsigned Limit = DrawLimit
) (
    input logic clk_i,
    input logic restart_i,     // between requests
    input logic tries_once_i,

    input logic             check_i,
    input logic             is_draw_i,
    input cause_e           cause_i,
    input logic [Lanes-1:0] lanes_i,
    input logic [Lanes-1:0] flags_i,

    output logic   fails_o,
    output cause_e cause_o,

    // A cycle later.
    output logic decided_o,
    output logic rejected_o,
    output logic exhausted_o  // until restart_i
);

  logic [$clog2(Limit)-1:0] rejections_q;
  logic last_chance_q, second_draw_q, moves_on_q, wrong, redraws, moves_on, exhausts;

  assign wrong = check_i && (lanes_i & ~flags_i) != '0;
  assign redraws = check_i && is_draw_i && !tries_once_i;
  assign moves_on = flags_i[0] && !second_draw_q;
  assign exhausts = redraws && wrong && last_chance_q && !moves_on;
  assign fails_o = redraws ? exhausts : wrong;
  assign cause_o = redraws ? CauseDrawLimit : is_draw_i && flags_i[0] ? CauseRefused : cause_i;

  always_ff @(posedge clk_i) begin
    decided_o     <= redraws;
    rejected_o    <= redraws && wrong;
    moves_on_q    <= redraws && moves_on;
    exhausted_o   <= !restart_i && (exhausted_o || exhausts);
    last_chance_q <= 32'(rejections_q) == Limit - 1;
    if (restart_i || (decided_o && !rejected_o)) begin
      rejections_q  <= '0;
      second_draw_q <= 1'b0;
    end else if (decided_o) begin
      rejections_q  <= moves_on_q ? 1 : rejections_q + 1'b1;
      second_draw_q <= second_draw_q || moves_on_q;
    end
  end

endmodule
