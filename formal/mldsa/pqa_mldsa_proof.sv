// The ML-DSA core's sequencer, with blocks that may take any time and find any fault.
//
// A second copy has the same timing and its own verdicts, except in signing, where a rejection is
// meant to add an attempt. The shell is assumed to keep its contract.
module pqa_mldsa_proof
  import pqa_protocol_pkg::*;
  import pqa_mldsa_microcode_pkg::*;
  import pqa_mldsa_control_pkg::*;
(
    input logic clk_i, halt_i, start_i, retire_i, finish_i, settled_i,
    input request_t request_i,
    input logic bad_form_i, bad_length_i, too_many_hints_i, out_of_bound_i,
    input logic [1:0] refuses_i
);

  // As in the sequencer.
  localparam logic [2:0] StIdle = 0, StLaunch = 2, StLaunched = 3, StRun = 4, StChoose = 5;
  localparam logic [2:0] StSettle = 6, StDone = 7;

  logic [2:0] states[2], state;
  logic [$clog2(AttemptLimit):0] counted[2];
  logic [1:0] expanded[2], faulted;
  block_e blocks[2], block;
  cause_e causes[2], cause;
  logic [1:0] launches, done;
  logic launch, launched_q, busy_q;

  pqa_halt_checker u_halt (.*);

  for (genvar i = 0; i < 2; i++) begin : g_copy
    pqa_mldsa_sequencer u_sequencer (
        .*, .cause_o(causes[i]), .done_o(done[i]), .block_o(blocks[i]), .launch_o(launches[i]),
        .busy_i(busy_q), .attempt_o(), .encode_o(), .refuses_i(refuses_i[i])
    );

    assign states[i] = u_sequencer.state_q;
    assign counted[i] = u_sequencer.attempts_q + $bits(counted[i])'(u_sequencer.attempt_o);
    assign expanded[i] = {u_sequencer.private_expanded_q, u_sequencer.public_expanded_q};
    assign faulted[i] = u_sequencer.faulted_q;
  end

  assign {state, block, cause, launch} = {states[0], blocks[0], causes[0], launches[0]};

  request_t request_q;
  block_e last_q;  // that was launched in this request
  logic [$clog2(AttemptLimit):0] attempts_q;
  logic [2:0] waited_q;
  logic started_q, rejected_q, refused_q, too_many_q, has_public_q, has_private_q, failed_q;
  logic [1:0] bad_message_q;
  logic attempts, passed, runs, runs_last;

  assign attempts = launch && block inside {BlockEvenAttempt, BlockOddAttempt};
  assign passed = !rejected_q && last_q inside {BlockEvenHints, BlockOddHints};
  assign runs = launch || launched_q || busy_q;
  assign runs_last = state inside {StLaunched, StRun, StChoose};

  always_ff @(posedge clk_i) begin
    launched_q <= launch;
    busy_q <= launched_q || (busy_q && !finish_i);
    request_q <= request_i;
    too_many_q <= too_many_hints_i;
    bad_message_q <= {bad_form_i, bad_length_i};
    failed_q <= cause != CauseNone;
    waited_q <= started_q && !done[0] && !runs && settled_i ? waited_q + 1'b1 : '0;

    if (start_i) started_q <= 1'b1;
    if (attempts) attempts_q <= attempts_q + 1'b1;
    if (refuses_i[0] && request_i.verifies) refused_q <= 1'b1;
    if (launch) {last_q, rejected_q} <= {block, 1'b0};
    if (out_of_bound_i) rejected_q <= 1'b1;
    if (too_many_hints_i && (launch ? block : last_q) inside {BlockEvenHints, BlockOddHints}) begin
      rejected_q <= 1'b1;
    end

    // Whether the memories hold the expansion of the key that is in each slot.
    if (launch) begin
      if (block inside {BlockGenerate, BlockVerifyWithKey, BlockTakePublicKey}) begin
        has_public_q <= 1'b0;
      end
      if (block inside {BlockKeepPrivateKey, BlockTakePrivateKey}) has_private_q <= 1'b0;
      if (block == BlockExpandPublicKey) has_public_q <= 1'b1;
      if (block == BlockExpandPrivateKey) has_private_q <= 1'b1;
    end

    if (halt_i || retire_i) begin
      last_q <= BlockNone;
      {started_q, attempts_q, rejected_q, refused_q, failed_q, bad_message_q} <= '0;
    end
    if (halt_i) {launched_q, busy_q, waited_q, has_public_q, has_private_q} <= '0;
  end

  block_e closing;  // the block that ends the request, and erases what it leaves

  always_comb begin
    if (request_i.signs) closing = BlockSendSignature;
    else if (request_i.verifies) closing = request_i.brings_key ? BlockVerifyWithKey : BlockVerify;
    else if (request_i.loads_public) closing = BlockExpandPublicKey;
    else if (request_i.loads_private || request_i.keeps_key) closing = BlockExpandPrivateKey;
    else closing = BlockSendPrivateKey;
  end

  function automatic logic serves(block_e some);
    unique case (some)
      BlockGenerate: return request_i.generates;
      BlockKeepPrivateKey: return request_i.generates && request_i.keeps_key;
      BlockTakePrivateKey: return request_i.loads_private;
      BlockTakePublicKey: return request_i.loads_public;
      BlockExpandPrivateKey: return some == closing || request_i.signs;
      BlockExpandPublicKey: return some == closing || closing == BlockVerify;
      BlockBeginSigning, BlockEvenAttempt, BlockOddAttempt, BlockEvenHints, BlockOddHints:
      return request_i.signs;
      default: return some == closing;
    endcase
  endfunction

  always_comb begin
    if (!halt_i) begin
      starts_once : assume (!(start_i && started_q));
      retires_when_done : assume (!retire_i || done[0]);
      holds_the_request : assume (!started_q || request_i == request_q);
      has_one_opcode : assume ($countones({request_i.generates, request_i.loads_public,
          request_i.loads_private, request_i.signs, request_i.verifies}) == 1);
      brings_a_key_only_to_verify : assume (!request_i.brings_key || request_i.verifies);
      // The units report within the block that finds the fault. So does the intake.
      bounds_only_attempts : assume (!out_of_bound_i || (busy_q &&
          block inside {BlockEvenAttempt, BlockOddAttempt, BlockEvenHints, BlockOddHints}));
      counts_hints_in_time : assume (!too_many_hints_i || too_many_q || busy_q);
      refuses_in_time : assume (refuses_i == '0 || (busy_q && block != BlockExpandPublicKey));
      judges_the_message_once : assume ({bad_form_i, bad_length_i} == bad_message_q ||
          (bad_message_q == '0 && busy_q &&
           block inside {BlockBeginSigning, BlockVerify, BlockVerifyWithKey}));

      verdicts_do_not_steer : assert (launches[0] == launches[1] && blocks[0] == blocks[1] &&
          done[0] == done[1]);
      works_only_when_started : assert (started_q || !(launch || done[0] || cause != CauseNone));
      never_dawdles : assert (waited_q < 4);
      launches_one_block_at_a_time : assert (!launch ||
          !(launched_q || busy_q || block == BlockNone));

      if (launch) begin
        uses_expanded_keys : assert ((block != BlockVerify || has_public_q) &&
            (block != BlockBeginSigning || has_private_q));
        // Each attempt finds its y in the half of X that the one before it filled.
        attempts_alternate : assert (!attempts || (block == BlockOddAttempt) == attempts_q[0]);
        tries_again_only_if_rejected : assert (!attempts || rejected_q ||
            last_q == BlockBeginSigning);
        hints_follow_a_bounded_attempt : assert (!(block inside {BlockEvenHints, BlockOddHints}) ||
            (!rejected_q &&
             last_q == (block == BlockOddHints ? BlockOddAttempt : BlockEvenAttempt)));
        // With a cause, the outlet sends zeros.
        sends_no_rejected_attempt : assert (block != BlockSendSignature || passed ||
            cause != CauseNone);
      end
      attempts_are_bounded : assert (int'(attempts_q) <= AttemptLimit);
      gives_up_only_at_the_limit : assert (cause != CauseDrawLimit ||
          int'(attempts_q) == AttemptLimit);
      stays_failed : assert (!failed_q || cause != CauseNone);

      if (done[0]) begin
        done_means_idle_and_erased : assert (!runs && last_q == closing);
        refuses_exactly_the_faulty : assert (!request_i.verifies ||
            (cause != CauseNone) == (refused_q || bad_message_q != '0));

        generates : cover (request_i.generates && request_i.keeps_key);
        refuses_one_signature : cover (causes[0] == CauseNone && causes[1] == CauseRefused);
        signs_at_the_second_attempt : cover (request_i.signs && attempts_q == 2 &&
            cause == CauseNone);
      end

      // For induction.
      same_state : assert (states[0] == states[1] && (state != StIdle) == started_q &&
          launch == (state == StLaunch) && launched_q == (state == StLaunched) &&
          (!busy_q || state == StRun) && done[0] == (state == StDone));
      no_past : assert (started_q ||
          (last_q == BlockNone && {attempts_q, rejected_q, refused_q, bad_message_q} == '0));
      for (int i = 0; i < 2; i++) begin
        assert (expanded[i] == expanded[0] && (!started_q || counted[i] == attempts_q));
        assert (!(runs_last && request_i.signs) || faulted[i] == rejected_q);
      end
      knows_its_keys : assert (
          (has_public_q || (last_q != BlockExpandPublicKey &&
                            (!expanded[0][0] || last_q == BlockTakePublicKey))) &&
          (has_private_q || (last_q != BlockExpandPrivateKey && (!expanded[0][1] ||
                             last_q inside {BlockKeepPrivateKey, BlockTakePrivateKey}))));
      in_its_request : assert ((!runs_last || (last_q == block && serves(block))) &&
          (state < StSettle || last_q == closing));
      knows_the_attempt : assert (
          last_q inside {BlockEvenAttempt, BlockEvenHints} ? attempts_q[0] :
          last_q inside {BlockOddAttempt, BlockOddHints} ? !attempts_q[0] :
          last_q == BlockSendSignature || attempts_q == 0);
      gives_up_for_good : assert (cause != CauseDrawLimit ||
          block inside {BlockSendSignature, BlockNone});
      knows_the_verdict : assert (!(started_q && request_i.verifies) || (
          (!runs_last || faulted[0] == refused_q) && (last_q == closing || !refused_q) &&
          (cause != CauseNone) == (bad_message_q != '0 || (refused_q && state >= StSettle))));
    end
  end

endmodule
