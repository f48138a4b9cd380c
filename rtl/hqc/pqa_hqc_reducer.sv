// Turns random bytes into a position below n, one a cycle, seven cycles later.
//
// For a key, z is three bytes and the position is z mod n; it is usable if z is below T, the
// largest multiple of n in 2^24. For noise, z is four bytes and the position is i + floor(z (n - i)
// / 2^32). Both start with the upper 32 bits of a product. For a key that is z * floor(2^32 / n),
// whose upper part is the quotient or one less.
module pqa_hqc_reducer
  import pqa_hqc_pkg::*;
(
    input logic clk_i,
    input set_t set_i,      // steady
    input logic for_key_i,  // steady

    input  logic [31:0] bytes_i,
    input  logic [ 7:0] early_index_i,  // i, a cycle before its bytes
    output position_t   position_o,
    output logic        usable_o
);

  function automatic set_table_t reciprocals();
    set_table_t values;
    for (int s = 0; s < Sets; s++) values[s] = 32'hffffffff / RingBits[s];
    return values;
  endfunction

  function automatic set_table_t limits();
    set_table_t values;
    for (int s = 0; s < Sets; s++) values[s] = 2 ** 24 / RingBits[s] * RingBits[s];
    return values;
  endfunction

  localparam set_table_t Reciprocal = reciprocals();
  localparam set_table_t Limit = limits();

  position_t n_q, upper_q;
  logic [17:0] factor_q;
  logic [1:0][15:0] z;
  logic [1:0][35:0] partial;
  logic [17:0] low_partial_q;
  logic [31:0] high_partial_q, multiple;
  logic [31:0] total;
  // Index n holds what belongs to the bytes of n cycles ago. A remainder is below 2n, so in 17
  // bits.
  logic [5:1][16:0] minuend_q;
  logic [3:0][7:0] index_q;
  logic [23:0] candidate_q;
  logic [6:2] usable_q;
  logic [16:0] multiple_q, remainder_q;
  logic [17:0] reduced;

  assign z = for_key_i ? 32'(bytes_i[23:0]) : bytes_i;

  for (genvar half = 0; half < 2; half++) begin : g_half
    pqa_dsp u_scale (
        .clk_i,
        .a_i      (18'(z[half])),
        .b_i      (factor_q),
        .product_o(partial[half])
    );
  end

  pqa_dsp #(
      .Width(16)
  ) u_multiple (
      .clk_i,
      .a_i      (upper_q),
      .b_i      (for_key_i ? n_q : '0),
      .product_o(multiple)
  );

  assign total   = high_partial_q + 32'(low_partial_q);
  assign reduced = 18'(remainder_q) - 18'(n_q);

  always_ff @(posedge clk_i) begin
    n_q <= position_t'(for_set(set_i, RingBits));
    factor_q <= for_key_i ? 18'(for_set(set_i, Reciprocal)) : 18'(n_q) - 18'(early_index_i);
    index_q <= {index_q[2:0], early_index_i};
    minuend_q <= {minuend_q[4:1], bytes_i[16:0]};
    candidate_q <= bytes_i[23:0];

    low_partial_q <= partial[0][33:16];
    high_partial_q <= partial[1][31:0];
    usable_q <= {usable_q[5:2], candidate_q < 24'(for_set(set_i, Limit))};

    upper_q <= total[31:16];
    // A noise position is now complete, and has zero subtracted from it.
    if (!for_key_i) minuend_q[4] <= 17'(upper_q) + 17'(index_q[3]);

    multiple_q <= multiple[16:0];
    remainder_q <= minuend_q[5] - multiple_q;

    position_o <= reduced[17] ? remainder_q[15:0] : reduced[15:0];
    usable_o <= usable_q[6];
  end

  logic unused_bits;

  assign unused_bits = ^{partial, multiple, total, reduced};

endmodule
