// The controller: gives the program's orders in turn, each when the units that it awaits are idle.
//
// An order takes two cycles at least. The program has no branch, and no data reaches this module
// but the two verdicts on a key, which go only to cause_o.
module pqa_hqc_sequencer
  import pqa_protocol_pkg::*;
  import pqa_hqc_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  mode_t mode_i,   // steady from two cycles before the start
    input  logic  start_i,
    output logic  done_o,   // until clear_i

    input  logic   spare_bit_i,
    input  logic   starved_i,
    output cause_e cause_o,

    // The span and the job are valid with a launch. A unit is busy from the cycle after its launch.
    output units_t     launch_o,
    output span_e      span_o,
    output logic [2:0] job_o,
    input  units_t     busy_i
);

  typedef enum logic [1:0] {
    StRest,
    StAwait,
    StLaunch,
    StDone
  } state_e;

  state_e state_d, state_q;
  line_t line_q, first_line;
  order_t order_q, next_order;
  units_t busy_q, implied;

  pqa_hqc_program u_program (
      .clk_i,
      .line_i (line_q),
      .order_o(next_order)
  );

  always_comb begin
    first_line = LoadPublicLine;
    if (mode_i.loads_private) first_line = LoadPrivateLine;
    if (mode_i.generates) first_line = KeygenLine;
    if (mode_i.encapsulates) first_line = EncapsLine;
    if (mode_i.decapsulates) first_line = DecapsLine;

    // What a launch makes busy, which its unit's flag shows only a cycle later.
    implied = launch_o;
    implied.outlet = launch_o.reader;
    implied.first_list = launch_o.hasher;
  end

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StRest: if (start_i) state_d = StAwait;
      StAwait: begin
        if ((busy_q & order_q.awaited) == '0) state_d = order_q.launched == '0 ? StDone : StLaunch;
      end
      StLaunch: state_d = StAwait;
      default: ;
    endcase
    if (clear_i) state_d = StRest;
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    done_o <= state_d == StDone;
    launch_o <= state_d == StLaunch ? order_q.launched : '0;
    // The units lie all over the chip, so their flags get a cycle to come here.
    busy_q <= busy_i | implied;

    if (state_q == StLaunch || (state_q == StRest && start_i)) line_q <= line_q + 1'b1;
    else if (state_q == StRest) line_q <= first_line;
    if (state_q inside {StRest, StLaunch}) order_q <= next_order;

    if (state_q == StRest || clear_i) cause_o <= CauseNone;
    else if (spare_bit_i) cause_o <= CauseKeySpareBit;
    else if (starved_i) cause_o <= CauseDrawLimit;
  end

  assign span_o = order_q.span;
  assign job_o  = order_q.job;

  logic unused_mode;

  assign unused_mode = ^mode_i;

endmodule
