// An unsigned multiplier of four digits by four, a product a cycle, with a latency of 4.
//
// Each of the 16 digit products is one DSP block. The products a_i * b_j with the same i - j do not
// overlap, so they are joined by wiring alone into seven rows, and two stages add the rows up.
module pqa_multiplier #(
    parameter  int unsigned DigitWidth = 18,
    localparam int unsigned Width      = 4 * DigitWidth
) (
    input  logic               clk_i,
    input  logic [  Width-1:0] a_i,
    input  logic [  Width-1:0] b_i,
    output logic [2*Width-1:0] product_o
);

  localparam int unsigned D = DigitWidth;
  typedef logic [2*Width-1:0] product_t;

  logic [3:0][3:0][2*D-1:0] digits, digits_q;

  for (genvar i = 0; i < 4; i++) begin : gen_a
    for (genvar j = 0; j < 4; j++) begin : gen_b
      pqa_dsp #(.Width(D)) u_dsp (
          .clk_i,
          .a_i      (a_i[i*D+:D]),
          .b_i      (b_i[j*D+:D]),
          .product_o(digits[i][j])
      );
    end
  end

  always_ff @(posedge clk_i) digits_q <= digits;

  logic [8*D-1:0] row0;
  logic [6*D-1:0] row1_above, row1_below;
  logic [4*D-1:0] row2_above, row2_below;

  assign row0       = {digits_q[3][3], digits_q[2][2], digits_q[1][1], digits_q[0][0]};
  assign row1_above = {digits_q[2][3], digits_q[1][2], digits_q[0][1]};
  assign row1_below = {digits_q[3][2], digits_q[2][1], digits_q[1][0]};
  assign row2_above = {digits_q[1][3], digits_q[0][2]};
  assign row2_below = {digits_q[3][1], digits_q[2][0]};

  // Sum k has the weight of digit k. The two corner products, of weight 3, join sums 0 and 2.
  product_t sum0_q;
  logic [6*D:0] sum1_q;
  logic [4*D+1:0] sum2_q;

  // Their total, from digit 1 up. A carry through all seven digits would take most of a cycle, so
  // the top three are added both with and without the carry from below.
  logic [7*D-1:0] x, y, z, parity, carries;
  logic [4*D-1:0] low;
  logic [3*D-1:0] high, high_with_carry;
  logic low_carry;

  always_comb begin
    {x, y, z} = {sum0_q[8*D-1:D], (7 * D)'(sum1_q), (7 * D)'({sum2_q, D'(0)})};
    parity = x ^ y ^ z;
    carries = (x & y | x & z | y & z) << 1;
    {low_carry, low} = {1'b0, parity[4*D-1:0]} + {1'b0, carries[4*D-1:0]};
    high = parity[4*D+:3*D] + carries[4*D+:3*D];
    // A difference, or synthesis would add the 1 to `high` in a second chain.
    high_with_carry = parity[4*D+:3*D] - ~carries[4*D+:3*D];
  end

  always_ff @(posedge clk_i) begin
    sum0_q <= {row0[8*D-1:3*D] + (5 * D)'(digits_q[0][3]), row0[3*D-1:0]};
    sum1_q <= (6 * D + 1)'(row1_above) + (6 * D + 1)'(row1_below);
    sum2_q <= (4 * D + 2)'(row2_above) + (4 * D + 2)'(row2_below) +
        (4 * D + 2)'({digits_q[3][0], D'(0)});
    product_o <= {low_carry ? high_with_carry : high, low, sum0_q[D-1:0]};
  end

endmodule
