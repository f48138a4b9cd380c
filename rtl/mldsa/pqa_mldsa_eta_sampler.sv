// RejBoundedPoly (FIPS 204, algorithm 31): a polynomial of s1 or s2 from SHAKE256's words, at four
// nibbles a cycle. The time depends on which nibbles are rejected, and not on those that are kept.
//
// done_o comes with the last quad. No word is taken from then until the next start.
module pqa_mldsa_eta_sampler
  import pqa_mldsa_field_pkg::*;
  import pqa_mldsa_pkg::*;
(
    input logic clk_i,
    input logic halt_i,
    input set_t set_i,
    input logic start_i,

    input  word_t word_i,
    input  logic  word_valid_i,
    output logic  word_ready_o,

    output logic  valid_o,
    output quad_t quad_o,
    output logic  done_o
);

  typedef logic [3:0] small_t;  // from -4 to 4, in two's complement

  // These are tables, so they take no adder. The first is algorithm 15.
  function automatic small_t value_of(logic [3:0] nibble, logic eta_is_4);
    small_t value = '0;
    for (int n = 0; n < 16; n++) begin
      if (nibble == 4'(n)) value = small_t'(eta_is_4 ? 4 - n : 2 - n % 5);
    end
    return value;
  endfunction

  function automatic coefficient_t mod_q(small_t value);
    coefficient_t coefficient = '0;
    for (int n = -8; n < 8; n++) if (value == 4'(n)) coefficient = 23'(n < 0 ? Q + n : n);
    return coefficient;
  endfunction

  word_t word;
  logic running_q, eta_is_4_q, valid, unused;

  assign unused = ^{set_i, word[63:16]};

  pqa_mldsa_slicer #(
      .Width(4 * Lanes)
  ) u_slicer (
      .clk_i,
      .run_i  (running_q),
      .whole_i(1'b0),
      .word_i,
      .word_valid_i,
      .word_ready_o,
      .valid_o(valid),
      .word_o (word)
  );

  // Cycle 1 judges the nibbles, and cycle 2 closes the gaps between those that are kept.
  small_t [Lanes-1:0] values_q, kept, kept_q;
  logic [Lanes-1:0] accepted_q;
  logic [2:0] count, count_q;

  always_comb begin
    {kept, count} = '0;
    for (int i = Lanes - 1; i >= 0; i--) if (accepted_q[i]) kept = {kept[Lanes-2:0], values_q[i]};
    for (int n = 0; n < 16; n++) if (accepted_q == 4'(n)) count = 3'($countones(n));
  end

  // Cycle 3 puts them behind the three or fewer that wait.
  small_t [Lanes-2:0] waiting_q;
  small_t [2*Lanes-2:0] merged;
  small_t [Lanes-1:0] whole_q;
  logic [1:0] level_q;
  logic [2:0] reach;
  position_t quads_q;
  logic whole_valid_q, last_q, ends;

  assign merged = 28'(waiting_q) | (28'(kept_q) << {level_q, 2'b0});
  assign reach  = 3'(level_q) + count_q;
  assign ends   = running_q && reach[2] && quads_q == '1;

  (* keep *)
  always_ff @(posedge clk_i) eta_is_4_q <= set_i.is_65;

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Lanes; i++) begin
      values_q[i] <= value_of(word[4*i+:4], eta_is_4_q);
      accepted_q[i] <= valid &&
          (eta_is_4_q ? !word[4*i+3] || word[4*i+:3] == '0 : word[4*i+:4] != '1);
      quad_o[i] <= whole_valid_q ? mod_q(whole_q[i]) : '0;
    end
    {kept_q, count_q} <= {kept, count};

    whole_q <= merged[Lanes-1:0];
    whole_valid_q <= reach[2];
    waiting_q <= reach[2] ? merged[2*Lanes-2:Lanes] : merged[Lanes-2:0];
    level_q <= reach[1:0];
    if (reach[2]) quads_q <= quads_q + 1'b1;
    if (!running_q) {accepted_q, kept_q, count_q, whole_valid_q, waiting_q, level_q, quads_q} <= '0;

    running_q <= (running_q || start_i) && !ends && !halt_i;
    last_q <= ends;
    {valid_o, done_o} <= {whole_valid_q, last_q};
  end

  pqa_assert u_starts_when_idle (
      .clk_i,
      .rst_i  (halt_i),
      .holds_i(!running_q || !start_i)
  );

endmodule
