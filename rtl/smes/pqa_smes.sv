// The SMES core: key generation, encapsulation under a streamed public key, and decapsulation, for
// every set.
//
// This module only routes. pqa_smes_step_table holds the algorithms, and docs/schemes/smes/core.md
// is the manual.
module pqa_smes
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
#(
    // The 32 lanes multiply with the kernel from hls/, whose files must then be added to the
    // sources.
    parameter bit HlsMultiplier = 1'b0
) (
    input  logic clk_i,
    input  logic rst_i,
    input  logic abort_i,
    input  logic zeroise_i,
    output logic busy_o,

    input  logic [ 63:0] pdi_data_i,
    input  logic         pdi_last_i,
    input  logic         pdi_valid_i,
    output logic         pdi_ready_o,
    input  logic [ 63:0] sdi_data_i,
    input  logic         sdi_last_i,
    input  logic         sdi_valid_i,
    output logic         sdi_ready_o,
    input  logic [ 63:0] rdi_data_i,
    input  logic         rdi_valid_i,
    output logic         rdi_ready_o,
    input  logic [127:0] kdi_data_i,
    input  logic         kdi_last_i,
    input  logic         kdi_valid_i,
    output logic         kdi_ready_o,
    output logic [ 63:0] pdo_data_o,
    output logic         pdo_last_o,
    output logic         pdo_valid_o,
    input  logic         pdo_ready_i,
    output logic [ 63:0] sdo_data_o,
    output logic         sdo_last_o,
    output logic         sdo_valid_o,
    input  logic         sdo_ready_i
);

  localparam operations_t Operations = RunsLoadPrivate | RunsKeygen | RunsEncaps | RunsDecaps;

  command_t command;
  profile_t profile;
  // Every field is whole words, and none is a message.
  // verilator lint_off UNUSEDSIGNAL
  field_word_t ciphertext, private_key;
  // verilator lint_on UNUSEDSIGNAL
  key_word_t key;
  cause_e cause;
  logic [63:0] coin_data, result;
  logic [3:0] coins_used;
  logic room, start, done, retire, cancel, zeroise, wiping, key_loaded;
  logic ciphertext_valid, ciphertext_ready, private_key_valid, coin_valid, word_ready;
  logic key_valid, key_ready, result_secret, result_valid, public_ready, secret_ready;

  pqa_smes_shell #(
      .CoreId    (pqa_smes_ids_pkg::CoreSmes),
      .SetMask   (256'({Sets{1'b1}}) << FirstSet),
      .Operations(Operations),
      .Depth     (Depth)
  ) u_shell (
      .command_o            (command),
      .profile_i            (profile),
      .room_i               (room),
      .start_o              (start),
      .field_o              (ciphertext),
      .field_valid_o        (ciphertext_valid),
      .field_ready_i        (ciphertext_ready),
      .secret_field_o       (private_key),
      .secret_field_valid_o (private_key_valid),
      .secret_field_ready_i (word_ready),
      .key_o                (key),
      .key_valid_o          (key_valid),
      .key_ready_i          (key_ready),
      .coin_data_o          (coin_data),
      .coin_valid_o         (coin_valid),
      .coin_ready_i         (word_ready),
      .coins_used_i         (coins_used),
      .result_data_i        (result),
      .result_valid_i       (result_valid && !result_secret),
      .result_ready_o       (public_ready),
      .secret_result_data_i (result),
      .secret_result_valid_i(result_valid && result_secret),
      .secret_result_ready_o(secret_ready),
      .cause_i              (cause),
      .done_i               (done),
      .retire_o             (retire),
      .cancel_o             (cancel),
      .zeroise_o            (zeroise),
      .wiping_i             (wiping),
      .private_loaded_o     (key_loaded),
      .*
  );

  // ---- Control ----

  set_t set;
  shape_t shape;
  item_t last_item;
  logic [RingSizes-1:0] ring;

  pqa_smes_profile #(
      .Operations(Operations)
  ) u_profile (
      .clk_i,
      .command_i  (command),
      .profile_o  (profile),
      .start_i    (start),
      .set_o      (set),
      .last_item_o(last_item),
      .shape_o    (shape),
      .ring_o     (ring)
  );

  progress_t progress;
  tasks_t tasks;
  units_t launch, busy;
  column_t eliminator_rank, solver_rank;
  logic loader_busy, loader_full, loader_open, loader_release, answers;
  logic bad_ciphertext, bad_input, bad_coefficient, no_root, tag_ok;
  logic eliminator_rank_ok_q, solver_rank_ok_q, stopped_q;

  always_ff @(posedge clk_i) begin
    eliminator_rank_ok_q <= eliminator_rank == tasks.rank;
    solver_rank_ok_q <= solver_rank == tasks.rank;
    stopped_q <= wiping;
  end

  pqa_smes_sequencer u_sequencer (
      .clk_i,
      .clear_i             (wiping),
      .opcode_i            (command.opcode),
      .room_o              (room),
      .start_i             (start),
      .n_i                 (shape.n),
      .last_item_i         (last_item),
      .sending_i           (result_valid),
      .done_o              (done),
      .cause_o             (cause),
      .retire_i            (retire),
      .loader_busy_i       (loader_busy),
      .loader_full_i       (loader_full),
      .bad_ciphertext_i    (bad_ciphertext),
      .loader_open_o       (loader_open),
      .loader_release_o    (loader_release),
      .progress_o          (progress),
      .launch_o            (launch),
      .answers_o           (answers),
      .busy_i              (busy),
      .bad_value_i         (bad_input || bad_coefficient || no_root),
      .eliminator_rank_ok_i(eliminator_rank_ok_q),
      .solver_rank_ok_i    (solver_rank_ok_q),
      .tag_ok_i            (tag_ok)
  );

  pqa_smes_step_table u_step_table (
      .clk_i,
      .set_i      (set),
      .last_item_i(last_item),
      .progress_i (progress),
      .tasks_o    (tasks)
  );

  array_op_t wiper_op, loop_op, scalar_op, streamer_op, eliminator_op, solver_op, correction_op;
  address_t sweep_address, scalar_sweep_address;
  logic clear, sweeps_scalars, sweeps_eliminator, sweeps_solver, sweeps_streamer;

  pqa_smes_wiper u_wiper (
      .clk_i,
      .rst_i,
      .zeroise_i          (zeroise),
      .cancel_i           (cancel),
      .key_loaded_i       (key_loaded),
      .start_i            (launch.wiper),
      .wipe_i             (tasks.wipe),
      .clear_o            (clear),
      .busy_o             (busy.wiper),
      .wiping_o           (wiping),
      .sweeps_scalars_o   (sweeps_scalars),
      .sweeps_eliminator_o(sweeps_eliminator),
      .sweeps_solver_o    (sweeps_solver),
      .sweeps_streamer_o  (sweeps_streamer),
      .address_o          (sweep_address),
      .scalar_address_o   (scalar_sweep_address),
      .op_o               (wiper_op)
  );

  // ---- Inputs ----

  address_t ciphertext_address;
  logic [31:0] ciphertext_word;
  logic ciphertext_write;

  pqa_smes_ciphertext_loader u_loader (
      .clk_i,
      .clear_i     (stopped_q),
      .n_i         (shape.n),
      .start_i     (start && command.opcode == OpcodeDecaps),
      .open_i      (loader_open),
      .bank_i      (progress.young),
      .busy_o      (loader_busy),
      .full_o      (loader_full),
      .release_i   (loader_release),
      .bad_o       (bad_ciphertext),
      .word_i      (ciphertext.data),
      .word_valid_i(ciphertext_valid),
      .word_ready_o(ciphertext_ready),
      .write_o     (ciphertext_write),
      .address_o   (ciphertext_address),
      .element_o   (ciphertext_word)
  );

  element_t [1:0] input_pair;
  logic want, want_two, draws, available;

  // An operation reads either coins or a private key, and the shell's idle outputs are zero.
  pqa_smes_unpacker u_unpacker (
      .clk_i,
      .clear_i     (clear),
      .word_i      (private_key.data | coin_data),
      .word_valid_i(private_key_valid || coin_valid),
      .word_ready_o(word_ready),
      .want_i      (want),
      .want_two_i  (want_two),
      .draws_i     (draws),
      .available_o (available),
      .pair_o      (input_pair),
      .bad_o       (bad_input),
      .coins_used_o(coins_used)
  );

  // ---- The users of the array ----

  scalar_command_t scalar_command;
  logic slot_free, slot_claimed, loop_claims, eliminator_wants, solver_wants;

  pqa_smes_loop_unit u_loops (
      .clk_i,
      .clear_i       (clear),
      .shape_i       (shape),
      .start_i       (launch.loops),
      .loop_i        (tasks.loop),
      .busy_o        (busy.loops),
      .want_o        (want),
      .want_two_o    (want_two),
      .draws_o       (draws),
      .available_i   (available),
      .slot_free_i   (slot_free),
      .slot_claimed_o(slot_claimed),
      .claims_o      (loop_claims),
      .solver_wants_i(solver_wants),
      .command_o     (scalar_command),
      .op_o          (loop_op)
  );

  pqa_smes_key_streamer u_streamer (
      .clk_i,
      .clear_i        (clear),
      .n_i            (shape.n),
      .start_i        (launch.streamer),
      .busy_o         (busy.streamer),
      .bad_o          (bad_coefficient),
      .word_i         (key.data),
      .word_last_i    (key.last),
      .word_valid_i   (key_valid),
      .word_ready_o   (key_ready),
      .slot_free_o    (slot_free),
      .slot_claimed_i (slot_claimed),
      .op_o           (streamer_op),
      .sweep_i        (sweeps_streamer),
      .sweep_address_i(sweep_address)
  );

  element_t product, correction;

  pqa_smes_corrections u_corrections (
      .clk_i,
      .streamed_i     (streamer_op),
      .command_i      (scalar_command),
      .product_i      (product),
      .correction_o   (correction),
      .sweep_i        (sweeps_streamer),
      .sweep_address_i(sweep_address)
  );

  assign correction_op = '{shared: {SharedWords{correction}}, default: '0};

  selection_t selection;
  lanes_t eliminator_candidates, solver_candidates;
  element_t eliminator_value, solver_value;
  logic reported, eliminator_value_valid, solver_value_valid;

  pqa_m31_gauss_jordan #(
      .Chunks (VectorShelves),
      .Inverts(1'b0)
  ) u_eliminator (
      .clk_i,
      .clear_i      (sweeps_eliminator),
      .start_i      (launch.eliminator && !answers),
      .system_i     (tasks.system),
      .answer_i     (launch.eliminator && answers),
      .row_i        ('0),
      .busy_o       (busy.eliminator),
      .rank_o       (eliminator_rank),
      .value_o      (eliminator_value),
      .value_valid_o(eliminator_value_valid),
      .wants_o      (eliminator_wants),
      .denied_i     (1'b0),
      .op_o         (eliminator_op),
      .candidates_o (eliminator_candidates),
      .selection_i  (selection)
  );

  pqa_m31_gauss_jordan #(
      .HoldsHigh(1'b1)
  ) u_solver (
      .clk_i,
      .clear_i      (sweeps_solver),
      .start_i      (launch.solver && !answers),
      .system_i     (tasks.system),
      .answer_i     (launch.solver && answers),
      .row_i        (progress.row),
      .busy_o       (busy.solver),
      .rank_o       (solver_rank),
      .value_o      (solver_value),
      .value_valid_o(solver_value_valid),
      .wants_o      (solver_wants),
      .denied_i     (loop_claims || eliminator_wants),
      .op_o         (solver_op),
      .candidates_o (solver_candidates),
      .selection_i  (selection)
  );

  pqa_m31_array #(
      .HlsMultiplier(HlsMultiplier)
  ) u_array (
      .clk_i,
      .wiping_i(wiping),
      .op_i(wiper_op | loop_op | scalar_op | streamer_op | correction_op | eliminator_op |
            solver_op),
      .ring_i(ring),
      .candidates_i(eliminator_candidates | solver_candidates),
      .selection_o(selection),
      .reported_o(reported)
  );

  pqa_assert one_turn_at_the_array (
      .clk_i,
      .rst_i  (wiping),
      .holds_i($countones({wiper_op != '0, loop_op != '0, eliminator_op != '0,
                           solver_op != '0}) <= 1)
  );

  // ---- The scalar memory, and outputs ----

  address_t read_address, digest_address;
  logic [31:0] read_data, digest_word;
  logic digest_write;

  pqa_smes_scalar_unit u_scalars (
      .clk_i,
      .sweep_i             (sweeps_scalars),
      .command_i           (scalar_command),
      .input_i             (input_pair),
      .product_o           (product),
      .op_o                (scalar_op),
      .no_root_o           (no_root),
      .aim_i               (launch.loops || launch.eliminator || launch.solver),
      .landing_i           (tasks.landing),
      .element_i           (reported ? selection.value : eliminator_value | solver_value),
      .element_valid_i     (reported || eliminator_value_valid || solver_value_valid),
      .read_address_i      (read_address),
      .read_data_o         (read_data),
      .digest_write_i      (digest_write),
      .digest_address_i    (digest_address),
      .digest_word_i       (digest_word),
      .ciphertext_write_i  (ciphertext_write),
      .ciphertext_address_i(ciphertext_address),
      .ciphertext_word_i   (ciphertext_word),
      .sweep_address_i     (scalar_sweep_address)
  );

  logic [63:0] sent;
  logic sent_secret, sent_valid, sent_ready, unused_ready_next;

  pqa_smes_output_unit u_outputs (
      .clk_i,
      .clear_i         (clear),
      .start_i         (launch.outputs),
      .job_i           (tasks.job),
      .busy_o          (busy.outputs),
      .match_o         (tag_ok),
      .read_address_o  (read_address),
      .read_data_i     (read_data),
      .digest_write_o  (digest_write),
      .digest_address_o(digest_address),
      .digest_word_o   (digest_word),
      .result_o        (sent),
      .result_secret_o (sent_secret),
      .result_valid_o  (sent_valid),
      .result_ready_i  (sent_ready)
  );

  // The shell's ports lie far from the output unit. An operation's own wipe leaves its last words
  // here.
  pqa_slice #(.Width($bits({result_secret, result}))) u_result (
      .clk_i,
      .rst_i          (1'b0),
      .clear_i        (stopped_q),
      .in_data_i      ({sent_secret, sent}),
      .in_valid_i     (sent_valid),
      .in_ready_o     (sent_ready),
      .in_ready_next_o(unused_ready_next),
      .out_data_o     ({result_secret, result}),
      .out_valid_o    (result_valid),
      .out_ready_i    (result_secret ? secret_ready : public_ready)
  );

endmodule
