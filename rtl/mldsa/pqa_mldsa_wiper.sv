// Sweeps zeros through the memories: through all of them after a reset, a zeroise or a cancel, and
// through the scratch memories when the microcode asks for a scrub.
//
// A cancel spares only the bytes of the loaded keys. Their expansions are made again when they are
// next needed. The datapaths have no reset: while the controls are halted, zeros push out what they
// hold. A wipe takes 2,048 + Margin cycles.
module pqa_mldsa_wiper
  import pqa_mldsa_microcode_pkg::*;
  import pqa_mldsa_control_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic zeroise_i,
    input  logic cancel_i,
    input  logic public_loaded_i,
    input  logic private_loaded_i,
    output logic wiping_o,

    input  scrub_t scrub_i,
    output logic   scrubbed_o,

    output logic   halt_o,  // rises a cycle after wiping_o, and falls a few cycles before it
    output logic   park_o,  // a pulse within the halt, once the pipelines hold only zeros
    output sweep_t sweep_o
);

  localparam int unsigned SweepWidth = $bits(sweep_o.address);
  // The sweep goes round once and a little more, since what the pipelines still wrote at its start
  // may lie at any address. Then the halt takes a few cycles to lift.
  localparam int unsigned Margin = 32;
  localparam int unsigned SweepSteps = 2 ** SweepWidth + Margin / 2;
  localparam int unsigned ParkStep = 512;

  logic [SweepWidth:0] count_q;
  logic sweeping_q, scrubbing_q, takes_key_q, spares_keys_q, is_spared, ends_scrub;
  address_t stored;

  assign stored = address_t'(count_q);
  assign is_spared = spares_keys_q && ((public_loaded_i && int'(stored) < PublicSlotEnd) ||
      (private_loaded_i && int'(stored) >= PrivateSlotStart));
  assign ends_scrub = scrubbing_q && count_q[8:0] == {scrub_i.last_slot, 6'h3f};

  always_ff @(posedge clk_i) begin
    count_q <= wiping_o || scrubbing_q ? count_q + 1'b1 : '0;
    if (int'(count_q) == SweepSteps - 1) sweeping_q <= 1'b0;
    if (int'(count_q) == 2 ** SweepWidth + Margin - 1) wiping_o <= 1'b0;
    scrubbing_q <= !wiping_o && (scrub_i.starts || (scrubbing_q && !ends_scrub));
    takes_key_q <= scrub_i.takes_key;
    scrubbed_o <= ends_scrub;

    if (rst_i || zeroise_i || cancel_i) begin
      wiping_o <= 1'b1;
      sweeping_q <= 1'b1;
      count_q <= '0;
      spares_keys_q <= !rst_i && !zeroise_i;
    end

    halt_o <= sweeping_q;
    park_o <= sweeping_q && int'(count_q) == ParkStep;
    sweep_o.scratch <= sweeping_q || scrubbing_q;
    sweep_o.private_key <= sweeping_q || (scrubbing_q && takes_key_q);
    sweep_o.others <= sweeping_q;
    sweep_o.store <= sweeping_q && !is_spared;
    sweep_o.address <= count_q[SweepWidth-1:0];
  end

endmodule
