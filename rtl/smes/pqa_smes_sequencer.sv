// The SMES core's controller: it goes through an operation's steps, and keeps the verdicts.
//
// A step takes one cycle to fetch its tasks, one to start its units, and then waits for some of
// them. A decapsulation has a first part, which builds a linear system, and a last part, which
// follows the solver. While the solver works, the controller does the last part of the request
// before, and the first part of the one after. Every other operation runs alone.
//
// The order of steps depends on the requests, on when their ciphertexts arrive, and on which draws
// of a key are singular. What other data decides is kept in secret bits, which choose addresses and
// the cause, and never a step.
module pqa_smes_sequencer
  import pqa_protocol_pkg::*;
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  logic [3:0] opcode_i,
    output logic       room_o,
    input  logic       start_i,
    input  logic [6:0] n_i,
    input  item_t      last_item_i,
    input  logic       sending_i,    // a result word has yet to leave the core
    output logic       done_o,
    output cause_e     cause_o,
    input  logic       retire_i,

    // The ciphertext loader.
    input  logic loader_busy_i,
    input  logic loader_full_i,
    input  logic bad_ciphertext_i,
    output logic loader_open_o,
    output logic loader_release_o,

    output progress_t progress_o,
    output units_t    launch_o,
    output logic      answers_o,   // a Gauss-Jordan unit is launched for its answer
    input  units_t    busy_i,      // high from the cycle after a unit's launch

    input logic bad_value_i,  // a pulse: an element was not below q, or a square had no root
    input logic eliminator_rank_ok_i,
    input logic solver_rank_ok_i,
    input logic tag_ok_i
);

  localparam units_t Loops = '{loops: 1'b1, default: 1'b0};
  localparam units_t Eliminator = '{eliminator: 1'b1, default: 1'b0};
  localparam units_t Solver = '{solver: 1'b1, default: 1'b0};
  localparam units_t Outputs = '{outputs: 1'b1, default: 1'b0};
  localparam units_t Streamer = '{streamer: 1'b1, default: 1'b0};
  localparam units_t Wiper = '{wiper: 1'b1, default: 1'b0};

  function automatic units_t launched_by(step_e step, logic has_coefficients);
    case (step)
      StepIdle, StepDone, StepAwaitKey, StepAwaitSolver: return '0;
      StepWipeKey, StepWipeBatch, StepWipeItem, StepWipeAll: return Wiper;
      StepTestFirst, StepDivide, StepGetQuotient, StepFindScale, StepGetScale: return Eliminator;
      StepGetKernel, StepStartSolver, StepTestS, StepTestT, StepInvertS, StepInvertT: return Solver;
      StepSendS, StepSendT: return Solver | Outputs;
      StepHashTag, StepHashSecret, StepHashPlus, StepHashMinus, StepHashChosen: return Outputs;
      StepSendTag, StepSendSecrets, StepSendSecret: return Outputs;
      StepSendImage, StepSendLast, StepSendBC: return Loops | Outputs;
      StepCompose: return has_coefficients ? Loops | Outputs : Loops;
      StepStreamKey: return Loops | Streamer;
      default: return Loops;
    endcase
  endfunction

  // Hashing overlaps the key stream, the second preimage and erasing. Sending overlaps gathering.
  function automatic units_t awaited_by(step_e step);
    case (step)
      StepStreamKey, StepHashPlus, StepStartSolver: return '0;
      StepHashTag, StepHashSecret, StepSendImage: return Outputs;
      StepGetMinus, StepEraseScratch, StepEraseWork: return Loops;
      StepAwaitSolver, StepGetKernel, StepTestS, StepTestT, StepInvertS, StepInvertT: return '1;
      StepSendS, StepSendT: return '1;
      default: return ~Solver;
    endcase
  endfunction

  typedef enum logic [1:0] {
    StRest,
    StFetch,
    StLaunch,
    StAwait
  } state_e;

  state_e state_q;
  step_e step, next_step_q, redraw;
  units_t awaited_q;
  cause_e refusal_q;
  logic [$clog2(DrawLimit)-1:0] draws_q;
  logic [1:0] failed_q, exchanged_q;  // by bank
  logic ends_step, is_idle, tests_draw_q, redraws;
  logic decided_q;  // the oldest request's verdict is final
  logic built_q, has_old_q;  // a system waits for the solver; one has left it
  logic has_coefficients_q;  // a monomial's wait to be sent
  // These follow their counters by a cycle, and next_step_q follows them by another. No step is
  // over before that.
  logic is_last_item_q, is_last_of_m_q, is_last_of_n_q, is_last_j_q, ends_chunk_q, is_last_draw_q;

  assign step = progress_o.step;
  assign is_idle = state_q == StRest && step == StepIdle;
  assign ends_step = state_q == StAwait && (busy_i & awaited_q) == '0;
  assign redraws = tests_draw_q && !solver_rank_ok_i;
  // After the last draw the work goes on with what there is, and the shell drops the results.
  assign redraw = is_last_draw_q ? StepGetRowOfBC : step == StepTestS ? StepDrawS : StepDrawT;

  always_ff @(posedge clk_i) begin
    is_last_item_q <= progress_o.item == last_item_i;
    is_last_of_m_q <= progress_o.row == {n_i - 1'b1, 1'b1};
    is_last_of_n_q <= progress_o.row == {1'b0, n_i - 1'b1};
    is_last_j_q <= progress_o.j == column_t'(n_i);
    ends_chunk_q <= progress_o.j[4:0] == '1;
    is_last_draw_q <= 32'(draws_q) == DrawLimit - 1;
    tests_draw_q <= step inside {StepTestS, StepTestT};

    next_step_q <= step_e'(step + 1'b1);
    case (step)
      StepLoadT, StepWipeBatch, StepWipeItem, StepWipeAll: next_step_q <= StepDone;
      StepHashSecret: if (!is_last_item_q) next_step_q <= StepHashTag;
      StepSendTag: if (!is_last_item_q) next_step_q <= StepSendImage;
      StepBuildSystem: if (!progress_o.solving) next_step_q <= StepStartSolver;
      StepGetKernel: if (!built_q) next_step_q <= StepPutKernel;
      StepStartSolver: if (!has_old_q) next_step_q <= StepIdle;
      StepMultiplyByT: if (!is_last_of_m_q) next_step_q <= StepGetRowOfBC;
      StepCompose: begin
        if (!is_last_j_q) next_step_q <= ends_chunk_q ? StepExpandCentral : StepCompose;
        else if (!progress_o.is_constant) next_step_q <= StepGetColumnOfU;
      end
      StepSendS, StepSendBC: if (!is_last_of_m_q) next_step_q <= step;
      StepSendT: if (!is_last_of_n_q) next_step_q <= step;
      default: ;
    endcase
  end

  always_ff @(posedge clk_i) begin
    launch_o <= state_q == StFetch ? launched_by(step, has_coefficients_q) : '0;
    answers_o <= step inside {StepGetQuotient, StepGetKernel, StepGetScale, StepSendS, StepSendT};
    awaited_q <= awaited_by(step);
    loader_open_o <= is_idle;
    loader_release_o <= 1'b0;
    room_o <= !start_i && !loader_busy_i && (opcode_i == OpcodeDecaps ?
        refusal_q == CauseRefused || is_idle : is_idle && !progress_o.solving);

    unique case (state_q)
      StFetch: state_q <= step inside {StepIdle, StepDone} ? StRest : StLaunch;
      StLaunch: state_q <= StAwait;
      StAwait: begin
        if (ends_step) begin
          state_q <= StFetch;
          progress_o.step <= redraws ? redraw : next_step_q;
        end
      end
      StRest: begin
        if (is_idle && loader_full_i) begin
          state_q <= StFetch;
          progress_o.step <= StepApplyS;
          progress_o.bank <= progress_o.young;
          progress_o.exchanged <= 1'b0;
          loader_release_o <= 1'b1;
        end else if (is_idle && progress_o.solving && !busy_i.solver) begin
          state_q <= StFetch;
          progress_o.step <= StepAwaitSolver;
        end else if (start_i && opcode_i != OpcodeDecaps) begin
          state_q <= StFetch;
          progress_o.step <= opcode_i == OpcodeEncaps ? StepReadCoins :
                             opcode_i == OpcodeKeygen ? StepDrawBC : StepWipeKey;
        end
      end
    endcase
    if (start_i) begin
      refusal_q <= opcode_i == OpcodeDecaps ? CauseRefused :
                   opcode_i == OpcodeKeygen ? CauseDrawLimit : CauseKeyElement;
    end

    if (bad_ciphertext_i) failed_q[progress_o.young] <= 1'b1;
    if (bad_value_i && step != StepIdle) failed_q[progress_o.bank] <= 1'b1;

    if (ends_step) begin
      case (step)
        StepHashSecret, StepSendTag: begin
          progress_o.item <= is_last_item_q ? '0 : progress_o.item + 1'b1;
        end
        StepTestFirst: begin
          progress_o.exchanged <= !eliminator_rank_ok_i;
          exchanged_q[progress_o.bank] <= !eliminator_rank_ok_i;
        end
        StepGetQuotient, StepGetScale: if (!eliminator_rank_ok_i) failed_q[progress_o.bank] <= 1'b1;
        StepBuildSystem: built_q <= 1'b1;
        StepAwaitSolver: begin
          progress_o.bank <= !progress_o.young;
          progress_o.exchanged <= exchanged_q[!progress_o.young];
          progress_o.solving <= 1'b0;
          has_old_q <= 1'b1;
        end
        StepGetKernel: if (!solver_rank_ok_i) failed_q[progress_o.bank] <= 1'b1;
        StepStartSolver: begin
          progress_o.young <= !progress_o.young;
          progress_o.solving <= 1'b1;
          built_q <= 1'b0;
        end
        StepEraseHeld: progress_o.plus <= tag_ok_i;
        StepHashMinus: if (!progress_o.plus && !tag_ok_i) failed_q[progress_o.bank] <= 1'b1;
        StepTestS, StepTestT: begin
          draws_q <= redraws ? draws_q + 1'b1 : '0;
          if (redraws && is_last_draw_q) failed_q <= '1;
        end
        StepMultiplyByT, StepSendS, StepSendBC: begin
          progress_o.row <= is_last_of_m_q ? '0 : progress_o.row + 1'b1;
        end
        StepSendT: progress_o.row <= progress_o.row + 1'b1;
        StepGetColumnOfU: progress_o.j <= progress_o.row;
        StepCompose: begin
          progress_o.j <= progress_o.j + 1'b1;
          if (is_last_j_q) progress_o.row <= progress_o.row + 1'b1;
          progress_o.bank <= !progress_o.bank;
          has_coefficients_q <= 1'b1;
        end
        StepSendLast: progress_o.row <= '0;
        default: ;
      endcase
    end
    // Both have settled before the first step that needs them.
    progress_o.squares <= progress_o.j == progress_o.row;
    progress_o.is_constant <= progress_o.row == column_t'(n_i);

    if (step inside {StepDone, StepGatherFirst, StepHashChosen, StepMoveBC}) decided_q <= 1'b1;
    cause_o <= (decided_q || step == StepDone) && failed_q[progress_o.bank] ? refusal_q : CauseNone;
    done_o  <= step == StepDone && !sending_i;

    if (retire_i) begin
      state_q <= StRest;
      progress_o.step <= StepIdle;
      failed_q[progress_o.bank] <= 1'b0;
      if (!progress_o.solving && !loader_busy_i) failed_q <= '0;
      exchanged_q[progress_o.bank] <= 1'b0;
      {progress_o.exchanged, progress_o.plus, progress_o.row, progress_o.j} <= '0;
      {decided_q, has_old_q, has_coefficients_q, done_o} <= '0;
      cause_o <= CauseNone;
    end
    if (clear_i) begin
      state_q <= StRest;
      progress_o <= '0;
      {launch_o, room_o, done_o, loader_open_o, failed_q, exchanged_q, draws_q} <= '0;
      {decided_q, built_q, has_old_q, has_coefficients_q} <= '0;
      cause_o   <= CauseNone;
      refusal_q <= CauseNone;
    end
  end

endmodule
