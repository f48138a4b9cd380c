// The state of one stage of the pipeline, which serves the items in order, one at a time.
module pqa_ntru_stage
  import pqa_ntru_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  logic                   ready_i,     // for the next item
    input  logic                   finished_i,  // ignored unless busy
    output logic                   launch_o,    // the first cycle of busy_o
    output logic                   busy_o,
    output logic [$bits(item_t):0] count_o      // of finished items. Its low bits name the next
);

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      launch_o <= 1'b0;
      busy_o   <= 1'b0;
      count_o  <= '0;
    end else begin
      launch_o <= ready_i && !busy_o;
      busy_o   <= busy_o ? !finished_i : ready_i;
      if (busy_o && finished_i) count_o <= count_o + 1'b1;
    end
  end

endmodule
