// The working variables of SHA-2, advanced by one round a step (FIPS 180-4, 6.2.2 and 6.4.2).
//
// word_i and constant_i are those of the round after this step's, so that h + W + K is ready in a
// register, which stands in for h. A step with load_i takes start_i and runs no round; the step
// before it must have prepare_i. All state is secret.
module pqa_sha2_rounds #(
    parameter int unsigned Width = 32  // 32 for SHA-256, 64 for SHA-384 and SHA-512
) (
    input  logic                  clk_i,
    input  logic                  clear_i,
    input  logic                  step_i,
    input  logic                  prepare_i,
    input  logic                  load_i,
    input  logic [7:0][Width-1:0] start_i,     // a in word 0
    input  logic [Width-1:0]      word_i,
    input  logic [Width-1:0]      constant_i,
    output logic [Width-1:0]      a_o,
    output logic [Width-1:0]      e_o
);

  typedef logic [Width-1:0] word_t;

  function automatic word_t mix(word_t x, int unsigned first, second, third);
    return Width'({x, x} >> first) ^ Width'({x, x} >> second) ^ Width'({x, x} >> third);
  endfunction

  word_t a_q, b_q, c_q, d_q, e_q, f_q, g_q, hwk_q;
  word_t sum0, sum1, choice, majority, t1, a_d, e_d;

  assign sum0 = Width == 32 ? mix(a_q, 2, 13, 22) : mix(a_q, 28, 34, 39);
  assign sum1 = Width == 32 ? mix(e_q, 6, 11, 25) : mix(e_q, 14, 18, 41);
  assign choice = (e_q & f_q) | (~e_q & g_q);
  assign majority = (a_q & b_q) | (c_q & (a_q | b_q));

  // A multiplexer after the last adders would lengthen the critical path. So a and e are loaded
  // through them instead, while t1 is zero.
  assign t1 = hwk_q + choice + sum1;
  assign a_d = t1 + (load_i ? start_i[0] : sum0 + majority);
  assign e_d = t1 + (load_i ? start_i[4] : d_q);

  always_ff @(posedge clk_i) begin
    if (step_i) begin
      {d_q, c_q, b_q, a_q} <= {load_i ? start_i[3:1] : {c_q, b_q, a_q}, a_d};
      {g_q, f_q, e_q} <= {load_i ? start_i[6:5] : {f_q, e_q}, e_d};
      hwk_q <= (load_i ? start_i[7] : g_q) + word_i + constant_i;
    end
    if (clear_i) {d_q, c_q, b_q, a_q} <= '0;
    if (clear_i || prepare_i) {hwk_q, g_q, f_q, e_q} <= '0;
  end

  assign a_o = a_q;
  assign e_o = e_q;

endmodule
