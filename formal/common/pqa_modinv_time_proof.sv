// pqa_modinv at the engine's size: busy_o depends on steps_i, but on no modulus and no value.
// The cover is a whole operation, but the solver picks a small steps_i for it.
module pqa_modinv_time_proof
  import pqa_isa_pkg::*;
(
    input logic clk_i, rst_i, clear_i, start_i,
    input logic [InverterStepsBits-1:0] steps_i,
    input logic [InverterLimbs-1:0] write_modulus_i, write_value_i,
    input logic [1:0][LimbBits-1:0] limb_i
);

  localparam int unsigned StagesPerLimb = 2;

  logic [1:0][InverterStepsBits+2*InverterLimbs*StagesPerLimb+5:0] control;
  logic [1:0] busy;
  logic booted, busy_q;

  pqa_boot_checker u_boot (.*, .booted_o(booted));

  for (genvar i = 0; i < 2; i++) begin : g_copy
    pqa_modinv #(
        .LimbWidth(LimbBits), .Limbs(InverterLimbs), .StepsWidth(InverterStepsBits),
        .StagesPerLimb(StagesPerLimb)
    ) u_dut (
        .*, .limb_i(limb_i[i]), .busy_o(busy[i]), .is_unit_o(), .inverse_o()
    );

    assign control[i] = {
      u_dut.state_q, u_dut.bezout_state_q, u_dut.u_gcd.active, u_dut.u_bezout.active,
      busy[i] ? u_dut.left_q : InverterStepsBits'(0)
    };
  end

  always_comb if (booted) same_control : assert (control[0] == control[1]);

  always_ff @(posedge clk_i) busy_q <= busy[0];

  pqa_twin_checker u_twins (
      .clk_i, .enable_i(booted), .clear_i(rst_i || clear_i), .shown_i(busy),
      .secrets_differ_i(!busy[0] && write_value_i != '0 && limb_i[0] != limb_i[1]),
      .ends_i(busy_q && !busy[0])
  );

endmodule
