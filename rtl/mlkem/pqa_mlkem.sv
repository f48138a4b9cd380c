// The ML-KEM core (FIPS 203): key generation, encapsulation and decapsulation, for all three sets.
//
// This module only routes. pqa_mlkem_program holds the algorithms, and docs/schemes/mlkem/core.md
// is the manual.
module pqa_mlkem
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_mlkem_pkg::*;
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
  profile_t profile;
  // Every field is whole words, none is a message, and no key is streamed.
  // verilator lint_off UNUSEDSIGNAL
  field_word_t field;
  key_word_t key;
  logic kdi_ready, key_valid;
  // verilator lint_on UNUSEDSIGNAL
  cause_e cause;
  mode_t mode;
  word_t coin_data, result;
  logic start, done, clear, cancel, zeroise, wiping, field_valid, coin_valid, word_ready, drew_q;
  logic result_secret, result_valid, result_ready;
  duplex_outputs_t unused_duplex;

  pqa_shell #(
      .CoreId (pqa_mlkem_ids_pkg::CoreMlkem),
      .SetMask(256'({Sets{1'b1}}) << FirstSet)
  ) u_shell (
      .kdi_data_i     ('0),
      .kdi_last_i     (1'b0),
      .kdi_valid_i    (1'b0),
      .kdi_ready_o    (kdi_ready),
      .key_o          (key),
      .key_valid_o    (key_valid),
      .key_ready_i    (1'b0),
      .command_o      (command),
      .profile_i      (profile),
      .start_o        (start),
      .field_o        (field),
      .field_valid_o  (field_valid),
      .field_ready_i  (word_ready),
      .coin_data_o    (coin_data),
      .coin_valid_o   (coin_valid),
      .coin_ready_i   (word_ready),
      .coins_used_i   (drew_q ? 4'(WordBytes) : 4'd0),
      .result_data_i  (result),
      .result_secret_i(result_secret),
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

  pqa_mlkem_profile u_profile (
      .clk_i,
      .command_i(command),
      .profile_o(profile),
      .mode_o   (mode)
  );

  order_t order;
  launch_t launch;
  busy_t busy;
  sweep_t sweep;
  logic running, too_large, differs, drained, clear_q;

  // The next start is at least four cycles after a clear, which leaves time to spread it.
  always_ff @(posedge clk_i) begin
    clear_q <= rst_i || clear || drained;
    drew_q  <= coin_valid && word_ready;
  end

  // A load is over once its status is pushed: an abort may come in the cycle that fills the slot.
  pqa_mlkem_wiper u_wiper (
      .clk_i,
      .rst_i,
      .zeroise_i        (zeroise),
      .cancel_i         (cancel),
      .loading_private_i(running && !clear_q && command.opcode == OpcodeLoadPrivate),
      .wiping_o         (wiping),
      .clear_o          (drained),
      .sweep_o          (sweep)
  );

  pqa_mlkem_sequencer u_sequencer (
      .clk_i,
      .clear_i      (clear_q),
      .opcode_i     (command.opcode),
      .last_column_i(mode.last_column),
      .start_i      (start),
      .running_o    (running),
      .done_o       (done),
      .too_large_i  (too_large),
      .differs_i    (differs),
      .cause_o      (cause),
      .order_o      (order),
      .launch_o     (launch),
      .busy_i       (busy)
  );

  pqa_mlkem_engine u_engine (
      .clk_i,
      .clear_i     (clear_q),
      .sweep_i     (sweep),
      .mode_i      (mode),
      .order_i     (order),
      .launch_i    (launch),
      .busy_o      (busy),
      .too_large_o (too_large),
      .differs_o   (differs),
      .in_data_i   (mode.draws ? coin_data : field.data),
      .in_valid_i  (mode.draws ? coin_valid : field_valid),
      .in_ready_o  (word_ready),
      .out_data_o  (result),
      .out_secret_o(result_secret),
      .out_valid_o (result_valid),
      .out_ready_i (result_ready)
  );

endmodule
