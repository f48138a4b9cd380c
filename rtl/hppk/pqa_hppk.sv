// The hidden-ring core: HPPK KEM, HPPK DS and MPPK KEM, every set chosen at run time.
//
// This module only routes. The schemes are the programs in microcode/, which pqa_engine runs
// between two gearboxes, behind the API shell. docs/schemes/hppk/core.md is the manual.
module pqa_hppk
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_isa_pkg::*;
(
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
    input  logic        sdo_ready_i
);

  command_t command;
  pqa_hppk_sets_pkg::descriptor_t descriptor_q;
  cause_e cause;
  logic draws_q, start, engine_done, clear, cancel, zeroise, wiping;

  always_ff @(posedge clk_i) begin
    descriptor_q <= pqa_hppk_sets_pkg::describe(command);
    draws_q      <= command.opcode inside {OpcodeKeygen, OpcodeEncaps};
  end

  field_word_t field;
  logic [63:0] coin_data, word_data;
  logic [3:0] take_count, coins_used_q;
  logic field_valid, coin_valid, unpacker_ready, hash_ready, take;
  logic word_last, word_valid, to_hash, result_ready, output_empty;
  stream_e word_stream;
  logic [63:0] result_data;
  logic result_secret, result_valid, result_room, unused_room_next;

  assign to_hash = word_stream == StreamHash;

  always_ff @(posedge clk_i) coins_used_q <= take && draws_q && !clear ? take_count : '0;

  key_word_t unused_key;
  logic unused_kdi_ready, unused_key_valid;
  duplex_outputs_t unused_duplex;

  pqa_shell #(
      .CoreId    (pqa_hppk_ids_pkg::CoreHppk),
      .SetMask   (pqa_hppk_sets_pkg::SetMask),
      .Operations(RunsKem | RunsSign | RunsVerify)
  ) u_shell (
      .kdi_data_i     ('0),
      .kdi_last_i     (1'b0),
      .kdi_valid_i    (1'b0),
      .kdi_ready_o    (unused_kdi_ready),
      .key_o          (unused_key),
      .key_valid_o    (unused_key_valid),
      .key_ready_i    (1'b0),
      .command_o      (command),
      .profile_i      (descriptor_q.profile),
      .start_o        (start),
      .field_o        (field),
      .field_valid_o  (field_valid),
      .field_ready_i  (field.is_message ? hash_ready : unpacker_ready),
      .coin_data_o    (coin_data),
      .coin_valid_o   (coin_valid),
      .coin_ready_i   (unpacker_ready),
      .coins_used_i   (coins_used_q),
      .result_data_i  (result_data),
      .result_secret_i(result_secret),
      .result_valid_i (result_valid),
      .result_ready_o (result_ready),
      .cause_i        (cause),
      .done_i         (engine_done && output_empty && !result_valid),
      .clear_o        (clear),
      .cancel_o       (cancel),
      .zeroise_o      (zeroise),
      .wiping_i       (wiping),

      .room_i               (1'b1),
      .secret_field_o       (unused_duplex.field),
      .secret_field_valid_o (unused_duplex.field_valid),
      .secret_field_ready_i (1'b0),
      .secret_result_data_i ('0),
      .secret_result_valid_i(1'b0),
      .secret_result_ready_o(unused_duplex.result_ready),
      .retire_o             (unused_duplex.retire),
      .private_loaded_o     (unused_duplex.private_loaded),
      .public_loaded_o      (unused_duplex.public_loaded),
      .*
  );

  // An operation reads either coins or a field, never both.
  logic [4:0] input_level;
  limb_t taken;
  logic drop_input_q;

  // The shell's clear reaches too many registers to be in time for these too. A cycle later will do:
  // the engine has stopped taking, and the next instruction's first word is further off.
  (* keep *) always_ff @(posedge clk_i) drop_input_q <= rst_i || clear;

  pqa_unpacker #(.MaxBytes(LimbBits / 8)) u_unpacker (
      .clk_i,
      .rst_i       (1'b0),
      .clear_i     (drop_input_q),
      .word_data_i (draws_q ? coin_data : field.data),
      .word_count_i(draws_q ? 4'(WordBytes) : field.count),
      .word_valid_i(coin_valid || field_valid && !field.is_message),
      .word_ready_o(unpacker_ready),
      .level_o     (input_level),
      .take_i      (take),
      .take_count_i(take_count),
      .data_o      (taken)
  );

  step_address_t step_address;
  step_t step;
  code_address_t code_address;
  code_t code;
  address_t constant_address;
  limb_t constant, digest_piece;
  piece_t piece;
  move_t digest_move;
  logic output_room, send, digest_valid, digest_get;

  pqa_hppk_rom u_rom (
      .clk_i,
      .step_address_i    (step_address),
      .step_o            (step),
      .code_address_i    (code_address),
      .code_o            (code),
      .constant_address_i(constant_address),
      .constant_o        (constant)
  );

  pqa_engine u_engine (
      .clk_i,
      .rst_i,
      .clear_i           (clear),
      .cancel_i          (cancel),
      .zeroise_i         (zeroise),
      .wiping_o          (wiping),
      .entry_i           (descriptor_q.entry),
      .start_i           (start),
      .done_o            (engine_done),
      .cause_o           (cause),
      .step_address_o    (step_address),
      .step_i            (step),
      .code_address_o    (code_address),
      .code_i            (code),
      .constant_address_o(constant_address),
      .constant_i        (constant),
      .input_level_i     (input_level),
      .take_o            (take),
      .take_count_o      (take_count),
      .taken_i           (taken),
      .output_room_i     (output_room),
      .send_o            (send),
      .piece_o           (piece),
      .digest_valid_i    (digest_valid),
      .digest_get_o      (digest_get),
      .digest_move_o     (digest_move),
      .digest_piece_i    (digest_piece)
  );

  pqa_engine_output u_output (
      .clk_i,
      .rst_i,
      .clear_i (clear),
      .room_o  (output_room),
      .send_i  (send),
      .piece_i (piece),
      .data_o  (word_data),
      .stream_o(word_stream),
      .last_o  (word_last),
      .valid_o (word_valid),
      .ready_i (to_hash ? hash_ready : result_room),
      .empty_o (output_empty)
  );

  // The shell's ports lie far from the packer, and a word's valid steers all their bits.
  pqa_slice #(.Width($bits({result_secret, result_data}))) u_result (
      .clk_i,
      .rst_i,
      .clear_i        (clear),
      .in_data_i      ({word_stream == StreamSecret, word_data}),
      .in_valid_i     (word_valid && !to_hash),
      .in_ready_o     (result_room),
      .in_ready_next_o(unused_room_next),
      .out_data_o     ({result_secret, result_data}),
      .out_valid_o    (result_valid),
      .out_ready_i    (result_ready)
  );

  pqa_hppk_hash u_hash (
      .clk_i,
      .rst_i,
      .clear_i        (clear),
      .element_bytes_i(descriptor_q.element_bytes),
      .message_i      (field),
      .message_valid_i(field_valid && field.is_message),
      .secret_data_i  (word_data),
      .secret_last_i  (word_last),
      .secret_valid_i (word_valid && to_hash),
      .ready_o        (hash_ready),
      .digest_valid_o (digest_valid),
      .get_i          (digest_get),
      .move_i         (digest_move),
      .piece_o        (digest_piece)
  );

endmodule
