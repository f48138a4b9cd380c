// The SMES core's wiper, at full size: however stops and wipes meet, none is cut short.
module pqa_smes_wiper_proof
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i, rst_i, zeroise_i, cancel_i, key_loaded_i, start_i,
    input wipe_t wipe_i
);

  address_t address_o, scalar_address_o;
  array_op_t op_o;
  logic sweeps_scalars_o, sweeps_eliminator_o, sweeps_solver_o, sweeps_streamer_o;
  logic clear_o, busy_o, wiping_o, booted_q = 1'b0;

  pqa_smes_wiper u_dut (.*);

  // Yosys cannot follow a hierarchical name to an enum's value. A wrong copy would fail the proof.
  localparam int Idle = 0, Lead = 1, Sweep = 2, Tail = 3;

  // What has been asked for, and how many addresses have since been zeroed in order: in the lanes,
  // and in the scalar memory.
  wipe_t owed_q;
  logic [$bits(address_t):0] swept_q, scalars_q;
  logic stop, stopped_q, was_busy_q, is_scratch, zeroes_next, zeroes_scalar;

  assign stop = rst_i || zeroise_i || cancel_i;
  assign is_scratch = swept_q inside {849, 934, 1019};
  assign zeroes_next = op_o.write_work && op_o.everywhere && op_o.store_side && op_o.lanes == '1 &&
      op_o.target == cell_t'(swept_q[9:0]) && op_o.store_address == held_address_t'(swept_q) &&
      op_o.write_pair == (owed_q.key || is_scratch);
  assign zeroes_scalar = sweeps_scalars_o && scalars_q <= owed_q.last &&
      scalar_address_o == (address_t'(scalars_q) | (owed_q.bank ? address_t'(BankWords) : '0));

  always_ff @(posedge clk_i) begin
    booted_q <= 1'b1;
    stopped_q <= stop;
    was_busy_q <= booted_q && busy_o;
    if (wiping_o && clear_o && !key_loaded_i) owed_q.key <= 1'b1;
    if (start_i && !wiping_o) owed_q <= wipe_i;
    if (stop) begin
      owed_q <= '{last: '1, bank: 1'b0, key: rst_i || zeroise_i || (busy_o && owed_q.key), default: 1'b1};
    end
    swept_q <= clear_o ? '0 : swept_q + zeroes_next;
    scalars_q <= clear_o ? '0 : scalars_q + zeroes_scalar;
  end

  always_comb begin
    // A reset's wipe is too long for the cover to wait through, so the first cycle may be a start.
    if (!booted_q) begin
      starts_afresh : assume (rst_i || (start_i && !stop && u_dut.state_q == Idle && !wiping_o));
    end else begin
      starts_when_idle : assume (!start_i || !busy_o || wiping_o);

      a_stop_shows_at_once : assert (!stopped_q || (clear_o && busy_o && wiping_o));
      sweeps_while_busy : assert (sweeps_scalars_o == busy_o && sweeps_eliminator_o == busy_o);
      spares_a_working_solver : assert (clear_o || (sweeps_solver_o == (busy_o && owed_q.solver) &&
          sweeps_streamer_o == (busy_o && owed_q.lanes)));
      a_stop_wipes_all : assert (!wiping_o || (busy_o && owed_q.last == '1 && !owed_q.bank &&
          owed_q.solver && owed_q.lanes));
      writes_only_zeros : assert ({op_o.shared, op_o.addend, op_o.side, op_o.from_key, op_o.rotate,
          op_o.crosses, op_o.add_work, op_o.add_key, op_o.add_previous, op_o.peek} == '0);
      rests_when_idle : assert (busy_o || op_o == '0);
      sweeps_all_that_is_owed : assert (busy_o || (scalars_q == owed_q.last + 1 &&
          swept_q == (owed_q.lanes ? scalars_q : '0)));
      finishes : cover (was_busy_q && !busy_o && swept_q > MaxChunks);

      // How the registers relate to the above, for induction.
      same_task : assert (u_dut.wipe_q == owed_q);
      same_state : assert (busy_o == (u_dut.state_q != Idle) && clear_o == (u_dut.state_q == Lead));
      if (!clear_o && !owed_q.lanes) spares_the_lanes : assert (swept_q == 0 && op_o == '0);
      if (u_dut.state_q == Sweep) begin
        keeps_up : assert (address_o <= owed_q.last && address_o == scalars_q && (!owed_q.lanes ||
            (address_o == swept_q + zeroes_next && zeroes_next == (address_o != 0))));
      end
      if (u_dut.state_q == Tail) begin
        ends_the_sweep : assert (owed_q.last + 1 == scalars_q && address_o < SelectionDelay + 4 &&
            (!owed_q.lanes || (scalars_q == swept_q + zeroes_next &&
            zeroes_next == (address_o == 0) && (zeroes_next || op_o == '0))));
      end
    end
  end

endmodule
