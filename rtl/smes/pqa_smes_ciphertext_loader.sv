// Checks a ciphertext, and writes it to the start of a bank of the scalar memory.
//
// It takes words only while open_i, when nothing else writes there, and it may stop at any word. So
// older requests go on, whether or not the rest ever comes. A word is written within 4 cycles.
module pqa_smes_ciphertext_loader
  import pqa_m31_pkg::*;
  import pqa_smes_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  logic [6:0] n_i,
    input  logic       start_i,
    input  logic       open_i,
    input  logic       bank_i,
    output logic       busy_o,     // from start_i until release_i
    output logic       full_o,
    input  logic       release_i,
    output logic       bad_o,      // an element is not below q. It comes before full_o

    input  logic [63:0] word_i,
    input  logic        word_valid_i,
    output logic        word_ready_o,

    output logic            write_o,
    output address_t        address_o,
    output logic     [31:0] element_o
);

  logic [31:0] high_q;
  logic [7:0] index_q;
  logic has_high_q, is_tag_q, ended_q, takes;

  assign takes = word_valid_i && word_ready_o;
  assign address_o = address_t'(index_q) | (bank_i ? address_t'(BankWords) : '0);

  // The shell passes no more words than a ciphertext has, and none of the next before its start.
  always_ff @(posedge clk_i) begin
    word_ready_o <= open_i && busy_o && !takes;
    has_high_q <= takes;
    high_q <= takes ? word_i[63:32] : '0;
    write_o <= takes || has_high_q;
    element_o <= takes ? word_i[31:0] : high_q;
    bad_o <= !is_tag_q && is_out_of_range(element_o);

    if (write_o) index_q <= index_q + 1'b1;
    if (write_o && index_q == {n_i - 1'b1, 1'b1}) is_tag_q <= 1'b1;
    ended_q <= index_q == {n_i + 7'(DigestWords / 2 - 1), 1'b0} && write_o;
    if (ended_q) full_o <= 1'b1;
    if (start_i) busy_o <= 1'b1;

    if (release_i || clear_i) {busy_o, full_o, ended_q, is_tag_q, index_q, word_ready_o} <= '0;
  end

  pqa_assert one_ciphertext_at_a_time (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!(start_i && busy_o) && !(takes && full_o))
  );

endmodule
