// The sequencer of the hppk-hls core, at full size. The shell is assumed to keep its contract.
//
// No secret reaches the sequencer, so its timing needs no proof.
module pqa_hppk_hls_proof
  import pqa_hppk_hls_pkg::*;
(
    input logic clk_i, rst_i, clear_i, cancel_i, zeroise_i,
    input logic start_i, loads_i, three_noises_i, has_input_i
);

  order_t order;
  logic booted, wiping, loaded, take;

  pqa_boot_checker u_boot (.*, .booted_o(booted));

  pqa_hppk_hls_sequencer u_sequencer (
      .*, .wiping_o(wiping), .loaded_o(loaded), .take_o(take), .order_o(order)
  );

  // What has happened, as the ports show it.
  logic [5:0] erased_q;
  logic [4:0] sums_q;
  logic [3:0] secrets_q;
  logic [1:0] command_q;
  logic started_q, took_q, must_erase_q;

  always_ff @(posedge clk_i) begin
    took_q <= take;
    if (start_i) {started_q, command_q} <= {1'b1, loads_i, three_noises_i};
    if (order.term.last) sums_q <= sums_q + 1'b1;
    if (order.new_x) secrets_q <= secrets_q + 1'b1;
    if (wiping && order.write_key && erased_q == 6'(order.address)) erased_q <= erased_q + 1'b1;
    if (!wiping) must_erase_q <= 1'b0;
    if (rst_i || zeroise_i) {must_erase_q, erased_q} <= {1'b1, 6'd0};
    if (rst_i || clear_i) {started_q, took_q, sums_q, secrets_q} <= '0;
  end

  always_comb begin
    if (booted) begin
      starts_when_idle : assume (!start_i || !started_q && !wiping && !clear_i);
      holds_the_command : assume (!started_q || command_q == {loads_i, three_noises_i});
      wipes_come_with_a_clear : assume (clear_i || !cancel_i && !zeroise_i);
      no_cancel_in_a_wipe : assume (!cancel_i || !wiping);

      takes_only_its_input : assert (!take || has_input_i && started_q);
      uses_all_that_it_takes : assert (wiping || took_q == (order.write_key || order.new_x || order.new_u));
      results_fit_the_output : assert (sums_q <= 5'(2 * Segments) && secrets_q <= 4'(Segments));
      secrets_come_first : assert (sums_q <= {secrets_q, 1'b0});
      stays_within_the_key : assert (!order.term.valid || order.address < (command_q[0] ? 18 : 12));
      only_loads_and_erasures_write : assert (!order.write_key || must_erase_q || started_q && command_q[1]);
      rests_in_a_wipe : assert (!wiping || !take && !order.drawing && !order.term.valid);
      erases_every_word : assert (!must_erase_q || wiping || erased_q == 6'd32);

      loads_a_key : cover (loaded);
      ends_a_segment : cover (sums_q == 5'd2);
    end
  end

endmodule
