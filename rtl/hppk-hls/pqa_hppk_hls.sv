// HPPK KEM encapsulation for the 32-bit sets, with all its arithmetic from high-level synthesis.
//
// This module only routes. It runs LOAD_PUBLIC and ENCAPS, in cycles that depend on the set alone.
// Neither can fail: any bytes are a public key, and no draw is rejected. docs/develop/hls.md is the
// manual.
module pqa_hppk_hls
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_hppk_hls_pkg::*;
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
  profile_t profile_q;
  logic loads_q, three_noises_q, start, loaded, sent, clear, cancel, zeroise, wiping;

  always_ff @(posedge clk_i) begin
    profile_q <= profile_of(command);
    loads_q <= command.opcode == OpcodeLoadPublic;
    three_noises_q <= has_three_noises(command.set_id);
  end

  // The one input field is the key, whose length the shell checks.
  // verilator lint_off UNUSEDSIGNAL
  field_word_t field;
  // verilator lint_on UNUSEDSIGNAL
  key_word_t unused_key;
  logic [63:0] coin_data, result_data;
  logic field_valid, coin_valid, input_ready, result_secret, result_valid, result_ready;
  logic unused_kdi_ready, unused_key_valid;
  order_t order;
  duplex_outputs_t unused_duplex;

  pqa_shell #(
      .CoreId    (pqa_hppk_ids_pkg::CoreHppkHls),
      .SetMask   (SetMask),
      .Operations(RunsLoadPublic | RunsEncaps)
  ) u_shell (
      .kdi_data_i     ('0),
      .kdi_last_i     (1'b0),
      .kdi_valid_i    (1'b0),
      .kdi_ready_o    (unused_kdi_ready),
      .key_o          (unused_key),
      .key_valid_o    (unused_key_valid),
      .key_ready_i    (1'b0),
      .command_o      (command),
      .profile_i      (profile_q),
      .start_o        (start),
      .field_o        (field),
      .field_valid_o  (field_valid),
      .field_ready_i  (input_ready),
      .coin_data_o    (coin_data),
      .coin_valid_o   (coin_valid),
      .coin_ready_i   (input_ready),
      .coins_used_i   (order.new_x || order.new_u ? 4'(ElementBytes) : '0),
      .result_data_i  (result_data),
      .result_secret_i(result_secret),
      .result_valid_i (result_valid),
      .result_ready_o (result_ready),
      .cause_i        (CauseNone),
      .done_i         (loaded || sent),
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

  logic [4:0] level;
  logic [3:0] take_count;
  logic take;
  coefficient_t taken;

  assign take_count = loads_q ? 4'(CoefficientBytes) : 4'(ElementBytes);

  pqa_unpacker #(.MaxBytes(CoefficientBytes)) u_unpacker (
      .clk_i,
      .rst_i,
      .clear_i     (clear),
      .word_data_i (loads_q ? field.data : coin_data),
      .word_count_i(loads_q ? field.count : 4'(WordBytes)),
      .word_valid_i(field_valid || coin_valid),
      .word_ready_o(input_ready),
      .level_o     (level),
      .take_i      (take),
      .take_count_i(take_count),
      .data_o      (taken)
  );

  // A comparison with a constant would be a carry chain, and a look-up is two LUTs.
  localparam logic [31:0] HoldsCoefficient = '1 << CoefficientBytes, HoldsElement = '1 << ElementBytes;

  pqa_hppk_hls_sequencer u_sequencer (
      .clk_i,
      .rst_i,
      .clear_i       (clear),
      .cancel_i      (cancel),
      .zeroise_i     (zeroise),
      .wiping_o      (wiping),
      .start_i       (start),
      .loads_i       (loads_q),
      .three_noises_i(three_noises_q),
      .loaded_o      (loaded),
      .has_input_i   (loads_q ? HoldsCoefficient[level] : HoldsElement[level]),
      .take_o        (take),
      .order_o       (order)
  );

  element_t secret;
  sum_t sum;
  logic secret_valid, sum_valid;

  pqa_hppk_hls_datapath u_datapath (
      .clk_i,
      .wiping_i      (wiping),
      .order_i       (order),
      .bytes_i       (taken),
      .secret_o      (secret),
      .secret_valid_o(secret_valid),
      .sum_o         (sum),
      .sum_valid_o   (sum_valid)
  );

  pqa_hppk_hls_output u_output (
      .clk_i,
      .rst_i,
      .clear_i       (clear),
      .secret_i      (secret),
      .secret_valid_i(secret_valid),
      .sum_i         (sum),
      .sum_valid_i   (sum_valid),
      .data_o        (result_data),
      .is_secret_o   (result_secret),
      .valid_o       (result_valid),
      .ready_i       (result_ready),
      .done_o        (sent)
  );

endmodule
