// Assumes a reset in the first cycle, and says when it is over. Every register of a design starts
// with any value, so a proof also shows that the reset is enough.
module pqa_boot_checker (
    input  logic clk_i,
    input  logic rst_i,
    output logic booted_o = 1'b0
);

  always_ff @(posedge clk_i) booted_o <= 1'b1;
  always_comb starts_in_reset : assume (booted_o || rst_i);

endmodule
