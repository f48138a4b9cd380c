// Streams through the shell with Duplex, at full size and with every opcode, for any host and core.
//
// Nothing is assumed but a first reset, and that the core's profile is a function of the command.
// Some claims hold whatever else the core does, and the rest while it keeps to its contract.
// pqa_shell_host_checker.sv follows the requests at the ports, and pqa_shell_queue_state_checker.sv
// adds what induction must know of the inside.
module pqa_shell_queue_proof
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
#(
    parameter int unsigned Depth = 4,
    // For the covers only: short fields, and no stalls or stops, keep the search quick.
    parameter bit Willing = 1'b0
) (
    input logic clk_i, rst_i, abort_i, zeroise_i,
    input logic [63:0] pdi_data_i, sdi_data_i, rdi_data_i,
    input logic pdi_last_i, pdi_valid_i, sdi_last_i, sdi_valid_i, rdi_valid_i,
    input logic pdo_ready_i, sdo_ready_i,

    // The core's choices.
    input logic [63:0] result_data_i, secret_result_data_i,
    input logic [3:0] coins_used_i,
    input logic room_i, field_ready_i, secret_field_ready_i, coin_ready_i, wiping_i, done_i,
    input logic result_secret_i, result_valid_i, secret_result_valid_i,
    input profile_t any_profile_i,
    input cause_e cause_i
);

  logic [63:0] pdo_data_o, sdo_data_o, coin_data_o;
  logic busy_o, pdi_ready_o, sdi_ready_o, rdi_ready_o, pdo_last_o, pdo_valid_o, sdo_last_o, sdo_valid_o;
  logic field_valid_o, secret_field_valid_o, coin_valid_o, result_ready_o, secret_result_ready_o;
  logic start_o, retire_o, clear_o, cancel_o, zeroise_o, private_loaded_o, public_loaded_o;
  field_word_t field_o, secret_field_o;
  command_t command_o;
  command_t [2:0] command_q;
  profile_t profile_i;
  logic booted, kept, trusted, stop, wipe, stop_q, room_q;

  assign trusted = booted && kept;
  assign stop = rst_i || abort_i || zeroise_i;
  assign wipe = cancel_o || zeroise_o;

  always_ff @(posedge clk_i) begin
    command_q <= {command_q[1:0], command_o};
    if (command_o != command_q[0]) profile_i <= any_profile_i;
    {stop_q, room_q} <= {stop, room_i};
  end

  pqa_shell #(.Operations('1), .SignsWithCoins(1'b1), .Depth(Depth), .Duplex(1'b1)) u_dut (
      .kdi_data_i('0), .kdi_last_i(1'b0), .kdi_valid_i(1'b0), .kdi_ready_o(),
      .key_o(), .key_valid_o(), .key_ready_i(1'b0), .*
  );

  pqa_boot_checker u_boot (.*, .booted_o(booted));

  pqa_duplex_contract_checker #(Depth) u_core (
      .*, .enable_i(booted), .command_i(command_o), .start_i(start_o), .retire_i(retire_o),
      .wipe_i(wipe), .field_valid_i({secret_field_valid_o, field_valid_o}),
      .field_empty_i({secret_field_o.count == 0, field_o.count == 0}),
      .field_ready_i({secret_field_ready_i, field_ready_i}),
      .result_valid_i({secret_result_valid_i, result_valid_i}),
      .result_ready_i({secret_result_ready_o, result_ready_o}), .kept_o(kept)
  );

  pqa_shell_host_checker #(Depth) u_host (
      .*, .booted_i(booted), .trusted_i(trusted), .stop_i(stop), .busy_i(busy_o),
      .pdi_ready_i(pdi_ready_o), .sdi_ready_i(sdi_ready_o), .rdi_ready_i(rdi_ready_o),
      .pdo_data_i(pdo_data_o), .pdo_last_i(pdo_last_o), .pdo_valid_i(pdo_valid_o),
      .sdo_data_i(sdo_data_o), .sdo_last_i(sdo_last_o), .sdo_valid_i(sdo_valid_o),
      .start_i(start_o), .coin_words_i(profile_i.coin_words)
  );

  pqa_shell_queue_state_checker #(Depth) u_state ();

  pqa_stream_checker #(65) u_pdo (
      .clk_i, .enable_i(booted), .drop_i(stop),
      .data_i({pdo_last_o, pdo_data_o}), .valid_i(pdo_valid_o), .ready_i(pdo_ready_i)
  );
  pqa_stream_checker #(65) u_sdo (
      .clk_i, .enable_i(booted), .drop_i(stop),
      .data_i({sdo_last_o, sdo_data_o}), .valid_i(sdo_valid_o), .ready_i(sdo_ready_i)
  );

  // The shell withdraws an input only with a wipe, or from a lone request that is done.
  logic core_stops;

  assign core_stops = rst_i || wipe || (u_core.done_q && u_core.count_q == 1);

  pqa_stream_checker #($bits(field_word_t)) u_field (
      .clk_i, .enable_i(trusted), .drop_i(core_stops),
      .data_i(field_o), .valid_i(field_valid_o), .ready_i(field_ready_i)
  );
  pqa_stream_checker #($bits(field_word_t)) u_secret_field (
      .clk_i, .enable_i(trusted), .drop_i(core_stops),
      .data_i(secret_field_o), .valid_i(secret_field_valid_o), .ready_i(secret_field_ready_i)
  );
  pqa_stream_checker #(64) u_coin (
      .clk_i, .enable_i(trusted), .drop_i(core_stops),
      .data_i(coin_data_o), .valid_i(coin_valid_o), .ready_i(coin_ready_i)
  );

  // The shell's side of the contract.

  logic [1:0] loaded, loaded_q, filled_q;  // {private, public}
  logic ends_a_load, load_failed_q, input_waits;

  assign loaded = {private_loaded_o, public_loaded_o};
  assign ends_a_load = u_host.status_valid && pdo_ready_i && u_host.fills != '0 &&
      u_host.count_q == 3'(u_host.status_is_new) && u_dut.control_owes;
  assign input_waits = field_valid_o || secret_field_valid_o || coin_valid_o;

  always_ff @(posedge clk_i) begin
    loaded_q <= rst_i ? '0 : loaded;
    filled_q <= ends_a_load && u_host.success ? u_host.fills : '0;
    load_failed_q <= ends_a_load && !u_host.success && !rst_i;
  end

  always_comb begin
    if (trusted) begin
      if (start_o) begin
        starts_with_room : assert (room_q && command_q == {3{command_o}});
        starts_once_and_clean : assert (!u_host.started_q && !wiping_i && !wipe && !input_waits);
        core_holds_at_most_depth : assert (32'(u_core.count_q) < Depth);
        a_load_starts_alone : assert (u_host.fills == '0 || u_core.count_q == 0);
      end
      holds_the_command : assert (!input_waits || wipe || wiping_i || command_o == command_q[0]);
      retires_what_is_done : assert (!retire_o || (u_core.done_q && u_host.status_is_new));
      status_gives_the_verdict : assert (!retire_o || u_host.status.cause == u_core.cause_q);
      a_fault_cancels_no_other : assert (!wipe || stop_q || u_host.count_q <= 1);
      no_cancel_during_a_wipe : assert (!cancel_o || !wiping_i);
      a_failed_load_is_wiped : assert (!load_failed_q || wipe);
      only_a_good_load_fills_a_slot : assert ((loaded & ~loaded_q & ~filled_q) == '0);
      idle_means_clean : assert (busy_o || (!wiping_i && u_core.count_q == 0));
    end
  end

  // No state is stuck: from any, a word moves or the shell is idle within a few willing cycles. The
  // core may wait for all of a request's input before it answers that request.

  localparam int unsigned LongestPause = 10;

  logic [3:0] paused_q;
  logic host_is_willing, core_answers, core_is_willing, moves;

  assign host_is_willing = pdo_ready_i && sdo_ready_i && rdi_valid_i &&
      (pdi_valid_i || !u_host.pdi_open_q) && (sdi_valid_i || !u_host.sdi_open_q);
  assign core_answers = done_i || result_valid_i || secret_result_valid_i;
  assign core_is_willing = room_i && field_ready_i && secret_field_ready_i && !wiping_i &&
      (coin_ready_i || u_host.youngest.coins_vary) &&
      (core_answers || u_core.count_q == 0 || (u_core.count_q == 1 && u_dut.run && !u_dut.queue_owes &&
       !(u_dut.fed_q || (u_dut.verified && u_host.youngest.coins_vary))));
  assign moves = (pdi_valid_i && pdi_ready_o) || (sdi_valid_i && sdi_ready_o) ||
      ((rdi_ready_o || coin_valid_o) && !u_host.youngest.coins_vary) ||
      field_valid_o || secret_field_valid_o || pdo_valid_o || sdo_valid_o ||
      (result_valid_i && result_ready_o) || (secret_result_valid_i && secret_result_ready_o);

  always_ff @(posedge clk_i) begin
    paused_q <= busy_o && host_is_willing && core_is_willing && !moves && !stop ? paused_q + 1'b1 : '0;
  end

  always_comb if (trusted) never_stuck : assert (paused_q <= LongestPause);

  if (Willing) begin : g_covers
    localparam size_t Bytes = 8;

    logic ends, refused_q;

    assign ends = trusted && u_host.status_is_new;

    always_ff @(posedge clk_i) refused_q <= booted && (ends ? !u_host.success : refused_q);

    always_comb begin
      assume (rst_i == !booted && !abort_i && !zeroise_i && wiping_i == u_core.wipe_q);
      assume (pdi_valid_i && sdi_valid_i && rdi_valid_i && pdo_ready_i && sdo_ready_i);
      assume (room_i && field_ready_i && secret_field_ready_i && coin_ready_i);
      assume (profile_i == {5'b11111, 8'd1, {5{Bytes}}} && any_profile_i == profile_i);

      fills_the_queue : cover (trusted && 32'(u_core.count_q) == Depth);
      decapsulates_in_a_stream : cover (ends && u_host.success && u_host.count_q > 1 &&
          u_host.oldest.secret_kind == SegmentSecret && u_host.oldest.public_kind == '0);
      succeeds_after_a_refusal : cover (ends && u_host.success && refused_q && retire_o);
      cancels_a_fault_behind_another : cover (trusted && u_dut.fault != CauseNone && !u_dut.alone);
      keeps_a_key : cover (trusted && private_loaded_o && command_o.keep_key);
      wipes_a_failed_load : cover (trusted && load_failed_q);
    end
  end

endmodule
