// The error at each place of the search, by Forney's formula, three cycles after its sums.
//
// At the point z the error is evaluator(z) / locator_odd(z) if the locator is zero there, and
// otherwise none. The locator's sums carry a factor z^Split, which the dividend is given too. The
// points are 1, alpha^-1, alpha^-2 and so on, while valid_i stays high. All values are secret.
module pqa_hqc_forney
  import pqa_hqc_field_pkg::*;
#(
    parameter int unsigned Split = 29
) (
    input logic clk_i,

    input logic     valid_i,
    input element_t evaluator_i,
    input element_t even_i,
    input element_t odd_i,

    output element_t error_o
);

  localparam element_t [255:0] Inverses = inverses();
  localparam multiples_t FactorStep = multiples_of(power_of(AlphaInverse, Split));

  element_t factor_q, divisor_q, inverse_q, dividend_q, root_dividend_q;
  logic is_root_q;

  always_ff @(posedge clk_i) begin
    factor_q <= valid_i ? scaled(FactorStep, factor_q) : 8'h01;

    dividend_q <= product_of(factor_q, evaluator_i);
    divisor_q <= odd_i;
    is_root_q <= even_i == odd_i;

    root_dividend_q <= is_root_q ? dividend_q : '0;
    inverse_q <= Inverses[divisor_q];

    error_o <= product_of(inverse_q, root_dividend_q);
  end

endmodule
