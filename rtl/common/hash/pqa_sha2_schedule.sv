// The message schedule of SHA-2: W[t] = s1(W[t-2]) + W[t-7] + s0(W[t-15]) + W[t-16].
//
// Each step puts the next word on word_o: word_i, or with expand_i the sum above. The sum's older
// terms are added in the two steps before they are needed, in the registers that would otherwise
// hold the two oldest words, so no path has more than one adder. All state is secret.
module pqa_sha2_schedule #(
    parameter int unsigned Width = 32  // 32 for SHA-256, 64 for SHA-384 and SHA-512
) (
    input  logic             clk_i,
    input  logic             clear_i,
    input  logic             step_i,
    input  logic             expand_i,
    input  logic [Width-1:0] word_i,
    output logic [Width-1:0] word_o
);

  typedef logic [Width-1:0] word_t;

  function automatic word_t mix(word_t x, int unsigned first, second, shift);
    return Width'({x, x} >> first) ^ Width'({x, x} >> second) ^ (x >> shift);
  endfunction

  word_t [13:0] window_q;  // window_q[i] is W[t-1-i]
  word_t two_terms_q, three_terms_q;
  word_t sigma0, sigma1, next_word;

  assign sigma0 = Width == 32 ? mix(window_q[12], 7, 18, 3) : mix(window_q[12], 1, 8, 7);
  assign sigma1 = Width == 32 ? mix(window_q[1], 17, 19, 10) : mix(window_q[1], 19, 61, 6);
  assign next_word = expand_i ? three_terms_q + sigma1 : word_i;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {window_q, two_terms_q, three_terms_q} <= '0;
    end else if (step_i) begin
      window_q      <= {window_q[12:0], next_word};
      two_terms_q   <= window_q[13] + sigma0;
      three_terms_q <= two_terms_q + window_q[5];
    end
  end

  assign word_o = window_q[0];

endmodule
