// RejBoundedPoly (FIPS 204, algorithm 31): a polynomial of s1 or s2 from SHAKE256's words, at eight
// nibbles a cycle. The time depends on which nibbles are rejected, and not on those that are kept.
//
// Only four coefficients leave in a cycle, so the rest wait in a FIFO, and leave while the hash
// works on its next message. No word is taken from done_o until the next start, which must follow
// the last quad.
module pqa_mldsa_eta_sampler
  import pqa_mldsa_field_pkg::*;
  import pqa_mldsa_pkg::*;
(
    input logic clk_i,
    input logic halt_i,
    input logic park_i,
    input set_t set_i,
    input logic start_i,

    input  word_t word_i,
    input  logic  word_valid_i,
    output logic  word_ready_o,
    output logic  done_o,        // it has words enough

    output logic                      valid_o,
    output quad_t                     quad_o,
    output secret_field_t [Lanes-1:0] fields_o  // the same coefficients
);

  localparam int unsigned Octet = 2 * Lanes;
  localparam int unsigned Octets = 256 / Octet;

  typedef secret_field_t [Octet-1:0] octet_t;

  // These are tables, so they take no adder. The first is algorithm 15.
  function automatic secret_field_t field_of(logic [3:0] nibble, logic eta_is_4);
    secret_field_t field = '0;
    for (int n = 0; n < 16; n++) if (nibble == 4'(n)) field = 4'(eta_is_4 ? n : n % 5);
    return field;
  endfunction

  function automatic coefficient_t mod_q(secret_field_t field, logic eta_is_4);
    coefficient_t coefficient = '0;
    for (int n = 0; n <= 8; n++) begin
      if (field == 4'(n)) coefficient = eta_is_4 ? 23'((Q + 4 - n) % Q) : 23'((Q + 2 - n) % Q);
    end
    return coefficient;
  endfunction

  word_t word;
  logic running_q, eta_is_4_q, valid, ends, unused;

  assign unused = ^{set_i, word[63:4*Octet]};

  (* keep *)
  always_ff @(posedge clk_i) eta_is_4_q <= set_i.is_65;

  pqa_mldsa_slicer #(
      .Width(4 * Octet)
  ) u_slicer (
      .clk_i,
      .run_i  (running_q && !ends),
      .whole_i(1'b0),
      .word_i,
      .word_valid_i,
      .word_ready_o,
      .valid_o(valid),
      .word_o (word)
  );

  // Cycle 1 judges the nibbles. Cycle 2 closes the gaps in each half, and cycle 3 joins the halves.
  secret_field_t [1:0][Lanes-1:0] fields_q, halves, halves_q;
  logic [1:0][Lanes-1:0] accepted_q;
  logic [1:0][2:0] counts, counts_q;
  octet_t kept_q;
  logic [3:0] count_q;

  always_comb begin
    {halves, counts} = '0;
    for (int half = 0; half < 2; half++) begin
      for (int i = Lanes - 1; i >= 0; i--) begin
        if (accepted_q[half][i]) halves[half] = {halves[half][Lanes-2:0], fields_q[half][i]};
      end
      for (int n = 0; n < 16; n++) if (accepted_q[half] == 4'(n)) counts[half] = 3'($countones(n));
    end
  end

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Octet; i++) begin
      automatic logic [3:0] nibble = word[4*i+:4];

      fields_q[i/Lanes][i%Lanes] <= field_of(nibble, eta_is_4_q);
      accepted_q[i/Lanes][i%Lanes] <= valid &&
          (eta_is_4_q ? !nibble[3] || nibble[2:0] == '0 : nibble != '1);
    end
    {halves_q, counts_q} <= {halves, counts};
    kept_q <= 32'(halves_q[0]) | (32'(halves_q[1]) << {counts_q[0], 2'b0});
    count_q <= 4'(counts_q[0]) + 4'(counts_q[1]);
    if (!running_q) {accepted_q, halves_q, counts_q, kept_q, count_q} <= '0;
  end

  // Cycle 4 moves them behind the seven or fewer that wait, and cycle 5 adds those.
  octet_t [1:0] placed_q;
  octet_t waiting_q, whole_q;
  logic [2:0] level_q;
  logic [3:0] reach;
  logic [$clog2(Octets)-1:0] octets_q;
  logic fills_q, pushes_q;

  assign reach = 4'(level_q) + count_q;
  assign ends  = running_q && fills_q && octets_q == '1;

  always_ff @(posedge clk_i) begin
    placed_q <= 64'(kept_q) << {level_q, 2'b0};
    {fills_q, level_q} <= reach;

    whole_q <= waiting_q | placed_q[0];
    waiting_q <= fills_q ? placed_q[1] : waiting_q | placed_q[0];
    pushes_q <= fills_q;
    if (fills_q) octets_q <= octets_q + 1'b1;
    if (!running_q) {fills_q, level_q, waiting_q, pushes_q, octets_q} <= '0;

    running_q <= (running_q || start_i) && !ends && !halt_i;
    done_o <= ends;
  end

  // ---- Out, half an octet at a time. The FIFO could hold the whole polynomial ----

  secret_field_t [1:0][Lanes-1:0] oldest;
  secret_field_t [Lanes-1:0] leaving_q;
  logic [$clog2(Octets):0] unused_level;
  logic any_waits, is_upper_q, leaves_q;

  pqa_fifo #(
      .Width($bits(octet_t)),
      .Depth(Octets)
  ) u_octets (
      .clk_i,
      .rst_i  (park_i),
      .clear_i(1'b0),
      .push_i (pushes_q),
      .data_i (whole_q),
      .level_o(unused_level),
      .data_o (oldest),
      .valid_o(any_waits),
      .ready_i(is_upper_q)
  );

  always_ff @(posedge clk_i) begin
    is_upper_q <= any_waits && !is_upper_q;
    {leaves_q, leaving_q} <= {any_waits, oldest[is_upper_q]};
    {valid_o, fields_o} <= {leaves_q, leaving_q};
    for (int i = 0; i < Lanes; i++) quad_o[i] <= leaves_q ? mod_q(leaving_q[i], eta_is_4_q) : '0;
  end

  pqa_assert u_starts_when_idle (
      .clk_i,
      .rst_i  (halt_i),
      .holds_i(!(running_q || any_waits) || !start_i)
  );

endmodule
