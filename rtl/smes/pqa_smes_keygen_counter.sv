// The indices of key generation's two long loops, which three nested counters do not give.
//
// LoopCentral: equation (h, r, c) of F is the sum over k of A[r, k] times element (k, c) of B or C,
// as h says. Each k takes two turns.
//
// LoopAffine: its spare turns fetch m coefficients, and then the m elements of a central image.
module pqa_smes_keygen_counter
  import pqa_m31_pkg::*;
(
    input logic clk_i,

    input logic [3:0] s_i,
    input logic [6:0] n_i,
    input logic       start_i,
    input logic       running_i,  // neither loop ever waits
    input logic       a_is_odd_i,
    input logic       a_ends_i,
    input logic       b_ends_i,

    output column_t equation_o,
    output column_t left_o,   // r * s + k
    output column_t right_o,  // h * n + k * s + c

    output logic    fetching_o,
    output logic    fetches_image_o,
    output column_t fetched_o
);

  // The first terms of the next equation in the same row of A, and in the next row.
  column_t row_q, column_q, next_row_q, next_half_q, sum_q;
  logic second_half_q, wraps_q;

  // An equation has at least 14 turns, which is time for these to settle.
  always_ff @(posedge clk_i) begin
    sum_q <= row_q + column_t'(s_i);
    wraps_q <= sum_q == column_t'(n_i);
    next_row_q <= wraps_q ? '0 : sum_q;
    next_half_q <= wraps_q || second_half_q ? column_t'(n_i) : '0;

    if (running_i && a_is_odd_i) begin
      left_o  <= left_o + 1'b1;
      right_o <= right_o + column_t'(s_i);
    end
    if (running_i && a_ends_i) begin
      equation_o <= equation_o + 1'b1;
      left_o <= b_ends_i ? next_row_q : row_q;
      right_o <= b_ends_i ? next_half_q : column_q + 1'b1;
      column_q <= b_ends_i ? next_half_q : column_q + 1'b1;
      if (b_ends_i) row_q <= next_row_q;
      if (b_ends_i && wraps_q) second_half_q <= 1'b1;
    end
    if (start_i) {equation_o, left_o, right_o, row_q, column_q, second_half_q} <= '0;
  end

  logic ends_q;

  always_ff @(posedge clk_i) begin
    if (running_i && !a_ends_i) begin
      fetched_o <= ends_q ? '0 : fetched_o + 1'b1;
      ends_q <= fetched_o == {n_i - 1'b1, 1'b0};
      if (ends_q) fetches_image_o <= 1'b1;
      if (ends_q && fetches_image_o) fetching_o <= 1'b0;
    end
    if (start_i) begin
      fetching_o <= 1'b1;
      {fetched_o, fetches_image_o, ends_q} <= '0;
    end
  end

endmodule
