// The ML-DSA core (FIPS 204): key generation, signing and verification, for all three sets.
//
// This module only routes. microcode/programs.py holds the algorithms, pqa_mldsa_engine shows the
// units, and docs/schemes/mldsa/core.md is the manual.
module pqa_mldsa
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_mldsa_ids_pkg::*;
  import pqa_mldsa_microcode_pkg::*;
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_control_pkg::*;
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
  // No key is streamed, and `clear` is not part of the shell's second contract.
  // verilator lint_off UNUSEDSIGNAL
  key_word_t key;
  logic kdi_ready, key_valid, clear;
  // verilator lint_on UNUSEDSIGNAL
  field_word_t public_field, secret_field;
  cause_e cause;
  word_t coin, result;
  logic start, done, retire, cancel, zeroise, wiping, public_loaded, private_loaded;
  logic public_valid, secret_valid, field_ready, coin_valid, coin_ready;
  logic public_result_valid, public_result_ready, secret_result_valid, secret_result_ready;

  pqa_shell #(
      .CoreId        (CoreMldsa),
      .SetMask       (256'({Sets{1'b1}}) << MldsaFirstSet),
      .Operations    (RunsLoads | RunsKeygen | RunsSign | RunsVerify),
      .SignsWithCoins(1'b1),
      .Duplex        (1'b1)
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
      .field_o              (public_field),
      .field_valid_o        (public_valid),
      .field_ready_i        (field_ready),
      .secret_field_o       (secret_field),
      .secret_field_valid_o (secret_valid),
      .secret_field_ready_i (field_ready),
      .coin_data_o          (coin),
      .coin_valid_o         (coin_valid),
      .coin_ready_i         (coin_ready),
      .coins_used_i         ('0),
      .result_data_i        (result),
      .result_secret_i      (1'b0),
      .result_valid_i       (public_result_valid),
      .result_ready_o       (public_result_ready),
      .secret_result_data_i (result),
      .secret_result_valid_i(secret_result_valid),
      .secret_result_ready_o(secret_result_ready),
      .cause_i              (cause),
      .done_i               (done),
      .retire_o             (retire),
      .clear_o              (clear),
      .cancel_o             (cancel),
      .zeroise_o            (zeroise),
      .wiping_i             (wiping),
      .public_loaded_o      (public_loaded),
      .private_loaded_o     (private_loaded),
      .*
  );

  request_t request;
  set_t set;

  pqa_mldsa_profile u_profile (
      .clk_i,
      .command_i(command),
      .profile_o(profile),
      .request_o(request),
      .set_o    (set)
  );

  scrub_t scrub;
  sweep_t sweep;
  logic scrubbed, halt, park;

  pqa_mldsa_wiper u_wiper (
      .clk_i,
      .rst_i,
      .zeroise_i       (zeroise),
      .cancel_i        (cancel),
      .public_loaded_i (public_loaded),
      .private_loaded_i(private_loaded),
      .wiping_o        (wiping),
      .scrub_i         (scrub),
      .scrubbed_o      (scrubbed),
      .halt_o          (halt),
      .park_o          (park),
      .sweep_o         (sweep)
  );

  input_t port;
  logic port_valid, port_ready, field_open, is_external, bad_form, bad_length;

  // A request reads just one of the two streams, and the other is then zero.
  pqa_mldsa_intake u_intake (
      .clk_i,
      .halt_i       (halt),
      .retire_i     (retire),
      .field_i      (public_field | secret_field),
      .field_valid_i(public_valid || secret_valid),
      .field_ready_o(field_ready),
      .open_o       (field_open),
      .word_o       (port),
      .valid_o      (port_valid),
      .ready_i      (port_ready),
      .is_external_o(is_external),
      .bad_form_o   (bad_form),
      .bad_length_o (bad_length)
  );

  bus_t bus;
  logic outlet_room, outlet_empty;

  pqa_mldsa_outlet u_outlet (
      .clk_i,
      .park_i        (park),
      .failed_i      (cause != CauseNone),
      .bus_i         (bus),
      .room_o        (outlet_room),
      .empty_o       (outlet_empty),
      .data_o        (result),
      .public_valid_o(public_result_valid),
      .public_ready_i(public_result_ready),
      .secret_valid_o(secret_result_valid),
      .secret_ready_i(secret_result_ready)
  );

  block_e block;
  logic launch, busy, attempt, encode, out_of_bound, too_many_hints, refuses;

  pqa_mldsa_sequencer u_sequencer (
      .clk_i,
      .halt_i          (halt),
      .request_i       (request),
      .start_i         (start),
      .retire_i        (retire),
      .cause_o         (cause),
      .done_o          (done),
      .block_o         (block),
      .launch_o        (launch),
      .busy_i          (busy),
      .attempt_o       (attempt),
      .encode_o        (encode),
      .bad_form_i      (bad_form),
      .bad_length_i    (bad_length),
      .out_of_bound_i  (out_of_bound),
      .too_many_hints_i(too_many_hints),
      .refuses_i       (refuses),
      .settled_i       (!field_open && outlet_empty)
  );

  pqa_mldsa_engine u_engine (
      .clk_i,
      .halt_i          (halt),
      .park_i          (park),
      .sweep_i         (sweep),
      .scrub_o         (scrub),
      .scrubbed_i      (scrubbed),
      .set_i           (set),
      .begins_i        (start),
      .is_external_i   (is_external),
      .block_i         (block),
      .launch_i        (launch),
      .busy_o          (busy),
      .attempt_i       (attempt),
      .encode_i        (encode),
      .out_of_bound_o  (out_of_bound),
      .too_many_hints_o(too_many_hints),
      .refuses_o       (refuses),
      .port_i          (port),
      .port_valid_i    (port_valid),
      .port_ready_o    (port_ready),
      .coin_i          (coin),
      .coin_valid_i    (coin_valid),
      .coin_ready_o    (coin_ready),
      .bus_o           (bus),
      .outlet_room_i   (outlet_room)
  );

endmodule
