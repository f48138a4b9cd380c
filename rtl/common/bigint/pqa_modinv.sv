// Constant-time inversion modulo an odd number, by Bernstein and Yang's divsteps, one a cycle.
//
// Pulse `clear_i`, write the limbs of the modulus M and of a value x <= M, and pulse `start_i` in a
// later cycle. `busy_o` is then high for steps_i + ShrinkSteps + Limbs * StagesPerLimb + 2 cycles,
// whatever M and x are. `is_unit_o` says whether gcd(x, M) = 1, and if so inverse_o * x = 1 mod M,
// with 0 < inverse_o < 3M: the caller's next reduction absorbs the excess. Limb k of the inverse is
// whole (Limbs - 1 - k) * StagesPerLimb cycles before `busy_o` falls, and the flag ShrinkSteps
// cycles before. Every register is secret.
//
// For 32 < M < 2^b, steps_i >= (9437 * b + 1) / 4096 suffices: the bound proved for the recurrence
// that starts at delta = 1/2. M must be below 2^(Limbs * LimbWidth - StepsWidth - 2), and steps_i
// at most 7/8 of 2^StepsWidth.
//
// (f, g) starts at (M, x) and ends at (+-gcd, 0). (d, e) takes the same steps modulo M, so that
// d * x = f * 2^ShrinkSteps throughout. A carry chain never tells the sign of d or e in time, so
// they are left to grow, by at most M / 2 a step. The last ShrinkSteps steps take d * sign(f) and
// halve it, each time adding M or 2M, which brings it back into range and cancels the factor.
module pqa_modinv
  import pqa_divstep_pkg::*;
