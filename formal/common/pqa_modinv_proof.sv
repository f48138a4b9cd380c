// pqa_modinv with 4-bit stages, for every odd 6-bit modulus M and every x <= M: it is busy for a
// fixed time, and then gives an inverse below 3M, or rightly says that there is none.
module pqa_modinv_proof #(
    localparam int unsigned Limbs = 2,
    localparam int unsigned StagesPerLimb = 2,
    localparam int unsigned StepsWidth = 5,
    localparam int unsigned Steps = 14  // ceil((9437 * 6 + 1) / 4096)
) (
    input logic clk_i,
    input logic [3:0] modulus_i,
    input logic [5:0] x_i,
    input logic [5:0] guess_i  // any number that might be an inverse after all
);

  localparam int unsigned Start = 3;
  localparam int unsigned Done = Start + 1 + Steps + (StepsWidth - 1) + Limbs * StagesPerLimb + 2;

  logic [5:0] cycle_q = '0;
  logic [7:0] modulus_q, x_q;
  logic [15:0] inverse;
  logic busy, is_unit;

  always_ff @(posedge clk_i) begin
    if (cycle_q != '1) cycle_q <= cycle_q + 1'b1;
    if (cycle_q == 0) {modulus_q, x_q} <= {3'b001, modulus_i, 1'b1, 8'(x_i)};
  end

  // Cycles 1 and 2 write the operands, of one limb each.
  pqa_modinv #(
      .LimbWidth    (8),
      .Limbs        (Limbs),
      .StepsWidth   (StepsWidth),
      .StagesPerLimb(StagesPerLimb)
  ) u_dut (
      .clk_i,
      .rst_i(cycle_q == 0),
      .clear_i(1'b0),
      .write_modulus_i({1'b0, cycle_q == 1}),
      .write_value_i({1'b0, cycle_q == 2}),
      .limb_i(cycle_q == 1 ? modulus_q : x_q),
      .start_i(cycle_q == Start),
      .steps_i(StepsWidth'(Steps)),
      .busy_o(busy),
      .is_unit_o(is_unit),
      .inverse_o(inverse)
  );

  always_comb begin
    if (cycle_q != 0) begin
      value_in_range : assume (x_q <= modulus_q);
      time_is_fixed : assert (busy == (cycle_q > Start && cycle_q < Done));
    end
    if (cycle_q == Done) begin
      inverse_is_right : assert (!is_unit ||
          inverse < 3 * modulus_q && 14'(inverse[7:0]) * 14'(x_q) % 14'(modulus_q) == 1);
      none_is_missed : assert (is_unit || 14'(guess_i) * 14'(x_q) % 14'(modulus_q) != 1);
      inverts : cover (is_unit && x_q > 30);
      refuses : cover (!is_unit && x_q > 30);
    end
  end

endmodule
