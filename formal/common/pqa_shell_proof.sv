// The shell's protocol without Duplex, at full size, for any host and any core.
//
// Nothing is assumed but a first reset: the host's words, handshakes, aborts and resets are free, and
// so is every output of the core. Some claims hold even so, and the rest while the core keeps to its
// contract. They are here and in pqa_shell_liveness_checker.sv. The state checker and the rank
// checker add what induction must know of the inside.
module pqa_shell_proof
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
#(
    parameter bit HasKdi = 1'b0,
    parameter bit SignsWithCoins = 1'b0,
    parameter bit Encrypts = 1'b0,
    // For the covers only: short fields, and no stalls or stops, keep the search quick.
    parameter bit Willing = 1'b0
) (
    input logic clk_i, rst_i, abort_i, zeroise_i,
    input logic [63:0] pdi_data_i, sdi_data_i, rdi_data_i,
    input logic pdi_last_i, pdi_valid_i, sdi_last_i, sdi_valid_i, rdi_valid_i,
    input logic [127:0] kdi_data_i,
    input logic kdi_last_i, kdi_valid_i,
    input logic pdo_ready_i, sdo_ready_i,

    // The core's choices.
    input logic [63:0] result_data_i,
    input logic [3:0] coins_used_i,
    input logic field_ready_i, coin_ready_i, result_secret_i, result_valid_i, wiping_i, done_i,
    input logic key_ready_i, room_i, secret_field_ready_i, secret_result_valid_i,
    input logic [63:0] secret_result_data_i,
    input profile_t profile_i,
    input cause_e cause_i
);

  logic [63:0] pdo_data_o, sdo_data_o, coin_data_o;
  logic busy_o, pdi_ready_o, sdi_ready_o, rdi_ready_o, kdi_ready_o, key_valid_o;
  logic pdo_last_o, pdo_valid_o, sdo_last_o, sdo_valid_o;
  logic start_o, field_valid_o, coin_valid_o, result_ready_o, clear_o, cancel_o, zeroise_o;
  command_t command_o;
  logic secret_field_valid_o, secret_result_ready_o, retire_o, private_loaded_o, public_loaded_o;
  field_word_t field_o, secret_field_o;
  key_word_t key_o;
  logic booted, kept, trusted, stop, core_stops;

  assign trusted = booted && kept;
  assign stop = rst_i || abort_i || zeroise_i;
  assign core_stops = rst_i || clear_o || done_i;

  localparam operations_t Operations =
      RunsKem | RunsSign | RunsVerify | (Encrypts ? RunsEncrypt | RunsDecrypt : '0);

  pqa_shell #(.Operations(Operations), .HasKdi(HasKdi), .SignsWithCoins(SignsWithCoins)) u_dut (.*);

  pqa_boot_checker u_boot (
      .*,
      .booted_o(booted)
  );

  pqa_contract_checker u_core (
      .*,
      .enable_i(booted),
      .command_i(command_o),
      .run_i(u_dut.run),
      .start_i(start_o),
      .clear_i(clear_o),
      .wipe_i(cancel_o || zeroise_o),
      .result_ready_i(result_ready_o),
      .kept_o(kept)
  );

  pqa_shell_state_checker #(HasKdi) u_state ();
  pqa_shell_rank_checker #(HasKdi) u_rank ();

  pqa_stream_checker #(65) u_pdo (
      .clk_i, .enable_i(booted), .drop_i(stop),
      .data_i({pdo_last_o, pdo_data_o}), .valid_i(pdo_valid_o), .ready_i(pdo_ready_i)
  );
  pqa_stream_checker #(65) u_sdo (
      .clk_i, .enable_i(booted), .drop_i(stop),
      .data_i({sdo_last_o, sdo_data_o}), .valid_i(sdo_valid_o), .ready_i(sdo_ready_i)
  );
  pqa_stream_checker #($bits(field_word_t)) u_field (
      .clk_i, .enable_i(trusted), .drop_i(core_stops),
      .data_i(field_o), .valid_i(field_valid_o), .ready_i(field_ready_i)
  );
  pqa_stream_checker #($bits(key_word_t)) u_key (
      .clk_i, .enable_i(trusted), .drop_i(core_stops),
      .data_i(key_o), .valid_i(key_valid_o), .ready_i(key_ready_i)
  );
  pqa_stream_checker #(64) u_coin (
      .clk_i, .enable_i(trusted), .drop_i(core_stops),
      .data_i(coin_data_o), .valid_i(coin_valid_o), .ready_i(coin_ready_i)
  );

  // The instruction, as a host sees it at the ports.

  instruction_t offered;
  status_t status;
  logic [31:0] edge_q;  // the number of the coming edge, until the status is valid
  logic [3:0] opcode_q;
  logic pending_q, pdi_open_q, sdi_open_q, pdo_used_q, sdo_used_q, sdo_ended_q, was_started_q;
  logic pdi_fire, sdi_fire, pdo_fire, sdo_fire, status_valid, success, has_secret;
  logic kdi_open_q, kdi_fire, draws_coins, is_private, used_coins_q, fixed_coins_q;

  assign offered = pdi_data_i;
  assign status = pdo_data_o;
  assign pdi_fire = pdi_valid_i && pdi_ready_o;
  assign sdi_fire = sdi_valid_i && sdi_ready_o;
  assign kdi_fire = kdi_valid_i && kdi_ready_o;
  assign pdo_fire = pdo_valid_o && pdo_ready_i;
  assign sdo_fire = sdo_valid_o && sdo_ready_i;
  assign status_valid = pdo_valid_o && pdo_last_o;
  assign success = status.outcome == OutcomeSuccess;
  assign has_secret = opcode_q inside {OpcodeKeygen, OpcodeEncaps, OpcodeDecaps} ||
      (Encrypts && opcode_q == OpcodeDecrypt);
  assign is_private = opcode_q inside {OpcodeLoadPrivate, OpcodeDecaps, OpcodeDecrypt};
  assign draws_coins = opcode_q inside {OpcodeKeygen, OpcodeEncaps} ||
      (Encrypts && opcode_q == OpcodeEncrypt) || (SignsWithCoins && opcode_q == OpcodeSign);

  pqa_shell_liveness_checker u_liveness (
      .*, .enable_i(trusted), .stop_i(stop), .busy_i(busy_o),
      .in_open_i({pdi_open_q, sdi_open_q, kdi_open_q}),
      .in_valid_i({pdi_valid_i, sdi_valid_i, kdi_valid_i}),
      .in_ready_i({pdi_ready_o, sdi_ready_o, kdi_ready_o}),
      .out_valid_i({pdo_valid_o, sdo_valid_o}), .out_ready_i({pdo_ready_i, sdo_ready_i}),
      .opcode_i(opcode_q), .draws_coins_i(draws_coins), .coins_owed_i(u_dut.coins_owed),
      .coins_vary_i(draws_coins && profile_i.coin_words == 0), .rdi_ready_i(rdi_ready_o),
      .streams_key_i(HasKdi && opcode_q inside {OpcodeEncaps, OpcodeVerify}),
      .start_i(start_o), .started_i(u_core.started_q),
      .field_i(field_o), .field_valid_i(field_valid_o),
      .key_last_i(key_o.last), .key_valid_i(key_valid_o),
      .coin_valid_i(coin_valid_o), .result_ready_i(result_ready_o)
  );

  always_ff @(posedge clk_i) begin
    if (!pending_q) edge_q <= 1;
    else if (!status_valid && edge_q != '1) edge_q <= edge_q + 1'b1;
    if (stop || (status_valid && pdo_ready_i)) begin
      {pending_q, pdi_open_q, sdi_open_q, pdo_used_q, sdo_used_q, sdo_ended_q, was_started_q} <= '0;
      {kdi_open_q, used_coins_q, fixed_coins_q} <= '0;
    end else if (!pending_q && pdi_fire) begin
      pending_q <= 1'b1;
      opcode_q <= offered.opcode;
      pdi_open_q <= !pdi_last_i;
      sdi_open_q <= offered.has_sdi;
      kdi_open_q <= HasKdi && offered.has_kdi;
    end else begin
      if (pdi_fire && pdi_last_i) pdi_open_q <= 1'b0;
      if (sdi_fire && sdi_last_i) sdi_open_q <= 1'b0;
      if (kdi_fire && kdi_last_i) kdi_open_q <= 1'b0;
      if (pdo_valid_o && !pdo_last_o) pdo_used_q <= 1'b1;
      if (sdo_valid_o) sdo_used_q <= 1'b1;
      if (sdo_fire && sdo_last_o) sdo_ended_q <= 1'b1;
      if (start_o) was_started_q <= 1'b1;
      if (u_dut.run && coins_used_i != 0) used_coins_q <= 1'b1;
      if (pending_q && draws_coins && profile_i.coin_words != 0) fixed_coins_q <= 1'b1;
    end
  end

  // Whatever the core does. It may offer its key as a public result, and pdo still carries nothing in
  // a private operation but one status, of which the core chooses the moment, the cause and the coins.
  always_comb begin
    if (booted) begin
      at_most_one_status : assert (pending_q || !(pdo_valid_o || sdo_valid_o));
      busy_until_the_status : assert (busy_o || !pending_q);
      idle_means_ready : assert (pending_q || pdi_ready_o == !busy_o);
      pdi_stops_at_last : assert (!(pending_q && pdi_ready_o) || pdi_open_q);
      sdi_stops_at_last : assert (!sdi_ready_o || sdi_open_q);
      kdi_stops_at_last : assert (!kdi_ready_o || kdi_open_q);
      private_operations_keep_off_pdo : assert (!(pdo_valid_o && is_private) || pdo_last_o);
      if (status_valid) begin
        outcome_suits_cause : assert (
            status.outcome == (status.cause == CauseNone ? OutcomeSuccess : OutcomeFailure));
        counts_its_cycles : assert (status.cycles == edge_q);
        counts_only_coins : assert (status.coin_bytes == 0 || used_coins_q || fixed_coins_q);
      end
    end
  end

  // What the cores' own proofs assume of the shell.
  command_t [1:0] command_q;
  logic [1:0] rested_q;

  always_ff @(posedge clk_i) begin
    command_q <= {command_q[0], command_o};
    rested_q <= rst_i || clear_o || wiping_i ? '0 : {rested_q[0], 1'b1};
  end

  always_comb begin
    if (trusted) begin
      starts_once_and_clean : assert (!start_o || (pending_q && !was_started_q &&
          !u_core.started_q && !wiping_i && !clear_o && rested_q == '1));
      starts_a_steady_command : assert (!start_o || command_q == {2{command_o}});
      holds_the_command : assert (!u_core.started_q || command_o == command_q[0]);
      wipes_come_with_a_clear : assert (clear_o || !(cancel_o || zeroise_o));
      clears_at_an_end : assert (
          !(clear_o && u_core.started_q) || cancel_o || zeroise_o || u_core.done_q || wiping_i);
      no_cancel_during_a_wipe : assert (!cancel_o || !wiping_i);
    end
  end

  always_comb begin
    if (trusted) begin
      idle_means_clean : assert (busy_o || !wiping_i);
      coins_only_when_needed : assert (!rdi_ready_o || (pending_q && !status_valid && draws_coins));
      output_waits_for_input : assert (
          !(pdo_valid_o || sdo_valid_o) || !(pdi_open_q || sdi_open_q || kdi_open_q));
      sdo_has_one_packet : assert (!sdo_valid_o || (has_secret && !sdo_ended_q));
      private_operations_count_no_coins : assert (!(is_private && used_coins_q));
      if (status_valid) begin
        failure_sends_nothing : assert (success || !(sdo_used_q || pdo_used_q));
        success_sends_its_secret : assert (!success || sdo_ended_q == has_secret);
        status_comes_last : assert (!sdo_valid_o && !wiping_i);
      end
    end
  end

  if (Willing) begin : g_covers
    localparam size_t Bytes = 8;

    logic betrayed_q, ends;

    assign ends = trusted && status_valid;

    always_ff @(posedge clk_i) begin
      betrayed_q <= pending_q && (betrayed_q || (u_core.works && result_valid_i && !result_secret_i));
    end

    always_comb begin
      assume (rst_i == !booted && !abort_i && !zeroise_i && wiping_i == u_core.wipe_q);
      assume (pdi_valid_i && sdi_valid_i && kdi_valid_i && rdi_valid_i && pdo_ready_i && sdo_ready_i);
      assume (field_ready_i && key_ready_i && coin_ready_i && profile_i == {5'b11100, 8'd0, {5{Bytes}}});

      decapsulates : cover (ends && success && opcode_q == OpcodeDecaps);
      encapsulates : cover (ends && success && opcode_q == OpcodeEncaps);
      core_refuses : cover (ends && status.cause == CauseRefused && u_core.offered_q);
      drains_a_bad_key : cover (ends && status.cause == CauseBadType && opcode_q == OpcodeLoadPrivate);
      withholds_a_leak : cover (booted && status_valid && is_private && betrayed_q);
      if (SignsWithCoins) signs : cover (ends && success && opcode_q == OpcodeSign && used_coins_q);
      if (Encrypts) begin
        encrypts : cover (ends && success && opcode_q == OpcodeEncrypt);
        decrypts : cover (ends && success && opcode_q == OpcodeDecrypt);
      end
    end
  end

endmodule
