// Cuts three words into four quads of 12-bit fields (FIPS 203, ByteDecode12), a cycle later.
//
// The fourth quad leaves in the cycle after the third word, which must bring no word.
module pqa_mlkem_gearbox
  import pqa_mlkem_pkg::*;
(
    input logic clk_i,
    input logic halt_i,

    input logic  valid_i,
    input word_t word_i,

    output logic  valid_o,
    output quad_t quad_o
);

  logic [63:16] held_q;
  logic [1:0] phase_q;

  always_ff @(posedge clk_i) begin
    // Without a word, the input is zero: so a secret is overwritten when its last quad leaves.
    if (valid_i || phase_q inside {2'd0, 2'd3}) held_q <= word_i[63:16];
    if (valid_i || phase_q == 3) phase_q <= phase_q + 1'b1;
    valid_o <= valid_i || phase_q == 3;
    unique case (phase_q)
      2'd0: quad_o <= word_i[47:0];
      2'd1: quad_o <= {word_i[31:0], held_q[63:48]};
      2'd2: quad_o <= {word_i[15:0], held_q[63:32]};
      default: quad_o <= held_q;
    endcase
    if (halt_i) phase_q <= '0;
  end

  pqa_assert u_rests_after_three (
      .clk_i,
      .rst_i  (halt_i),
      .holds_i(phase_q != 3 || !valid_i)
  );

endmodule
