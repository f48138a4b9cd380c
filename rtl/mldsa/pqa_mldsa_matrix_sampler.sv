// RejNTTPoly (FIPS 204, algorithm 30): keeps those candidates that are below q.
//
// Words of SHAKE128 come in threes, in consecutive cycles, and each three hold two quads of
// candidates. A quad leaves 6 cycles after the word that completes it. What follows an entry's
// 256th coefficient is dropped, and after its last word the sampler says whether there were enough.
// All of this is public.
module pqa_mldsa_matrix_sampler
  import pqa_mldsa_field_pkg::*;
  import pqa_mldsa_pkg::*;
(
    input logic clk_i,

    input word_t word_i,
    input logic  second_i,  // which word of three comes in the next cycle
    input logic  third_i,
    input logic  ends_i,    // after an entry's last word, and before the next entry's first

    output logic      valid_o,
    output position_t position_o,
    output quad_t     quad_o,
    output logic      filled_o     // 6 cycles after ends_i
);

  // Stage 1: a candidate is three bytes, less their top bit.
  quad_t candidates_q[1:4];
  word_t held_q;
  logic [Lanes-1:0][23:0] triples;
  logic [5:1] ends_q;
  logic second_q, third_q, valid_q, unused;

  assign triples = second_q ? {word_i[31:0], held_q} : {word_i, held_q[63:32]};
  assign unused = ^triples;

  // The samplers lie far apart, so each has its own copy of the controls.
  (* keep *)
  always_ff @(posedge clk_i) begin
    {second_q, third_q} <= {second_i, third_i};
    valid_q <= second_q || third_q;
    ends_q <= {ends_q[4:1], ends_i};
  end

  always_ff @(posedge clk_i) begin
    held_q <= word_i;
    for (int i = 0; i < Lanes; i++) candidates_q[1][i] <= triples[i][22:0];
    for (int stage = 2; stage <= 4; stage++) candidates_q[stage] <= candidates_q[stage-1];
  end

  // Stages 2 to 5: each accepted candidate moves to the next free place, around the quad.
  logic [Lanes-1:0] accepted_q[2:3], is_free_q[4:5];
  logic [Lanes-1:0][1:0] earlier_q, chosen_q;
  logic [2:0] total_q, reach;
  logic [1:0] taken_q;
  logic [5:4] full_q;
  quad_t placed_q;

  // A table, since a sum would take a carry chain.
  function automatic logic [2:0] count_below(logic [Lanes-1:0] accepted, int unsigned lanes);
    logic [2:0] count = '0;
    for (int unsigned pattern = 0; pattern < 2 ** Lanes; pattern++) begin
      if (accepted == Lanes'(pattern)) count = 3'($countones(pattern % 2 ** lanes));
    end
    return count;
  endfunction

  assign reach = 3'(taken_q) + total_q;

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Lanes; i++) begin
      accepted_q[2][i] <= valid_q && is_reduced(candidates_q[1][i]);
      earlier_q[i] <= 2'(count_below(accepted_q[2], i));
    end
    accepted_q[3] <= accepted_q[2];
    total_q <= count_below(accepted_q[2], Lanes);

    // A place that no candidate takes gets any, and is overwritten before its quad leaves.
    for (int place = 0; place < Lanes; place++) begin
      chosen_q[place] <= '0;
      for (int i = 1; i < Lanes; i++) begin
        if (accepted_q[3][i] && 2'(taken_q + earlier_q[i]) == 2'(place)) chosen_q[place] <= 2'(i);
      end
      placed_q[place] <= candidates_q[4][chosen_q[place]];
    end
    taken_q <= ends_q[3] ? '0 : reach[1:0];
    full_q <= {full_q[4], reach[2]};
    is_free_q[4] <= '1 << taken_q;
    is_free_q[5] <= is_free_q[4];
  end

  // Stage 6: the candidates that wrapped around begin the next quad.
  quad_t partial_q;
  logic [6:0] quads_q;
  logic writes;

  assign writes = full_q[5] && !quads_q[6];

  always_ff @(posedge clk_i) begin
    for (int place = 0; place < Lanes; place++) begin
      quad_o[place] <= is_free_q[5][place] ? placed_q[place] : partial_q[place];
      if (is_free_q[5][place] || full_q[5]) partial_q[place] <= placed_q[place];
    end
    valid_o <= writes;
    position_o <= quads_q[5:0];
    filled_o <= quads_q[6];
    if (ends_q[5]) quads_q <= '0;
    else if (writes) quads_q <= quads_q + 1'b1;
  end

endmodule
