// SHA-256 at two rounds a cycle, with the ports and the handshakes of pqa_sha256.
//
// A padded block takes 33 cycles: 8 that each take a word, 24 more, and one that adds to the hash
// value. Both rounds are in one path, so the clock is slower. Timing depends only on the length,
// which is below 2^61 bytes. Its state is secret: clear_i drops it, as does taking the digest.
module pqa_sha256_unrolled
  import pqa_sha2_pkg::*;
(
    input  logic         clk_i,
    input  logic         rst_i,
    input  logic         clear_i,
    input  logic [ 63:0] data_i,
    input  logic [  3:0] count_i,
    input  logic         last_i,
    input  logic         valid_i,
    output logic         ready_o,
    output logic [255:0] digest_o,
    output logic         digest_valid_o,
    input  logic         digest_ready_i
);

  typedef logic [31:0] word_t;
  typedef word_t [7:0] state_t;  // a in word 0

  function automatic word_t rotate(word_t x, int unsigned places);
    return x >> places | x << 32 - places;
  endfunction

  function automatic word_t swap(word_t x);
    return {x[7:0], x[15:8], x[23:16], x[31:24]};
  endfunction

  function automatic state_t round(state_t s, word_t word_and_constant);
    word_t t1, t2;
    t1 = s[7] + word_and_constant + (s[4] & s[5] | ~s[4] & s[6]) +
        (rotate(s[4], 6) ^ rotate(s[4], 11) ^ rotate(s[4], 25));
    t2 = (s[0] & s[1] | s[2] & (s[0] | s[1])) +
        (rotate(s[0], 2) ^ rotate(s[0], 13) ^ rotate(s[0], 22));
    return {s[6:4], s[3] + t1, s[2:0], t1 + t2};
  endfunction

  function automatic word_t expand(word_t back2, word_t back7, word_t back15, word_t back16);
    return (rotate(back2, 17) ^ rotate(back2, 19) ^ back2 >> 10) + back7 +
        (rotate(back15, 7) ^ rotate(back15, 18) ^ back15 >> 3) + back16;
  endfunction

  function automatic state_t initial_hash();
    state_t hash;
    for (int i = 0; i < 8; i++) hash[i] = word_t'(initial_word(1'b0, 3'(i)) >> 32);
    return hash;
  endfunction

  // The schedule runs a cycle ahead of the rounds.
  logic [5:0] step_q;
  logic [60:0] bytes_q;
  logic padding_q, marked_q, closed_q, rounds_q, folding_q;
  logic taking, advance, closes;
  logic [63:0] padded;
  word_t [15:0] window_q;  // the newest in word 0
  word_t [1:0] words, constants_q;
  state_t hash_q, state_q, halfway;

  assign taking = step_q < 8 && !closed_q;
  assign ready_o = taking && !padding_q;
  assign advance = taking ? valid_i || padding_q : step_q != 0;
  assign closes = marked_q && step_q == 7;
  assign halfway = round(state_q, window_q[1] + constants_q[1]);

  always_comb begin
    if (!padding_q) padded = data_i | (last_i ? 64'h80 << {count_i, 3'b0} : '0);
    else padded = marked_q ? '0 : 64'h80;

    if (closes) words = {bytes_q, 3'b0};
    else if (taking) words = {swap(padded[31:0]), swap(padded[63:32])};
    else begin
      words[1] = expand(window_q[1], window_q[6], window_q[14], window_q[15]);
      words[0] = expand(window_q[0], window_q[5], window_q[13], window_q[14]);
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i || clear_i || (digest_valid_o && digest_ready_i)) begin
      {step_q, bytes_q, padding_q, marked_q, closed_q, rounds_q, folding_q, digest_valid_o} <= '0;
      {window_q, constants_q} <= '0;
      {hash_q, state_q} <= {2{initial_hash()}};
    end else begin
      rounds_q  <= advance && !step_q[5];
      folding_q <= step_q[5];
      if (advance) step_q <= step_q[5] ? '0 : step_q + 1'b1;
      if (advance && !step_q[5]) begin
        window_q <= {window_q[13:0], words};
        constants_q[1] <= word_t'(round_constant({step_q, 1'b0}) >> 32);
        constants_q[0] <= word_t'(round_constant({step_q, 1'b1}) >> 32);
      end

      if (ready_o && valid_i) begin
        bytes_q <= bytes_q + 61'(count_i);
        {padding_q, marked_q} <= {last_i, last_i && !count_i[3]};
      end else if (taking && padding_q) begin
        {marked_q, closed_q} <= {1'b1, closes};
      end

      if (rounds_q) begin
        state_q <= round(halfway, window_q[0] + constants_q[0]);
      end else if (folding_q) begin
        for (int i = 0; i < 8; i++) {hash_q[i], state_q[i]} <= {2{hash_q[i] + state_q[i]}};
        digest_valid_o <= closed_q;
      end
    end
  end

  always_comb begin
    for (int i = 0; i < 8; i++) digest_o[32*i+:32] = swap(hash_q[i]);
  end

endmodule
