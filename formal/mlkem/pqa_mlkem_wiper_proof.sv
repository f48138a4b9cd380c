// The ML-KEM core's wiper, at full size: however stops meet, every address is swept in order, a key is
// wiped exactly if it is owed, and the drained pipelines' clear comes in the sweep's first half.
module pqa_mlkem_wiper_proof
  import pqa_mlkem_pkg::*;
(
    input logic clk_i, rst_i, zeroise_i, cancel_i, loading_private_i
);

  sweep_t sweep_o;
  logic wiping_o, clear_o, booted_q = 1'b0;

  pqa_mlkem_wiper u_dut (.*);

  // What has been asked for, and what has been done since.
  logic [10:0] swept_q;
  logic stop, stopped_q, public_q, private_q, cleared_q, steps, log_owed, matrix_owed;
  address_t word;
  row_t row;

  assign stop = rst_i || zeroise_i || cancel_i;
  assign steps = !stopped_q && sweep_o.active;
  assign {row, word} = {sweep_o.address[9:6], sweep_o.address[8:0]};
  assign log_owed = word inside {[PublicHash : PublicHash + SeedWords - 1]} ? public_q :
      word inside {[PrivateHash : RejectionSeed + SeedWords - 1]} ? private_q : 1'b1;
  assign matrix_owed = row inside {[PublicRows : PublicRows + Columns]} ? public_q :
      row inside {[PrivateRows : PrivateRows + Columns], SecretRow} ? private_q : 1'b1;

  always_ff @(posedge clk_i) begin
    {booted_q, stopped_q} <= {1'b1, stop};
    if (steps) swept_q <= swept_q + 1'b1;
    if (clear_o && !stopped_q) cleared_q <= 1'b1;
    if (stop) begin
      {swept_q, cleared_q} <= '0;
      {public_q, private_q} <= {rst_i || zeroise_i, rst_i || zeroise_i || loading_private_i};
    end
  end

  logic [10:0] count;
  logic consistent;

  // How the wiper's registers relate to the above, for induction.
  assign count = u_dut.count_q;
  assign consistent = u_dut.public_q == public_q && u_dut.private_q == private_q &&
      count <= 1032 && wiping_o == (count != 1032) && stopped_q == (count == 0) &&
      steps == (count inside {[1 : 1024]}) && swept_q == (steps ? count - 1 : count == 0 ? 0 : 1024) &&
      cleared_q == (count > 501) && (stopped_q || clear_o == (count == 501));

  always_comb begin
    // A whole wipe is too long for the cover to wait through, so the first cycle may be late in one.
    if (!booted_q) begin
      starts_afresh : assume (rst_i || (consistent && count == 1020));
    end else begin
      no_cancel_in_a_wipe : assume (!cancel_i || !wiping_o);

      a_stop_shows_at_once : assert (!stopped_q || wiping_o);
      sweeps_in_order : assert (!steps || (wiping_o && sweep_o.address == swept_q));
      wipes_what_is_owed : assert (!steps || (sweep_o.log == log_owed && sweep_o.matrix == matrix_owed));
      clears_before_the_last_lap : assert (swept_q < 512 || cleared_q);
      ends_when_all_is_swept : assert (wiping_o || (swept_q == 1024 && !sweep_o.active));
      same_state : assert (consistent);
      finishes : cover (!wiping_o && private_q && !public_q);
    end
  end

endmodule
