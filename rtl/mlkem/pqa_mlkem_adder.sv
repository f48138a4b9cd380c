// a + b or a - b mod q, for operands below q, after two cycles.
module pqa_mlkem_adder
  import pqa_mlkem_pkg::*;
#(
    parameter bit Subtracts = 1'b0
) (
    input  logic         clk_i,
    input  coefficient_t a_i,
    input  coefficient_t b_i,
    output coefficient_t result_o
);

  logic [12:0] raw_q;

  if (Subtracts) begin : g_difference
    always_ff @(posedge clk_i) begin
      raw_q <= 13'(a_i) - 13'(b_i);
      result_o <= raw_q[11:0] + (raw_q[12] ? 12'(Q) : '0);
    end
  end else begin : g_sum
    logic [12:0] reduced;

    assign reduced = raw_q - 13'(Q);

    always_ff @(posedge clk_i) begin
      raw_q <= 13'(a_i) + 13'(b_i);
      result_o <= reduced[12] ? raw_q[11:0] : reduced[11:0];
    end
  end

endmodule