#(
    parameter int unsigned LimbWidth     = 72,
    parameter int unsigned Limbs         = 4,
    parameter int unsigned StepsWidth    = 10,
    parameter int unsigned StagesPerLimb = 1    // more shorten the carry chains
) (
    input  logic                            clk_i,
    input  logic                            rst_i,
    input  logic                            clear_i,
    input  logic [Limbs-1:0]                write_modulus_i,
    input  logic [Limbs-1:0]                write_value_i,
    input  logic [LimbWidth-1:0]            limb_i,
    input  logic                            start_i,
    input  logic [StepsWidth-1:0]           steps_i,
    output logic                            busy_o,
    output logic                            is_unit_o,
    output logic [Limbs-1:0][LimbWidth-1:0] inverse_o
);

  // |d| <= 2^ShrinkSteps + steps * M / 2, which these halvings bring to 1 + 7M / 8 at most. What
  // they add comes to between 15M / 16 and 2M.
  localparam int unsigned ShrinkSteps = StepsWidth - 1;
  typedef logic [Limbs-1:0][LimbWidth-1:0] row_t;

  if (StepsWidth < 5 || Limbs * LimbWidth < StepsWidth + 8) begin : gen_too_narrow
    $error("pqa_modinv needs room for a 6-bit modulus, and a step count of 5 bits or more");
  end

  typedef enum logic [2:0] {
    StIdle,
    StDivide,
    StSign,
    StShrink,
    StDrain
  } state_e;

  state_e state_q, state_d;
  logic [StepsWidth-1:0] left_q, left_d;
  logic clear, gcd_busy, bezout_busy;

  assign clear = rst_i || clear_i;

  always_comb begin
    state_d = state_q;
    left_d  = left_q - 1'b1;
    unique case (state_q)
      StIdle: begin
        left_d = start_i ? steps_i : '0;
        if (start_i) state_d = StDivide;
      end
      StDivide: if (left_q == 1) state_d = StSign;
      StSign: begin
        left_d  = StepsWidth'(ShrinkSteps - 1);
        state_d = StShrink;
      end
      StShrink: if (left_q == 1) state_d = StDrain;
      StDrain:  if (!gcd_busy && !bezout_busy) state_d = StIdle;
      default:  state_d = StIdle;
    endcase
    if (clear) state_d = StIdle;
  end

  // delta_q is delta - 1/2, so delta > 0 is a sign test.
  logic signed [StepsWidth:0] delta_q;
  logic next_g_odd, next_d_odd, next_e_odd, next_sum_odd;
  divstep_t gcd_step, gcd_step_q, bezout_step;
  state_e bezout_state_q;
  row_t modulus_q, f;

  always_comb begin
    gcd_step          = '0;
    gcd_step.active   = state_q == StDivide;
    gcd_step.add_a    = gcd_step.active && next_g_odd;
    gcd_step.swap     = gcd_step.add_a && delta_q >= 0;
    gcd_step.negate_a = gcd_step.swap;
  end

  // (d, e) runs a cycle behind (f, g), which leaves time to work out the parity of its sum.
  always_comb begin
    bezout_step = gcd_step_q;
    if (bezout_state_q == StSign) begin
      bezout_step.drop_b   = 1'b1;
      bezout_step.add_a    = 1'b1;
      bezout_step.negate_a = f[0][1];  // tells -1 from 1
    end
    bezout_step.active = bezout_state_q inside {StDivide, StSign, StShrink};
    next_sum_odd = (next_e_odd && !bezout_step.drop_b) ^ (next_d_odd && bezout_step.add_a);
    bezout_step.add_modulus = bezout_step.active && next_sum_odd;
    bezout_step.add_twice_modulus = bezout_state_q inside {StSign, StShrink} && !next_sum_odd;
  end

  // f is odd, so it is 1 or -1 when all its other bits are equal.
  logic [Limbs-1:0] all_ones_q, all_zeros_q;

  always_ff @(posedge clk_i) begin
    state_q        <= state_d;
    busy_o         <= state_d != StIdle;
    left_q         <= left_d;
    bezout_state_q <= clear ? StIdle : state_q;
    gcd_step_q     <= clear ? '0 : gcd_step;
    if (state_q == StDivide) delta_q <= gcd_step.swap ? -delta_q : delta_q + 1'b1;
    else delta_q <= '0;
    for (int k = 0; k < Limbs; k++) begin
      if (clear) modulus_q[k] <= '0;
      else if (write_modulus_i[k]) modulus_q[k] <= limb_i;
      all_ones_q[k]  <= f[k] == '1;
      all_zeros_q[k] <= f[k] == LimbWidth'(k == 0);
    end
    is_unit_o <= all_ones_q == '1 || all_zeros_q == '1;
  end

  logic unused_f_odd;
  row_t unused_g, unused_d;

  pqa_divstep_row #(
      .LimbWidth    (LimbWidth),
      .Limbs        (Limbs),
      .HasModulus   (1'b0),
      .StagesPerLimb(StagesPerLimb)
  ) u_gcd (
      .clk_i,
      .clear_i     (clear),
      .write_a_i   (write_modulus_i),
      .write_b_i   (write_value_i),
      .limb_i,
      .modulus_i   ('0),
      .next_step_i (gcd_step),
      .next_a_odd_o(unused_f_odd),
      .next_b_odd_o(next_g_odd),
      .busy_o      (gcd_busy),
      .a_o         (f),
      .b_o         (unused_g)
  );

  pqa_divstep_row #(
      .LimbWidth    (LimbWidth),
      .Limbs        (Limbs),
      .ClearedB     (row_t'(1) << ShrinkSteps),
      .StagesPerLimb(StagesPerLimb)
  ) u_bezout (
      .clk_i,
      .clear_i     (clear),
      .write_a_i   ('0),
      .write_b_i   ('0),
      .limb_i      ('0),
      .modulus_i   (modulus_q),
      .next_step_i (bezout_step),
      .next_a_odd_o(next_d_odd),
      .next_b_odd_o(next_e_odd),
      .busy_o      (bezout_busy),
      .a_o         (unused_d),
      .b_o         (inverse_o)
  );

endmodule
