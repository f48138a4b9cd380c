// Z = H(seed): one SHA-256 unit behind a queue. It keeps Z until take_i, and then holds nothing.
module pqa_ntru_seed_hasher
  import pqa_ntru_pkg::*;
#(
    parameter int unsigned QueueWords = 16,
    parameter bit Unrolled = 1'b0
) (
    input logic clk_i,
    input logic clear_i,

    input  piece_t seed_i,  // whole words, but for the last
    output logic   room_o,  // for half of QueueWords
    output logic   idle_o,  // no seed has begun since the last Z was taken

    output logic [7:0][31:0] z_o,
    output logic             valid_o,
    input  logic             take_i
);

  piece_t word;
  logic [$clog2(QueueWords):0] level;
  logic [31:0][7:0] digest;
  logic clear, rewinds, word_ready;

  // The queue's pointers would remember how long the seed was, which can be a secret.
  pqa_ntru_copy #(2) u_clear (
      .clk_i,
      .data_i({clear_i, clear_i || take_i}),
      .data_o({clear, rewinds})
  );

  pqa_fifo #(
      .Width($bits(piece_t) - 1),
      .Depth(QueueWords)
  ) u_queue (
      .clk_i,
      .rst_i  (1'b0),
      .clear_i(rewinds),
      .push_i (seed_i.valid),
      .data_i ({seed_i.last, seed_i.count, seed_i.data}),
      .level_o(level),
      .data_o ({word.last, word.count, word.data}),
      .valid_o(word.valid),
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
        .valid_i       (word.valid),
        .ready_o       (word_ready),
        .digest_o      (digest),
        .digest_valid_o(valid_o),
        .digest_ready_i(take_i)
    );
  end else begin : g_plain
    pqa_sha256 u_sha256 (
        .clk_i,
        .rst_i         (1'b0),
        .clear_i       (clear),
        .data_i        (word.data),
        .count_i       (word.count),
        .last_i        (word.last),
        .valid_i       (word.valid),
        .ready_o       (word_ready),
        .digest_o      (digest),
        .digest_valid_o(valid_o),
        .digest_ready_i(take_i)
    );
  end

  for (genvar i = 0; i < 8; i++) begin : g_word
    assign z_o[i] = {digest[4*i], digest[4*i+1], digest[4*i+2], digest[4*i+3]};
  end

  always_ff @(posedge clk_i) begin
    room_o <= level >> $clog2(QueueWords / 2) == 0;
    idle_o <= clear || take_i || (idle_o && !seed_i.valid);
  end

  pqa_assert the_queue_has_room (
      .clk_i,
      .rst_i  (clear),
      .holds_i(!seed_i.valid || 32'(level) < QueueWords)
  );

  pqa_assert one_seed_at_a_time (
      .clk_i,
      .rst_i  (clear),
      .holds_i(!(seed_i.valid && (valid_o || rewinds)))
  );

endmodule
