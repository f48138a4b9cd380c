// The inverters, the divider and the exponentiator, as pqa_engine's PUT and GET see them.
//
// A port's number is its stage in pqa_engine's pipeline.
module pqa_engine_units
  import pqa_isa_pkg::*;
(
    input  logic  clk_i,
    input  logic  rst_i,
    input  logic  clear_i,
    input  logic  put3_i,
    input  move_t move3_i,
    input  limb_t limb4_i,
    input  logic  get1_i,
    input  move_t move1_i,
    output limb_t limb2_o,  // zero unless a GET asked one of these units
    output logic  inverter_busy_o,
    output logic  divider_busy_o,
    output logic  power_busy_o
);

  localparam int unsigned LimbIndexBits = $clog2(InverterLimbs);
  localparam int unsigned IndexBits = $clog2(Inverters) + LimbIndexBits;
  typedef logic [Inverters-1:0][InverterLimbs-1:0] limb_mask_t;

  limb_mask_t write_modulus_q, write_value_q, addressed;
  logic clear_inverter_q, clear_q, invert_q, divide_q, write_base_q, raise_q, put;
  logic [Inverters-1:0] busy, is_unit;
  limb_t [Inverters*InverterLimbs-1:0] inverse;
  limb_t quotient;
  logic raising;
  logic [Lanes-1:0][PowerBits-1:0] powers;

  assign put = put3_i && !clear_i;
  assign addressed = limb_mask_t'(1) << move3_i.index;

  always_ff @(posedge clk_i) begin
    clear_q          <= rst_i || clear_i;
    clear_inverter_q <= rst_i || clear_i || put && move3_i.port == SinkClearInverters;
    write_modulus_q  <= put && move3_i.port == SinkModulus ? addressed : '0;
    write_value_q    <= put && move3_i.port == SinkValue ? addressed : '0;
    invert_q         <= put && move3_i.port == SinkInvert;
    divide_q         <= put && move3_i.port == SinkDivide;
    write_base_q     <= put && move3_i.port == SinkBase;
    raise_q          <= put && move3_i.port == SinkRaise;
    power_busy_o     <= raising;  // the unit lies by its DSP blocks, far from the issue logic

    limb2_o <= '0;
    if (get1_i) begin
      unique case (source_e'(move1_i.port))
        SourceInverse:  limb2_o <= inverse[move1_i.index[IndexBits-1:0]];
        SourceIsUnit:   limb2_o <= limb_t'(is_unit[move1_i.index[IndexBits-1:LimbIndexBits]]);
        SourceQuotient: limb2_o <= quotient;
        SourcePower:    limb2_o <= limb_t'(powers[move1_i.index[$clog2(Lanes)-1:0]]);
        default:        ;
      endcase
    end
  end

  // They start together and take equal time, so one speaks for all.
  assign inverter_busy_o = busy[0];

  logic unused_fields;
  assign unused_fields = ^{move1_i, move3_i.lane, busy};

  for (genvar n = 0; n < Inverters; n++) begin : gen_inverter
    pqa_modinv #(
        .LimbWidth (LimbBits),
        .Limbs     (InverterLimbs),
        .StepsWidth(InverterStepsBits)
    ) u_inverter (
        .clk_i,
        .rst_i          (1'b0),
        .clear_i        (clear_inverter_q),
        .write_modulus_i(write_modulus_q[n]),
        .write_value_i  (write_value_q[n]),
        .limb_i         (limb4_i),
        .start_i        (invert_q),
        .steps_i        (limb4_i[InverterStepsBits-1:0]),
        .busy_o         (busy[n]),
        .is_unit_o      (is_unit[n]),
        .inverse_o      (inverse[n*InverterLimbs+:InverterLimbs])
    );
  end

  // With this dividend the quotient errs downwards even though the divisor is only the leading
  // limb of a modulus. assembler/barrett.py has the bound.
  pqa_divider #(.Width(LimbBits)) u_divider (
      .clk_i,
      .rst_i     (1'b0),
      .clear_i   (clear_q),
      .start_i   (divide_q),
      .dividend_i({1'b0, {(LimbBits - 1) {1'b1}}}),
      .divisor_i (limb4_i),
      .busy_o    (divider_busy_o),
      .quotient_o(quotient)
  );

  pqa_modexp #(
      .Offset  (PowerOffset),
      .Exponent(PowerExponent)
  ) u_exponentiator (
      .clk_i,
      .rst_i   (1'b0),
      .clear_i (clear_q),
      .write_i (write_base_q),
      .value_i (limb4_i[PowerBits-1:0]),
      .start_i (raise_q),
      .busy_o  (raising),
      .powers_o(powers)
  );

endmodule
