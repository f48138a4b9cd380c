// The NTRU core: NTRUEncrypt SVES for ees1087ep1 and ees1499ep1, the KEM made from it, and key
// generation, with several requests in flight.
//
// This module only routes. pqa_ntru_engine shows the units, and docs/schemes/ntru/core.md is the
// manual.
module pqa_ntru
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_ntru_pkg::*;
#(
    // The SHA-256 units that make the IGF's stream, 1 to 3, and whether the two that hash seeds run
    // two rounds a cycle. They change only the speed.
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
  field_word_t public_field, secret_field;
  cause_e cause;
  logic [63:0] coin, result;
  logic start, room, done, retire, cancel, zeroise, wiping, public_loaded, private_loaded;
  logic public_field_valid, secret_field_valid, field_ready, coin_valid, coin_ready, drew_q;
  logic public_valid, public_ready, secret_valid, secret_ready;
  key_word_t unused_key;
  logic unused_kdi_ready, unused_key_valid, unused_clear;

  pqa_shell #(
      .CoreId       (pqa_ntru_ids_pkg::CoreNtru),
      .SetMask      (256'({Sets{1'b1}}) << FirstSet),
      .Operations   (RunsKem | RunsEncrypt | RunsDecrypt),
      .Depth        (Depth),
      .Duplex       (1'b1),
      .HasWithKey   (1'b0),
      .HasKeepKey   (1'b0),
      .HasFixedCoins(1'b0)
  ) u_shell (
      .kdi_data_i           ('0),
      .kdi_last_i           (1'b0),
      .kdi_valid_i          (1'b0),
      .kdi_ready_o          (unused_kdi_ready),
      .key_o                (unused_key),
      .key_valid_o          (unused_key_valid),
      .key_ready_i          (1'b0),
      .command_o            (command),
      .profile_i            (profile),
      .room_i               (room),
      .start_o              (start),
      .field_o              (public_field),
      .field_valid_o        (public_field_valid),
      .field_ready_i        (field_ready),
      .secret_field_o       (secret_field),
      .secret_field_valid_o (secret_field_valid),
      .secret_field_ready_i (field_ready),
      .coin_data_o          (coin),
      .coin_valid_o         (coin_valid),
      .coin_ready_i         (coin_ready),
      .coins_used_i         (drew_q ? 4'd8 : 4'd0),
      .result_data_i        (result),
      .result_secret_i      (1'b0),
      .result_valid_i       (public_valid),
      .result_ready_o       (public_ready),
      .secret_result_data_i (result),
      .secret_result_valid_i(secret_valid),
      .secret_result_ready_o(secret_ready),
      .cause_i              (cause),
      .done_i               (done),
      .retire_o             (retire),
      .clear_o              (unused_clear),
      .cancel_o             (cancel),
      .zeroise_o            (zeroise),
      .wiping_i             (wiping),
      .public_loaded_o      (public_loaded),
      .private_loaded_o     (private_loaded),
      .*
  );

  always_ff @(posedge clk_i) drew_q <= coin_valid && coin_ready;

  mode_t request;
  sweeps_t sweeps;
  logic clear;

  pqa_ntru_profile u_profile (
      .clk_i,
      .command_i(command),
      .profile_o(profile),
      .mode_o   (request)
  );

  pqa_ntru_wiper u_wiper (
      .clk_i,
      .stop_i          (rst_i || zeroise || cancel),
      .public_loaded_i (public_loaded),
      .private_loaded_i(private_loaded),
      .wiping_o        (wiping),
      .clear_o         (clear),
      .sweeps_o        (sweeps)
  );

  // No request has a field on both ports, so one register stage serves the two.
  field_word_t field;
  logic field_valid, engine_ready, unused_ready_next;

  pqa_slice #(
      .Width($bits(field_word_t))
  ) u_field (
      .clk_i,
      .rst_i          (1'b0),
      .clear_i        (clear),
      .in_data_i      (secret_field_valid ? secret_field : public_field),
      .in_valid_i     (public_field_valid || secret_field_valid),
      .in_ready_o     (field_ready),
      .in_ready_next_o(unused_ready_next),
      .out_data_o     (field),
      .out_valid_o    (field_valid),
      .out_ready_i    (engine_ready)
  );

  pqa_ntru_engine #(
      .HashUnits  (HashUnits),
      .Unrolled   (Unrolled),
      .FewerBlocks(FewerBlocks)
  ) u_engine (
      .clk_i,
      .clear_i       (clear),
      .sweeps_i      (sweeps),
      .request_i     (request),
      .room_o        (room),
      .start_i       (start),
      .field_i       (field),
      .field_valid_i (field_valid),
      .field_ready_o (engine_ready),
      .coin_i        (coin),
      .coin_valid_i  (coin_valid),
      .coin_ready_o  (coin_ready),
      .result_o      (result),
      .public_valid_o(public_valid),
      .public_ready_i(public_ready),
      .secret_valid_o(secret_valid),
      .secret_ready_i(secret_ready),
      .cause_o       (cause),
      .done_o        (done),
      .retire_i      (retire)
  );

endmodule
