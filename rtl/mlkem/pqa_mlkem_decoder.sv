// Turns four fields into coefficients, after 3 cycles: Decompress (FIPS 203, equation 4.8), or
// SamplePolyCBD (algorithm 8). Fields of zero give zero.
//
// A field at the top of 12 bits decompresses as (field * q + 2^11) >> 12, whatever its width.
module pqa_mlkem_decoder
  import pqa_mlkem_pkg::*;
(
    input  logic  clk_i,
    input  logic  is_noise_i,
    input  quad_t fields_i,
    output quad_t quad_o
);

  logic [2:1] is_noise_q;

  always_ff @(posedge clk_i) is_noise_q <= {is_noise_q[1], is_noise_i};

  for (genvar i = 0; i < 4; i++) begin : g_coefficient
    logic [12:0] doubled, doubled_q;
    logic [10:0] unused_fraction;
    logic [1:0] plus_q, minus_q;
    coefficient_t noise_q;

    pqa_dsp #(
        .Width(12)
    ) u_dsp (
        .clk_i,
        .a_i      (fields_i[i]),
        .b_i      (12'(Q)),
        .product_o({doubled, unused_fraction})
    );

    always_ff @(posedge clk_i) begin
      plus_q <= ones(fields_i[i][2:0]);
      minus_q <= ones(fields_i[i][5:3]);
      doubled_q <= doubled;
      noise_q <= noise_value(plus_q, minus_q, 1'b0);
      quad_o[i] <= is_noise_q[2] ? noise_q : doubled_q[12:1] + 12'(doubled_q[0]);
    end
  end

endmodule
