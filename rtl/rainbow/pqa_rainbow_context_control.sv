// The state machine of one request. It sees no data but two verdicts, singular_i and matches_i.
// docs/schemes/rainbow/core.md has the state chart.
//
// Every attempt to sign runs all its jobs, whatever its systems are. That empties the stash, and a
// request that may try only once then takes the same time whether or not it succeeds.
module pqa_rainbow_context_control
  import pqa_protocol_pkg::*;
  import pqa_rainbow_pkg::*;
#(
    parameter shape_t Shape = '0
) (
    input logic clk_i,
    input logic clear_i,

    // The request.
    input  logic   start_i,
    input  logic   signs_i,
    input  logic   tries_once_i,
    output logic   free_o,
    output logic   done_o,
    output cause_e cause_o,

    // Its input.
    input  logic    fed_i,  // a pulse, with the last coin of a draw or the last word of a signature
    input  logic    exhausted_i,
    output redraw_t redraw_o,
    output logic    salted_o,

    // Its jobs. Pairs are for the two layers.
    output logic       wants_o,
    output job_e       job_o,
    input  logic       granted_i,
    input  logic       finishes_i,
    input  logic       target_soon_i,
    input  logic       target_valid_i,
    input  logic       matches_i,       // a cycle ago, the sums were the target
    input  logic [1:0] solver_busy_i,
    input  logic [1:0] solver_soon_i,
    input  logic [1:0] solver_done_i,
    input  logic [1:0] singular_i,
    output logic [1:0] solving_o,
    output logic       regular_o,       // both systems of the last attempt had a solution

    // Its signature.
    output logic sending_o,
    input  logic sent_i
);

  typedef enum logic [3:0] {
    StFree,
    StFeed,
    StRun,
    StDrain,
    StDrawRest,
    StSend,
    StSettle,   // the last addend reaches the sums
    StCompare,
    StJudge,
    StDone
  } state_e;

  state_e state_d, state_q;
  redraw_t redraw_d;
  cause_e cause_d;
  job_e next_job;
  logic [1:0] solved_q, singular_q, claims;
  logic signs_q, tries_once_q, may_run;

  assign regular_o = singular_q == '0;

  always_comb begin
    state_d  = state_q;
    cause_d  = cause_o;
    redraw_d = '0;
    case (state_q)
      StFree: if (start_i) state_d = StFeed;
      StFeed: if (fed_i) state_d = StRun;
      StRun:  if (granted_i && job_o inside {JobMix, JobPublic}) state_d = StDrain;
      StDrain: begin
        if (finishes_i && !signs_q) begin
          state_d = StSettle;
        end else if (finishes_i && tries_once_q) begin
          // The cause tells the host which coins to draw again.
          cause_d = singular_q[0] ? CauseDrawLimit : singular_q[1] ? CauseRefused : CauseNone;
          state_d = StSend;
        end else if (finishes_i && exhausted_i) begin
          // The draw that reaches the limit fails, whatever it gives. Only now is it known whether
          // that draw was a salt, or the start of a u.
          redraw_d.rest = singular_q[0];
          state_d = redraw_d.rest ? StDrawRest : StSend;
          cause_d = CauseDrawLimit;
        end else if (finishes_i) begin
          redraw_d.u = singular_q[0];
          redraw_d.salt = singular_q == 2'b10;
          state_d = regular_o ? StSend : StFeed;
        end
      end
      StDrawRest: if (fed_i) state_d = StSend;
      StSend: if (sent_i) state_d = StDone;
      StSettle: state_d = StCompare;
      StCompare: if (target_valid_i) state_d = StJudge;
      StJudge: begin
        cause_d = matches_i ? CauseNone : CauseRefused;
        state_d = StDone;
      end
      default: ;
    endcase
    if (clear_i) begin
      state_d  = StFree;
      cause_d  = CauseNone;
      redraw_d = '0;
    end
  end

  // Each wait ends early by as much as the job's first use of what it waits for is late.
  always_comb begin
    case (job_o)
      JobInvert: may_run = !solver_busy_i[0];
      JobFirst:  may_run = target_soon_i && !solver_busy_i[0];
      JobApply:  may_run = target_soon_i && solved_q[0];
      JobB5:     may_run = solved_q[0];
      JobSecond: may_run = !solver_busy_i[1];
      JobMix:    may_run = solved_q[1];
      default:   may_run = 1'b1;
    endcase
  end

  assign claims = granted_i ? {job_o == JobSecond, job_o inside {JobInvert, JobFirst}} : '0;

  always_comb begin
    next_job = JobPublic;
    for (int job = 0; job < Jobs - 1; job++) begin
      if (job_o == job_e'(job)) next_job = job_from(Shape, job + 1);
    end
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    cause_o <= cause_d;
    redraw_o <= redraw_d;
    free_o <= state_d == StFree;
    sending_o <= state_d == StSend;
    done_o <= state_d == StDone;
    salted_o <= !(state_d inside {StFree, StFeed, StDrawRest});

    if (clear_i) begin
      {signs_q, tries_once_q, solving_o, solved_q, singular_q, wants_o} <= '0;
      job_o <= job_from(Shape, 0);
    end else begin
      if (start_i) begin
        signs_q <= signs_i;
        tries_once_q <= tries_once_i;
      end

      wants_o <= state_q == StRun && may_run && !granted_i;
      if (state_q == StFeed) job_o <= signs_q ? job_from(Shape, 0) : JobPublic;
      else if (granted_i) job_o <= next_job;

      solving_o <= claims | (solving_o & ~solver_done_i);
      solved_q  <= state_q == StRun ? solved_q | (solving_o & solver_soon_i) : '0;
      for (int layer = 0; layer < 2; layer++) begin
        if (solving_o[layer] && solver_done_i[layer]) singular_q[layer] <= singular_i[layer];
      end
    end
  end

endmodule
