// Holds an encapsulation's results, and sends them as words: the ciphertext, then the secret.
//
// It has room for all of both. The secret is zeroed as it leaves, or by clear_i. Each field is a
// whole number of words, so the packer is never flushed.
module pqa_hppk_hls_output
  import pqa_hppk_hls_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic clear_i,

    input element_t secret_i,  // zero once the last sum has come
    input logic     secret_valid_i,
    input sum_t     sum_i,
    input logic     sum_valid_i,

    output logic [63:0] data_o,
    output logic        is_secret_o,
    output logic        valid_o,
    input  logic        ready_i,
    output logic        done_o
);

  localparam int unsigned Sums = 2 * Segments;
  localparam int unsigned HalfBytes = SumBytes / 2;
  typedef logic [8*HalfBytes-1:0] piece_t;

  // The halves of the 16 sums are pieces 0 to 31, and the secret's elements 32 to 39.
  logic [5:0] sent_q;
  element_t [Segments-1:0] secret_q;
  sum_t sum;
  piece_t [1:0] halves;
  logic [$clog2(Sums):0] unused_level;
  logic sums_sent, all_sent, sum_valid, piece_valid, piece_ready, empty, unused_tag, unused_last;

  assign sums_sent = sent_q[5];
  assign all_sent = sent_q[5] && sent_q[3];
  assign halves = $bits(halves)'(sum);
  assign piece_valid = sums_sent ? !all_sent : sum_valid;
  assign done_o = all_sent && empty;

  always_ff @(posedge clk_i) begin
    if (rst_i || clear_i) begin
      {sent_q, secret_q} <= '0;
    end else begin
      if (piece_valid && piece_ready) sent_q <= sent_q + 1'b1;
      if (secret_valid_i || sums_sent && piece_ready) secret_q <= {secret_i, secret_q[Segments-1:1]};
    end
  end

  pqa_fifo #(
      .Width($bits(sum_t)),
      .Depth(Sums)
  ) u_sums (
      .clk_i,
      .rst_i,
      .clear_i,
      .push_i (sum_valid_i),
      .data_i (sum_i),
      .level_o(unused_level),
      .data_o (sum),
      .valid_o(sum_valid),
      .ready_i(piece_ready && sent_q[0])
  );

  pqa_packer #(.MaxBytes(HalfBytes)) u_packer (
      .clk_i,
      .rst_i,
      .clear_i,
      .data_i      (sums_sent ? piece_t'(secret_q[0]) : halves[sent_q[0]]),
      .count_i     (sums_sent ? 4'(ElementBytes) : 4'(HalfBytes)),
      .flush_i     (1'b0),
      .tag_i       ({1'b0, sums_sent}),
      .valid_i     (piece_valid),
      .ready_o     (piece_ready),
      .word_data_o (data_o),
      .word_tag_o  ({unused_tag, is_secret_o}),
      .word_last_o (unused_last),
      .word_valid_o(valid_o),
      .word_ready_i(ready_i),
      .empty_o     (empty)
  );

endmodule
