// Makes a synchronous reset from a request that may come at any time, even with the clock stopped.
// The reset lasts for at least Stages - 1 whole cycles of a running clock.
module pqa_reset_synchroniser #(
    parameter int unsigned Stages = 8
) (
    input  logic clk_i,
    input  logic request_i,
    output logic rst_o
);

  logic [Stages-1:0] held_q;
  logic unsettled_q;

  always_ff @(posedge clk_i or posedge request_i) begin
    if (request_i) held_q <= '1;
    else held_q <= held_q >> 1;
  end

  // held_q rises between edges, so that change is synchronised too.
  always_ff @(posedge clk_i) {rst_o, unsettled_q} <= {unsettled_q, held_q[0]};

endmodule
