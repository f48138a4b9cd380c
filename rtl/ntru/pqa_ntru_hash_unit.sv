// One SHA-256 unit behind a queue. Its digest leaves as four words, from 2 cycles after read_i.
module pqa_ntru_hash_unit
  import pqa_ntru_pkg::*;
#(
    parameter int unsigned Depth = 16,
    parameter bit Unrolled = 1'b0
) (
    input logic clk_i,
    input logic stop_i,  // drops everything, a cycle later

    input  hash_word_t word_i,
    input  logic       push_i,
    output logic       half_empty_o,
    output logic       hungry_o,      // fewer than 4 words wait

    output logic        full_o,
    input  logic        read_i,
    output logic [63:0] word_o,  // zero unless valid_o
    output logic        valid_o
);

  hash_word_t word;
  logic [$clog2(Depth):0] level;
  logic [3:0][63:0] digest;
  logic [3:0] part_q;  // one-hot
  logic clear, word_valid, word_ready;

  pqa_ntru_copy u_clear (.clk_i, .data_i(stop_i), .data_o(clear));

  pqa_fifo #(
      .Width($bits(hash_word_t)),
      .Depth(Depth)
  ) u_queue (
      .clk_i,
      .rst_i  (1'b0),
      .clear_i(clear),
      .push_i,
      .data_i (word_i),
      .level_o(level),
      .data_o (word),
      .valid_o(word_valid),
      .ready_i(word_ready)
  );

  if (Unrolled) begin : g_unrolled
    pqa_sha256_unrolled u_sha256 (
        .clk_i,
        .rst_i         (1'b0),
        .clear_i       (clear),
        .data_i        (word.data),
        .count_i       (word.count),
        .last_i        (word.last),
        .valid_i       (word_valid),
        .ready_o       (word_ready),
        .digest_o      (digest),
        .digest_valid_o(full_o),
        .digest_ready_i(part_q[3])
    );
  end else begin : g_plain
    pqa_sha256 u_sha256 (
        .clk_i,
        .rst_i         (1'b0),
        .clear_i       (clear),
        .data_i        (word.data),
        .count_i       (word.count),
        .last_i        (word.last),
        .valid_i       (word_valid),
        .ready_o       (word_ready),
        .digest_o      (digest),
        .digest_valid_o(full_o),
        .digest_ready_i(part_q[3])
    );
  end

  logic [63:0] chosen;

  always_comb begin
    chosen = '0;
    for (int i = 0; i < 4; i++) chosen |= digest[i] & {64{part_q[i]}};
  end

  always_ff @(posedge clk_i) begin
    half_empty_o <= level >> $clog2(Depth / 2) == 0;
    hungry_o <= level >> 2 == 0;
    part_q <= clear ? '0 : {part_q[2:0], read_i};
    valid_o <= !clear && part_q != 0;
    word_o <= chosen;
  end

endmodule
