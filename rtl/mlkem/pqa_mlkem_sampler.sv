// SampleNTT (FIPS 203, algorithm 7): four candidates a cycle from SHAKE128, into the matrix memory.
//
// Words come in threes, with a rest after each three. What follows an entry's 256th coefficient is
// dropped. After its last word the sampler says whether there were enough. All of this is public.
module pqa_mlkem_sampler
  import pqa_mlkem_pkg::*;
(
    input logic clk_i,
    input logic clear_i,
    input row_t first_row_i,

    input logic       valid_i,
    input logic       last_i,
    input logic [3:0] entry_i,  // row, then column
    input word_t      word_i,

    output matrix_write_t matrix_o,
    output logic          ended_o,
    output logic          filled_o,  // with ended_o
    output logic [3:0]    entry_o
);

  // Stage 1: three words make four quads.
  logic [63:16] held_q;
  logic [1:0] phase_q;
  logic [5:1] last_q;
  logic [5:1][3:0] entry_q;
  logic valid_q, held_last_q;
  quad_t candidates_q[1:4];

  always_ff @(posedge clk_i) begin
    if (valid_i) {held_q, held_last_q, entry_q[1]} <= {word_i[63:16], last_i, entry_i};
    if (valid_i || phase_q == 3) phase_q <= phase_q + 1'b1;
    unique case (phase_q)
      2'd0: candidates_q[1] <= word_i[47:0];
      2'd1: candidates_q[1] <= {word_i[31:0], held_q[63:48]};
      2'd2: candidates_q[1] <= {word_i[15:0], held_q[63:32]};
      default: candidates_q[1] <= held_q;
    endcase
    valid_q <= valid_i || phase_q == 3;
    last_q <= {last_q[4:1], phase_q == 3 && held_last_q};
    entry_q[5:2] <= entry_q[4:1];
    for (int stage = 2; stage <= 4; stage++) candidates_q[stage] <= candidates_q[stage-1];
    if (clear_i) {held_q, held_last_q, entry_q[1], phase_q, valid_q, last_q} <= '0;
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
      accepted_q[2][i] <= valid_q && candidates_q[1][i] < 12'(Q);
      earlier_q[i] <= earlier[i][1:0];
      for (int place = 0; place < 4; place++) begin
        takes_q[place][i] <= accepted_q[3][i] && 2'(taken_q + earlier_q[i]) == 2'(place);
      end
    end
    {accepted_q[3], total_q} <= {accepted_q[2], earlier[4]};
    taken_q <= clear_i || last_q[3] ? '0 : reach[1:0];
    full_q <= {full_q[4], reach[2]};
    {in_quad_q[5], in_quad_q[4]} <= {in_quad_q[4], 4'hf << taken_q};
    placed_q <= placed;
  end

  // Stage 6: the candidates that wrapped around begin the next quad.
  quad_t fits, partial_q;
  logic [6:0] quads_q;
  logic writes;

  always_comb for (int place = 0; place < 4; place++) fits[place] = {12{in_quad_q[5][place]}};

  assign writes = full_q[5] && !quads_q[6];

  always_ff @(posedge clk_i) begin
    matrix_o <= '0;
    if (writes) begin
      matrix_o <= '{
          columns: Columns'(1) << entry_q[5][1:0],
          row: first_row_i + row_t'(entry_q[5][3:2]),
          position: quads_q[5:0],
          quad: partial_q | (placed_q & fits)
      };
      quads_q <= quads_q + 1'b1;
    end
    partial_q <= full_q[5] ? placed_q & ~fits : partial_q | placed_q;
    if (clear_i || last_q[5]) {partial_q, quads_q} <= '0;

    ended_o  <= last_q[5] && !clear_i;
    filled_o <= quads_q[6] || (full_q[5] && quads_q[5:0] == '1);
    entry_o  <= entry_q[5];
  end

endmodule
