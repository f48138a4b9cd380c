// The state machine of the youngest request, from its instruction word to its status or the queue.
//
// Whatever concerns the whole core waits for alone_i: the outlet, a cancel for a fault in the
// framing, and the start of a request that runs alone. Without a queue alone_i is always high.
module pqa_shell_control
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
#(
    parameter bit Duplex = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    input  logic abort_i,
    input  logic zeroise_i,
    output logic busy_o,

    // The request.
    input logic    offered_i,   // pdi has a word
    input cause_e  refusal_i,
    // verilator lint_off UNUSEDSIGNAL
    input traits_t traits_i,
    // verilator lint_on UNUSEDSIGNAL
    input logic    verified_i,  // its input has ended, and was well formed
    input cause_e  fault_i,     // or why it was not
    input logic    fed_i,       // and the core has taken all of it, and all its coins
    input logic    drained_i,   // the ports owe it no more words

    // The core.
    input  logic   room_i,
    output logic   start_o,
    output logic   clear_o,
    output logic   cancel_o,
    output logic   zeroise_o,
    input  logic   wiping_i,
    input  logic   done_i,
    input  cause_e cause_i,

    // The input ports.
    output logic idle_o,
    output logic idle_next_o,
    output logic start_next_o,
    output logic run_o,
    output logic run_next_o,
    output logic discard_o,

    // The queue.
    input  logic alone_i,            // every earlier request's status has been taken
    input  logic queue_room_i,
    input  logic queue_busy_next_i,
    output logic hand_over_o,

    // The outlet and the status.
    output logic   owes_o,        // there is a request
    output logic   started_o,     // it has started the core
    output logic   retires_o,     // and the core has finished it
    output logic   sends_next_o,  // its results may pass in the next cycle
    output logic   reports_o,     // its status is pushed as soon as the outlet is empty
    output cause_e cause_o,
    input  logic   outlet_empty_i,
    input  logic   status_taken_i,
    output logic   succeeded_o
);

  typedef enum logic [2:0] {
    StWipe,    // after reset, abort, zeroise or a failed load: wait until the core is clean
    StIdle,
    StDecode,  // the core and the decoder look the instruction up
    StSettle,  // only with Duplex: room_i follows the command
    StCheck,   // and wait for room, or to be alone
    StRun,
    StFinish,  // drain the input, and wait for the output to leave and for any wipe
    StStatus
  } state_e;

  state_e state_d, state_q;
  cause_e cause_d;
  logic cancel_d, zeroise_d, sends_q;
  logic stop, wiping, clean, settled, accepted, needs_core, waits, finished, status_push;
  logic faulted, load_failed;

  assign stop = abort_i || zeroise_i;
  // wiping_i rises only in the cycle after a pulse.
  assign clean = !(wiping || cancel_o || zeroise_o);
  assign settled = drained_i && clean && alone_i;
  assign status_push = reports_o && outlet_empty_i;

  assign accepted = refusal_i == CauseNone;
  assign needs_core = accepted && !traits_i.zeroises && !traits_i.identifies;
  assign waits = (traits_i.runs_alone && !alone_i) || (Duplex && needs_core && !room_i);
  // With Duplex, sends_q rises only once the input is verified.
  assign finished = sends_q && (Duplex || verified_i) && done_i;
  assign faulted = alone_i && fault_i != CauseNone;
  assign load_failed = Duplex && traits_i.fills_a_slot && cause_o != CauseNone;
  assign hand_over_o = run_o && traits_i.overlaps && fed_i && queue_room_i;
  assign succeeded_o = state_q == StStatus && status_taken_i && cause_o == CauseNone;

  always_comb begin
    state_d = state_q;
    cause_d = cause_o;
    start_next_o = 1'b0;
    cancel_d = 1'b0;
    zeroise_d = 1'b0;
    unique case (state_q)
      StWipe: begin
        cause_d = CauseNone;
        if (clean) state_d = StIdle;
      end
      StIdle: begin
        cause_d = CauseNone;
        if (offered_i) state_d = StDecode;
      end
      StDecode: state_d = Duplex ? StSettle : StCheck;
      StSettle: state_d = StCheck;
      StCheck: begin
        cause_d = refusal_i;
        if (!waits) begin
          start_next_o = needs_core;
          zeroise_d = accepted && traits_i.zeroises;
          state_d = accepted && !traits_i.zeroises ? StRun : StFinish;
        end
      end
      StRun: begin
        cancel_d = faulted;
        cause_d  = cancel_d ? fault_i : cause_i;
        if (cancel_d || finished) state_d = StFinish;
        if (hand_over_o) state_d = StIdle;
      end
      StFinish: if (status_push) state_d = StStatus;
      StStatus: begin
        // What the core holds of a key that it may not use must not stay in its RAM.
        cancel_d = status_taken_i && load_failed;
        if (status_taken_i) state_d = cancel_d ? StWipe : StIdle;
      end
    endcase
    if (stop) begin
      state_d = StWipe;
      start_next_o = 1'b0;
      zeroise_d = zeroise_i;
      // A wipe under way already does all that a cancel would, and may be doing more.
      cancel_d = !zeroise_i && clean;
    end
  end

  // The ports' ready signals follow from these three. Decoding them from state_d would put three more
  // levels of logic on the shell's longest paths, so each is written from its own causes.
  logic run_begins, run_lasts;

  assign run_begins = state_q == StCheck && !waits && accepted && !traits_i.zeroises;
  assign run_lasts = run_o && !faulted && !finished;
  assign run_next_o = !stop && (run_begins || (run_lasts && !hand_over_o));
  assign idle_next_o = !stop && ((state_q == StWipe && clean) || (idle_o && !offered_i) ||
      hand_over_o || (state_q == StStatus && status_taken_i && !load_failed));
  assign sends_next_o = !Duplex ? run_next_o :
      !stop && alone_i && verified_i && !traits_i.overlaps && (run_begins || run_lasts);
  assign owes_o = !(state_q inside {StWipe, StIdle});

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      state_q <= StWipe;
      cause_o <= CauseNone;
      {busy_o, discard_o} <= '1;
      {idle_o, run_o, sends_q, start_o, clear_o, cancel_o, zeroise_o} <= '0;
    end else begin
      state_q <= state_d;
      cause_o <= cause_d;
      busy_o <= !idle_next_o || queue_busy_next_i;
      discard_o <= !(state_d inside {StDecode, StSettle, StCheck, StRun});
      idle_o <= idle_next_o;
      run_o <= run_next_o;
      sends_q <= sends_next_o;
      start_o <= start_next_o;
      clear_o <= stop || cancel_d || zeroise_d || status_push;
      cancel_o <= cancel_d;
      zeroise_o <= zeroise_d;
    end

    if (!owes_o) started_o <= 1'b0;
    else if (start_o) started_o <= 1'b1;
    if (!owes_o) retires_o <= 1'b0;
    else if (finished && !traits_i.identifies) retires_o <= 1'b1;
  end

  // reports_o enables pdo's 64 data bits. A Duplex core is large, and its wires are long, so there
  // neither that nor wiping_i passes through logic without a register.
  if (Duplex) begin : g_registered
    always_ff @(posedge clk_i) begin
      wiping <= rst_i || wiping_i || cancel_o || zeroise_o;
      reports_o <= !rst_i && state_d == StFinish && settled && !cancel_d && !zeroise_d;
    end
  end else begin : g_direct
    assign wiping = wiping_i;
    assign reports_o = state_q == StFinish && settled;
  end

endmodule
