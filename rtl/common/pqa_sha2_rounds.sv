// The working variables of SHA-2, advanced by one round a step (FIPS 180-4, 6.2.2 and 6.4.2).
//
// word_i and constant_i are those of the round after this step's, so that h + W + K is ready in a
// register, which stands in for h. A step with load_i takes start_i and runs no round. The other
// variables are a_o and e_o delayed by one to three steps. All state is secret.
module pqa_sha2_rounds #(
    parameter int unsigned Width = 32  // 32 for SHA-256, 64 for SHA-384 and SHA-512
) (
    input  logic                  clk_i,
    input  logic                  clear_i,
    input  logic                  step_i,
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
  word_t sum0, sum1, choice, majority;

  assign sum0 = Width == 32 ? mix(a_q, 2, 13, 22) : mix(a_q, 28, 34, 39);
  assign sum1 = Width == 32 ? mix(e_q, 6, 11, 25) : mix(e_q, 14, 18, 41);
  assign choice = (e_q & f_q) | (~e_q & g_q);
  assign majority = (a_q & b_q) | (c_q & (a_q | b_q));

  // Keeping each partial sum makes it a carry chain, which is half the size of the carry-save
  // stage that synthesis would use instead. Chained carries ripple side by side.
  (* keep *) word_t wk, hwk_choice, t1, t2;

  assign wk = word_i + constant_i;
  assign hwk_choice = hwk_q + choice;
  assign t1 = hwk_choice + sum1;
  assign t2 = sum0 + majority;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {hwk_q, g_q, f_q, e_q, d_q, c_q, b_q, a_q} <= '0;
    end else if (step_i) begin
      hwk_q <= (load_i ? start_i[7] : g_q) + wk;
      {g_q, f_q, e_q, d_q, c_q, b_q, a_q} <=
          load_i ? start_i[6:0] : {f_q, e_q, d_q + t1, c_q, b_q, a_q, t1 + t2};
    end
  end

  assign a_o = a_q;
  assign e_o = e_q;

endmodule
