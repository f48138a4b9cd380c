// Cuts the words of a private key, or of the coins, into elements: one or two a cycle, as asked.
//
// They are on pair_o 2 cycles after they were asked for. Coins are reduced, and a key's element
// raises bad_o if it is not below q. Every register is zero when not in use.
module pqa_smes_unpacker
  import pqa_m31_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  logic [63:0] word_i,
    input  logic        word_valid_i,
    output logic        word_ready_o,

    input  logic want_i,
    input  logic want_two_i,
    input  logic draws_i,
    output logic available_o,

    output element_t [1:0] pair_o,
    output logic           bad_o,
    output logic     [3:0] coins_used_o  // bytes
);

  // The half of the last word that is left over.
  logic [31:0] spare_q;
  logic has_spare_q, needs_word, takes;

  assign needs_word = want_two_i || !has_spare_q;
  assign available_o = word_valid_i || !needs_word;
  assign word_ready_o = want_i && needs_word;
  assign takes = want_i && available_o;

  logic [1:0][31:0] taken_q;
  logic checked_q;

  always_ff @(posedge clk_i) begin
    {taken_q, checked_q, coins_used_o} <= '0;
    if (takes) begin
      taken_q[0] <= has_spare_q ? spare_q : word_i[31:0];
      if (want_two_i) taken_q[1] <= has_spare_q ? word_i[31:0] : word_i[63:32];
      checked_q <= !draws_i;
      if (draws_i) coins_used_o <= want_two_i ? 4'd8 : 4'd4;
      has_spare_q <= has_spare_q == want_two_i;
      spare_q <= has_spare_q == want_two_i ? word_i[63:32] : '0;
    end
    if (clear_i) {has_spare_q, spare_q} <= '0;

    bad_o <= checked_q && (is_out_of_range(taken_q[0]) || is_out_of_range(taken_q[1]));
    for (int e = 0; e < 2; e++) pair_o[e] <= canonical(taken_q[e][30:0]);
  end

endmodule
