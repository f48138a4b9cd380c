// With a and b cut into their low 18 bits and their high 5, the three products that have a long
// piece in them. They come after two cycles, from registers on both sides of the DSP blocks.
module pqa_mldsa_pieces
  import pqa_mldsa_field_pkg::*;
(
    input  logic                     clk_i,
    input  coefficient_t             a_i,
    input  coefficient_t             b_i,
    output logic         [     35:0] low_o,
    output logic         [1:0][22:0] cross_o
);

  logic [35:0] low;

  pqa_dsp u_low (
      .clk_i,
      .a_i      (a_i[17:0]),
      .b_i      (b_i[17:0]),
      .product_o(low)
  );

  always_ff @(posedge clk_i) low_o <= low;

  for (genvar i = 0; i < 2; i++) begin : g_cross
    logic [22:0] product;
    logic [12:0] unused_zeros;

    pqa_dsp u_dsp (
        .clk_i,
        .a_i      (i == 0 ? a_i[17:0] : 18'(a_i[22:18])),
        .b_i      (i == 0 ? 18'(b_i[22:18]) : b_i[17:0]),
        .product_o({unused_zeros, product})
    );

    always_ff @(posedge clk_i) cross_o[i] <= product;
  end

endmodule
