// The NTRU core's wiper, at full size: however stops meet, a wipe erases every word that it owes,
// and no word of a key that it does not. The solver picks the word to watch.
module pqa_ntru_wiper_proof
  import pqa_ntru_pkg::*;
(
    input logic clk_i, rst_i, zeroise_i, cancel_i, loading_i, is_private_i
);

  sweeps_t sweeps_o;
  logic wiping_o, halt_o, booted_q = 1'b0;

  pqa_ntru_wiper u_dut (.*);

  // Its address in the store. The smaller memories take its low bits.
  logic [10:0] word_q;
  logic [1:0] owed_q;  // the slots: the private, then the public
  logic [3:0] shown, owed, erased_q;  // work, store, text, lists
  logic stop, stopped_q, halted_q, was_wiping_q, in_reach;

  assign stop = rst_i || zeroise_i || cancel_i;
  assign in_reach = word_q[10:9] == RegionWork || (owed_q != 0 && word_q[10:9] <= RegionPrivate);

  always_comb begin
    for (int i = 0; i < 4; i++) begin
      automatic sweep_t sweep = sweeps_o[$bits(sweep_t)*i+:$bits(sweep_t)];
      shown[i] = sweep.active && sweep.erase && sweep.address == word_q;
    end
    owed = '1;
    if (word_q[10:9] == RegionPublic) owed[2] = owed_q[0];
    if (word_q[10:9] == RegionPrivate) owed[2] = owed_q[1];
    if (word_q[5:0] inside {[8 : 11]}) owed[1] = owed_q[0];
    if (word_q[5:0] inside {[12 : 15]}) owed[1] = owed_q[1];
    if (word_q[5]) owed[0] = owed_q[1];
    if (!in_reach) owed = '0;
  end

  // Yosys cannot follow a hierarchical name to an enum's value. A wrong copy would fail the proof.
  localparam int Idle = 0, Halt = 1, Sweep = 2, Tail = 3;
  logic [10:0] last;

  always_comb begin
    last = owed_q != 0 ? 1535 : 511;
    if (u_dut.state_q == Halt) last = 63;
    if (u_dut.state_q == Tail) last = 15;
  end

  always_ff @(posedge clk_i) begin
    {booted_q, word_q, stopped_q} <= {1'b1, word_q, booted_q && stop};
    {halted_q, was_wiping_q} <= {booted_q && stopped_q, booted_q && wiping_o};
    if (rst_i || zeroise_i) owed_q <= '1;
    else if (cancel_i) owed_q <= loading_i ? 2'b01 << is_private_i : '0;
    erased_q <= halt_o ? '0 : erased_q | shown;
  end

  always_comb begin
    // A whole wipe is too long for the cover to wait through, so the first cycle may also be near
    // the end of one that has done its work.
    if (!booted_q) begin
      starts_afresh : assume (rst_i || (!stop && u_dut.state_q == Tail && u_dut.count_q == 12 &&
          !u_dut.ends_q && erased_q == owed && shown == 0 && !halt_o));
    end else begin
      cancels_when_idle : assume (!cancel_i || !wiping_o);

      a_stop_shows_at_once : assert ((!stopped_q || wiping_o) && (!halted_q || halt_o));
      erases_exactly_what_it_owes : assert (wiping_o || erased_q == owed);
      finishes : cover (was_wiping_q && !wiping_o && erased_q == '1);

      // How the registers relate to the above, for induction.
      same_state : assert (wiping_o == (u_dut.state_q != Idle));
      counts_to_the_end : assert (wiping_o ? u_dut.count_q <= last &&
          u_dut.ends_q == (u_dut.count_q == last) : !u_dut.ends_q);
      if (u_dut.state_q inside {Halt, Sweep}) same_task : assert (u_dut.slots_q == owed_q);
      if (u_dut.state_q == Sweep) begin
        halts_first : assert (halt_o == (u_dut.count_q == 0));
        keeps_up : assert (halt_o ? shown == 0 :
            (erased_q | shown) == (word_q < u_dut.count_q ? owed : '0));
      end
      if (u_dut.state_q inside {Tail, Idle}) begin
        has_swept : assert (!halt_o && (erased_q | shown) == owed);
        if (!wiping_o || u_dut.count_q != 0) rests : assert (u_dut.slots_q == 0 && shown == 0);
      end
    end
  end

endmodule
