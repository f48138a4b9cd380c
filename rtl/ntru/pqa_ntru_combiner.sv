// Joins the multiplier's two passes into the product t, and finds R from it.
//
//   recovering   t = F e;  m' = (e + 3t, centred) mod 3;  R = e - m'
//   lifting      t = F x;  R = w + 3t, where w is in the store
//   otherwise    R = t = r h, which in a decryption must equal the R in the store
//
// The product's spare place is zero, and a ciphertext's spare bits stay in the stored R. So that
// comparison also refuses a ciphertext that has one of them set.
module pqa_ntru_combiner
  import pqa_ntru_pkg::*;
(
    input logic   clk_i,
    input sweep_t sweep_i,

    input logic recovering_i,
    input logic lifting_i,
    input logic checking_i,

    input quad_t sum_i,
    input tag_t  tag_i,
    input logic  minus_i,
    input quad_t stored_i,  // the item's polynomial at tag_i.index, ReadLatency later

    output tag_t    tag_o,
    output quad_t   r_o,
    output digits_t digits_o,  // m', if recovering
    output piece_t  seed_o,    // R mod 4, in words, unless checking or lifting
    output logic    differs_o
);

  // Modulo 3, even bits weigh 1 and odd bits 2. Bit 10 stands for -1024, which weighs 2 as well.
  function automatic digit_t residue(logic [3:0] bits);
    return add_digits(add_digits({1'b0, bits[0]}, {bits[1], 1'b0}),
                      add_digits({1'b0, bits[2]}, {bits[3], 1'b0}));
  endfunction

  quad_t plus, minus;
  tag_t tag_q[1:8];
  logic recovering, lifting, checking, takes_stored, seeds;

  pqa_ntru_copy #(5) u_mode (
      .clk_i,
      .data_i({
        recovering_i, lifting_i, checking_i, recovering_i || lifting_i, !checking_i && !lifting_i
      }),
      .data_o({recovering, lifting, checking, takes_stored, seeds})
  );

  pqa_ntru_memory u_plus (
      .clk_i,
      .sweep_i,
      .write_i        (tag_i.valid && !minus_i),
      .write_address_i(tag_i.index),
      .write_data_i   (sum_i),
      .read_i         (tag_i.valid && minus_i),
      .erase_i        (tag_i.valid && minus_i),
      .read_address_i (tag_i.index),
      .read_data_o    (plus)
  );

  pqa_ntru_delay #(
      .Width ($bits(quad_t)),
      .Cycles(ReadLatency)
  ) u_minus (.clk_i, .data_i(sum_i), .data_o(minus));

  // The product is at stage 4.
  quad_t product_q, stored_q, triple_q, a_q, base_q[5:8];
  digit_t [3:0][2:0] residues_q;
  digits_t digits_q;
  logic [3:0] unequal_q;

  always_ff @(posedge clk_i) begin
    tag_q[1] <= '{valid: tag_i.valid && minus_i, last: tag_i.last && minus_i, index: tag_i.index};
    for (int i = 2; i <= 8; i++) tag_q[i] <= tag_q[i-1];
    tag_o <= tag_q[8];

    stored_q <= stored_i;
    base_q[5] <= takes_stored ? stored_q : product_q;
    base_q[6] <= base_q[5];
    base_q[7] <= lifting ? a_q : base_q[6];
    base_q[8] <= base_q[7];

    for (int i = 0; i < 4; i++) begin
      product_q[i] <= plus[i] - minus[i];
      unequal_q[i] <= product_q[i] != stored_q[i];
      triple_q[i] <= product_q[i] + (product_q[i] << 1);
      a_q[i] <= base_q[5][i] + triple_q[i];
      residues_q[i][1:0] <= {residue(a_q[i][7:4]), residue(a_q[i][3:0])};
      residues_q[i][2] <= residue({a_q[i][10], 1'b0, a_q[i][9:8]});
      digits_q[i] <= add_digits(add_digits(residues_q[i][0], residues_q[i][1]), residues_q[i][2]);
      r_o[i] <= base_q[8][i] - lift(digits_q[i]);
    end
    if (tag_q[3].last) product_q[3] <= '0;
    if (!recovering) digits_q <= '0;
    if (tag_q[7].last) digits_q[3] <= NoDigit;

    digits_o <= digits_q;
    differs_o <= checking && tag_q[5].valid && unequal_q != 0;
  end

  // Each quad is a byte of the seed.
  logic [2:0] lane;
  logic appends;

  assign lane = tag_o.index[2:0];
  assign appends = seeds && tag_o.valid;

  always_ff @(posedge clk_i) begin
    seed_o.valid <= appends && (tag_o.last || lane == '1);
    seed_o.last  <= tag_o.last;
    seed_o.count <= 4'(lane) + 1'b1;
    for (int i = 0; i < 8; i++) begin
      if (appends && lane == 3'(i)) begin
        seed_o.data[8*i+:8] <= {r_o[0][1:0], r_o[1][1:0], r_o[2][1:0], r_o[3][1:0]};
      end else if (seed_o.valid || sweep_i.erases) begin
        seed_o.data[8*i+:8] <= '0;
      end
    end
  end

endmodule
