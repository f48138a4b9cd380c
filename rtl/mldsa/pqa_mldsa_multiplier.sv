// a * b / 2^23 mod q, for any a and for b below q, after 6 cycles.
//
// The operands are cut into 18 bits and 5. Three of the pieces' products take a DSP block each, and
// that of the two short pieces takes about 50 LUTs.
//
// Montgomery's reduction needs no multiplier, because 1 / q = 1 + 2^13 modulo 2^23. Let
// x = a b + 2^13 (a b mod 2^10). Its low 23 bits are m = a b / q mod 2^23, and
// (a b - m q) / 2^23 = (x >> 23) + (m >> 10) - m, which lies between -q and q.
module pqa_mldsa_multiplier
  import pqa_mldsa_field_pkg::*;
(
    input  logic         clk_i,
    input  coefficient_t a_i,
    input  coefficient_t b_i,
    output coefficient_t product_o
);

  // Cycles 1 and 2: the pieces' products.
  logic [35:0] low_q;
  logic [1:0][22:0] cross_q;

  pqa_mldsa_pieces u_pieces (
      .clk_i,
      .a_i,
      .b_i,
      .low_o  (low_q),
      .cross_o(cross_q)
  );

  // Cycles 1 to 3: the product of the short pieces.
  logic [9:0] corner_q;
  logic [4:0] a_q, b_q, top_q;
  logic [4:0][4:0] rows;
  logic [1:0][6:0] pairs_q;
  logic [7:0] upper;

  always_comb for (int i = 0; i < 5; i++) rows[i] = a_q & {5{b_q[i]}};

  assign upper = {6'(pairs_q[1][6:2]) + 6'(top_q), pairs_q[1][1:0]};

  always_ff @(posedge clk_i) begin
    {a_q, b_q} <= {a_i[22:18], b_i[22:18]};
    for (int i = 0; i < 2; i++) pairs_q[i] <= {6'(rows[2*i][4:1]) + 6'(rows[2*i+1]), rows[2*i][0]};
    top_q <= rows[4];
    corner_q <= {upper + 8'(pairs_q[0][6:2]), pairs_q[0][1:0]};
  end

  // Cycles 3 and 4: x, less a carry into its bit 23.
  logic [23:0] middle_q;
  logic [35:0] folded_q;
  logic [45:0] x_q;
  logic [4:3] carry_q;

  always_ff @(posedge clk_i) begin
    middle_q <= 24'(cross_q[0]) + 24'(cross_q[1]);
    folded_q <= low_q;
    {carry_q[3], folded_q[22:13]} <= 11'(low_q[22:13]) + 11'(low_q[9:0]);
    x_q <= {{corner_q, folded_q[35:18]} + 28'(middle_q), folded_q[17:0]};
    carry_q[4] <= carry_q[3];
  end

  // Cycles 5 and 6. The carry enters a chain from below, where it needs no adder of its own.
  logic [23:0] sum, signed_q;
  logic unused_below;

  assign {sum, unused_below} = 25'({x_q[45:23], 1'b1}) + 25'({x_q[22:10], carry_q[4]});

  always_ff @(posedge clk_i) begin
    signed_q  <= sum - 24'(x_q[22:0]);
    product_o <= signed_q[22:0] + (23'(Q) & {23{signed_q[23]}});
  end

endmodule
