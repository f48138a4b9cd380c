// The shell's state machine, and the status word with its two counters.
module pqa_shell_control
  import pqa_protocol_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic abort_i,
    input  logic zeroise_i,
    output logic busy_o,

    // The instruction.
    input logic   offered_i,     // pdi has a word
    input cause_e refusal_i,
    input logic   identifies_i,
    input logic   zeroises_i,
    input logic   verified_i,
    input cause_e fault_i,
    input logic   drained_i,

    // The core.
    output logic         start_o,
    output logic         clear_o,
    output logic         cancel_o,
    output logic         zeroise_o,
    input  logic         wiping_i,
    input  logic         done_i,
    input  cause_e       cause_i,
    input  logic   [3:0] coins_used_i,

    // The rest of the shell.
    output logic    idle_next_o,
    output logic    run_o,
    output logic    run_next_o,
    output logic    discard_o,
    input  logic    outlet_empty_i,
    output status_t status_o,
    output logic    status_push_o,
    input  logic    status_taken_i,
    output logic    succeeded_o
);

  typedef enum logic [2:0] {
    StWipe,    // after reset, abort or zeroise: wait until the core is clean
    StIdle,
    StDecode,  // the core and the decoder look the instruction up
    StCheck,
    StRun,
    StFinish,  // drain the input, and wait for the output to leave and for any wipe
    StStatus
  } state_e;

  // The edge that takes the instruction is edge 0. The count during the cycle after it would be
  // pushed at edge 1 and seen on the port at edge 2.
  localparam logic [31:0] FirstCount = 32'd2;

  state_e state_d, state_q;
  cause_e cause_d, cause_q;
  logic start_d, cancel_d, zeroise_d, stop, clean;

  assign stop = abort_i || zeroise_i;
  // wiping_i rises only in the cycle after a pulse.
  assign clean = !(wiping_i || cancel_o || zeroise_o);
  assign status_push_o = state_q == StFinish && drained_i && outlet_empty_i && clean;
  assign succeeded_o = state_q == StStatus && status_taken_i && cause_q == CauseNone;

  always_comb begin
    state_d = state_q;
    cause_d = cause_q;
    {start_d, cancel_d, zeroise_d} = '0;
    unique case (state_q)
      StWipe: begin
        cause_d = CauseNone;
        if (clean) state_d = StIdle;
      end
      StIdle: begin
        cause_d = CauseNone;
        if (offered_i) state_d = StDecode;
      end
      StDecode: state_d = StCheck;
      StCheck: begin
        cause_d   = refusal_i;
        zeroise_d = refusal_i == CauseNone && zeroises_i;
        start_d   = refusal_i == CauseNone && !zeroises_i && !identifies_i;
        state_d   = refusal_i == CauseNone && !zeroises_i ? StRun : StFinish;
      end
      StRun: begin
        cancel_d = fault_i != CauseNone;
        cause_d  = cancel_d ? fault_i : cause_i;
        if (cancel_d || (verified_i && done_i)) state_d = StFinish;
      end
      StFinish: if (status_push_o) state_d = StStatus;
      StStatus: if (status_taken_i) state_d = StIdle;
      default:  state_d = StWipe;
    endcase
    if (stop) begin
      state_d   = StWipe;
      start_d   = 1'b0;
      zeroise_d = zeroise_i;
      // A wipe under way already does all that a cancel would, and may be doing more.
      cancel_d  = !zeroise_i && clean;
    end
  end

  assign idle_next_o = state_d == StIdle;
  assign run_next_o  = state_d == StRun;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      state_q <= StWipe;
      cause_q <= CauseNone;
      {busy_o, discard_o} <= '1;
      {run_o, start_o, clear_o, cancel_o, zeroise_o} <= '0;
    end else begin
      state_q <= state_d;
      cause_q <= cause_d;
      busy_o <= !idle_next_o;
      discard_o <= !(state_d inside {StDecode, StCheck, StRun});
      run_o <= run_next_o;
      start_o <= start_d;
      clear_o <= stop || cancel_d || zeroise_d || status_push_o;
      cancel_o <= cancel_d;
      zeroise_o <= zeroise_d;
    end
  end

  // Both counters stop at their largest value.
  logic [31:0] cycles_q;
  logic [19:0] coin_bytes_q;
  logic [20:0] coin_sum;

  assign coin_sum = 21'(coin_bytes_q) + 21'(coins_used_i);

  always_ff @(posedge clk_i) begin
    if (state_q inside {StWipe, StIdle}) begin
      cycles_q <= FirstCount;
      coin_bytes_q <= '0;
    end else begin
      if (cycles_q != '1) cycles_q <= cycles_q + 1'b1;
      if (run_o) coin_bytes_q <= coin_sum[20] ? '1 : coin_sum[19:0];
    end
  end

  assign status_o = '{
          outcome: cause_q == CauseNone ? OutcomeSuccess : OutcomeFailure,
          cause: cause_q,
          coin_bytes: coin_bytes_q,
          cycles: cycles_q
      };

endmodule
