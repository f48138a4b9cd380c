// The hidden-ring core: HPPK KEM, HPPK DS and MPPK KEM, every set chosen at run time.
//
// This module only routes. The schemes are the programs in microcode/, which two pqa_engine run, on
// up to eight requests at once, behind the API shell. docs/schemes/hppk/core.md is the manual.
module pqa_hppk
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_isa_pkg::*;
  import pqa_engine_pkg::*;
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

  // ---- The shell ----

  command_t command;
  profile_t profile_q;
  field_word_t field, secret_field;
  cause_e cause;
  logic [63:0] coin_data, result_data;
  logic [3:0] bytes_taken, coins_used_q;
  logic room, start, retire, done, cancel, zeroise, wiping, private_loaded, public_loaded;
  logic field_valid, field_ready, secret_field_valid, secret_field_ready, coin_valid, coin_ready;
  logic public_valid, public_ready, secret_valid, secret_ready;
  key_word_t unused_key;
  logic unused_kdi_ready, unused_key_valid, unused_clear;

  always_ff @(posedge clk_i) begin
    profile_q    <= pqa_hppk_sets_pkg::profile(command);
    coins_used_q <= bytes_taken;
  end

  pqa_shell #(
      .CoreId       (pqa_hppk_ids_pkg::CoreHppk),
      .SetMask      (pqa_hppk_sets_pkg::SetMask),
      .Operations   (RunsKem | RunsSign | RunsVerify),
      .Depth        ($bits(slots_t)),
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
      .profile_i            (profile_q),
      .room_i               (room),
      .start_o              (start),
      .field_o              (field),
      .field_valid_o        (field_valid),
      .field_ready_i        (field_ready),
      .secret_field_o       (secret_field),
      .secret_field_valid_o (secret_field_valid),
      .secret_field_ready_i (secret_field_ready),
      .coin_data_o          (coin_data),
      .coin_valid_o         (coin_valid),
      .coin_ready_i         (coin_ready),
      .coins_used_i         (coins_used_q),
      .result_data_i        (result_data),
      .result_secret_i      (1'b0),
      .result_valid_i       (public_valid),
      .result_ready_o       (public_ready),
      .secret_result_data_i (result_data),
      .secret_result_valid_i(secret_valid),
      .secret_result_ready_o(secret_ready),
      .cause_i              (cause),
      .done_i               (done),
      .retire_o             (retire),
      .clear_o              (unused_clear),
      .cancel_o             (cancel),
      .zeroise_o            (zeroise),
      .wiping_i             (wiping),
      .private_loaded_o     (private_loaded),
      .public_loaded_o      (public_loaded),
      .*
  );

  // ---- The requests ----

  program_t looked_up, running;
  slots_t starting, youngest, retiring;
  report_t [Engines-1:0] reports;
  turns_t [Engines-1:0][Threads-1:0] blocked;
  logic [Engines-1:0] dirty, input_open;
  logic flush, has_input, has_results, changes, field_ends, sent;

  pqa_hppk_flusher u_flusher (
      .clk_i,
      .stop_i  (rst_i || cancel || zeroise),
      .flush_o (flush),
      .dirty_i (dirty),
      .wiping_o(wiping)
  );

  pqa_hppk_dispatcher u_dispatcher (
      .clk_i,
      .flush_i      (flush),
      .command_i    (command),
      .program_i    (looked_up),
      .room_o       (room),
      .start_i      (start),
      .retire_i     (retire),
      .cause_o      (cause),
      .done_o       (done),
      .program_o    (running),
      .has_input_o  (has_input),
      .has_results_o(has_results),
      .changes_o    (changes),
      .start_o      (starting),
      .youngest_o   (youngest),
      .retire_o     (retiring),
      .input_open_i (input_open),
      .field_ends_i (field_ends),
      .reports_i    (reports),
      .sent_i       (sent)
  );

  pqa_hppk_turns u_turns (
      .clk_i,
      .flush_i  (flush),
      .start_i  (starting),
      .reports_i(reports),
      .blocked_o(blocked)
  );

  // ---- Input and results ----

  word_t word;
  logic [Engines-1:0] input_push, input_room, short_push, short_room;
  logic short_unit, long_push, long_room;

  pqa_hppk_feeder u_feeder (
      .clk_i,
      .starts_i            (start),
      .youngest_i          (youngest),
      .hashes_long_i       (running.hashes_long),
      .coin_data_i         (coin_data),
      .coin_valid_i        (coin_valid),
      .coin_ready_o        (coin_ready),
      .secret_field_i      (secret_field),
      .secret_field_valid_i(secret_field_valid),
      .secret_field_ready_o(secret_field_ready),
      .field_i             (field),
      .field_valid_i       (field_valid),
      .field_ready_o       (field_ready),
      .field_ends_o        (field_ends),
      .word_o              (word),
      .input_push_o        (input_push),
      .input_room_i        (input_room),
      .short_push_o        (short_push),
      .short_unit_o        (short_unit),
      .short_room_i        (short_room),
      .long_push_o         (long_push),
      .long_room_i         (long_room)
  );

  send_address_t send_address;
  send_t send;
  result_read_t [Engines-1:0] result_reads;
  limb_t [Engines-1:0] results;

  pqa_hppk_sender u_sender (
      .clk_i,
      .flush_i       (flush),
      .changes_i     (changes),
      .start_i       (starting),
      .has_results_i (has_results),
      .first_send_i  (running.first_send),
      .last_send_i   (running.last_send),
      .send_address_o(send_address),
      .send_i        (send),
      .reports_i     (reports),
      .reads_o       (result_reads),
      .results_i     (results),
      .data_o        (result_data),
      .public_valid_o(public_valid),
      .public_ready_i(public_ready),
      .secret_valid_o(secret_valid),
      .secret_ready_i(secret_ready),
      .sent_o        (sent),
      .retire_i      (retire)
  );

  // ---- The engines, and what they share ----

  step_address_t [Engines-1:0] step_addresses;
  step_t [Engines-1:0] steps;
  code_address_t [Engines-1:0] code_addresses;
  code_t [Engines-1:0] codes;
  address_t [Engines-1:0] constant_addresses;
  limb_t [Engines-1:0] constants;

  pqa_hppk_rom u_rom (
      .clk_i,
      .program_address_i (pqa_hppk_sets_pkg::program_address(command)),
      .program_o         (looked_up),
      .send_address_i    (send_address),
      .send_o            (send),
      .step_address_i    (step_addresses),
      .step_o            (steps),
      .code_address_i    (code_addresses),
      .code_o            (codes),
      .constant_address_i(constant_addresses),
      .constant_o        (constants)
  );

  power_write_t [Engines-1:0] power_writes;
  far_read_t [Engines-1:0] power_reads, long_reads;
  logic [Engines-1:0][3:0] taken;
  power_write_t power_write;
  far_read_t power_read, long_read;
  logic [PowerBits-1:0] power;
  logic [63:0] long_word;
  logic power_ready, long_ready;

  // Only one engine at a time has the turn at either unit, or takes coins that are counted.
  always_comb begin
    power_write = '0;
    power_read  = '0;
    long_read   = '0;
    bytes_taken = '0;
    for (int e = 0; e < Engines; e++) begin
      power_write |= power_writes[e];
      power_read |= power_reads[e];
      long_read |= long_reads[e];
      bytes_taken |= taken[e];
    end
  end

  pqa_hppk_exponentiator u_exponentiator (
      .clk_i,
      .flush_i (flush),
      .write5_i(power_write),
      .ready_o (power_ready),
      .read2_i (power_read),
      .power5_o(power)
  );

  pqa_engine_hasher #(
      .Width(64),
      .Units(1)
  ) u_long_hasher (
      .clk_i,
      .flush_i (flush),
      .sha384_i(running.hashes_sha384),
      .word_i  (word),
      .unit_i  (1'b0),
      .push_i  (long_push),
      .room_o  (long_room),
      .ready_o (long_ready),
      .read2_i (long_read),
      .word5_o (long_word)
  );

  for (genvar e = 0; e < Engines; e++) begin : gen_engine
    threads_t starts, retires;

    for (genvar t = 0; t < Threads; t++) begin : gen_thread
      assign starts[t]  = starting[t][e];
      assign retires[t] = retiring[t][e];
    end

    pqa_engine u_engine (
        .clk_i,
        .flush_i           (flush),
        .private_loaded_i  (private_loaded),
        .public_loaded_i   (public_loaded),
        .dirty_o           (dirty[e]),
        .program_i         (running),
        .has_input_i       (has_input),
        .start_i           (starts),
        .retire_i          (retires),
        .blocked_i         (blocked[e]),
        .report_o          (reports[e]),
        .step_address_o    (step_addresses[e]),
        .step_i            (steps[e]),
        .code_address_o    (code_addresses[e]),
        .code_i            (codes[e]),
        .constant_address_o(constant_addresses[e]),
        .constant_i        (constants[e]),
        .word_i            (word),
        .input_push_i      (input_push[e]),
        .input_open_o      (input_open[e]),
        .input_room_o      (input_room[e]),
        .bytes_taken_o     (taken[e]),
        .message_unit_i    (short_unit),
        .message_push_i    (short_push[e]),
        .message_room_o    (short_room[e]),
        .result_read_i     (result_reads[e]),
        .result_o          (results[e]),
        .power_write5_o    (power_writes[e]),
        .power_read2_o     (power_reads[e]),
        .long_read2_o      (long_reads[e]),
        .power_ready_i     (power_ready),
        .long_ready_i      (long_ready),
        .shared5_i         (power | PowerBits'(long_word))
    );
  end

endmodule
