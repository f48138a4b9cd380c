// The sum of some vectors over a binary field, with no register.
//
// It is written as a tree, because synthesis does not balance a chain of XORs.
module pqa_gf_sum #(
    parameter int unsigned Width = 96,  // of a vector, in bits
    parameter int unsigned Terms = 8
) (
    input  logic [Terms-1:0][Width-1:0] terms_i,
    output logic [Width-1:0]            sum_o
);

  always_comb begin
    logic [Width-1:0] sums[Terms];
    for (int i = 0; i < Terms; i++) sums[i] = terms_i[i];
    for (int span = 1; span < Terms; span *= 2) begin
      for (int i = 0; i + span < Terms; i += 2 * span) sums[i] ^= sums[i+span];
    end
    sum_o = sums[0];
  end

endmodule
