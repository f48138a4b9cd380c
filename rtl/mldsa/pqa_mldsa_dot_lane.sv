// (a0 b0 + a1 b1 + a2 b2 + a3 b3) / 2^23 + addend mod q, after 8 cycles. All are below q,
// and the addend comes 3 cycles after the others.
//
// The products are cut up and reduced as in pqa_mldsa_multiplier, but only their sum is reduced.
module pqa_mldsa_dot_lane
  import pqa_mldsa_field_pkg::*;
(
    input  logic               clk_i,
    input  coefficient_t [3:0] a_i,
    input  coefficient_t [3:0] b_i,
    input  coefficient_t       addend_i,
    output coefficient_t       sum_o      // not from a register
);

  // Cycles 1 and 2: the pieces' products.
  logic [3:0][35:0] low_q;
  logic [3:0][1:0][22:0] cross_q;
  logic [1:0][10:0] corners_q;

  for (genvar n = 0; n < 4; n++) begin : g_product
    pqa_mldsa_pieces u_pieces (
        .clk_i,
        .a_i    (a_i[n]),
        .b_i    (b_i[n]),
        .low_o  (low_q[n]),
        .cross_o(cross_q[n])
    );
  end

  // One block sums two products of short pieces, as the middle digit of a product in base 2^11.
  for (genvar n = 0; n < 2; n++) begin : g_corners
    logic [10:0] middle, unused_low;
    logic [9:0] unused_high;

    pqa_dsp #(
        .Width(16)
    ) u_dsp (
        .clk_i,
        .a_i      ({a_i[2*n+1][22:18], 6'b0, a_i[2*n][22:18]}),
        .b_i      ({b_i[2*n][22:18], 6'b0, b_i[2*n+1][22:18]}),
        .product_o({unused_high, middle, unused_low})
    );

    always_ff @(posedge clk_i) corners_q[n] <= middle;
  end

  // Cycles 3 to 6: x, less a carry into its bit 23. The addend has the weight of that bit.
  logic [1:0][36:0] lows_of_two_q;
  logic [3:0][23:0] middles_q;
  logic [1:0][24:0] middles_of_two_q;
  logic [11:0] corner_q;
  logic [37:0] lows_q;
  logic [25:0] top_q, middle_q;
  logic [48:0] folded_q, x_q;
  logic [6:5] carry_q;

  always_ff @(posedge clk_i) begin
    for (int n = 0; n < 4; n++) middles_q[n] <= 24'(cross_q[n][0]) + 24'(cross_q[n][1]);
    for (int n = 0; n < 2; n++) lows_of_two_q[n] <= 37'(low_q[2*n]) + 37'(low_q[2*n+1]);
    corner_q <= 12'(corners_q[0]) + 12'(corners_q[1]);

    for (int n = 0; n < 2; n++) middles_of_two_q[n] <= 25'(middles_q[2*n]) + 25'(middles_q[2*n+1]);
    lows_q <= 38'(lows_of_two_q[0]) + 38'(lows_of_two_q[1]);
    top_q <= {13'(corner_q) + 13'(addend_i[22:13]), addend_i[12:0]};

    middle_q <= 26'(middles_of_two_q[0]) + 26'(middles_of_two_q[1]);
    folded_q[48:23] <= top_q + 26'(lows_q[37:23]);
    {carry_q[5], folded_q[22:13]} <= 11'(lows_q[22:13]) + 11'(lows_q[9:0]);
    folded_q[12:0] <= lows_q[12:0];

    x_q <= {folded_q[48:18] + 31'(middle_q), folded_q[17:0]};
    carry_q[6] <= carry_q[5];
  end

  // Cycle 7 leaves a value between -q and 5 q. Cycle 8 takes away q for each 2^23 in it, which
  // leaves less than 2 q, and never less than 0.
  logic [25:0] sum, signed_q;
  logic [23:0] excess, near_q;
  logic unused_below;

  assign {sum, unused_below} = {x_q[48:23], 1'b1} + 27'({x_q[22:10], carry_q[6]});

  always_comb begin
    excess = 24'(Q) - 24'(2 ** 23);
    for (int n = 0; n <= 4; n++) if (signed_q[25:23] == 3'(n)) excess = 24'(n * (2 ** 23 - Q));
  end

  assign sum_o = near_q[22:0] + (23'(-Q) & {23{near_q[23] || !is_reduced(near_q[22:0])}});

  always_ff @(posedge clk_i) begin
    signed_q <= sum - 26'(x_q[22:0]);
    near_q   <= 24'(signed_q[22:0]) + excess;
  end

endmodule
