// The HQC core's wiper, for any one address: a wipe zeroes it in every memory, but for the slots that
// a cancel must spare, and then ends. The shell is assumed to keep its contract.
module pqa_hqc_wiper_proof
  import pqa_hqc_pkg::*;
(
    input logic clk_i, rst_i, zeroise_i, cancel_i, retire_i, launch_i,
    input logic public_loaded_i, private_loaded_i,
    input address_t address_i
);

  localparam int WipeCycles = 2088;
  localparam int FirstWrite = 22;

  sweep_t sweep;
  write_t write;
  logic booted, wiping, clear, busy, begins;

  pqa_boot_checker u_boot (.*, .booted_o(booted));

  pqa_hqc_wiper u_wiper (
      .*, .wiping_o(wiping), .clear_o(clear), .busy_o(busy), .sweep_o(sweep), .write_o(write)
  );

  typedef struct packed {logic swept, text, public_key, private_key, sampler;} places_t;

  places_t owed, zeroed_q, zeroes;
  address_t address_q;
  logic [11:0] age_q;
  logic [1:0] loaded_q;
  logic cancelled_q, keeps_public, keeps_private, writes_here;

  assign begins = rst_i || zeroise_i || cancel_i;
  assign keeps_public = cancelled_q && loaded_q[0];
  assign keeps_private = cancelled_q && loaded_q[1];
  // Words of an earlier wipe or erasure may still be on their way in the first two cycles.
  assign writes_here = wiping && age_q >= 2 && write.address == address_i;
  assign owed = '{
      swept: 1'b1,
      text: address_i < 4 ? !keeps_public : address_i >= 12 || !keeps_private,
      public_key: !keeps_public,
      private_key: !keeps_private,
      sampler: !(address_i[8] && keeps_private)
  };
  assign zeroes = '{
      swept: wiping && age_q >= 2 && sweep.active && sweep.address == address_i,
      text: writes_here && write.to_text,
      public_key: writes_here && write.to_public_key,
      private_key: writes_here && write.to_private_key,
      sampler: writes_here && write.to_sampler
  };

  always_ff @(posedge clk_i) begin
    address_q <= address_i;
    if (wiping) age_q <= age_q + 1'b1;
    if (wiping && age_q == 0) loaded_q <= {private_loaded_i, public_loaded_i};
    zeroed_q <= zeroed_q | zeroes;
    if (begins) begin
      age_q <= '0;
      zeroed_q <= '0;
      cancelled_q <= !(rst_i || zeroise_i);
    end
  end

  always_comb begin
    if (booted) begin
      holds_the_address : assume (address_i == address_q);
      cancels_during_no_wipe : assume (!(cancel_i && wiping));
      holds_the_slots : assume (!wiping || age_q == 0 ||
          {private_loaded_i, public_loaded_i} == loaded_q);

      writes_only_zeros : assert (age_q == 0 || write.data == '0);
      ends_in_time : assert (wiping ? age_q < WipeCycles : age_q == WipeCycles);
      holds_the_units_at_rest : assert (!wiping || clear);
      spares_loaded_keys : assert ((zeroed_q & ~owed) == '0);
      zeroes_all_else : assert (wiping || zeroed_q == owed);

      // For induction.
      counts : assert (u_wiper.count_q == 13'(age_q) - 13'(FirstWrite - 2) &&
          u_wiper.spares_keys_q == cancelled_q);
      has_come_so_far : assert (zeroed_q.swept == (int'(age_q) > FirstWrite - 1 + int'(address_i)) &&
          zeroed_q[3:0] == (int'(age_q) > FirstWrite + int'(address_i) ? owed[3:0] : '0));

      zeroes_a_word : cover (zeroed_q == '1);
    end
  end

endmodule
