// One thread's fetched code, and whether its first instruction can issue.
//
// The assembler has spaced dependent instructions with pauses, so there is no scoreboard. An
// instruction waits only for something outside the lanes: input, a turn, or a unit's result.
// Waiting can only widen the gaps that the assembler left, which is always safe.
module pqa_engine_queue
  import pqa_isa_pkg::*;
  import pqa_engine_pkg::*;
#(
    parameter thread_t     Thread = '0,
    parameter int unsigned Depth  = 16
) (
    input logic clk_i,
    input logic flush_i,

    input logic  push_i,
    input code_t code_i,
    input logic  last_i,
    input logic  running_i,

    input logic [4:0] input_level_i,
    input ready_t     ready_i,
    input turns_t     blocked_i,
    input logic       dirty_i,        // the last request's working memory is not yet erased

    input  logic    owns_i,
    output issued_t head_o,
    output logic    due_o,     // no pause holds the head back
    output logic    issue_o,
    output logic    yields_o,  // if due_o: the thread has nothing to issue in the next cycle
    output logic    wants_o,   // it could issue in the next cycle, if it became the owner
    output logic    urgent_o   // and other requests may be waiting for that instruction
);

  // With fewer words than this in hand, a new owner would starve in the middle of a sum.
  localparam int unsigned Stock = 4;

  code_t code;
  move_t move;
  logic [$clog2(Depth):0] level;
  logic [$bits(code.pause)-1:0] pause_q;
  logic valid, rested_q, granted_q, starved_q, lacks_input, unit_ready, grantable, wants;

  pqa_fifo #(
      .Width($bits({last_i, code_i})),
      .Depth(Depth)
  ) u_fifo (
      .clk_i,
      .rst_i  (flush_i),
      .clear_i(1'b0),
      .push_i,
      .data_i ({last_i, code_i}),
      .level_o(level),
      .data_o ({head_o.last, code}),
      .valid_o(valid),
      .ready_i(issue_o)
  );

  assign move = code.a;
  assign head_o.code = code;
  assign head_o.thread = Thread;

  always_comb begin
    unique case (source_e'(move.port))
      SourceQuotient: unit_ready = ready_i.quotient;
      SourcePower: unit_ready = ready_i.power;
      SourceMessageDigest: unit_ready = ready_i.short_digest[Thread[0]] || ready_i.long_digest;
      SourceSecretDigest: unit_ready = ready_i.short_digest[move.index[0]];
      default: unit_ready = ready_i.inverse[move.index[OwnInverterBit] && Thread[0]];
    endcase
  end

  // Written out, since `<` would become a carry chain, which is slower for so few bits.
  function automatic logic is_less(logic [4:0] x, logic [4:0] y);
    logic less = 1'b0;
    for (int i = 0; i < 5; i++) less = x[i] == y[i] ? less : y[i];
    return less;
  endfunction

  logic [3:0] blocked;
  logic unused_lane;

  assign blocked = {blocked_i, 1'b0};
  assign unused_lane = ^move.lane;
  assign grantable = !blocked[code.turn] && (unit_ready || !gets(code.op));
  assign lacks_input = code.op == OpTake && is_less(input_level_i, 5'(move.index));
  assign due_o = valid && rested_q;
  assign issue_o = owns_i && due_o && (!code.waits || granted_q) && !lacks_input;
  assign yields_o = code.pause != 0 || head_o.last || (code.waits && !granted_q) || starved_q;
  assign wants = valid && !owns_i && pause_q <= 2 && !dirty_i && (!code.waits || grantable) &&
      !lacks_input && (32'(level) >= Stock || !running_i);

  always_ff @(posedge clk_i) begin
    granted_q <= valid && grantable && !issue_o;
    starved_q <= lacks_input;
    wants_o   <= wants;
    urgent_o  <= wants && !multiplies(code.op);
    rested_q  <= issue_o ? code.pause == 0 : pause_q <= 1 && !dirty_i;
    if (flush_i) pause_q <= '0;
    else if (issue_o) pause_q <= code.pause;
    else if (pause_q != 0) pause_q <= pause_q - 1'b1;
  end

  pqa_assert u_never_overflows (.clk_i, .rst_i(flush_i), .holds_i(!push_i || 32'(level) < Depth));

endmodule
