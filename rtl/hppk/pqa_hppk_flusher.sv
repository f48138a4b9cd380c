// Stretches a reset, a cancel or a zeroise into a flush, and tells the shell when the core is
// clean.
//
// The flush outlasts every pipeline, so only the registers that hold a state need a reset.
module pqa_hppk_flusher
  import pqa_isa_pkg::*;
(
    input  logic               clk_i,
    input  logic               stop_i,
    output logic               flush_o,
    input  logic [Engines-1:0] dirty_i,
    output logic               wiping_o
);

  logic [4:0] left_q;
  logic [2:0] tail_q;

  always_ff @(posedge clk_i) begin
    flush_o <= stop_i || left_q != 0;
    if (stop_i) left_q <= '1;
    else if (left_q != 0) left_q <= left_q - 1'b1;

    // The wipers' last words are still in the pipeline when dirty_i falls.
    if (flush_o || dirty_i != '0) tail_q <= '1;
    else if (tail_q != 0) tail_q <= tail_q - 1'b1;
    wiping_o <= stop_i || (wiping_o && (flush_o || tail_q != 0));
  end

endmodule
