// One context's state machine, with the coin reader: which verdicts it can give, and when.
module pqa_rainbow_request_checker
  import pqa_protocol_pkg::*;
  import pqa_rainbow_sets_pkg::*;
  import pqa_rainbow_pkg::*;
#(
    parameter shape_t Shape = '0
) (
    input logic clk_i, rst_i, booted,
    input logic [31:0] inputs_i
);

  // Yosys cannot follow a hierarchical name to an enum's value. A wrong copy would fail the proof.
  typedef enum logic [3:0] {
    StFree, StFeed, StRun, StDrain, StDrawRest, StSend, StSettle, StCompare, StJudge, StDone
  } state_e;

  logic [1:0] solver_busy_i, solver_soon_i, solver_done_i, singular_i, solving_o;
  logic offered, signs_i, tries_once_i, granting, finishing, target_soon_i, target_valid_i;
  logic matches_i, sent_i, coin_valid, has_signature;
  logic start_i, exhausted_i, free_o, done_o, wants_o, sending_o, coin_ready, signs, tries_once;
  state_e state;
  cause_e cause_o;
  redraw_t redraw_o;
  coin_t coin;
  job_e job_o;

  assign {solver_busy_i, solver_soon_i, solver_done_i, singular_i, offered, signs_i, tries_once_i,
          granting, finishing, target_soon_i, target_valid_i, matches_i, sent_i, coin_valid,
          has_signature} = 19'(inputs_i);
  assign start_i = offered && free_o;
  assign state = state_e'(u_control.state_q);
  assign {signs, tries_once} = {u_control.signs_q, u_control.tries_once_q};

  // The other units answer only what was asked, and an attempt finishes only after its solves.
  pqa_rainbow_context_control #(.Shape(Shape)) u_control (
      .clear_i   (rst_i),
      .fed_i     (signs ? coin.last : has_signature),
      .granted_i (granting && wants_o),
      .finishes_i(finishing && solving_o == '0),
      .salted_o(), .regular_o(), .*
  );

  pqa_rainbow_coin_reader #(.VinegarBytes(Shape.v * Shape.bits / 8)) u_coins (
      .clk_i,
      .clear_i     (rst_i),
      .start_i     (start_i && signs_i),
      .tries_once_i,
      .redraw_i    (redraw_o),
      .exhausted_o (exhausted_i),
      .word_i      ('0),
      .word_valid_i(coin_valid),
      .word_ready_o(coin_ready),
      .coin_o      (coin)
  );

  logic [1:0] regular_q;
  logic matched_q, was_done_q, was_reset_q, feeds, answers, draws_again;
  cause_e cause_q;

  assign feeds = state inside {StFeed, StDrawRest};
  assign answers = sending_o || done_o;
  assign draws_again = redraw_o.u || redraw_o.salt;

  always_ff @(posedge clk_i) begin
    was_reset_q <= rst_i;
    was_done_q <= done_o && !rst_i;
    cause_q <= cause_o;
    if (!done_o) matched_q <= state == StJudge && matches_i;
    for (int layer = 0; layer < 2; layer++) begin
      if (rst_i || state == StFeed) regular_q[layer] <= 1'b0;
      else if (solving_o[layer] && solver_done_i[layer]) regular_q[layer] <= !singular_i[layer];
    end
  end

  logic [2**$bits(job_e)-1:0] has_job;

  for (genvar job = 0; job < $bits(has_job); job++) begin : g_has_job
    assign has_job[job] = job < Jobs && words_of(Shape, job_e'(job)) != 0;
  end

  // Whether each layer's solve of this attempt has been started.
  localparam job_e FirstSolve = Shape.ahead ? JobInvert : JobFirst;

  logic [1:0] claimed;

  assign claimed[0] = state == StRun ? job_o > FirstSolve : !(state inside {StFree, StFeed});
  assign claimed[1] = state == StRun ? job_o > JobSecond : !(state inside {StFree, StFeed});

  always_comb begin
    if (booted) begin
      signs_only_with_regular_systems : assert (
          !(signs && answers && cause_o == CauseNone) || regular_q == '1);
      accepts_only_a_match : assert (
          signs || !done_o || cause_o == (matched_q ? CauseNone : CauseRefused));
      sends_only_a_signature : assert (!sending_o || signs);
      done_stays : assert (!was_done_q || (done_o && cause_o == cause_q));
      only_signing_takes_coins : assert (!(coin_ready || u_coins.drawing_q) || (signs && feeds));
      one_attempt_draws_once : assert (redraw_o == '0 || (signs && feeds && !tries_once));
      draws_within_the_limit : assert (u_coins.draws_q + 8'(draws_again) <= AttemptLimit &&
          u_coins.draws_q <= AttemptLimit);
      wants_only_a_job_of_this_core : assert (!wants_o || (state == StRun && has_job[job_o]));

      // These only carry the induction.
      flags_follow_the_state : assert (state <= StDone && free_o == (state == StFree) &&
          sending_o == (state == StSend) && done_o == (state == StDone));
      states_suit_the_request : assert (signs ?
          !(state inside {StFree, StSettle, StCompare, StJudge}) :
          state != StDrawRest && solving_o == '0);
      jobs_suit_the_request : assert (state != StRun ||
          (signs ? job_o <= JobMix && has_job[job_o] : job_o == JobPublic));
      fails_only_at_the_end : assert (answers || (state == StDrawRest) == (cause_o != CauseNone));
      solves_only_within_an_attempt : assert ((solving_o & ~claimed) == '0 &&
          (solving_o == '0 || state inside {StRun, StDrain}));
      keeps_each_verdict : assert (!signs ||
          ((regular_q ^ ~u_control.singular_q) & claimed & ~solving_o) == '0);
      draws_one_at_a_time : assert ($countones({redraw_o, u_coins.drawing_q, coin.last}) <= 1 ||
          was_reset_q && redraw_o == '0);
      is_fed_only_while_it_waits : assert (!coin.last || was_reset_q || (signs && feeds));
      knows_its_limit : assert (!(signs && state inside {StRun, StDrain}) ||
          exhausted_i == (u_coins.draws_q == AttemptLimit));
      rests_after_a_reset : assert (!was_reset_q || state == StFree);

      refuses_a_signature : cover (done_o && !signs && cause_o == CauseRefused);
      sends_a_signature : cover (sending_o && cause_o == CauseNone);
    end
  end

endmodule
