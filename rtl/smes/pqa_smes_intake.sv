// Cuts the words of a field, or of the coins, into elements: one or two a cycle, as the walker asks.
//
// An element is on element_o 2 cycles after it was asked for, with bad_o if it is checked and not
// below q. A key's pair is on pair_o after ScalarDelay + 1. Every register is zero when not in use.
module pqa_smes_intake
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  logic [63:0] word_i,
    input  logic        word_valid_i,
    output logic        word_ready_o,

    input  logic want_i,
    input  logic want_two_i,
    input  logic is_key_i,
    input  logic is_coin_i,
    input  logic checked_i,
    output logic available_o,

    output logic     [31:0] element_o,
    output element_t [ 1:0] pair_o,
    output logic            bad_o,
    output logic            drew_o      // an element was drawn from the coins
);

  // The half of the last word that is left over.
  logic [31:0] spare_q;
  logic has_spare_q, needs_word, takes;

  assign needs_word = want_two_i || !has_spare_q;
  assign available_o = word_valid_i || !needs_word;
  assign word_ready_o = want_i && needs_word;
  assign takes = want_i && available_o;

  logic [1:0][31:0] taken_q;
  logic is_key_q, checked_q;
  element_t [1:0] pair_q[1:ScalarDelay];

  always_ff @(posedge clk_i) begin
    {taken_q, is_key_q, checked_q, drew_o} <= '0;
    if (takes) begin
      taken_q[0] <= has_spare_q ? spare_q : word_i[31:0];
      if (want_two_i) taken_q[1] <= has_spare_q ? word_i[31:0] : word_i[63:32];
      {is_key_q, checked_q, drew_o} <= {is_key_i, checked_i, is_coin_i};
      has_spare_q <= has_spare_q == want_two_i;
      spare_q <= has_spare_q == want_two_i ? word_i[63:32] : '0;
    end
    if (clear_i) {has_spare_q, spare_q} <= '0;

    bad_o <= checked_q && (is_out_of_range(taken_q[0]) || is_out_of_range(taken_q[1]));
    element_o <= drew_o ? 32'(canonical(taken_q[0][30:0])) : taken_q[0];
    pair_q[1] <= is_key_q ? {taken_q[1][30:0], taken_q[0][30:0]} : '0;
    for (int age = 2; age <= ScalarDelay; age++) pair_q[age] <= pair_q[age-1];
  end

  assign pair_o = pair_q[ScalarDelay];

endmodule
