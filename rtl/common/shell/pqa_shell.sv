// The API shell: the ports and wire protocol that every core shares
// (docs/integrate/hardware-api.md).
//
// Counting the edge that takes the instruction word as 0, the core sees start_o at edge 3, its
// first coin at edge 4 and its first input word at edge 5. The status is valid 2 edges after the
// first that sees done_i. Words move at one a cycle, and each header takes a cycle.
//
// The core's side of the contract:
// - profile_i answers command_o one cycle after it changes. An output field has at least one byte.
//   IDENTIFY and ZEROISE never start the core.
// - It takes every byte of its input without waiting for a result word to be taken.
// - It sends one whole output field, then the other, zero-padded.
// - cause_i is set no later than the first result word is offered, and stays until clear_o. Result
//   words are then taken and dropped, in the cycles that sending them would take.
// - done_i rises after the last result word was taken, or at any time with a cause, and stays until
//   clear_o. Input that is still to come is then checked and dropped.
// - clear_o makes it drop whatever it holds of the instruction. cancel_o also makes it wipe its
//   working memory; zeroise_o and rst_i, its keys too. wiping_i is high from the next cycle until
//   that is done. zeroise_o may come during any wipe, cancel_o during none.
module pqa_shell
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
#(
    parameter core_e        CoreId  = CoreHppk,
    // Bit n says that the core has set n.
    parameter logic [255:0] SetMask = '0,
    // The public key is not loaded, but comes on kdi with each instruction that needs it.
    parameter bit           HasKdi  = 1'b0,
    // SIGN opens rdi, as KEYGEN and ENCAPS always do.
    parameter bit           SignsWithCoins = 1'b0,
    // ENCRYPT and DECRYPT are opcodes. Without this, the core need not know of them.
    parameter bit           Encrypts = 1'b0
) (
    input  logic clk_i,
    input  logic rst_i,
    input  logic abort_i,
    input  logic zeroise_i,
    output logic busy_o,

    input  logic [63:0] pdi_data_i,
    input  logic        pdi_last_i,
    input  logic        pdi_valid_i,
    output logic        pdi_ready_o,
    input  logic [63:0] sdi_data_i,
    input  logic        sdi_last_i,
    input  logic        sdi_valid_i,
    output logic        sdi_ready_o,
    input  logic [63:0] rdi_data_i,
    input  logic        rdi_valid_i,
    output logic        rdi_ready_o,
    output logic [63:0] pdo_data_o,
    output logic        pdo_last_o,
    output logic        pdo_valid_o,
    input  logic        pdo_ready_i,
    output logic [63:0] sdo_data_o,
    output logic        sdo_last_o,
    output logic        sdo_valid_o,
    input  logic        sdo_ready_i,

    // Without HasKdi these inputs are ignored, and these outputs are zero.
    input  logic      [127:0] kdi_data_i,
    input  logic              kdi_last_i,
    input  logic              kdi_valid_i,
    output logic              kdi_ready_o,
    output key_word_t         key_o,
    output logic              key_valid_o,
    input  logic              key_ready_i,

    output command_t command_o,
    input  profile_t profile_i,
    output logic     start_o,

    output field_word_t field_o,
    output logic        field_valid_o,
    input  logic        field_ready_i,

    output logic [63:0] coin_data_o,
    output logic        coin_valid_o,
    input  logic        coin_ready_i,
    input  logic [ 3:0] coins_used_i,

    input  logic [63:0] result_data_i,
    input  logic        result_secret_i,
    input  logic        result_valid_i,
    output logic        result_ready_o,

    input  cause_e cause_i,
    input  logic   done_i,
    output logic   clear_o,
    output logic   cancel_o,
    output logic   zeroise_o,
    input  logic   wiping_i
);

  instruction_t instruction;
  plan_t plan;
  status_t status;
  cause_e refusal, fault, segment_fault;
  logic [63:0] word_data;
  logic word_last, word_valid, word_ready;
  logic instruction_last, arrived, drained, identifies, zeroises, draws_coins, verified, identified;
  logic stop, idle_next, run, run_next, discard, outlet_empty, status_push, succeeded;
  logic words_drained, segments_verified, key_open, key_bad_length;

  assign stop = abort_i || zeroise_i;
  assign drained = words_drained && !key_open;
  assign verified = segments_verified && !key_open && !key_bad_length;
  assign fault = segment_fault == CauseNone && key_bad_length ? CauseBadLength : segment_fault;
  assign command_o = '{
          opcode: instruction.opcode,
          set_id: instruction.set_id,
          batch: instruction.batch
      };

  pqa_shell_intake u_intake (
      .stop_i(stop),
      .idle_i(!busy_o),
      .idle_next_i(idle_next),
      .discard_i(discard),
      .coins_next_i(run_next && draws_coins),
      .instruction_o(instruction),
      .instruction_last_o(instruction_last),
      .arrived_o(arrived),
      .drained_o(words_drained),
      .word_data_o(word_data),
      .word_last_o(word_last),
      .word_valid_o(word_valid),
      .word_ready_i(word_ready),
      .*
  );

  if (HasKdi) begin : g_key_port
    pqa_shell_key_port u_key_port (
        .stop_i(stop),
        .opens_i(arrived && instruction.has_kdi),
        .run_i(run),
        .run_next_i(run_next),
        .discard_i(discard),
        .bytes_i(profile_i.public_key_bytes),
        .key_ready_i(key_ready_i || done_i),
        .open_o(key_open),
        .bad_length_o(key_bad_length),
        .*
    );
  end else begin : g_no_key_port
    logic unused_kdi;

    assign unused_kdi = ^{kdi_data_i, kdi_last_i, kdi_valid_i, key_ready_i};
    assign {kdi_ready_o, key_o, key_valid_o, key_open, key_bad_length} = '0;
  end

  pqa_shell_decoder #(
      .HasKdi(HasKdi),
      .SignsWithCoins(SignsWithCoins),
      .Encrypts(Encrypts)
  ) u_decoder (
      .clk_i,
      .rst_i,
      .instruction_i(instruction),
      .instruction_last_i(instruction_last),
      .profile_i,
      .arrived_i(arrived),
      .succeeded_i(succeeded),
      .zeroise_i(zeroise_o),
      .refusal_o(refusal),
      .plan_o(plan),
      .identifies_o(identifies),
      .zeroises_o(zeroises),
      .draws_coins_o(draws_coins)
  );

  pqa_shell_deframer u_deframer (
      .clk_i,
      .rst_i,
      .run_i(run),
      .first_i(plan.first_in),
      .second_i(plan.second_in),
      .word_data_i(word_data),
      .word_last_i(word_last),
      .word_valid_i(word_valid),
      .word_ready_o(word_ready),
      .field_o,
      .field_valid_o,
      .field_ready_i(field_ready_i || done_i),
      .verified_o(segments_verified),
      .fault_o(segment_fault)
  );

  pqa_shell_outlet #(
      .CoreId (CoreId),
      .SetMask(SetMask)
  ) u_outlet (
      .stop_i(stop),
      .run_i(run),
      .verified_i(verified),
      .failing_i(cause_i != CauseNone),
      .identify_i(identifies),
      .public_i(plan.public_out),
      .secret_i(plan.secret_out),
      .identified_o(identified),
      .status_i(status),
      .status_push_i(status_push),
      .empty_o(outlet_empty),
      .*
  );

  pqa_shell_control u_control (
      .offered_i(pdi_valid_i),
      .refusal_i(refusal),
      .identifies_i(identifies),
      .zeroises_i(zeroises),
      .verified_i(verified),
      .fault_i(fault),
      .drained_i(drained),
      .done_i(identifies ? identified : done_i),
      .idle_next_o(idle_next),
      .run_o(run),
      .run_next_o(run_next),
      .discard_o(discard),
      .outlet_empty_i(outlet_empty),
      .status_o(status),
      .status_push_o(status_push),
      .status_taken_i(pdo_ready_i),
      .succeeded_o(succeeded),
      .*
  );

endmodule
