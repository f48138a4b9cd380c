// The ML-KEM core (FIPS 203): key generation, encapsulation and decapsulation, for all three sets,
// with several requests in flight.
//
// This module only routes. pqa_mlkem_engine shows the units, and docs/schemes/mlkem/core.md is the
// manual.
module pqa_mlkem
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_mlkem_ids_pkg::*;
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
#(
    // The requests in flight: 2 or 4. Each has its own part of the block RAMs.
    parameter int unsigned Depth    = MaxDepth,
    // The sponges that expand the matrix, each with its sampler: 1 to 3.
    parameter int unsigned Samplers = MaxSamplers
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

  if (Depth != 2 && Depth != MaxDepth) begin : g_bad_depth
    $error("Depth must be 2 or 4");
  end
  if (Samplers < 1 || Samplers > MaxSamplers) begin : g_bad_samplers
    $error("Samplers must be from 1 to 3");
  end

  command_t command;
  profile_t profile;
  // No field is a message, and no key is streamed.
  // verilator lint_off UNUSEDSIGNAL
  field_word_t public_field, secret_field;
  key_word_t key;
  logic kdi_ready, key_valid, clear;
  // verilator lint_on UNUSEDSIGNAL
  cause_e cause;
  word_t coin_data, result;
  logic start, room, done, retire, cancel, zeroise, wiping, public_loaded, private_loaded;
  logic public_valid, public_ready, secret_valid, secret_ready, coin_valid, coin_ready;
  logic public_result_valid, public_result_ready, secret_result_valid, secret_result_ready;

  // A field may end with an empty word, which the engine never sees.
  logic public_whole, secret_whole;

  assign public_whole = public_field.count[3];
  assign secret_whole = secret_field.count[3];

  pqa_shell #(
      .CoreId (CoreMlkem),
      .SetMask(256'({(Columns - SmallestRank + 1) {1'b1}}) << MlkemFirstSet),
      .Depth  (Depth),
      .Duplex (1'b1)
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
      .room_i               (room),
      .start_o              (start),
      .field_o              (public_field),
      .field_valid_o        (public_valid),
      .field_ready_i        (public_ready || !public_whole),
      .secret_field_o       (secret_field),
      .secret_field_valid_o (secret_valid),
      .secret_field_ready_i (secret_ready || !secret_whole),
      .coin_data_o          (coin_data),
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
  sweep_t sweep;
  logic halt, park;

  pqa_mlkem_profile u_profile (
      .clk_i,
      .command_i(command),
      .profile_o(profile),
      .request_o(request)
  );

  pqa_mlkem_wiper u_wiper (
      .clk_i,
      .rst_i,
      .zeroise_i       (zeroise),
      .cancel_i        (cancel),
      .public_loaded_i (public_loaded),
      .private_loaded_i(private_loaded),
      .wiping_o        (wiping),
      .halt_o          (halt),
      .park_o          (park),
      .sweep_o         (sweep)
  );

  pqa_mlkem_engine #(
      .Depth   (Depth),
      .Samplers(Samplers)
  ) u_engine (
      .clk_i,
      .halt_i        (halt),
      .park_i        (park),
      .sweep_i       (sweep),
      .request_i     (request),
      .start_i       (start),
      .room_o        (room),
      .public_data_i (public_field.data),
      .public_valid_i(public_valid && public_whole),
      .public_ready_o(public_ready),
      .secret_data_i (secret_field.data),
      .secret_valid_i(secret_valid && secret_whole),
      .secret_ready_o(secret_ready),
      .coin_data_i   (coin_data),
      .coin_valid_i  (coin_valid),
      .coin_ready_o  (coin_ready),
      .result_data_o (result),
      .public_valid_o(public_result_valid),
      .public_ready_i(public_result_ready),
      .secret_valid_o(secret_result_valid),
      .secret_ready_i(secret_result_ready),
      .cause_o       (cause),
      .done_o        (done),
      .retire_i      (retire)
  );

endmodule
