// The SMES core's controller, at full size, with units that may take any time.
//
// Two controllers run side by side. They share the instruction and the units' timing, and each has
// its own secrets. The shell is assumed to keep its contract.
module pqa_smes_proof
  import pqa_protocol_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i, rst_i, start_i, clear_i,
    input logic [3:0] opcode_i,
    input item_t last_item_i,
    input units_t finish_i,
    input logic [1:0] bad_value_i, rank_ok_i, tag_ok_i
);

  step_e step[2];
  cause_e cause[2];
  item_t [1:0] item;
  units_t [1:0] launch;
  units_t busy_q;
  logic [1:0] done;
  logic booted;

  pqa_boot_checker u_boot (.*, .booted_o(booted));

  for (genvar i = 0; i < 2; i++) begin : g_copy
    pqa_smes_sequencer u_sequencer (
        .*, .done_o(done[i]), .cause_o(cause[i]), .step_o(step[i]), .item_o(item[i]),
        .launch_o(launch[i]), .busy_i(busy_q), .bad_value_i(bad_value_i[i]),
        .rank_ok_i(rank_ok_i[i]), .tag_ok_i(tag_ok_i[i]), .exchanged_o(), .plus_o()
    );
  end

  // What has happened, as the ports show it.
  logic [3:0] opcode_q;
  logic [2:0] waited_q;
  item_t last_item_q;
  cause_e cause_q;
  logic started_q, checking_q, faulty_q, sent_q, dirty_q, sends, gathering, checking, loads;

  // A step's verdict is what the units showed in its last cycle.
  step_e step_q;
  logic rank_ok_q, tag_ok_q, plus_ok_q, ended, fails_a_check;

  assign ended = step[0] != step_q;
  assign fails_a_check = ended && (step_q == StepHashMinus ? !(plus_ok_q || tag_ok_q) :
      step_q inside {StepSolve, StepFindKernel, StepFindScale} && !rank_ok_q);

  always_ff @(posedge clk_i) begin
    {rank_ok_q, tag_ok_q} <= {rank_ok_i[0], tag_ok_i[0]};
    step_q <= rst_i || clear_i ? StepIdle : step[0];
    if (ended && step_q == StepGetMinus) plus_ok_q <= tag_ok_q;
  end

  // Gathering reads no input, and takes no root.
  assign gathering = step[0] inside {StepGatherFirst, StepSendImage, StepSendTag};
  assign checking = (busy_q.walker && !gathering) || busy_q.streamer;
  assign loads = opcode_q == OpcodeLoadPrivate;
  assign sends = launch[0].reader &&
      step[0] inside {StepSendImage, StepSendTag, StepSendSecrets, StepSendSecret};

  always_ff @(posedge clk_i) begin
    busy_q <= launch[0] | (busy_q & ~finish_i);
    checking_q <= checking;
    cause_q <= cause[0];
    waited_q <= started_q && !done[0] && busy_q == '0 && launch[0] == '0 ? waited_q + 1'b1 : '0;

    if (start_i) {started_q, opcode_q, last_item_q} <= {1'b1, opcode_i, last_item_i};
    if (started_q && (bad_value_i[0] || fails_a_check)) faulty_q <= 1'b1;
    if (sends) sent_q <= 1'b1;
    if (launch[0] != '0) dirty_q <= !launch[0].wiper;
    // A clear before the end comes with a wipe, which halts every unit before the next start.
    if (rst_i || clear_i) {busy_q, checking_q, waited_q, started_q, faulty_q, sent_q, dirty_q} <= '0;
  end

  always_comb begin
    if (booted) begin
      starts_once : assume (!start_i || !started_q);
      knows_its_opcodes : assume (opcode_i inside {OpcodeLoadPrivate, OpcodeEncaps, OpcodeDecaps});
      holds_the_batch : assume (!started_q || last_item_i == last_item_q);
      faults_come_from_checks : assume (bad_value_i == '0 || checking || checking_q);

      secrets_do_not_steer : assert (step[0] == step[1] && item[0] == item[1] &&
          launch[0] == launch[1] && done[0] == done[1]);
      launches_idle_units : assert ((launch[0] & busy_q) == '0);
      works_only_when_started : assert (started_q || (launch[0] == '0 && !done[0]));
      eliminator_works_alone : assert (!busy_q.eliminator || $countones(busy_q) == 1);
      wiper_works_alone : assert (!busy_q.wiper || $countones(busy_q) == 1);
      never_dawdles : assert (waited_q < 7);
      sends_after_every_check : assert (!sends || (!checking && !checking_q &&
          !busy_q.eliminator && !loads));
      cause_is_final_once_sent : assert (!sent_q || cause[0] == cause_q);
      a_fault_is_kept : assert (!faulty_q || cause[0] != CauseNone);
      one_refusal : assert (cause[0] == CauseNone ||
          cause[0] == (opcode_q == OpcodeDecaps ? CauseRefused : CauseKeyElement));
      done_means_wiped : assert (!done[0] || (busy_q == '0 && (loads || (sent_q && !dirty_q))));

      if (done[0]) begin
        loads_a_key : cover (loads);
        encapsulates_two : cover (opcode_q == OpcodeEncaps && last_item_q == 1);
        accepts_one_and_refuses_one : cover (cause[0] == CauseNone && cause[1] == CauseRefused);
      end
    end
  end

endmodule
