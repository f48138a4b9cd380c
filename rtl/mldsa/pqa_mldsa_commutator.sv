// Reorders a frame, in 2^Bit + 1 cycles: the bit that says in which half of its quad a coefficient
// lies trades places with one bit of the cycle in which it comes.
//
// Frames may follow each other at any distance, because the paths are straight between frames, as
// they are in a frame's first 2^Bit cycles.
module pqa_mldsa_commutator
  import pqa_mldsa_pkg::*;
#(
    parameter int unsigned Bit = 0
) (
    input  logic  clk_i,
    input  logic  park_i,
    input  logic  valid_i,
    input  quad_t quad_i,
    output quad_t quad_o
);

  localparam int unsigned Width = $bits(quad_t) / 2;

  logic [Width-1:0] late, low_q, high_q, low;
  logic [Bit:0] cycle_q;

  pqa_mldsa_delay #(
      .Width (Width),
      .Cycles(2 ** Bit)
  ) u_before (
      .clk_i,
      .park_i,
      .data_i(quad_i[3:2]),
      .data_o(late)
  );

  always_ff @(posedge clk_i) begin
    cycle_q <= valid_i ? cycle_q + 1'b1 : '0;
    high_q  <= cycle_q[Bit] ? quad_i[1:0] : late;
    low_q   <= cycle_q[Bit] ? late : quad_i[1:0];
  end

  pqa_mldsa_delay #(
      .Width (Width),
      .Cycles(2 ** Bit)
  ) u_after (
      .clk_i,
      .park_i,
      .data_i(low_q),
      .data_o(low)
  );

  assign quad_o = {high_q, low};

endmodule
