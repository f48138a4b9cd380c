// The SMES core's wiper, at full size: however stops and wipes meet, none is cut short.
module pqa_smes_wiper_proof
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i, rst_i, zeroise_i, cancel_i, loading_i, start_i,
    input wipe_t wipe_i
);

  address_t address_o;
  array_op_t op_o;
  logic [2:0] clears_o;
  logic halt_o, busy_o, wiping_o, booted_q = 1'b0;

  pqa_smes_wiper u_dut (.*);

  // What has been asked for, and how many addresses have since been zeroed in order.
  wipe_t owed_q;
  logic [$bits(address_t):0] swept_q;
  logic stop, stopped_q, was_busy_q, zeroes_next;

  assign stop = rst_i || zeroise_i || cancel_i;
  assign zeroes_next = op_o.write_all && op_o.store_side && op_o.lanes == '1 &&
      op_o.key_address == key_address_t'(swept_q) &&
      op_o.work_address == work_address_t'(swept_q) &&
      op_o.write_key == (owed_q.key || swept_q < MaxChunks);

  always_ff @(posedge clk_i) begin
    {booted_q, stopped_q, was_busy_q} <= {1'b1, stop, booted_q && busy_o};
    if (stop) owed_q <= '{'1, rst_i || zeroise_i || loading_i || (busy_o && owed_q.key)};
    else if (start_i) owed_q <= wipe_i;
    if (halt_o) swept_q <= '0;
    else if (zeroes_next) swept_q <= swept_q + 1'b1;
  end

  // Yosys cannot follow a hierarchical name to an enum's value. A wrong copy would fail the proof.
  localparam int Idle = 0, Lead = 1, Sweep = 2, Tail = 3;

  always_comb begin
    // A reset's wipe is too long for the cover to wait through, so the first cycle may be a start.
    if (!booted_q) begin
      starts_afresh : assume (rst_i || (start_i && !stop && u_dut.state_q == Idle && !wiping_o));
    end else begin
      starts_when_idle : assume (!start_i || !busy_o);

      a_stop_shows_at_once : assert (!stopped_q || (halt_o && busy_o && wiping_o));
      clears_while_busy : assert (clears_o == {3{busy_o}});
      wiping_is_busy : assert (!wiping_o || (busy_o && owed_q.last == '1));
      writes_only_zeros : assert ({op_o.shared, op_o.side, op_o.from_key, op_o.rotate,
          op_o.crosses, op_o.addend, op_o.add_work, op_o.add_previous} == '0);
      rests_when_idle : assert (busy_o || op_o == '0);
      sweeps_all_that_is_owed : assert (busy_o || swept_q == owed_q.last + 1);
      finishes : cover (was_busy_q && !busy_o && swept_q > MaxChunks);

      // How the registers relate to the above, for induction.
      same_task : assert (u_dut.wipe_q == owed_q);
      same_state : assert (busy_o == (u_dut.state_q != Idle) && halt_o == (u_dut.state_q == Lead));
      if (u_dut.state_q == Sweep) begin
        keeps_up : assert (address_o <= owed_q.last && address_o == swept_q + zeroes_next &&
            zeroes_next == (address_o != 0));
      end
      if (u_dut.state_q == Tail) begin
        ends_the_sweep : assert (owed_q.last + 1 == swept_q + zeroes_next &&
            zeroes_next == (address_o == 0) && (zeroes_next || op_o == '0) &&
            address_o < SelectionDelay + 4);
      end
    end
  end

endmodule
