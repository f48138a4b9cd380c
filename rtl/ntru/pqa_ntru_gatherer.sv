// Joins pieces into words, for the hasher or for the host.
//
// Nothing stalls here. A source that can wait issues only while room_o, which leaves space for the
// pieces in flight. R mod 4 cannot wait, and the hasher's queue is sized for it.
module pqa_ntru_gatherer
  import pqa_ntru_pkg::*;
(
    input logic clk_i,
    input logic halt_i,

    input  logic   sending_i,  // to the host
    input  piece_t piece_i,
    output logic   room_o,

    output hash_word_t hash_word_o,
    output logic       hash_valid_o,
    input  logic       hash_room_i,

    output logic [63:0] result_o,
    output logic        result_valid_o,
    input  logic        result_ready_i,
    output logic        finished_o       // the shell took a field's last word
);

  // Up to 10 more words can arrive after the level has reached 4.
  localparam int unsigned Depth = 16;

  piece_t piece_q;
  logic [63:0] word;
  logic [$clog2(Depth):0] level;
  logic [2:0] bytes_q;
  logic [3:0] last_count_q;
  logic [1:0] unused_tag;
  logic clear, sending_q, word_last, word_valid, result_last, unused_ready, unused_empty;

  pqa_ntru_copy u_clear (.clk_i, .data_i(halt_i), .data_o(clear));

  always_ff @(posedge clk_i) begin
    piece_q <= piece_i;
    sending_q <= sending_i;
    room_o <= level >> 2 == 0 && hash_room_i;
    finished_o <= result_valid_o && result_ready_i && result_last;

    // A last word has 1 to 8 bytes.
    bytes_q <= clear || piece_q.last ? '0 : bytes_q + piece_q.count[2:0];
    if (clear) last_count_q <= '0;
    else if (piece_q.last) last_count_q <= {1'b0, bytes_q + piece_q.count[2:0] - 1'b1} + 1'b1;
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
      .ready_o     (unused_ready),
      .word_data_o (word),
      .word_tag_o  (unused_tag),
      .word_last_o (word_last),
      .word_valid_o(word_valid),
      .word_ready_i(1'b1),
      .empty_o     (unused_empty)
  );

  assign hash_word_o  = '{last: word_last, count: word_last ? last_count_q : 4'd8, data: word};
  assign hash_valid_o = word_valid && !sending_q;

  pqa_fifo #(
      .Width(65),
      .Depth(Depth)
  ) u_results (
      .clk_i,
      .rst_i  (1'b0),
      .clear_i(clear),
      .push_i (word_valid && sending_q),
      .data_i ({word_last, word}),
      .level_o(level),
      .data_o ({result_last, result_o}),
      .valid_o(result_valid_o),
      .ready_i(result_ready_i)
  );

endmodule
