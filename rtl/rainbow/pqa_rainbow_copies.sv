// A register, several times over.
//
// A vector's bits lie all over the chip, and one wire that visits them all can take a whole cycle.
// So each slice of a vector takes its controls from a copy of its own, which synthesis must keep.
module pqa_rainbow_copies #(
    parameter int Width  = 1,
    parameter int Copies = pqa_rainbow_pkg::Slices
) (
    input  logic                         clk_i,
    input  logic [Width-1:0]             value_i,
    output logic [Copies-1:0][Width-1:0] copies_o
);

  for (genvar i = 0; i < Copies; i++) begin : g_copy
    (* keep *) always_ff @(posedge clk_i) copies_o[i] <= value_i;
  end

endmodule
