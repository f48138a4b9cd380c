// Joins pieces into words, of which only a last one may have fewer than 8 bytes.
//
// Nothing stalls here. A last piece can complete two words, so a cycle without a piece must follow.
module pqa_ntru_word_packer
  import pqa_ntru_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  piece_t piece_i,
    output piece_t word_o
);

  piece_t piece_q;
  logic [2:0] bytes_q;
  logic [3:0] last_count_q;
  logic [1:0] unused_tag;
  logic clear, ready, unused_empty;

  pqa_ntru_copy u_clear (.clk_i, .data_i(clear_i), .data_o(clear));

  always_ff @(posedge clk_i) begin
    piece_q <= piece_i;
    bytes_q <= clear || piece_q.last ? '0 : bytes_q + piece_q.count[2:0];
    if (piece_q.last) last_count_q <= {1'b0, bytes_q + piece_q.count[2:0] - 1'b1} + 1'b1;
    else if (clear || word_o.last) last_count_q <= '0;
  end

  pqa_packer #(
      .MaxBytes(8)
  ) u_packer (
      .clk_i,
      .rst_i       (1'b0),
      .clear_i     (clear),
      .data_i      (piece_q.data),
      .count_i     (piece_q.count),
      .flush_i     (piece_q.last),
      .tag_i       (2'b0),
      .valid_i     (piece_q.valid),
      .ready_o     (ready),
      .word_data_o (word_o.data),
      .word_tag_o  (unused_tag),
      .word_last_o (word_o.last),
      .word_valid_o(word_o.valid),
      .word_ready_i(1'b1),
      .empty_o     (unused_empty)
  );

  assign word_o.count = word_o.last ? last_count_q : {word_o.valid, 3'b0};

  pqa_assert takes_every_piece (.clk_i, .rst_i(clear), .holds_i(ready || !piece_q.valid));

endmodule
