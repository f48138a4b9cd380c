// Adds up the lanes' sums until a window of the product is complete, and hands it on in words.
//
// A window leaves 32 bits a cycle while the next is added up, so windows must be at least seven
// cycles apart, and products eight. Between windows sum_i is zero, and so in the end is all state.
module pqa_hqc_accumulator
  import pqa_hqc_pkg::*;
  import pqa_hqc_lane_pkg::*;
(
    input logic clk_i,
    input logic clear_i,
    input set_t set_i,

    input window_t sum_i,
    input logic    ends_window_i,
    input logic    ends_product_i,  // with ends_window_i

    output logic  word_valid_o,
    output word_t word_o
);

  // The pieces of the last window that complete the polynomial's last word: at most eight.
  function automatic set_table_t final_pieces();
    set_table_t windows = divided(RingBits, WindowBits), masks;
    for (int s = 0; s < Sets; s++) begin
      masks[s] = (1 << 2 * RingWords[s] - WindowPieces * (windows[s] - 1)) - 1;
    end
    return masks;
  endfunction

  localparam set_table_t FinalPieces = final_pieces();

  logic clear;
  set_t set;

  pqa_hqc_relay u_relay (.clk_i, .clear_i, .set_i, .clear_o(clear), .set_o(set));

  window_t total_q, leaving_q;
  logic [WindowPieces:0] pieces_q;  // those of leaving_q that are wanted
  logic complete_q, final_q, half_full_q;

  always_ff @(posedge clk_i) begin
    complete_q <= ends_window_i || clear;
    final_q <= ends_product_i;
    total_q <= complete_q ? sum_i : total_q ^ sum_i;
    leaving_q <= complete_q ? total_q : leaving_q >> 32;

    if (pieces_q[0]) word_o <= {leaving_q[31:0], word_o[63:32]};
    else if (!half_full_q) word_o <= '0;
  end

  // A clear flushes total_q as a complete window would, and that window must not leave.
  logic was_clear_q;

  always_ff @(posedge clk_i) begin
    was_clear_q <= clear;
    if (clear || was_clear_q) begin
      pieces_q <= '0;
      half_full_q <= 1'b0;
      word_valid_o <= 1'b0;
    end else begin
      if (!complete_q) pieces_q <= pieces_q >> 1;
      else if (final_q) pieces_q <= $bits(pieces_q)'(for_set(set, FinalPieces));
      else pieces_q <= {1'b0, {WindowPieces{1'b1}}};
      half_full_q  <= half_full_q ^ pieces_q[0];
      word_valid_o <= half_full_q && pieces_q[0];
    end
  end

  pqa_assert u_window_has_left_before_the_next (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(clear || !complete_q || pieces_q <= 1)
  );

endmodule
