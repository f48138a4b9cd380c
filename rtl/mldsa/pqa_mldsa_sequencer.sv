// Chains the blocks of microcode that serve a request, and gives its verdict.
//
// The only branches are on the request, on whether a slot's key is expanded, and on whether an
// attempt to sign was rejected. Each block runs to its end whatever its checks find.
module pqa_mldsa_sequencer
  import pqa_protocol_pkg::*;
  import pqa_mldsa_microcode_pkg::*;
  import pqa_mldsa_control_pkg::*;
(
    input logic clk_i,
    input logic halt_i,

    input  request_t request_i,
    input  logic     start_i,
    input  logic     retire_i,
    output cause_e   cause_o,
    output logic     done_o,

    output block_e block_o,
    output logic   launch_o,
    input  logic   busy_i,    // from two cycles after launch_o
    output logic   attempt_o,  // a pulse: one begins
    output logic   encode_o,   // a pulse: the hints are final

    input logic bad_form_i,      // these two are levels, until retire_i
    input logic bad_length_i,
    input logic out_of_bound_i,  // a pulse, while signing
    input logic too_many_hints_i,
    input logic refuses_i,       // a pulse, which counts only in a verification
    input logic settled_i        // no field is half read, and no result waits
);

  typedef enum logic [2:0] {
    StIdle,
    StLookUp,  // the ROM finds the block's entries
    StLaunch,
    StLaunched,
    StRun,
    StChoose,
    StSettle,
    StDone
  } state_e;

  state_e state_q;
  block_e first, next_q;
  logic [$clog2(AttemptLimit):0] attempts_q;
  logic public_expanded_q, private_expanded_q, faulted_q, exhausted_q, rejected, makes_hints;

  always_comb begin
    if (request_i.generates) first = BlockGenerate;
    else if (request_i.loads_public) first = BlockTakePublicKey;
    else if (request_i.loads_private) first = BlockTakePrivateKey;
    else if (request_i.signs)
      first = private_expanded_q ? BlockBeginSigning : BlockExpandPrivateKey;
    else if (request_i.brings_key) first = BlockVerifyWithKey;
    else first = public_expanded_q ? BlockVerify : BlockExpandPublicKey;
  end

  assign makes_hints = block_o inside {BlockEvenHints, BlockOddHints};
  assign rejected = faulted_q && request_i.signs;

  always_ff @(posedge clk_i) begin
    unique case (block_o)
      BlockGenerate: next_q <= request_i.keeps_key ? BlockKeepPrivateKey : BlockSendPrivateKey;
      BlockKeepPrivateKey, BlockTakePrivateKey: next_q <= BlockExpandPrivateKey;
      BlockExpandPrivateKey: next_q <= request_i.signs ? BlockBeginSigning : BlockNone;
      BlockTakePublicKey: next_q <= BlockExpandPublicKey;
      BlockExpandPublicKey: next_q <= request_i.verifies ? BlockVerify : BlockNone;
      BlockBeginSigning: next_q <= BlockEvenAttempt;
      BlockEvenAttempt: next_q <= rejected ? BlockOddAttempt : BlockEvenHints;
      BlockOddAttempt: next_q <= rejected ? BlockEvenAttempt : BlockOddHints;
      BlockEvenHints: next_q <= rejected ? BlockOddAttempt : BlockSendSignature;
      BlockOddHints: next_q <= rejected ? BlockEvenAttempt : BlockSendSignature;
      default: next_q <= BlockNone;
    endcase

    launch_o <= state_q == StLookUp;
    encode_o <= launch_o && block_o == BlockSendSignature;
    exhausted_q <= int'(attempts_q) == AttemptLimit;
    attempt_o <= launch_o && block_o inside {BlockEvenAttempt, BlockOddAttempt};
    if (attempt_o) attempts_q <= attempts_q + 1'b1;
    if (out_of_bound_i || (refuses_i && request_i.verifies)) faulted_q <= 1'b1;
    if (too_many_hints_i && makes_hints) faulted_q <= 1'b1;

    // Key generation, and a key that comes with its request, borrow the public key's room.
    if (launch_o && block_o == BlockExpandPublicKey) public_expanded_q <= 1'b1;
    if (launch_o && block_o inside {BlockGenerate, BlockVerifyWithKey}) public_expanded_q <= 1'b0;
    if (launch_o && block_o == BlockExpandPrivateKey) private_expanded_q <= 1'b1;

    unique case (state_q)
      StIdle: begin
        attempts_q <= '0;
        if (start_i) begin
          block_o <= first;
          state_q <= StLookUp;
        end
      end
      StLookUp: begin
        faulted_q <= 1'b0;
        state_q   <= StLaunch;
      end
      StLaunch: state_q <= StLaunched;
      StLaunched: state_q <= StRun;
      StRun: if (!busy_i) state_q <= StChoose;
      StChoose: begin
        block_o <= next_q;
        state_q <= next_q == BlockNone ? StSettle : StLookUp;
        if (rejected && exhausted_q) begin
          block_o <= BlockSendSignature;
          cause_o <= CauseDrawLimit;
        end
        if (faulted_q && request_i.verifies) cause_o <= CauseRefused;
      end
      StSettle: begin
        faulted_q <= 1'b0;
        done_o <= settled_i;
        if (settled_i) state_q <= StDone;
      end
      default: ;
    endcase

    // These come first in time, and outrank the others.
    if (bad_form_i) cause_o <= CauseBadType;
    if (bad_length_i) cause_o <= CauseBadLength;

    if (retire_i || halt_i) begin
      state_q <= StIdle;
      done_o  <= 1'b0;
      cause_o <= CauseNone;
    end
    if (halt_i) begin
      block_o <= BlockNone;
      {public_expanded_q, private_expanded_q, faulted_q} <= '0;
    end
  end

endmodule
