// a + b or a - b mod q, for operands below q, after two cycles.
module pqa_mldsa_adder
  import pqa_mldsa_field_pkg::*;
#(
    parameter bit Subtracts = 1'b0
) (
    input  logic         clk_i,
    input  coefficient_t a_i,
    input  coefficient_t b_i,
    output coefficient_t result_o
);

  localparam coefficient_t Correction = coefficient_t'(Subtracts ? Q : -Q);

  logic [23:0] raw_q;
  logic wraps;

  assign wraps = raw_q[23] || (!Subtracts && !is_reduced(raw_q[22:0]));

  always_ff @(posedge clk_i) begin
    raw_q <= Subtracts ? 24'(a_i) - 24'(b_i) : 24'(a_i) + 24'(b_i);
    result_o <= raw_q[22:0] + (Correction & {23{wraps}});
  end

endmodule
