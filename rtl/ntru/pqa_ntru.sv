// The NTRU core: NTRUEncrypt SVES for ees1087ep1 and ees1499ep1, and the KEM made from it.
//
// This module only routes. pqa_ntru_sequencer orders the work, and docs/schemes/ntru/core.md is the
// manual.
module pqa_ntru
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_ntru_pkg::*;
#(
    // The SHA-256 units, and whether each runs two rounds a cycle. They change only the speed.
    parameter int unsigned HashUnits = 3,
    parameter bit          Unrolled = 1'b0,
    // Lowers every fixed count of hash blocks, so that a test can see streams being extended.
    // With any value but 0 the timing depends on secrets.
    parameter int unsigned FewerBlocks = 0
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
    input  logic        sdo_ready_i
);

  if (FewerBlocks >= PlusBlocks[0]) begin : g_bad_blocks
    $error("FewerBlocks must leave a block of every count");
  end

  command_t command;
  profile_t profile;
  field_word_t field;
  key_word_t unused_key;
  cause_e cause;
  mode_t mode;
  steps_t launch, during;
  logic [63:0] coin, result;
  logic start, done, clear, cancel, zeroise, wiping, field_valid, field_ready;
  logic coin_valid, coin_ready, drew, result_valid, result_ready;
  logic unused_kdi_ready, unused_key_valid;
  duplex_outputs_t unused_duplex;

  pqa_shell #(
      .CoreId    (pqa_ntru_ids_pkg::CoreNtru),
      .SetMask   (256'({Sets{1'b1}}) << FirstSet),
      .Operations(RunsLoads | RunsEncaps | RunsDecaps | RunsEncrypt | RunsDecrypt)
  ) u_shell (
      .kdi_data_i     ('0),
      .kdi_last_i     (1'b0),
      .kdi_valid_i    (1'b0),
      .kdi_ready_o    (unused_kdi_ready),
      .key_o          (unused_key),
      .key_valid_o    (unused_key_valid),
      .key_ready_i    (1'b0),
      .command_o      (command),
      .profile_i      (profile),
      .start_o        (start),
      .field_o        (field),
      .field_valid_o  (field_valid),
      .field_ready_i  (field_ready),
      .coin_data_o    (coin),
      .coin_valid_o   (coin_valid),
      .coin_ready_i   (coin_ready),
      .coins_used_i   (drew ? 4'd8 : 4'd0),
      .result_data_i  (result),
      .result_secret_i(during.text),
      .result_valid_i (result_valid),
      .result_ready_o (result_ready),
      .cause_i        (cause),
      .done_i         (done),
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

  pqa_ntru_profile u_profile (
      .clk_i,
      .command_i(command),
      .profile_o(profile),
      .mode_o   (mode)
  );

  report_t report;
  sweeps_t sweeps;
  logic started, halt;

  pqa_ntru_sequencer u_sequencer (
      .clk_i,
      .rst_i,
      .clear_i   (clear),
      .start_i   (start),
      .loads_i   (mode.loads),
      .decrypts_i(mode.decrypts),
      .is_kem_i  (mode.is_kem),
      .started_o (started),
      .done_o    (done),
      .cause_o   (cause),
      .launch_o  (launch),
      .during_o  (during),
      .report_i  (report)
  );

  pqa_ntru_wiper u_wiper (
      .clk_i,
      .rst_i,
      .zeroise_i   (zeroise),
      .cancel_i    (cancel),
      .loading_i   (mode.loads && started),
      .is_private_i(mode.is_private),
      .wiping_o    (wiping),
      .halt_o      (halt),
      .sweeps_o    (sweeps)
  );

  // The shell offers a field's first word in the cycle after the first step's launch, at the
  // earliest. A message passes the intake by, which is then empty and so ready.
  list_address_t list_address;
  positions_t group;
  position_t key_position;
  digits_t mask, stored_digits, digits;
  tag_t mask_tag, digits_tag;
  piece_t polynomial_piece, text_piece;
  logic key_position_valid, has_plus, sampling, sampled, room;
  logic polynomials_finished, texts_finished, sent, key_listed, differs, malformed;

  assign key_listed = sampled && during.key;
  assign report.finished = polynomials_finished || texts_finished || sent || key_listed;
  assign report.flaw = differs || malformed;

  pqa_ntru_polynomials u_polynomials (
      .clk_i,
      .halt_i              (halt),
      .work_sweep_i        (sweeps.work),
      .store_sweep_i       (sweeps.store),
      .mode_i              (mode),
      .launch_i            (launch),
      .during_i            (during),
      .word_i              (field.data),
      .word_count_i        (field.count),
      .word_last_i         (field.last),
      .word_valid_i        (field_valid && !field.is_message),
      .word_ready_o        (field_ready),
      .key_position_o      (key_position),
      .key_position_valid_o(key_position_valid),
      .has_plus_i          (has_plus),
      .sampling_i          (sampling),
      .list_address_o      (list_address),
      .group_i             (group),
      .mask_index_i        (mask_tag.index),
      .stored_digits_o     (stored_digits),
      .digits_i            (digits),
      .digits_tag_i        (digits_tag),
      .room_i              (room),
      .piece_o             (polynomial_piece),
      .finished_o          (polynomials_finished),
      .bad_header_o        (report.key_header),
      .light_o             (report.light),
      .differs_o           (differs)
  );

  pqa_ntru_texts u_texts (
      .clk_i,
      .halt_i         (halt),
      .sweep_i        (sweeps.text),
      .mode_i         (mode),
      .launch_i       (launch),
      .masking_i      (during.mask),
      .word_i         (field.data),
      .word_count_i   (field.count),
      .word_last_i    (field.last),
      .word_fire_i    (field_valid && field_ready),
      .coin_i         (coin),
      .coin_valid_i   (coin_valid),
      .coin_ready_o   (coin_ready),
      .drew_o         (drew),
      .mask_i         (mask),
      .mask_tag_i     (mask_tag),
      .stored_digits_i(stored_digits),
      .digits_o       (digits),
      .digits_tag_o   (digits_tag),
      .room_i         (room),
      .piece_o        (text_piece),
      .finished_o     (texts_finished),
      .too_long_o     (report.too_long),
      .flaw_o         (malformed)
  );

  hash_word_t seed;
  logic seed_valid, seed_room;

  pqa_ntru_gatherer u_gatherer (
      .clk_i,
      .halt_i        (halt),
      .sending_i     (during.ciphertext || during.text),
      .piece_i       (polynomial_piece | text_piece),
      .room_o        (room),
      .hash_word_o   (seed),
      .hash_valid_o  (seed_valid),
      .hash_room_i   (seed_room),
      .result_o      (result),
      .result_valid_o(result_valid),
      .result_ready_i(result_ready),
      .finished_o    (sent)
  );

  pqa_ntru_streams #(
      .HashUnits  (HashUnits),
      .Unrolled   (Unrolled),
      .FewerBlocks(FewerBlocks)
  ) u_streams (
      .clk_i,
      .halt_i              (halt),
      .work_sweep_i        (sweeps.work),
      .lists_sweep_i       (sweeps.lists),
      .set_i               (mode.set),
      .loads_i             (mode.loads),
      .start_key_i         (launch.key && mode.is_private),
      .start_blind_i       (launch.blind),
      .start_mask_i        (launch.mask),
      .seed_i              (seed),
      .seed_valid_i        (seed_valid),
      .seed_room_o         (seed_room),
      .key_position_i      (key_position),
      .key_position_valid_i(key_position_valid),
      .bad_position_o      (report.key_position),
      .repeat_o            (report.key_repeat),
      .has_plus_o          (has_plus),
      .sampling_o          (sampling),
      .sampled_o           (sampled),
      .list_address_i      (list_address),
      .group_o             (group),
      .mask_o              (mask),
      .mask_tag_o          (mask_tag)
  );

endmodule
