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
    output limb_t limb5_o,  // zero unless a GET asked one of these units
    output logic  inverter_busy_o,
    output logic  divider_busy_o,
    output logic  power_busy_o
);

  typedef logic [Inverters-1:0][InverterLimbs-1:0] limb_mask_t;

  limb_mask_t write_modulus_q, write_value_q, put_limb;
  logic clear_inverter_q, clear_q, invert_q, divide_q, write_base_q, raise_q, put;

  assign put = put3_i && !clear_i;
  assign put_limb = limb_mask_t'(1) << move3_i.index;

  always_ff @(posedge clk_i) begin
    clear_q          <= rst_i || clear_i;
    clear_inverter_q <= rst_i || clear_i || put && move3_i.port == SinkClearInverters;
    write_modulus_q  <= put && move3_i.port == SinkModulus ? put_limb : '0;
    write_value_q    <= put && move3_i.port == SinkValue ? put_limb : '0;
    invert_q         <= put && move3_i.port == SinkInvert;
    divide_q         <= put && move3_i.port == SinkDivide;
    write_base_q     <= put && move3_i.port == SinkBase;
    raise_q          <= put && move3_i.port == SinkRaise;
  end

  // The units lie far apart, so each one's answer has a register before they are joined.
  limb_mask_t get_inverse2_q, get_is_unit2_q, get_limb;
  logic [3:2] get_quotient_q, get_power_q;
  logic [3:2][$clog2(Lanes)-1:0] power_index_q;
  logic [Lanes-1:0][PowerBits-1:0] powers;
  logic [PowerBits-1:0] power4_q;
  limb_t [Inverters-1:0] inverter4;
  limb_t quotient, quotient4_q, joined;
  logic [Inverters-1:0] busy;
  logic raising;

  assign get_limb = limb_mask_t'(get1_i) << move1_i.index;

  always_comb begin
    joined = quotient4_q | limb_t'(power4_q);
    for (int n = 0; n < Inverters; n++) joined |= inverter4[n];
  end

  always_ff @(posedge clk_i) begin
    get_inverse2_q <= move1_i.port == SourceInverse ? get_limb : '0;
    get_is_unit2_q <= move1_i.port == SourceIsUnit ? get_limb : '0;
    get_quotient_q <= {get_quotient_q[2], get1_i && move1_i.port == SourceQuotient};
    get_power_q    <= {get_power_q[2], get1_i && move1_i.port == SourcePower};
    power_index_q  <= {power_index_q[2], move1_i.index[$clog2(Lanes)-1:0]};
    quotient4_q    <= get_quotient_q[3] ? quotient : '0;
    power4_q       <= get_power_q[3] ? powers[power_index_q[3]] : '0;
    limb5_o        <= joined;
    power_busy_o   <= raising;
  end

  // They start together and take equal time, so one speaks for all.
  assign inverter_busy_o = busy[0];

  logic unused_fields;
  assign unused_fields = ^{move1_i.lane, move3_i.lane, busy};

  for (genvar n = 0; n < Inverters; n++) begin : gen_inverter
    pqa_engine_inverter u_inverter (
        .clk_i,
        .clear4_i        (clear_inverter_q),
        .write_modulus4_i(write_modulus_q[n]),
        .write_value4_i  (write_value_q[n]),
        .start4_i        (invert_q),
        .limb4_i,
        .busy_o          (busy[n]),
        .get_inverse2_i  (get_inverse2_q[n]),
        .get_is_unit2_i  (get_is_unit2_q[n] != '0),
        .limb4_o         (inverter4[n])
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
