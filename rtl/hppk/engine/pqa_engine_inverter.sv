// One inverter of pqa_engine, with a register on every wire to and from it. An inverter is large
// and has no DSP or RAM, so it is placed at the edge of the core, up to a cycle away from the
// lanes.
//
// A port's number is its stage in pqa_engine's pipeline.
module pqa_engine_inverter
  import pqa_isa_pkg::*;
(
    input logic clk_i,
    input logic flush_i,

    input logic                     clear4_i,
    input logic [InverterLimbs-1:0] write_modulus4_i,
    input logic [InverterLimbs-1:0] write_value4_i,
    input logic                     start4_i,
    input limb_t                    limb4_i,

    output logic                      ready_o,         // two cycles before a GET may issue
    input  logic  [InverterLimbs-1:0] get_inverse2_i,
    input  logic                      get_is_unit2_i,
    output limb_t                     limb4_o          // zero unless one of those asked
);

  // A limb has two stages, so limbs become whole two cycles apart. They are read no faster: a
  // result of several limbs comes from both inverters in turn.
  localparam int unsigned StagesPerLimb = 2;
  // The flag is read first, 6 cycles after this timer runs out, and then the limbs from the lowest.
  localparam int unsigned ShrinkSteps = InverterStepsBits - 1;
  localparam int unsigned Extra = ShrinkSteps + StagesPerLimb + 1 - 6;

  logic [InverterLimbs-1:0] write_modulus_q, write_value_q, get_inverse_q;
  logic [InverterStepsBits-1:0] left_q;
  logic clear_q, start_q, get_is_unit_q, timing_q, busy, is_unit;
  limb_t [InverterLimbs-1:0] inverse;
  limb_t limb_q, chosen;

  // Without `keep`, synthesis would merge the inverters' copies into one, far from both.
  (* keep *) always_ff @(posedge clk_i) begin
    clear_q         <= clear4_i;
    start_q         <= start4_i;
    limb_q          <= limb4_i;
    write_modulus_q <= write_modulus4_i;
    write_value_q   <= write_value4_i;
    get_inverse_q   <= get_inverse2_i;
    get_is_unit_q   <= get_is_unit2_i;
  end

  always_comb begin
    chosen = limb_t'(get_is_unit_q && is_unit);
    for (int k = 0; k < InverterLimbs; k++) chosen |= {LimbBits{get_inverse_q[k]}} & inverse[k];
  end

  always_ff @(posedge clk_i) begin
    limb4_o  <= chosen;
    timing_q <= !clear_q && (start_q || (timing_q && left_q != 0));
    ready_o  <= !clear_q && (ready_o || (timing_q && left_q == 0));
    if (timing_q) left_q <= left_q - 1'b1;
    else left_q <= limb_q[InverterStepsBits-1:0] + InverterStepsBits'(Extra);
  end

  pqa_modinv #(
      .LimbWidth    (LimbBits),
      .Limbs        (InverterLimbs),
      .StepsWidth   (InverterStepsBits),
      .StagesPerLimb(StagesPerLimb)
  ) u_modinv (
      .clk_i,
      .rst_i          (1'b0),
      .clear_i        (clear_q),
      .write_modulus_i(write_modulus_q),
      .write_value_i  (write_value_q),
      .limb_i         (limb_q),
      .start_i        (start_q),
      .steps_i        (limb_q[InverterStepsBits-1:0]),
      .busy_o         (busy),
      .is_unit_o      (is_unit),
      .inverse_o      (inverse)
  );

  // Bit n: by the reads so far, the inverter must rest within Lead - n cycles.
  localparam int unsigned Lead = (InverterLimbs - 1) * StagesPerLimb;
  logic [Lead:0] due, due_q;

  always_comb begin
    due = due_q;
    for (int k = 0; k < InverterLimbs; k++) due[k*StagesPerLimb] |= get_inverse_q[k];
  end

  always_ff @(posedge clk_i) due_q <= due << 1;

  pqa_assert u_read_only_when_whole (
      .clk_i,
      .rst_i  (flush_i),
      .holds_i(!busy || !due[Lead])
  );
  pqa_assert u_written_only_at_rest (
      .clk_i,
      .rst_i  (flush_i),
      .holds_i(!busy || {start_q, write_modulus_q, write_value_q} == '0)
  );

endmodule
