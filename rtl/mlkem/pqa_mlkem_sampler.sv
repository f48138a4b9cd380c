// SampleNTT (FIPS 203, algorithm 7): keeps those of four candidates a cycle that are below q.
//
// Words of SHAKE128 come in threes, with a rest after each three. A quad leaves 6 cycles after the
// candidate that completes it. What follows an entry's 256th coefficient is dropped, and after its
// last word the sampler says whether there were enough. All of this is public.
module pqa_mlkem_sampler
  import pqa_mlkem_pkg::*;
(
    input logic clk_i,
    input logic halt_i,

    input logic  valid_i,
    input logic  last_i,   // in the rest after an entry's last word
    input word_t word_i,

    output logic      valid_o,
    output position_t position_o,
    output quad_t     quad_o,
    output logic      filled_o     // 6 cycles after last_i
);

  // Stage 1.
  quad_t candidates, candidates_q[2:4];
  logic [5:1] last_q;
  logic valid;

  pqa_mlkem_gearbox u_gearbox (
      .clk_i,
      .halt_i,
      .valid_i,
      .word_i,
      .valid_o(valid),
      .quad_o (candidates)
  );

  always_ff @(posedge clk_i) begin
    last_q <= {last_q[4:1], last_i || halt_i};
    candidates_q[2] <= candidates;
    for (int stage = 3; stage <= 4; stage++) candidates_q[stage] <= candidates_q[stage-1];
  end

  // Stages 2 to 5: each accepted candidate moves to the next free place, around the quad.
  logic [3:0] accepted_q[2:3], in_quad_q[4:5];
  logic [4:0][2:0] earlier;
  logic [3:0][1:0] earlier_q;
  logic [3:0][3:0] takes_q;
  logic [2:0] total_q, reach;
  logic [1:0] taken_q;
  logic [5:4] full_q;
  quad_t placed, placed_q;

  always_comb begin
    earlier = '0;
    for (int unsigned pattern = 0; pattern < 16; pattern++) begin
      for (int unsigned i = 1; i <= 4; i++) begin
        if (accepted_q[2] == 4'(pattern)) earlier[i] = 3'($countones(pattern % 2 ** i));
      end
    end
    placed = '0;
    for (int place = 0; place < 4; place++) begin
      for (int i = 0; i < 4; i++) placed[place] |= candidates_q[4][i] & {12{takes_q[place][i]}};
    end
  end

  assign reach = 3'(taken_q) + total_q;

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < 4; i++) begin
      accepted_q[2][i] <= valid && is_reduced(candidates[i]);
      earlier_q[i] <= earlier[i][1:0];
      for (int place = 0; place < 4; place++) begin
        takes_q[place][i] <= accepted_q[3][i] && 2'(taken_q + earlier_q[i]) == 2'(place);
      end
    end
    accepted_q[3] <= accepted_q[2];
    total_q <= earlier[4];
    taken_q <= last_q[3] ? '0 : reach[1:0];
    full_q <= {full_q[4], reach[2]};
    in_quad_q[4] <= 4'hf << taken_q;
    in_quad_q[5] <= in_quad_q[4];
    placed_q <= placed;
  end

  // Stage 6: the candidates that wrapped around begin the next quad.
  quad_t fits, partial_q;
  logic [6:0] quads_q;
  logic writes;

  always_comb for (int place = 0; place < 4; place++) fits[place] = {12{in_quad_q[5][place]}};

  assign writes = full_q[5] && !quads_q[6];

  always_ff @(posedge clk_i) begin
    valid_o <= writes;
    position_o <= quads_q[5:0];
    quad_o <= partial_q | (placed_q & fits);
    filled_o <= quads_q[6] || (full_q[5] && quads_q[5:0] == '1);

    if (writes) quads_q <= quads_q + 1'b1;
    partial_q <= full_q[5] ? placed_q & ~fits : partial_q | placed_q;
    if (last_q[5]) begin
      partial_q <= '0;
      quads_q   <= '0;
    end
  end

endmodule
