// A pipelined multiply-accumulate for integers of any length, taken a column of limbs at a time.
//
// It accepts one operation of pqa_mac_pkg a cycle, whatever the operands, and `limb_o` shows the
// sum modulo 2^Width five cycles later. The sum is signed, and holds a column of up to
// 2^(GuardWidth-1) - 1 products. Adding a zero product keeps it; loading one wipes it.
//
// Modular arithmetic is a matter of which columns are kept: the low ones give a product modulo a
// power of two, and assembler/barrett.py builds every other modulus on that.
module pqa_mac
  import pqa_mac_pkg::*;
#(
    parameter  int unsigned DigitWidth = 18,
    parameter  int unsigned GuardWidth = 8,
    parameter  int unsigned BiasLog2   = 4,
    localparam int unsigned Width      = 4 * DigitWidth
) (
    input  logic                clk_i,
    input  mac_op_e             op_i,
    input  logic    [Width-1:0] a_i,
    input  logic    [Width-1:0] b_i,
    output logic    [Width-1:0] limb_o,
    output logic    [Width-1:0] high_o   // the next limb, which is exact only after a MacLoad
);

  localparam int unsigned HighWidth = Width + GuardWidth;

  if (GuardWidth < 2 || GuardWidth > Width || BiasLog2 >= Width) begin : gen_bad_parameters
    $error("pqa_mac needs 2 <= GuardWidth <= Width, and BiasLog2 < Width");
  end

  logic [2*Width-1:0] product;

  pqa_multiplier #(.DigitWidth(DigitWidth)) u_multiplier (
      .clk_i,
      .a_i,
      .b_i,
      .product_o(product)
  );

  // The operation follows its product, and arrives decoded.
  mac_op_e op1_q, op2_q, op3_q;
  logic low_keep_q, low_shift_q, low_subtract_q, high_keep_q, high_shift_q, high_subtract_q, bias_q;

  always_ff @(posedge clk_i) {op3_q, op2_q, op1_q} <= {op2_q, op1_q, op_i};

  // Each drives a limb of logic, so synthesis must not merge it with a twin, here or elsewhere.
  (* keep *) always_ff @(posedge clk_i) begin
    {high_keep_q, low_keep_q}         <= {2{op3_q == MacAdd || op3_q == MacSubtract}};
    {high_shift_q, low_shift_q}       <= {2{op3_q == MacShift}};
    {high_subtract_q, low_subtract_q} <= {2{op3_q == MacSubtract}};
    bias_q                            <= op3_q == MacBias;
  end

  // sum = low + (high + carry) * B. Deferring that one carry halves the longest chain, and the low
  // limb is still exact. A shift spends the low half's carry input on it, which is why no
  // operation both shifts and subtracts.
  logic [Width-1:0] low_q, low_base;
  logic [HighWidth-1:0] high_q, high_base;
  logic carry_q, low_carry, high_carry;
  logic [Width+HighWidth-1:0] addend;

  always_comb begin
    addend = (Width + HighWidth)'(product) ^
        {{HighWidth{high_subtract_q}}, {Width{low_subtract_q}}};
    low_base = {Width{low_keep_q}} & low_q | {Width{low_shift_q}} & high_q[Width-1:0];
    high_base = {HighWidth{high_keep_q}} & high_q |
        {HighWidth{high_shift_q}} & HighWidth'($signed(high_q[HighWidth-1:Width])) |
        HighWidth'(bias_q) << BiasLog2;
    low_carry = low_subtract_q || low_shift_q && carry_q;
    high_carry = high_keep_q && carry_q;
  end

  always_ff @(posedge clk_i) begin
    {carry_q, low_q} <= {1'b0, low_base} + {1'b0, addend[Width-1:0]} + (Width + 1)'(low_carry);
    high_q <= high_base + addend[Width+:HighWidth] + HighWidth'(high_carry);
  end

  assign limb_o = low_q;
  assign high_o = high_q[Width-1:0];

endmodule
