// The HQC core (v5.1.0): key generation, encapsulation and decapsulation, for all three sets.
//
// This module only routes. pqa_hqc_program holds the algorithms, and docs/schemes/hqc/core.md is
// the manual.
module pqa_hqc
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_hqc_ids_pkg::*;
  import pqa_hqc_pkg::*;
#(
    // Of the multiplier. Each has 8 block RAMs and 15 DSP blocks, so an ECP5-85F has room for 10.
    parameter int unsigned Lanes = 10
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

  command_t command;
  profile_t profile;
  // The units count their input's words, none is a message, and no key is streamed.
  // verilator lint_off UNUSEDSIGNAL
  field_word_t field, secret_field;
  key_word_t key;
  logic kdi_ready, key_valid, shell_clear;
  // verilator lint_on UNUSEDSIGNAL
  cause_e cause;
  word_t coin_data, result;
  logic start, done, retire, cancel, zeroise, wiping, private_loaded, public_loaded;
  logic field_valid, secret_field_valid, coin_valid, word_ready, drew_q;
  logic result_secret, result_valid, public_ready, secret_ready;

  // One request at a time, under the shell's second contract: its ready signals are registers, and
  // it cancels after a load that failed, which wipes the refused key.
  pqa_shell #(
      .CoreId       (CoreHqc),
      .SetMask      (256'({Sets{1'b1}}) << HqcFirstSet),
      .Duplex       (1'b1),
      .HasWithKey   (1'b0),
      .HasKeepKey   (1'b0),
      .HasFixedCoins(1'b0)
  ) u_shell (
      .kdi_data_i           ('0),
      .kdi_last_i           (1'b0),
      .kdi_valid_i          (1'b0),
      .kdi_ready_o          (kdi_ready),
      .key_o                (key),
      .key_valid_o          (key_valid),
      .key_ready_i          (1'b0),
      .command_o            (command),
      .profile_i            (profile),
      .room_i               (1'b1),
      .start_o              (start),
      .field_o              (field),
      .field_valid_o        (field_valid),
      .field_ready_i        (word_ready),
      .secret_field_o       (secret_field),
      .secret_field_valid_o (secret_field_valid),
      // A private key is whole words, so an empty one may follow it.
      .secret_field_ready_i (word_ready || done),
      .coin_data_o          (coin_data),
      .coin_valid_o         (coin_valid),
      .coin_ready_i         (word_ready),
      .coins_used_i         (drew_q ? 4'(WordBytes) : 4'd0),
      .result_data_i        (result),
      .result_secret_i      (1'b0),
      .result_valid_i       (result_valid && !result_secret),
      .result_ready_o       (public_ready),
      .secret_result_data_i (result),
      .secret_result_valid_i(result_secret),
      .secret_result_ready_o(secret_ready),
      .cause_i              (cause),
      .done_i               (done),
      .retire_o             (retire),
      .clear_o              (shell_clear),
      .cancel_o             (cancel),
      .zeroise_o            (zeroise),
      .wiping_i             (wiping),
      .private_loaded_o     (private_loaded),
      .public_loaded_o      (public_loaded),
      .*
  );

  always_ff @(posedge clk_i) drew_q <= coin_valid && word_ready;

  mode_t mode;

  pqa_hqc_profile u_profile (
      .clk_i,
      .command_i(command),
      .profile_o(profile),
      .mode_o   (mode)
  );

  units_t launch, engine_busy, busy;
  span_e span;
  logic [2:0] job;
  sweep_t sweep;
  write_t zeros;
  logic clear, erasing, spare_bit, starved;

  pqa_hqc_wiper u_wiper (
      .clk_i,
      .rst_i,
      .zeroise_i       (zeroise),
      .cancel_i        (cancel),
      .retire_i        (retire),
      .public_loaded_i (public_loaded),
      .private_loaded_i(private_loaded),
      .wiping_o        (wiping),
      .clear_o         (clear),
      .launch_i        (launch.scratch_eraser),
      .busy_o          (erasing),
      .sweep_o         (sweep),
      .write_o         (zeros)
  );

  always_comb begin
    busy = engine_busy;
    busy.scratch_eraser = erasing;
  end

  pqa_hqc_sequencer u_sequencer (
      .clk_i,
      .clear_i    (clear || retire),
      .mode_i     (mode),
      .start_i    (start),
      .done_o     (done),
      .spare_bit_i(spare_bit),
      .starved_i  (starved),
      .cause_o    (cause),
      .launch_o   (launch),
      .span_o     (span),
      .job_o      (job),
      .busy_i     (busy)
  );

  // An instruction reads just one of these streams, and the others are then zero.
  word_t word;

  assign word = coin_data | field.data | secret_field.data;

  pqa_hqc_engine #(
      .Lanes(Lanes)
  ) u_engine (
      .clk_i,
      .clear_i     (clear),
      .mode_i      (mode),
      .sweep_i     (sweep),
      .zeros_i     (zeros),
      .launch_i    (launch),
      .span_i      (span),
      .job_i       (job),
      .busy_o      (engine_busy),
      .spare_bit_o (spare_bit),
      .starved_o   (starved),
      .in_data_i   (word),
      .in_valid_i  (coin_valid || field_valid || secret_field_valid),
      .in_ready_o  (word_ready),
      .out_data_o  (result),
      .out_secret_o(result_secret),
      .out_valid_o (result_valid),
      .out_ready_i (result_secret ? secret_ready : public_ready)
  );

endmodule
