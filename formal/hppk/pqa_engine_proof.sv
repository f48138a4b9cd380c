// The control of pqa_engine and its output queue, at shipping size and for any microcode at all:
// the ROM's outputs are free inputs. The lanes, the units and the packer are cut out, so any check
// may pass or fail, and any unit or output may stall.
module pqa_engine_proof
  import pqa_isa_pkg::*;
  import pqa_protocol_pkg::*;
(
    input logic clk_i, rst_i, clear_i, cancel_i, zeroise_i, start_i, digest_valid_i, ready_i,
    input step_address_t entry_i,
    input step_t step_i,
    input code_t code_i,
    input logic [4:0] input_level_i
);

  logic booted, wiping_o, done_o, take_o, send_o, room, stop;
  logic [3:0] take_count_o;
  step_address_t step_address_o;
  cause_e cause_o;
  piece_t piece_o;

  pqa_boot_checker u_boot (
      .*,
      .booted_o(booted)
  );

  pqa_engine u_dut (
      .code_address_o(),
      .constant_address_o(),
      .constant_i('0),
      .taken_i('0),
      .output_room_i(room),
      .digest_get_o(),
      .digest_move_o(),
      .digest_piece_i('0),
      .*
  );

  pqa_engine_output u_output (
      .room_o(room),
      .send_i(send_o),
      .piece_i(piece_o),
      .data_o(),
      .stream_o(),
      .last_o(),
      .valid_o(),
      .empty_o(),
      .*
  );

  assign stop = rst_i || cancel_i || zeroise_i;

  logic [2:0] owed_pause_q;
  logic stopped_q, keys_due_q, gave_up_q, redrew_q, sent_q;
  cause_e cause_q;

  always_ff @(posedge clk_i) begin
    if (stop) owed_pause_q <= '0;
    else if (u_dut.issue) owed_pause_q <= u_dut.head.pause;
    else if (owed_pause_q != 0) owed_pause_q <= owed_pause_q - 1'b1;
    stopped_q  <= stop;
    keys_due_q <= rst_i || zeroise_i || keys_due_q && !u_dut.u_fetch.load;
    gave_up_q  <= booted && u_dut.exhausted;
    cause_q    <= stop || clear_i ? CauseNone : cause_o;
    redrew_q   <= !stop && (redrew_q || u_dut.u_fetch.redraw && u_dut.u_fetch.rejected_q);
    sent_q     <= !stop && (sent_q || send_o && !wiping_o);
  end

  always_comb begin
    // The shell's contract.
    starts_when_idle : assume (!start_i || !u_dut.running && !done_o && !stop);
    cancels_no_wipe : assume (!booted || !(cancel_i && wiping_o));
    if (booted) begin
      code_queue_has_room : assert (!u_dut.u_issue.fetched_q[2] || u_dut.u_issue.level < 16);
      output_queue_has_room : assert (!send_o || u_output.level < 16);
      levels_are_in_range : assert (u_dut.u_issue.level <= 16 && u_output.level <= 16 &&
          u_dut.u_issue.valid == (u_dut.u_issue.level != 0) &&
          u_output.queued == (u_output.level != 0));
      takes_only_what_is_there : assert (!take_o || input_level_i >= 5'(take_count_o));
      keeps_every_pause : assert (
          owed_pause_q == u_dut.u_issue.pause_q && (!u_dut.issue || owed_pause_q == 0));
      idle_does_nothing : assert (
          u_dut.running || u_dut.queue_empty && !u_dut.issue && !send_o && !u_dut.fetch);
      done_is_idle : assert (!done_o || !u_dut.running && !wiping_o);
      stop_is_immediate : assert (!stopped_q || wiping_o && !send_o && u_dut.valid_q == 0);
      keys_are_wiped_first : assert (!keys_due_q || wiping_o && step_address_o == WipeKeysStep &&
          (stopped_q || u_dut.u_fetch.load));
      failure_stays : assert (cause_q == CauseNone || cause_o == cause_q || gave_up_q);
      gives_up_by_wiping : assert (!gave_up_q || stopped_q || step_address_o == WipeScratchStep);
      finishes_after_a_redraw : cover (done_o && redrew_q && sent_q && cause_o == CauseNone);
      finishes_with_a_refusal : cover (done_o && cause_o == CauseRefused);
    end
  end

endmodule
