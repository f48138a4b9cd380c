// SampleInBall (FIPS 204, algorithm 29): the challenge c from SHAKE256's words, at a byte a cycle.
// done_o says that no more words are taken. c then leaves as a frame, and is erased as it does.
//
// A step does c[i] = c[j] and c[j] = sign. To do both writes in a cycle, the signs go to one memory
// and the moved values to another. Nothing moves to a place after a sign was put there, so a
// coefficient is its sign if it has one, and else what was moved to it.
//
// The bytes pick addresses of LUT RAM, which costs no time. They are a hash of the commitment.
module pqa_mldsa_ball
  import pqa_mldsa_field_pkg::*;
  import pqa_mldsa_pkg::*;
  import pqa_mldsa_sets_pkg::*;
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

  typedef struct packed {logic negative, nonzero;} trit_t;

  // The first word holds the signs.
  word_t word;
  logic [TauOf87-1:0] signs_q;
  logic running_q, first_q, has_signs_q, valid, unused;

  assign unused = ^word[63:TauOf87];

  pqa_mldsa_slicer u_slicer (
      .clk_i,
      .run_i  (running_q),
      .whole_i(first_q),
      .word_i,
      .word_valid_i,
      .word_ready_o,
      .valid_o(valid),
      .word_o (word)
  );

  // Cycle 1 judges the byte j. i is never below 192, so only its low six bits are kept.
  logic [5:0] i_q, place_q[1:2];
  logic [2:1] steps_q, follows_q;
  logic [1:0] lane_q[1:2];
  logic [2:1] ended_q;
  logic [2:0] sending_q;
  position_t address_q;
  logic accepts, ends, erases_q;

  assign accepts = running_q && valid && word[7:0] <= {2'b11, i_q};
  assign ends = running_q && valid && i_q == '1;

  always_ff @(posedge clk_i) begin
    running_q <= (running_q || start_i) && !ends && !halt_i;
    first_q <= !running_q || (first_q && !(word_ready_o && word_valid_i));
    has_signs_q <= first_q && word_ready_o && word_valid_i;

    if (accepts) i_q <= i_q + 1'b1;
    if (!running_q) i_q <= 6'(by_set(set_i, -TauOf44, -TauOf65, -TauOf87));
    if (steps_q[1]) signs_q <= signs_q >> 1;
    if (has_signs_q) signs_q <= word[TauOf87-1:0];
    if (erases_q) signs_q <= '0;

    steps_q <= {steps_q[1], accepts};
    place_q <= '{i_q, place_q[1]};
    lane_q <= '{word[1:0], lane_q[1]};
    follows_q <= {follows_q[1], steps_q[1] && word[7:0] == {2'b11, place_q[1]}};

    // A halt sweeps the memories as sending does.
    ended_q <= halt_i ? '0 : {ended_q[1], ends};
    sending_q <= {sending_q[1:0], !halt_i && (ended_q[2] || (sending_q[0] && address_q != '1))};
    erases_q <= halt_i || ended_q[2] || (sending_q[0] && address_q != '1);
    if (running_q && !erases_q) address_q <= word[7:2];
    else address_q <= sending_q[0] || halt_i ? address_q + 1'b1 : '0;
  end

  // Cycle 2 reads c[j] and writes the sign. Cycle 3 writes c[i], too late for a step that follows
  // at once, which takes the value from moved_q.
  trit_t [Lanes-1:0] signed_q, filled_q;
  trit_t moved, moved_q;

  always_comb begin
    if (signed_q[lane_q[2]].nonzero) moved = signed_q[lane_q[2]];
    else moved = follows_q[2] ? moved_q : filled_q[lane_q[2]];
  end

  always_ff @(posedge clk_i) moved_q <= moved;

  for (genvar lane = 0; lane < Lanes; lane++) begin : g_lane
    (* ram_style = "distributed" *) trit_t signs_at_q[64];
    (* ram_style = "distributed" *) trit_t moved_to_q[16];
    trit_t coefficient;

    assign coefficient = signed_q[lane].nonzero ? signed_q[lane] : filled_q[lane];

    always_ff @(posedge clk_i) begin
      if (erases_q || (steps_q[1] && lane_q[1] == 2'(lane))) begin
        signs_at_q[address_q] <= erases_q ? '0 : {signs_q[0], 1'b1};
      end
      // The last 16 quads are the only ones that are moved to, and are erased as they are read.
      if (erases_q ? address_q[5:4] == '1 : steps_q[2] && place_q[2][1:0] == 2'(lane)) begin
        moved_to_q[erases_q ? address_q[3:0] : place_q[2][5:2]] <= erases_q ? '0 : moved;
      end
      signed_q[lane] <= signs_at_q[address_q];
      filled_q[lane] <= address_q[5:4] == '1 ? moved_to_q[address_q[3:0]] : '0;

      if (!sending_q[1] || !coefficient.nonzero) quad_o[lane] <= '0;
      else quad_o[lane] <= coefficient.negative ? 23'(Q - 1) : 23'd1;
    end
  end

  assign {valid_o, done_o} = {sending_q[2], ended_q[2]};

  pqa_assert u_starts_when_idle (
      .clk_i,
      .rst_i  (halt_i),
      .holds_i(!start_i || !(running_q || ended_q != '0 || sending_q[0]))
  );

endmodule
