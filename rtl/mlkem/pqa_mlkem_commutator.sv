// Reorders a frame, in 2^Bit + 1 cycles: the bit that says in which half of its quad a pair of
// coefficients lies trades places with one bit of the cycle in which it comes.
//
// valid_i leads the frame by a cycle. Frames may follow each other at any distance, because the
// paths are straight between frames, as they are in a frame's first 2^Bit cycles.
module pqa_mlkem_commutator
  import pqa_mlkem_pkg::*;
#(
    parameter int unsigned Bit = 0
) (
    input  logic  clk_i,
    input  logic  park_i,
    input  logic  valid_i,
    input  quad_t quad_i,
    output quad_t quad_o
);

  coefficient_t [1:0] late, low_q, high_q, low;
  logic [Bit:0] cycle_q;
  logic crossed_q;

  pqa_mlkem_delay #(
      .Width (24),
      .Cycles(2 ** Bit)
  ) u_before (
      .clk_i,
      .park_i,
      .data_i(quad_i[3:2]),
      .data_o(late)
  );

  always_ff @(posedge clk_i) begin
    cycle_q <= valid_i ? cycle_q + 1'b1 : '0;
    crossed_q <= cycle_q[Bit];
    high_q <= crossed_q ? quad_i[1:0] : late;
    low_q <= crossed_q ? late : quad_i[1:0];
  end

  pqa_mlkem_delay #(
      .Width (24),
      .Cycles(2 ** Bit)
  ) u_after (
      .clk_i,
      .park_i,
      .data_i(low_q),
      .data_o(low)
  );

  assign quad_o = {high_q, low};

endmodule
