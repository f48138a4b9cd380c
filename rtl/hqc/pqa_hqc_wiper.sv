// Writes the zeros that no other unit does: through every memory after a reset, a zeroise or a
// cancel, in 2,088 cycles, and through the text memory's scratch words when it is launched.
//
// A cancel spares a slot only if the shell says that it holds a key. clear_o holds every unit at
// rest throughout. The pipelines have no reset: they drain before the sweep, and fill with zeros
// during it.
module pqa_hqc_wiper
  import pqa_hqc_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic zeroise_i,
    input  logic cancel_i,
    input  logic retire_i,          // the operation is over
    input  logic public_loaded_i,
    input  logic private_loaded_i,
    output logic wiping_o,
    output logic clear_o,

    input  logic launch_i,
    output logic busy_o,

    output sweep_t sweep_o,
    output write_t write_o
);

  // Enough for the longest pipeline, before the sweep and again after it.
  localparam int unsigned Margin = 20;
  localparam int unsigned Words = 2 ** $bits(address_t);

  // The sweep runs while the count, which starts below zero, is an address.
  logic [12:0] count_q;
  logic begins, clear_q, spares_keys_q, spares_public_q, spares_private_q, text_owed;
  address_t scratch_q;

  assign begins  = rst_i || zeroise_i || cancel_i;
  assign clear_o = rst_i || clear_q;

  always_ff @(posedge clk_i) begin
    if (begins) begin
      wiping_o <= 1'b1;
      count_q <= -13'(Margin);
      spares_keys_q <= !rst_i && !zeroise_i;
    end else if (wiping_o) begin
      wiping_o <= count_q != 13'(Words + Margin - 1);
      count_q  <= count_q + 1'b1;
    end
    clear_q <= begins || wiping_o || retire_i;
    spares_public_q <= spares_keys_q && public_loaded_i;
    spares_private_q <= spares_keys_q && private_loaded_i;

    sweep_o.active <= wiping_o && count_q[12:11] == '0 && !rst_i;
    sweep_o.address <= address_t'(count_q);

    scratch_q <= busy_o ? scratch_q + 1'b1 : ScratchAt;
    busy_o <= !clear_o && (launch_i || (busy_o && scratch_q != TextAt - 1'b1));
  end

  always_comb begin
    if (sweep_o.address < PrivateHashAt) text_owed = !spares_public_q;
    else text_owed = sweep_o.address >= SigmaAt + address_t'(SeedWords) || !spares_private_q;
  end

  always_ff @(posedge clk_i) begin
    write_o <= '0;
    if (sweep_o.active) begin
      write_o.to_text <= text_owed;
      write_o.to_public_key <= !spares_public_q;
      write_o.to_private_key <= !spares_private_q;
      write_o.to_sampler <= (sweep_o.address & PrivateStreamAt) == '0 || !spares_private_q;
      write_o.address <= sweep_o.address;
    end else if (busy_o) begin
      write_o.to_text <= 1'b1;
      write_o.address <= scratch_q;
    end
  end

endmodule
