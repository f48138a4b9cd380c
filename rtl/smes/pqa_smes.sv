// The SMES core: encapsulation under a streamed public key, and decapsulation, for every set.
//
// This module only routes. pqa_smes_orders holds the algorithms, and docs/schemes/smes/core.md is
// the manual.
module pqa_smes
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
#(
    // The 32 lanes multiply with the kernel from hls/, whose files must then be added to the sources.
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

  command_t command;
  profile_t profile;
  // Every field is whole words, and none is a message.
  // verilator lint_off UNUSEDSIGNAL
  field_word_t field;
  // verilator lint_on UNUSEDSIGNAL
  key_word_t key;
  cause_e cause;
  logic [63:0] coin_data, result;
  logic start, done, clear, cancel, zeroise, wiping, field_valid, coin_valid, word_ready, drew;
  logic key_valid, key_ready, result_secret, result_valid, result_ready;
  duplex_outputs_t unused_duplex;

  pqa_shell #(
      .CoreId    (pqa_smes_ids_pkg::CoreSmes),
      .SetMask   (256'({Sets{1'b1}}) << FirstSet),
      .Operations(RunsLoadPrivate | RunsEncaps | RunsDecaps),
      .HasKdi    (1'b1)
  ) u_shell (
      .command_o      (command),
      .profile_i      (profile),
      .start_o        (start),
      .field_o        (field),
      .field_valid_o  (field_valid),
      .field_ready_i  (word_ready),
      .key_o          (key),
      .key_valid_o    (key_valid),
      .key_ready_i    (key_ready),
      .coin_data_o    (coin_data),
      .coin_valid_o   (coin_valid),
      .coin_ready_i   (word_ready),
      .coins_used_i   (drew ? 4'd4 : 4'd0),
      .result_data_i  (result),
      .result_secret_i(result_secret),
      .result_valid_i (result_valid),
      .result_ready_o (result_ready),
      .cause_i        (cause),
      .done_i         (done && !result_valid),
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

  set_t set;
  shape_t shape;
  item_t item, last_item;
  logic [RingSizes-1:0] ring;

  pqa_smes_profile u_profile (
      .clk_i,
      .command_i  (command),
      .profile_o  (profile),
      .set_o      (set),
      .last_item_o(last_item),
      .shape_o    (shape),
      .ring_o     (ring)
  );

  step_e step;
  orders_t orders;
  units_t launch, busy;
  column_t rank;
  logic bad_input, bad_coefficient, no_root, tag_ok, exchanged, plus;

  pqa_smes_sequencer u_sequencer (
      .clk_i,
      .rst_i,
      .clear_i    (clear),
      .start_i    (start),
      .opcode_i   (command.opcode),
      .last_item_i(last_item),
      .done_o     (done),
      .cause_o    (cause),
      .step_o     (step),
      .item_o     (item),
      .launch_o   (launch),
      .busy_i     (busy),
      .bad_value_i(bad_input || bad_coefficient || no_root),
      .rank_ok_i  (rank == orders.rank),
      .tag_ok_i   (tag_ok),
      .exchanged_o(exchanged),
      .plus_o     (plus)
  );

  pqa_smes_orders u_orders (
      .clk_i,
      .set_i      (set),
      .step_i     (step),
      .item_i     (item),
      .last_item_i(last_item),
      .exchanged_i(exchanged),
      .plus_i     (plus),
      .orders_o   (orders)
  );

  array_op_t wiper_op, walker_op, scalar_op, streamer_op, eliminator_op;
  address_t sweep_address;
  logic halt, clear_streaming, clear_eliminator, clear_scalars;

  pqa_smes_wiper u_wiper (
      .clk_i,
      .rst_i,
      .zeroise_i(zeroise),
      .cancel_i (cancel),
      .loading_i(command.opcode == OpcodeLoadPrivate && step != StepIdle),
      .start_i  (launch.wiper),
      .wipe_i   (orders.wipe),
      .halt_o   (halt),
      .busy_o   (busy.wiper),
      .wiping_o (wiping),
      .clears_o ({clear_streaming, clear_eliminator, clear_scalars}),
      .address_o(sweep_address),
      .op_o     (wiper_op)
  );

  scalar_command_t scalar_command;
  logic want, want_two, is_key, is_coin, checked, available, slot_free, slot_claimed;

  pqa_smes_walker u_walker (
      .clk_i,
      .clear_i       (halt),
      .shape_i       (shape),
      .start_i       (launch.walker),
      .walk_i        (orders.walk),
      .busy_o        (busy.walker),
      .want_o        (want),
      .want_two_o    (want_two),
      .is_key_o      (is_key),
      .is_coin_o     (is_coin),
      .checked_o     (checked),
      .available_i   (available),
      .slot_free_i   (slot_free),
      .slot_claimed_o(slot_claimed),
      .command_o     (scalar_command),
      .op_o          (walker_op)
  );

  logic [31:0] input_element;
  element_t [1:0] key_pair;

  // An operation reads either coins or a field, and the shell's idle outputs are zero.
  pqa_smes_intake u_intake (
      .clk_i,
      .clear_i     (halt),
      .word_i      (field.data | coin_data),
      .word_valid_i(field_valid || coin_valid),
      .word_ready_o(word_ready),
      .want_i      (want),
      .want_two_i  (want_two),
      .is_key_i    (is_key),
      .is_coin_i   (is_coin),
      .checked_i   (checked),
      .available_o (available),
      .element_o   (input_element),
      .pair_o      (key_pair),
      .bad_o       (bad_input),
      .drew_o      (drew)
  );

  pqa_smes_streamer u_streamer (
      .clk_i,
      .halt_i         (halt),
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
      .clear_i        (clear_streaming),
      .sweep_address_i(sweep_address)
  );

  element_t product, correction;

  pqa_smes_corrections u_corrections (
      .clk_i,
      .streamed_i     (streamer_op),
      .command_i      (scalar_command),
      .product_i      (product),
      .correction_o   (correction),
      .clear_i        (clear_streaming),
      .sweep_address_i(sweep_address)
  );

  selection_t selection;
  lanes_t candidates;
  element_t answer;
  logic reported, answer_valid;

  pqa_m31_gauss_jordan u_eliminator (
      .clk_i,
      .clear_i      (clear_eliminator),
      .start_i      (launch.eliminator),
      .system_i     (orders.system),
      .busy_o       (busy.eliminator),
      .rank_o       (rank),
      .value_o      (answer),
      .value_valid_o(answer_valid),
      .op_o         (eliminator_op),
      .candidates_o (candidates),
      .selection_i  (selection)
  );

  assign scalar_op = '{
          shared: {SharedWords{key_pair[0] | correction}},
          side: key_pair[1] | product,
          default: '0
      };

  pqa_m31_array #(
      .HlsMultiplier(HlsMultiplier)
  ) u_array (
      .clk_i,
      .op_i        (wiper_op | walker_op | scalar_op | streamer_op | eliminator_op),
      .ring_i      (ring),
      .candidates_i(candidates),
      .selection_o (selection),
      .reported_o  (reported)
  );

  address_t read_address, digest_address;
  logic [31:0] read_data, digest_word;
  logic digest_write;

  pqa_smes_scalars u_scalars (
      .clk_i,
      .clear_i         (clear_scalars),
      .command_i       (scalar_command),
      .input_i         (input_element),
      .product_o       (product),
      .no_root_o       (no_root),
      .aim_i           (launch.walker || launch.eliminator),
      .target_i        (orders.target),
      .element_i       (reported ? selection.value : answer),
      .element_valid_i (reported || answer_valid),
      .read_address_i  (read_address),
      .read_data_o     (read_data),
      .digest_write_i  (digest_write),
      .digest_address_i(digest_address),
      .digest_word_i   (digest_word),
      .sweep_address_i (sweep_address)
  );

  logic [63:0] sent;
  logic sent_secret, sent_valid, sent_ready, drop_result_q, unused_ready_next;

  pqa_smes_reader u_reader (
      .clk_i,
      .clear_i         (halt),
      .start_i         (launch.reader),
      .job_i           (orders.job),
      .busy_o          (busy.reader),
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

  // The shell's ports lie far from the reader. An operation's own wipe must leave its last words here.
  always_ff @(posedge clk_i) drop_result_q <= wiping;

  pqa_slice #(.Width($bits({result_secret, result}))) u_result (
      .clk_i,
      .rst_i          (1'b0),
      .clear_i        (drop_result_q),
      .in_data_i      ({sent_secret, sent}),
      .in_valid_i     (sent_valid),
      .in_ready_o     (sent_ready),
      .in_ready_next_o(unused_ready_next),
      .out_data_o     ({result_secret, result}),
      .out_valid_o    (result_valid),
      .out_ready_i    (result_ready)
  );

endmodule
