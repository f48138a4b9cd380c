// The SMES core's controller, at full size, with units that may take any time.
//
// Two controllers run side by side. They share the requests, the units' timing and which draws of a
// key are singular, and each has its own secrets. The shell is assumed to keep its contract.
module pqa_smes_proof
  import pqa_protocol_pkg::*;
  import pqa_smes_pkg::*;
#(
    parameter bit Willing = 1'b0  // for the covers only: one stream, with no pause
) (
    input logic clk_i, clear_i, start_i, retire_i, sending_i, fills_i, draw_ok_i,
    input logic [3:0] opcode_i,
    input logic [6:0] n_i,
    input item_t last_item_i,
    input units_t finish_i,
    input logic [1:0] bad_value_i, bad_ciphertext_i, eliminator_rank_ok_i, solver_rank_ok_i, tag_ok_i
);

  progress_t [1:0] progress;
  cause_e cause[2];
  units_t [1:0] launch;
  units_t busy_q;
  step_e step;
  logic [1:0] done, room, open, releases, answers;
  logic booted, loading_q, full_q, tests_a_draw;

  pqa_boot_checker u_boot (.clk_i, .rst_i(clear_i), .booted_o(booted));

  assign step = progress[0].step;
  assign tests_a_draw = step inside {StepTestS, StepTestT};

  for (genvar i = 0; i < 2; i++) begin : g_copy
    pqa_smes_sequencer u_sequencer (
        .*, .room_o(room[i]), .done_o(done[i]), .cause_o(cause[i]), .loader_busy_i(loading_q),
        .loader_full_i(full_q), .bad_ciphertext_i(bad_ciphertext_i[i]), .loader_open_o(open[i]),
        .loader_release_o(releases[i]), .progress_o(progress[i]), .launch_o(launch[i]),
        .answers_o(answers[i]), .busy_i(busy_q), .bad_value_i(bad_value_i[i]),
        .eliminator_rank_ok_i(eliminator_rank_ok_i[i]), .tag_ok_i(tag_ok_i[i]),
        .solver_rank_ok_i(tests_a_draw ? draw_ok_i : solver_rank_ok_i[i])
    );
  end

  // What has happened, as the ports show it. Requests take the two flags of faulty_q in turn.
  logic [3:0] opcode_q, asked_q;
  logic [2:0] waited_q, opened_q;
  logic [1:0] flying_q, faulty_q, faulty;
  cause_e cause_q;
  logic front_q, front, oldest_q, checking_q, sent_q, dirty_q, sends, checking, decapsulates;

  // A step's verdict is what the units showed in its last cycle.
  step_e step_q;
  logic small_ok_q, large_ok_q, draw_ok_q, tag_ok_q, plus_ok_q, ended;

  assign ended = step != step_q;
  assign front = front_q ^ (ended && step_q == StepBuildSystem);

  always_comb begin
    faulty = faulty_q;
    if (ended) begin
      case (step_q)
        StepGetQuotient: faulty[front_q] |= !small_ok_q;
        StepGetKernel: faulty[oldest_q] |= !large_ok_q;
        StepGetScale: faulty[oldest_q] |= !small_ok_q;
        StepHashMinus: faulty[oldest_q] |= !plus_ok_q && !tag_ok_q;
        StepTestS, StepTestT: faulty[oldest_q] |= step == StepGetRowOfBC && !draw_ok_q;
        default: ;
      endcase
    end
  end

  // Only these loops read a key or take a root.
  assign checking = busy_q.streamer ||
      (busy_q.loops && step inside {[StepLoadS : StepLoadT], StepRoot});
  assign decapsulates = opcode_q == OpcodeDecaps;
  assign sends = launch[0].outputs &&
      !(step inside {StepHashTag, StepHashSecret, StepHashPlus, StepHashMinus, StepHashChosen});

  always_ff @(posedge clk_i) begin
    small_ok_q <= eliminator_rank_ok_i[0];
    large_ok_q <= solver_rank_ok_i[0];
    draw_ok_q <= draw_ok_i;
    tag_ok_q <= tag_ok_i[0];
    step_q <= clear_i ? StepIdle : step;
    if (ended && step_q == StepEraseHeld) plus_ok_q <= tag_ok_q;

    busy_q <= launch[0] | (busy_q & ~finish_i);
    checking_q <= checking;
    asked_q <= opcode_i;
    cause_q <= cause[0];
    opened_q <= open[0] && loading_q && !full_q ? 3'd5 : opened_q - 3'(opened_q != 0);
    waited_q <= flying_q > 2'(loading_q && !full_q) && !(done[0] || sending_i) && busy_q == '0 &&
        launch[0] == '0 ? waited_q + 1'b1 : '0;

    if (start_i) opcode_q <= opcode_i;
    if (start_i && opcode_i == OpcodeDecaps) loading_q <= 1'b1;
    if (fills_i && loading_q && opened_q != 0) full_q <= 1'b1;
    if (releases[0]) {loading_q, full_q, opened_q} <= '0;
    flying_q <= flying_q + 2'(start_i) - 2'(retire_i);

    faulty_q <= faulty;
    front_q <= front;
    if (bad_ciphertext_i[0]) faulty_q[front] <= 1'b1;
    if (bad_value_i[0]) faulty_q[oldest_q] <= 1'b1;
    if (sends) sent_q <= 1'b1;
    if (launch[0] != '0) dirty_q <= !launch[0].wiper;
    if (retire_i) begin
      {faulty_q[oldest_q], sent_q} <= '0;
      oldest_q <= oldest_q ^ decapsulates;
    end
    // A clear comes with a wipe, which stops every unit before the next start.
    if (clear_i) begin
      {busy_q, checking_q, opened_q, waited_q, flying_q, faulty_q, loading_q, full_q} <= '0;
      {front_q, oldest_q, sent_q, dirty_q} <= '0;
    end
  end

  always_comb begin
    if (Willing) begin
      only_the_solver_lingers : assume (finish_i == units_t'{
          solver: step inside {StepAwaitSolver, StepGetKernel}, default: 1'b1});
      never_waits : assume (fills_i && !sending_i && clear_i == !booted &&
          retire_i == (booted && done[0]) && start_i == (booted && room[0]));
      fails_one_tag : assume (opcode_i == OpcodeDecaps && tag_ok_i == 2'b01 && n_i == 1 &&
          {bad_value_i, bad_ciphertext_i, last_item_i} == '0 &&
          {eliminator_rank_ok_i, solver_rank_ok_i, draw_ok_i} == '1);
    end
    if (booted) begin
      starts_with_room : assume (!start_i || (room[0] && opcode_i == asked_q));
      knows_its_opcodes : assume (opcode_i inside {OpcodeLoadPrivate, OpcodeKeygen, OpcodeEncaps,
          OpcodeDecaps});
      retires_when_done : assume (!retire_i || done[0]);
      faults_come_from_checks : assume (bad_value_i == '0 || checking);
      ciphertexts_come_when_open : assume (bad_ciphertext_i == '0 ||
          (loading_q && !full_q && opened_q != 0));

      secrets_do_not_steer : assert (step == progress[1].step && launch[0] == launch[1] &&
          progress[0].bank == progress[1].bank && progress[0].item == progress[1].item &&
          progress[0].row == progress[1].row && progress[0].j == progress[1].j &&
          {done[0], room[0], open[0]} == {done[1], room[1], open[1]});
      launches_idle_units : assert ((launch[0] & busy_q) == '0);
      works_only_when_started : assert (flying_q != 0 || (launch[0] == '0 && !done[0]));
      others_run_alone : assert (flying_q <= 1 || decapsulates);
      eliminator_has_the_array : assert (!(busy_q.eliminator && (busy_q.loops || busy_q.streamer)));
      wiper_works_alone : assert (!busy_q.wiper ||
          $countones(busy_q) == 1 + 32'(busy_q.solver && step == StepWipeItem));
      never_dawdles : assert (waited_q < 7);
      sends_after_every_check : assert (!sends || (!checking && !checking_q && !busy_q.eliminator));
      cause_is_final_once_sent : assert (!sent_q || cause[0] == cause_q);
      each_verdict_is_its_own : assert (!done[0] || (cause[0] != CauseNone) == faulty_q[oldest_q]);
      one_refusal : assert (cause[0] == CauseNone || cause[0] == (decapsulates ? CauseRefused :
          opcode_q == OpcodeKeygen ? CauseDrawLimit : CauseKeyElement));
      done_means_wiped : assert (!done[0] || opcode_q == OpcodeLoadPrivate ||
          (sent_q && !dirty_q && !busy_q.wiper));

      three_are_in_flight : cover (flying_q == 3);
      accepts_one_and_refuses_one : cover (done[0] && cause[0] == CauseNone &&
          cause[1] == CauseRefused);
    end
  end

  // ---- How the controller's registers relate to the above, for induction ----

  // Yosys cannot follow a hierarchical name to an enum's value. A wrong copy would fail the proof.
  localparam int Rest = 0, Fetch = 1, Await = 3;

  typedef struct packed {
    logic [1:0] state;
    progress_t progress;
    logic [7:0] draws, refusal;
    logic decided, built, has_old, has_coefficients, releases;
  } control_t;

  control_t [1:0] control;
  control_t now;
  units_t carried, left;
  logic [1:0] failed;
  logic young, solving, bank, in_front, is_alone, is_decided, awaits;

  for (genvar i = 0; i < 2; i++) begin : g_control
    always_comb begin
      control[i].state = 2'(g_copy[i].u_sequencer.state_q);
      control[i].progress = progress[i];
      {control[i].progress.exchanged, control[i].progress.plus} = '0;
      control[i].draws = g_copy[i].u_sequencer.draws_q;
      control[i].refusal = g_copy[i].u_sequencer.refusal_q;
      control[i].decided = g_copy[i].u_sequencer.decided_q;
      control[i].built = g_copy[i].u_sequencer.built_q;
      control[i].has_old = g_copy[i].u_sequencer.has_old_q;
      control[i].has_coefficients = g_copy[i].u_sequencer.has_coefficients_q;
      control[i].releases = releases[i] && flying_q != 0;
    end
  end

  assign now = control[0];
  assign failed = g_copy[0].u_sequencer.failed_q;
  assign young = progress[0].young;
  assign solving = progress[0].solving;
  assign bank = progress[0].bank;
  assign awaits = now.state == Await;
  assign in_front = step inside {[StepApplyS : StepBuildSystem]};
  assign is_alone = step != StepIdle && !decapsulates;
  assign is_decided = step inside {[StepSendImage : StepWipeBatch], StepSendSecret, StepWipeItem,
      [StepGetColumnOfU : StepWipeAll]} || (step == StepDone && opcode_q != OpcodeLoadPrivate) ||
      (step inside {StepDone, StepGatherFirst, StepHashChosen, StepMoveBC} && now.state != Fetch);

  // The units that may be at work as a step begins, and as it ends.
  always_comb begin
    {carried, left} = '0;
    {carried.loops, carried.streamer} = {2{step inside {[StepHashTag : StepAwaitKey]}}};
    {left.loops, left.streamer} = {2{step inside {[StepStreamKey : StepHashSecret]}}};
    carried.loops |= step == StepSendTag;
    left.loops |= step == StepSendImage;
    carried.outputs = step inside {[StepGetMinus : StepEraseHeld]};
    left.outputs = step inside {[StepHashPlus : StepEraseWork]};
    carried.solver = solving;
    left.solver = step == StepStartSolver || (solving && step != StepAwaitSolver);
  end

  always_comb begin
    if (booted) begin
      same_control : assert (control[0] == control[1]);
      rests_between_requests : assert (step <= StepWipeAll &&
          (step inside {StepIdle, StepDone} ? now.state <= Fetch : now.state != Rest));
      busy_units : assert ((busy_q & ~(awaits ? left | g_copy[0].u_sequencer.awaited_q : carried))
          == '0 && (!busy_q.streamer || step inside {[StepStreamKey : StepAwaitKey]}));

      steps_of_the_opcode : assert (step inside {StepIdle, StepDone} || opcode_q == (
          step <= StepLoadT ? OpcodeLoadPrivate : step <= StepWipeBatch ? OpcodeEncaps :
          step <= StepWipeItem ? OpcodeDecaps : OpcodeKeygen));
      refusal_of_the_opcode : assert ((flying_q == 0 && now.refusal == CauseNone) ||
          now.refusal == (decapsulates ? CauseRefused :
          opcode_q == OpcodeKeygen ? CauseDrawLimit : CauseKeyElement));
      requests_in_flight : assert (3'(flying_q) == 3'(is_alone) + 3'(loading_q && !releases[0]) +
          3'(in_front || now.built) + 3'(solving) + 3'(now.has_old) &&
          (decapsulates || !(loading_q || solving)));
      the_loader : assert ((!full_q || loading_q) && (!releases[0] || full_q || flying_q == 0) && (full_q ||
          opened_q == 0 || (loading_q && !in_front && !now.built && !(now.has_old && solving))));
      the_solver_changes_hands : assert (
          step == StepAwaitSolver ? solving && !now.has_old :
          step == StepGetKernel ? !solving && now.has_old :
          step == StepStartSolver ? !solving && now.built :
          !now.built && now.has_old == (step inside {[StepPutKernel : StepWipeItem]} ||
          (step == StepDone && decapsulates)));

      banks : assert (front == (young ^ now.built) && oldest_q == (young ^ solving ^ now.has_old) &&
          (!in_front || bank == young) && (!now.has_old || bank == oldest_q));
      same_verdicts : assert (is_alone ? !faulty[!oldest_q] && failed[bank] == faulty[oldest_q] &&
          failed[!bank] == (failed[bank] && opcode_q == OpcodeKeygen) : failed == faulty &&
          (!failed[young] || loading_q || in_front || now.built || (now.has_old && solving)) &&
          (!failed[!young] || solving || now.has_old));
      same_tag : assert (step != StepHashMinus || ended || plus_ok_q == progress[0].plus);
      decides_before_sending : assert (now.decided == is_decided && (!sent_q || (is_decided &&
          !(step inside {StepGatherFirst, StepHashChosen, StepMoveBC}))));
      has_sent : assert (sent_q || !(
          (awaits && step inside {StepSendImage, StepSendSecret, StepSendLast}) ||
          step inside {[StepSendTag : StepWipeBatch], StepWipeItem, [StepRestoreBC : StepWipeAll]} ||
          (step == StepDone && opcode_q != OpcodeLoadPrivate)));
      has_wiped : assert (!dirty_q || !(
          (awaits && step inside {StepWipeBatch, StepWipeItem, StepWipeAll}) ||
          (step == StepDone && opcode_q != OpcodeLoadPrivate)));
    end
  end

endmodule
