// For covers only: one reset, one start straight after it, and then no interference. So the trace
// is of one whole operation, and the solver has little to search.
module pqa_single_run_checker (
    input logic clk_i, booted_i, clear_i, start_i
);

  logic begun_q;

  always_ff @(posedge clk_i) begun_q <= booted_i;
  always_comb runs_once : assume (clear_i == !booted_i && start_i == (booted_i && !begun_q));

endmodule
