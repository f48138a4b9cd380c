// The NTRU core's wiper, at full size: however stops meet, a wipe erases every word that it owes,
// and no word of a loaded key. The solver picks the word to watch.
module pqa_ntru_wiper_proof
  import pqa_ntru_pkg::*;
(
    input logic clk_i, stop_i, public_loaded_i, private_loaded_i
);

  sweeps_t sweeps_o;
  logic wiping_o, clear_o, booted_q = 1'b0;

  pqa_ntru_wiper u_dut (.*);

  // The smaller memories take the low bits of its address.
  logic [9:0] word_q;
  logic [1:0] loaded, kept_q;  // the private key, then the public one
  logic [3:0] shown, owed, erased_q;  // work, keys, text, lists
  logic stopped_q, cleared_q, was_wiping_q;

  assign loaded = {private_loaded_i, public_loaded_i};

  always_comb begin
    for (int i = 0; i < 4; i++) begin
      automatic sweep_t sweep = sweeps_o[$bits(sweep_t)*i+:$bits(sweep_t)];
      shown[i] = sweep.active && sweep.erases && sweep.address == word_q;
    end
    owed = '1;
    owed[2] = !kept_q[word_q[9]];
    if (word_q[8]) owed[1] = !kept_q[word_q[6]];
    if (word_q[7]) owed[0] = !kept_q[1];
  end

  // Yosys cannot follow a hierarchical name to an enum's value. A wrong copy would fail the proof.
  localparam int Idle = 0, Clear = 1, Sweep = 2, Tail = 3;
  logic [9:0] last;

  assign last = u_dut.state_q == Clear ? 63 : u_dut.state_q == Tail ? 15 : 1023;

  always_ff @(posedge clk_i) begin
    booted_q <= 1'b1;
    word_q <= word_q;
    stopped_q <= stop_i;
    cleared_q <= booted_q && stopped_q;
    was_wiping_q <= booted_q && wiping_o;
    if (stopped_q) kept_q <= loaded;
    erased_q <= clear_o ? '0 : erased_q | shown;
  end

  always_comb begin
    // A whole wipe is too long for the cover to wait through, so the first cycle may also be near
    // the end of one that has done its work.
    if (!booted_q) begin
      starts_afresh : assume (stop_i || (u_dut.state_q == Tail && u_dut.count_q == 12 &&
          !u_dut.ends_q && erased_q == owed && shown == 0 && !clear_o && !stopped_q &&
          loaded == kept_q));
    end else begin
      no_slot_changes_during_a_wipe : assume (!wiping_o || stopped_q || loaded == kept_q);

      a_stop_shows_at_once : assert ((!stopped_q || wiping_o) && (!cleared_q || clear_o));
      erases_exactly_what_it_owes : assert (wiping_o || erased_q == owed);
      finishes : cover (was_wiping_q && !wiping_o && erased_q == '1);

      // How the registers relate to the above, for induction.
      same_state : assert (wiping_o == (u_dut.state_q != Idle));
      begins_at_a_stop : assert (!stopped_q || (u_dut.state_q == Clear && u_dut.count_q == 0));
      counts_to_the_end : assert (wiping_o ? u_dut.count_q <= last &&
          u_dut.ends_q == (u_dut.count_q == last) : !u_dut.ends_q);
      if (u_dut.state_q == Sweep) begin
        same_task : assert (u_dut.kept_q == kept_q);
        clears_first : assert (clear_o == (u_dut.count_q == 0));
        keeps_up : assert (clear_o ? shown == 0 :
            (erased_q | shown) == (word_q < u_dut.count_q ? owed : '0));
      end
      if (u_dut.state_q inside {Tail, Idle}) begin
        has_swept : assert (!clear_o && (erased_q | shown) == owed);
        if (!wiping_o || u_dut.count_q != 0) rests : assert (shown == 0);
      end
    end
  end

endmodule
