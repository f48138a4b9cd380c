// Four coefficients of the multiplier's window: a tree of adders over the lanes, and a total.
//
// Finished totals shift out across the columns while the next are summed.
module pqa_ntru_column
  import pqa_ntru_pkg::*;
(
    input logic clk_i,

    input logic         [Lanes-1:0]      odd_i,   // a cycle before even_i
    input coefficient_t [Lanes-1:0][4:0] even_i,
    // Both 2 cycles after even_i.
    input logic                          more_i,  // further terms follow
    input logic                          last_i,  // these are the last

    input  quad_t next_i,
    output quad_t total_o  // 4 cycles after the last terms
);

  logic [Lanes-1:0] odd;
  logic more, last;

  pqa_ntru_copy #(Lanes + 2) u_control (
      .clk_i,
      .data_i({odd_i, more_i, last_i}),
      .data_o({odd, more, last})
  );

  for (genvar i = 0; i < 4; i++) begin : g_coefficient
    coefficient_t terms[Lanes], pairs_q[4], fours_q[2], eight_q, sum_q, sum;

    always_comb begin
      for (int l = 0; l < Lanes; l++) terms[l] = odd[l] ? even_i[l][i+1] : even_i[l][i];
    end

    assign sum = sum_q + eight_q;

    always_ff @(posedge clk_i) begin
      for (int n = 0; n < 4; n++) pairs_q[n] <= terms[2*n] + terms[2*n+1];
      for (int n = 0; n < 2; n++) fours_q[n] <= pairs_q[2*n] + pairs_q[2*n+1];
      eight_q <= fours_q[0] + fours_q[1];
      sum_q <= more ? sum : '0;
      total_o[i] <= last ? sum : next_i[i];
    end
  end

endmodule
