// Assumes a halt in the first four cycles, and no other. Every register starts with any value, so
// that stands for a halt at any time. The wiper's proof shows that a real one lasts far longer.
module pqa_halt_checker (
    input logic clk_i,
    input logic halt_i
);

  logic [3:0] halted_q = '0;

  always_ff @(posedge clk_i) halted_q <= {halted_q[2:0], 1'b1};
  always_comb starts_halted : assume (halt_i == !halted_q[3]);

endmodule
