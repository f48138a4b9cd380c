// After a reset, a cancel or a zeroise, clears every unit, and then sweeps zeros over the
// stashes, the contexts' inverses, and each half of the key memory that holds no usable key.
module pqa_rainbow_wiper
  import pqa_rainbow_pkg::*;
(
    input logic clk_i,
    input logic start_i,
    input logic private_loaded_i,
    input logic public_loaded_i,

    output logic       wiping_o,
    output logic       clear_o,
    output logic       sweeps_o,
    output key_write_t write_o
);

  // The cycles in which clear_o reaches every unit, and the evaluator's pipeline empties.
  localparam int Settling = 16;

  logic [AddressWidth:0] count_q;    // its top bit is set during the sweep
  logic [WriteLatency-1:0] swept_q;  // the last write is on its way
  address_t address;
  logic sweeps, keeps;

  assign {sweeps, address} = count_q;
  assign keeps = int'(address) >= PublicBase ? public_loaded_i :
                 int'(address) < InverseBase && private_loaded_i;

  always_ff @(posedge clk_i) begin
    if (start_i) count_q <= $bits(count_q)'(2 ** AddressWidth - Settling);
    else if (clear_o) count_q <= count_q + 1'b1;
    clear_o <= start_i || (clear_o && count_q != '1);
    swept_q <= {swept_q[WriteLatency-2:0], clear_o};
    wiping_o <= start_i || clear_o || swept_q != '0;

    sweeps_o <= sweeps;
    write_o <= '0;
    if (sweeps) begin
      write_o.all_lanes <= !keeps;
      write_o.address <= address;
    end
  end

endmodule
