// Cuts a sponge's words into pieces for a sampler, one a cycle and the lowest first.
//
// It takes words only while run_i is high, from a cycle later. When run_i falls, what is left of
// the word is dropped and overwritten. A word taken while whole_i is high gives no pieces, and is
// on word_o in the next cycle.
module pqa_mldsa_slicer
  import pqa_mldsa_pkg::*;
#(
    parameter int unsigned Width = 8
) (
    input logic clk_i,
    input logic run_i,
    input logic whole_i,

    input  word_t word_i,
    input  logic  word_valid_i,
    output logic  word_ready_o,

    output logic  valid_o,
    output word_t word_o    // the piece is in its low bits
);

  localparam int unsigned Pieces = $bits(word_t) / Width;

  logic [Pieces-1:0] left, left_q;

  assign left = word_ready_o ? {Pieces{word_valid_i && !whole_i}} : left_q >> 1;
  assign valid_o = left_q[0];

  always_ff @(posedge clk_i) begin
    left_q <= run_i ? left : '0;
    word_ready_o <= run_i && !left[1];
    word_o <= word_ready_o ? word_i : word_o >> Width;
  end

endmodule
