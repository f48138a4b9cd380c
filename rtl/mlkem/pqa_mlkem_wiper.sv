// Halts the core and sweeps zeros through every memory, after a reset, a zeroise or a cancel.
//
// A cancel spares the slots that hold a usable key, and no others. The datapaths have no reset:
// while the controls are halted, zeros push out what they hold. All this takes 2^SweepWidth +
// Margin cycles.
module pqa_mlkem_wiper
  import pqa_mlkem_control_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic zeroise_i,
    input  logic cancel_i,
    input  logic public_loaded_i,
    input  logic private_loaded_i,
    output logic wiping_o,

    output logic   halt_o,  // rises a cycle after wiping_o, and falls a few cycles before it
    output logic   park_o,  // a pulse near the end, when the delay lines hold only zeros
    output sweep_t sweep_o
);

  // The halt takes a few cycles to spread before the sweep, and to lift after it.
  localparam int unsigned Margin = 16;
  localparam int unsigned SweepSteps = 2 ** SweepWidth + Margin / 2;

  logic [SweepWidth:0] count_q;
  logic sweeping_q, spares_keys_q;

  always_ff @(posedge clk_i) begin
    if (rst_i || zeroise_i || cancel_i) begin
      wiping_o <= 1'b1;
      sweeping_q <= 1'b1;
      count_q <= '0;
      spares_keys_q <= !rst_i && !zeroise_i;
    end else if (wiping_o) begin
      count_q <= count_q + 1'b1;
      if (int'(count_q) == SweepSteps - 1) sweeping_q <= 1'b0;
      if (int'(count_q) == 2 ** SweepWidth + Margin - 1) wiping_o <= 1'b0;
    end

    halt_o <= sweeping_q;
    park_o <= halt_o && !sweeping_q;
    sweep_o.active <= sweeping_q;
    sweep_o.spares_public <= spares_keys_q && public_loaded_i;
    sweep_o.spares_private <= spares_keys_q && private_loaded_i;
    sweep_o.address <= count_q[SweepWidth-1:0];
  end

endmodule
