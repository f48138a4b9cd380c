// An assertion that simulation and proofs check in every cycle, and synthesis leaves out. The
// instance's name says what is promised.
//
// Benches power a design up in a random state, where nothing holds. So it is checked only once
// rst_i has been high for ResetCycles in a row, and never while it is high.
module pqa_assert #(
    parameter int unsigned ResetCycles = 4
) (
    input logic clk_i,
    input logic rst_i,
    input logic holds_i
);

`ifndef SYNTHESIS
  // verilator lint_off PROCASSINIT
  logic [ResetCycles-1:0] resets_q = '0;
  // verilator lint_on PROCASSINIT
  logic armed;

  assign armed = resets_q == '1;

  always @(posedge clk_i) begin
    if (!armed) resets_q <= rst_i ? ResetCycles'({resets_q, 1'b1}) : '0;
    if (armed && !rst_i) assert (holds_i);
  end
`endif

endmodule
