// The ML-DSA core's wiper, for any one address: a wipe zeroes it in every memory, but for the slots
// that a cancel must spare, and then ends. The shell is assumed to keep its contract.
module pqa_mldsa_wiper_proof
  import pqa_mldsa_microcode_pkg::*;
  import pqa_mldsa_control_pkg::*;
(
    input logic clk_i, rst_i, zeroise_i, cancel_i, public_loaded_i, private_loaded_i,
    input scrub_t scrub_i,
    input logic [10:0] address_i
);

  localparam int WipeCycles = 2080;
  localparam int HaltCycles = 2064;
  localparam int ParkCycle = 513;

  sweep_t sweep;
  address_t stored;
  logic [10:0] address_q;
  logic [11:0] age_q;
  logic [1:0] loaded_q;
  logic booted, wiping, halt, park, cancelled_q, parked_q, is_kept, sweeps_here;
  logic swept_q, store_swept_q;

  pqa_boot_checker u_boot (.*, .booted_o(booted));

  pqa_mldsa_wiper u_wiper (
      .*, .wiping_o(wiping), .scrubbed_o(), .halt_o(halt), .park_o(park), .sweep_o(sweep)
  );

  // The store has half as many words as the largest memory.
  assign stored = address_t'(address_i);
  assign is_kept = cancelled_q && ((loaded_q[0] && int'(stored) < PublicSlotEnd) ||
      (loaded_q[1] && int'(stored) >= PrivateSlotStart));
  // In a wipe's first cycle, the sweep is still that of whatever came before.
  assign sweeps_here = age_q != 0 && sweep.address == address_i;

  always_ff @(posedge clk_i) begin
    address_q <= address_i;
    if (wiping) age_q <= age_q + 1'b1;
    if (age_q == 0) loaded_q <= {private_loaded_i, public_loaded_i};
    if (age_q != 0 && park) parked_q <= 1'b1;
    if (sweeps_here && sweep.scratch && sweep.private_key && sweep.others) swept_q <= 1'b1;
    if (sweeps_here && sweep.store) store_swept_q <= 1'b1;
    if (rst_i || zeroise_i || cancel_i) begin
      {age_q, parked_q, swept_q, store_swept_q} <= '0;
      cancelled_q <= !(rst_i || zeroise_i);
    end
  end

  always_comb begin
    if (booted) begin
      holds_the_address : assume (address_i == address_q);
      cancels_during_no_wipe : assume (!(cancel_i && wiping));
      holds_the_slots : assume (!wiping || age_q == 0 ||
          {private_loaded_i, public_loaded_i} == loaded_q);

      ends_in_time : assert (wiping ? age_q < WipeCycles : age_q == WipeCycles);
      halts_the_units : assert (age_q == 0 || halt == (age_q <= HaltCycles));
      parks_once : assert (age_q == 0 || park == (age_q == ParkCycle));
      spares_loaded_keys : assert (!(store_swept_q && is_kept));
      zeroes_all_else : assert (wiping || (swept_q && parked_q && store_swept_q == !is_kept));
      a_scrub_spares_the_store_and_matrix : assert (wiping || !(sweep.store || sweep.others));

      // For induction.
      counts : assert (!wiping ||
          (u_wiper.count_q == age_q && u_wiper.spares_keys_q == cancelled_q));
      sweeps : assert (u_wiper.sweeping_q == (age_q < HaltCycles));
      has_come_so_far : assert (swept_q == (int'(age_q) > int'(address_i) + 1) &&
          store_swept_q == (swept_q && !is_kept) && parked_q == (age_q > ParkCycle));

      zeroes_a_word : cover (swept_q && store_swept_q);
    end
  end

endmodule
