// The SMES core's controller: it goes through an operation's steps, and keeps the verdict.
//
// A step takes one cycle to fetch its orders, one to start its units, and then waits for some of
// them. The order of steps depends on the opcode and the batch alone. What the data decides is kept
// in three secret bits, which choose addresses and the cause, and never a step.
module pqa_smes_sequencer
  import pqa_protocol_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic clear_i,

    input  logic       start_i,
    input  logic [3:0] opcode_i,
    input  item_t      last_item_i,
    output logic       done_o,
    output cause_e     cause_o,

    output step_e  step_o,
    output item_t  item_o,
    output units_t launch_o,
    input  units_t busy_i,    // high from the cycle after a unit's launch

    input  logic bad_value_i,  // a pulse: an element was not below q, or a square had no root
    input  logic rank_ok_i,
    input  logic tag_ok_i,
    output logic exchanged_o,  // E_1 is singular, so (E_2, C) and (E_1, B) change roles
    output logic plus_o        // the first preimage has the tag
);

  localparam units_t Walker = '{walker: 1'b1, default: 1'b0};
  localparam units_t Eliminator = '{eliminator: 1'b1, default: 1'b0};
  localparam units_t Reader = '{reader: 1'b1, default: 1'b0};
  localparam units_t Streamer = '{streamer: 1'b1, default: 1'b0};
  localparam units_t Wiper = '{wiper: 1'b1, default: 1'b0};

  function automatic units_t launched_by(step_e step);
    case (step)
      StepIdle, StepDone, StepAwaitKey: return '0;
      StepWipeKey, StepWipeBatch, StepWipeWork: return Wiper;
      StepTestFirst, StepSolve, StepFindKernel, StepFindScale: return Eliminator;
      StepHashTag, StepHashSecret, StepHashPlus, StepHashMinus, StepHashChosen: return Reader;
      StepSendTag, StepSendSecrets, StepSendSecret: return Reader;
      StepSendImage: return Reader | Walker;
      StepStreamKey: return Walker | Streamer;
      default: return Walker;
    endcase
  endfunction

  // Hashing overlaps the key stream and the work on the second preimage. Sending overlaps gathering.
  function automatic units_t awaited_by(step_e step);
    case (step)
      StepStreamKey, StepHashPlus: return '0;
      StepHashTag, StepHashSecret, StepSendImage: return Reader;
      StepApplyTMinus: return Walker;
      default: return '1;
    endcase
  endfunction

  typedef enum logic [1:0] {
    StRest,
    StFetch,
    StLaunch,
    StAwait
  } state_e;

  state_e state_d, state_q;
  step_e step_d, next_step;
  units_t awaited_q;
  logic ends_step, ends_item, is_last_item, failed_q, decapsulates_q;

  assign ends_step = state_q == StAwait && (busy_i & awaited_q) == '0;
  assign ends_item = step_o inside {StepHashSecret, StepSendTag};
  assign is_last_item = item_o == last_item_i;

  always_comb begin
    next_step = step_e'(step_o + 1'b1);
    if (step_o inside {StepLoadT, StepWipeBatch, StepWipeWork}) next_step = StepDone;
    if (step_o == StepHashSecret && !is_last_item) next_step = StepHashTag;
    if (step_o == StepSendTag && !is_last_item) next_step = StepSendImage;
  end

  always_comb begin
    state_d = state_q;
    step_d  = step_o;
    unique case (state_q)
      StRest: begin
        if (start_i) begin
          state_d = StFetch;
          step_d = opcode_i == OpcodeEncaps ? StepReadCoins :
                   opcode_i == OpcodeDecaps ? StepReadCiphertext : StepWipeKey;
        end
      end
      StFetch:  state_d = step_o == StepDone ? StRest : StLaunch;
      StLaunch: state_d = StAwait;
      StAwait:  if (ends_step) {state_d, step_d} = {StFetch, next_step};
    endcase
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    step_o <= step_d;
    launch_o <= state_q == StFetch ? launched_by(step_o) : '0;
    awaited_q <= awaited_by(step_o);
    done_o <= step_o == StepDone;
    if (start_i) decapsulates_q <= opcode_i == OpcodeDecaps;

    if (ends_step && ends_item) item_o <= is_last_item ? '0 : item_o + 1'b1;
    if (ends_step && step_o == StepTestFirst) exchanged_o <= !rank_ok_i;
    if (ends_step && step_o == StepGetMinus) plus_o <= tag_ok_i;
    if (bad_value_i && step_o != StepIdle) failed_q <= 1'b1;
    if (ends_step && step_o inside {StepSolve, StepFindKernel, StepFindScale} && !rank_ok_i) begin
      failed_q <= 1'b1;
    end
    if (ends_step && step_o == StepHashMinus && !plus_o && !tag_ok_i) failed_q <= 1'b1;

    if (rst_i || clear_i) begin
      state_q <= StRest;
      step_o  <= StepIdle;
      {launch_o, done_o, decapsulates_q, item_o, exchanged_o, plus_o, failed_q} <= '0;
    end
  end

  assign cause_o = !failed_q ? CauseNone : decapsulates_q ? CauseRefused : CauseKeyElement;

endmodule
