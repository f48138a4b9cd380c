// One coefficient's way through pqa_mldsa_rounder. Bit n of a control, and entry n of a register,
// are for the beat that came n cycles ago.
//
// One path sums x and v as signed numbers, and bounds the sum. The other decomposes v, y or
// y - c s2. A hint needs no second Decompose: y + v has other high bits than y just when r0 + v is
// outside [-gamma2 + 1, gamma2], or for high bits of 0, outside [-gamma2, gamma2].
module pqa_mldsa_rounder_lane
  import pqa_mldsa_field_pkg::*;
(
    input logic clk_i,
    input logic is_44_i,

    input logic [10:1] key_i,
    input logic [10:1] commitment_i,
    input logic [10:1] response_i,
    input logic [10:1] hint_i,
    input logic [10:1] verify_i,
    input logic [18:0] norm_limit_i,  // cycle 3: the largest magnitude that passes
    input logic [ 7:0] below_i,       // cycle 9: r0 + gamma2 is low if it is less than this,
    input logic [19:0] above_i,       // and high if it is this or more

    input coefficient_t v_i,
    input coefficient_t x_i,
    input coefficient_t y_i,
    input logic         hinted_i,

    output coefficient_t       x_o,
    output coefficient_t       y_o,
    output logic         [9:0] high_o,
    output logic               hinted_o,
    output logic               too_large_o  // a cycle before the others, and not from a register
);

  localparam logic [23:0] MinusQ = 24'(-Q);

  logic is_44_q, unused;

  (* keep *)
  always_ff @(posedge clk_i) is_44_q <= is_44_i;

  assign unused = ^{key_i, commitment_i, response_i, hint_i, verify_i};

  // Cycles 1 and 2: signed forms. For a key, v stays as it is and x loses q, so t is from -q to
  // q - 1.
  coefficient_t v_q, x_q, y_q, base_q;
  logic [23:0] signed_v_q, signed_x_q;

  always_ff @(posedge clk_i) begin
    {v_q, x_q, y_q} <= {v_i, x_i, y_i};
    signed_v_q <= 24'(v_q) + (v_q[22] && !key_i[1] ? MinusQ : '0);
    signed_x_q <= hint_i[1] ? '0 : 24'(x_q) + (x_q[22] || key_i[1] ? MinusQ : '0);
    base_q <= response_i[1] || hint_i[1] ? y_q : v_q;
  end

  // Cycle 3: c s1 is the low 11 bits, signed. c s2 is the rest, plus what a negative c s1 borrowed.
  logic [23:0] sum_q[3:8], difference_q, addend, difference;
  logic [13:0] cs2;
  logic unused_below;

  assign addend = response_i[2] ? 24'(signed'(signed_v_q[10:0])) : signed_v_q;
  assign cs2 = response_i[2] ? signed_v_q[23:10] : '0;
  assign {difference, unused_below} = {1'b0, base_q, 1'b0} - 25'(signed'(cs2));

  always_ff @(posedge clk_i) begin
    sum_q[3] <= signed_x_q + addend;
    for (int n = 4; n <= 8; n++) sum_q[n] <= sum_q[n-1];
    difference_q <= difference;
  end

  // Cycle 4: the sum's bound, and what is to be decomposed. A difference that passes 2^23 has bit
  // 22 clear, and one below zero has it set.
  coefficient_t r_q[4:10], correction;
  logic [10:4] exceeds_q;
  logic [23:0] folded;

  assign folded = {sum_q[3][22:0] ^ {23{sum_q[3][23]}}, sum_q[3][23]};

  always_comb begin
    if (difference_q[23:22] == '1) correction = 23'(Q);
    else if (difference_q[23] || !is_reduced(difference_q[22:0])) correction = 23'(MinusQ);
    else correction = '0;
  end

  always_ff @(posedge clk_i) begin
    exceeds_q <= {exceeds_q[9:4], folded > 24'({norm_limit_i, 1'b0})};
    r_q[4] <= difference_q[22:0] + correction;
    for (int n = 5; n <= 10; n++) r_q[n] <= r_q[n-1];
  end

  // Cycles 5 to 8.
  logic [5:0] high, high_q;
  logic [18:0] rest;
  logic wrapped;

  pqa_mldsa_decomposer u_decomposer (
      .clk_i,
      .is_44_i  (is_44_q),
      .r_i      (r_q[4]),
      .high_o   (high),
      .rest_o   (rest),
      .wrapped_o(wrapped)
  );

  // Cycles 9 and 10: where r0 + gamma2 lies, with c t0 added for a hint.
  logic [20:0] ct0_q, moved, moved_q;
  logic [10:1] hinted_q;
  logic open_below_q, low_q, above_q, unused_carry;

  assign {moved, unused_carry} = 22'({rest, 1'b1}) + {ct0_q, !wrapped};

  always_ff @(posedge clk_i) begin
    ct0_q <= hint_i[7] ? sum_q[7][20:0] : '0;
    moved_q <= moved;
    open_below_q <= hint_i[8] && high != '0;
    low_q <= moved_q[20] ||
        (moved_q[19:8] == '0 && moved_q[7:0] < (below_i | 8'(open_below_q)));
    above_q <= !moved_q[20] && moved_q[19:0] >= above_i;
    high_q <= high;
    hinted_q <= {hinted_q[9:2], hinted_q[1] && verify_i[1], hinted_i};
  end

  // Cycles 9 and 10: the sum mod q, and Power2Round. A negative t0 is 1022 * 2^13 + t mod 2^13 + 1.
  coefficient_t reduced_q, split_q;
  logic [9:0] top_q;
  logic rounds_up, rounds_up_q;

  assign rounds_up = key_i[9] && reduced_q[12] && reduced_q[11:0] != '0;

  always_ff @(posedge clk_i) begin
    reduced_q <= sum_q[8][22:0] + (sum_q[8][23] ? 23'(Q) : '0);
    split_q <= key_i[9] ? {rounds_up ? 10'd1022 : 10'd0, reduced_q[12:0]} : reduced_q;
    top_q <= key_i[9] ? reduced_q[22:13] : 10'(high_q);
    rounds_up_q <= rounds_up;
  end

  // Cycle 11. UseHint steps up if r0 is positive and else down, round a ring of 44 or 16.
  logic [5:0] largest;
  logic [9:0] stepped;
  logic at_top_q, at_zero_q, up, down;

  assign largest = is_44_q ? 6'd43 : 6'd15;
  assign {up, down} = {hinted_q[10] && above_q, hinted_q[10] && !above_q};
  assign stepped = top_q + {{9{down}}, hinted_q[10] || rounds_up_q};
  assign too_large_o = (exceeds_q[10] && (response_i[10] || hint_i[10])) ||
      (response_i[10] && (low_q || above_q));

  always_ff @(posedge clk_i) begin
    at_top_q  <= high_q == largest;
    at_zero_q <= high_q == '0;

    x_o <= key_i[10] || response_i[10] ? {split_q[22:14], split_q[13:0] + 14'(rounds_up_q)} : '0;
    y_o <= commitment_i[10] || response_i[10] ? r_q[10] : '0;
    hinted_o <= hint_i[10] && (low_q || above_q);
    if (!(key_i[10] || commitment_i[10] || verify_i[10]) || (up && at_top_q)) high_o <= '0;
    else high_o <= down && at_zero_q ? 10'(largest) : stepped;
  end

endmodule
