// A unit's own copy of the two signals that reach the whole chip, one cycle late.
module pqa_hqc_relay
  import pqa_hqc_pkg::*;
(
    input  logic clk_i,
    input  logic clear_i,
    input  set_t set_i,
    output logic clear_o,
    output set_t set_o
);

  // Synthesis would otherwise merge the copies.
  (* keep *)
  always_ff @(posedge clk_i) begin
    clear_o <= clear_i;
    set_o   <= set_i;
  end

endmodule
