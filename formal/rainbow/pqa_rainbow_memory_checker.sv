// A load keeps to its own half of the key memory, and a wipe misses no word.
module pqa_rainbow_memory_checker
  import pqa_rainbow_pkg::*;
#(
    parameter shape_t Shape = '0
) (
    input logic clk_i, rst_i, booted,
    input logic [7:0] inputs_i
);

  logic rewinds, is_public, step, cancels, private_loaded, public_loaded;

  assign {rewinds, is_public, step, cancels, private_loaded, public_loaded} = 6'(inputs_i);

  // ---- A load ----

  key_write_t placed;
  logic ended, loads_public_q, stays_in_its_array;

  pqa_rainbow_key_placer #(.Shape(Shape)) u_placer (
      .clk_i, .rewind_i(rst_i || rewinds), .is_public_i(is_public), .step_i(step),
      .is_tail_o(), .write_o(placed), .ended_o(ended)
  );

  always_ff @(posedge clk_i) if (rst_i || rewinds) loads_public_q <= is_public;

  assign stays_in_its_array = u_placer.array_q.base != '0 &&
      int'(u_placer.array_q.base) + int'(u_placer.array_q.last_column) < InverseBase &&
      u_placer.column_q <= u_placer.array_q.last_column &&
      u_placer.row_q <= u_placer.array_q.last_row &&
      (!u_placer.array_q.triangle || u_placer.array_q.last_row == u_placer.array_q.last_column) &&
      u_placer.arrays_done_q < u_placer.PrivateArrays &&
      u_placer.array_q.ends_key == (u_placer.arrays_done_q == u_placer.PrivateArrays - 1);

  // ---- A wipe ----

  // The probe never changes and starts with any value, so it stands for every address.
  address_t probe_q;
  key_write_t zeros;
  logic wiping, clear, sweeps, due_q, kept_q, reaches_probe;

  pqa_rainbow_wiper u_wiper (
      .clk_i, .start_i(rst_i || cancels), .private_loaded_i(private_loaded),
      .public_loaded_i(public_loaded), .wiping_o(wiping), .clear_o(clear), .sweeps_o(sweeps),
      .write_o(zeros)
  );

  assign reaches_probe = sweeps && zeros.address == probe_q;

  always_ff @(posedge clk_i) begin
    probe_q <= probe_q;
    kept_q <= int'(probe_q) >= PublicBase ? public_loaded :
              int'(probe_q) < InverseBase && private_loaded;
    due_q <= rst_i || cancels || (due_q && !(reaches_probe && (zeros.all_lanes || kept_q)));
  end

  always_comb begin
    if (booted) begin
      a_load_keeps_to_its_half : assert (placed.one_lane ?
          placed.address != '0 && (int'(placed.address) >= PublicBase) == loads_public_q :
          placed == '0);
      a_wipe_misses_no_word : assert (!due_q || wiping);
      a_wipe_spares_a_loaded_key : assert (!(reaches_probe && kept_q && zeros.all_lanes));

      // These only carry the induction.
      the_placer_knows_its_key : assert (ended || (u_placer.array_q.is_public == loads_public_q &&
          (loads_public_q ? u_placer.array_q.ends_key : stays_in_its_array)));
      the_sweep_is_yet_to_pass : assert (!due_q || (reaches_probe && (zeros.all_lanes || kept_q)) ||
          (clear && u_wiper.count_q <= {1'b1, probe_q}));

      places_a_second_row : cover (placed.one_lane && placed.lane == 1 && !loads_public_q);
      wipes_a_word : cover (reaches_probe && zeros.all_lanes && u_wiper.swept_q == '1 && clear);
    end
  end

endmodule
