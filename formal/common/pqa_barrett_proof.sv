// The bounds behind rtl/hppk/assembler/barrett.py, on the real divider and multiply-accumulate
// with 12-bit limbs in place of 72: for every 5-bit modulus M with its top bit set and every 7-bit x,
// - the divider's quotient is a reciprocal that falls short by at most 2^-(Width-2), and
// - the biased fraction of x / M, times M, is exactly x mod M, with no correction.
module pqa_barrett_proof
  import pqa_mac_pkg::*;
#(
    localparam int unsigned Width = 12,
    localparam int unsigned ModulusBits = 5,
    localparam int unsigned ValueBits = 7
) (
    input logic clk_i,
    input logic [ModulusBits-2:0] modulus_i,
    input logic [ValueBits-1:0] x_i
);

  // The cycles at which each result appears.
  localparam int unsigned Reciprocal = Width + 2, Fraction = Reciprocal + 6, Result = Fraction + 6;

  logic [4:0] cycle_q = '0;
  logic [ModulusBits-1:0] modulus_q;
  logic [ValueBits-1:0] x_q;

  always_ff @(posedge clk_i) begin
    if (cycle_q != '1) cycle_q <= cycle_q + 1'b1;
    if (cycle_q == 0) {modulus_q, x_q} <= {1'b1, modulus_i, x_i};
  end

  logic [Width-1:0] divisor, quotient, a, b, limb;
  logic [1:0][Width-1:0] reciprocal;  // two limbs after the point
  logic busy;
  mac_op_e op;

  assign divisor = Width'(modulus_q) << Width - ModulusBits;
  assign reciprocal = (2 * Width)'(quotient) << Width + 1 - ModulusBits;

  pqa_divider #(.Width(Width)) u_divider (
      .clk_i,
      .rst_i(cycle_q == 0),
      .clear_i(1'b0),
      .start_i(cycle_q == 1),
      .dividend_i({1'b0, {(Width - 1) {1'b1}}}),
      .divisor_i(divisor),
      .busy_o(busy),
      .quotient_o(quotient)
  );

  always_comb begin
    case (cycle_q)
      Reciprocal:     {op, a, b} = {MacBias, Width'(x_q), reciprocal[0]};
      Reciprocal + 1: {op, a, b} = {MacShift, Width'(x_q), reciprocal[1]};
      Fraction:       {op, a, b} = {MacLoad, limb, Width'(modulus_q)};
      Fraction + 1:   {op, a, b} = {MacShift, Width'(0), Width'(0)};
      default:        {op, a, b} = {MacAdd, Width'(0), Width'(0)};
    endcase
  end

  // The bias is 2^-6: below 1 / M, and above the error of x * 2^-10 / M and of the cut.
  pqa_mac #(
      .DigitWidth(Width / 4),
      .GuardWidth(4),
      .BiasLog2  (Width - ModulusBits - 1)
  ) u_mac (
      .clk_i,
      .op_i(op),
      .a_i(a),
      .b_i(b),
      .limb_o(limb),
      .high_o()
  );

  localparam int unsigned One = 2 ** (2 * Width - 1);

  always_comb begin
    if (cycle_q == Reciprocal) begin
      divider_is_on_time : assert (!busy);
      // A longer modulus with the same leading limb is below divisor + 1.
      never_above : assert ((32'(divisor) + 1) * 32'(quotient) <= One);
      barely_below : assert (32'(divisor) * 32'(quotient) >= One - (One >> Width - 2));
    end
    if (cycle_q == Result) begin
      remainder_is_exact : assert (limb == Width'(x_q % ValueBits'(modulus_q)));
      reduces : cover (x_q > 100 && limb == Width'(modulus_q) - 1);
    end
  end

endmodule
