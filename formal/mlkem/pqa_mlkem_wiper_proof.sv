// The ML-KEM core's wiper, at full size: however stops meet, every address is swept in order while the
// core is halted, and a slot is spared only after a cancel, and only if it holds a usable key.
module pqa_mlkem_wiper_proof
  import pqa_mlkem_control_pkg::*;
(
    input logic clk_i, rst_i, zeroise_i, cancel_i, public_loaded_i, private_loaded_i
);

  localparam int unsigned Addresses = 2 ** SweepWidth, Steps = Addresses + 8, Cycles = Addresses + 16;

  sweep_t sweep_o;
  logic wiping_o, halt_o, park_o, booted_q = 1'b0;

  pqa_mlkem_wiper u_dut (.*);

  // What has been asked for, and what has been done since.
  logic [SweepWidth:0] swept_q, count;
  logic stop, stopped_q, keys_owed_q, public_loaded_q, private_loaded_q, steps, consistent;

  assign stop  = rst_i || zeroise_i || cancel_i;
  assign steps = !stopped_q && sweep_o.active;

  always_ff @(posedge clk_i) begin
    booted_q <= 1'b1;
    stopped_q <= stop;
    public_loaded_q <= public_loaded_i;
    private_loaded_q <= private_loaded_i;
    if (steps) swept_q <= swept_q + 1'b1;
    if (stop) begin
      swept_q <= '0;
      keys_owed_q <= rst_i || zeroise_i;
    end
  end

  // How the wiper's registers relate to the above, for induction.
  assign count = u_dut.count_q;
  assign consistent = u_dut.spares_keys_q == !keys_owed_q && count <= Cycles &&
      wiping_o == (count != Cycles) && u_dut.sweeping_q == (count < Steps) && stopped_q == (count == 0) &&
      steps == (count inside {[1 : Steps]}) && swept_q == (steps ? count - 1 : count == 0 ? 0 : Steps);

  always_comb begin
    // A whole wipe is too long for the cover to wait through, so the first cycle may be late in one.
    if (!booted_q) begin
      starts_afresh : assume (rst_i || (consistent && count == Steps - 4));
    end else begin
      no_cancel_in_a_wipe : assume (!cancel_i || !wiping_o);

      a_stop_shows_at_once : assert (!stopped_q || wiping_o);
      sweeps_in_order : assert (!steps || (wiping_o && halt_o && sweep_o.address == SweepWidth'(swept_q)));
      spares_only_usable_keys : assert (!steps ||
          (sweep_o.spares_public == (public_loaded_q && !keys_owed_q) &&
           sweep_o.spares_private == (private_loaded_q && !keys_owed_q)));
      ends_when_all_is_swept : assert (wiping_o || (swept_q >= Addresses && !sweep_o.active && !halt_o));
      same_state : assert (consistent);
      finishes : cover (!wiping_o && keys_owed_q);
    end
  end

endmodule
