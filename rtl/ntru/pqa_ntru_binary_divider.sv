// Divides by f modulo 2 and x^N - 1, in constant time.
//
// It takes f's bits in N cycles, and inverts it in the next 2N - 1 by Bernstein and Yang's division
// steps. Taken in this order of bits, they leave v = 1 / (x^2 f). Each turn then rotates a sum down
// by four places and adds v times four bits of a dividend. After a dividend's last quad the sum is
// x times the quotient, which further turns with no bits bring out.
//
// The registers are cut into segments, each with its own copy of the controls. So a step is decided
// two cycles before the registers take it, from their lowest bits and the two steps on the way.
module pqa_ntru_binary_divider
  import pqa_ntru_pkg::*;
(
    input logic clk_i,
    input set_t set_i,
    input logic rest_i,  // holds nothing, two cycles later

    input  logic bit_i,       // of f, the lowest first, in the N cycles just before step_i
    input  logic step_i,
    output logic singular_o,  // from 2 cycles after the last step: f has no inverse

    input  logic       forget_i,    // the sum
    input  logic       turn_i,
    input  logic [3:0] dividend_i,  // the lowest first
    output logic [3:0] quotient_o   // 2 cycles after turn_i
);

  localparam int unsigned SegmentBits = 60, Segments = 25, Bits = SegmentBits * Segments;

  typedef logic [SegmentBits-1:0] segment_t;

  typedef struct packed {
    logic rests, steps, adds, swaps;
    logic forgets, turns;
    logic [3:0] dividend;
  } control_t;

  logic [Bits-1:0] v, sum;
  logic [2:1] f, g;
  control_t decided_q;
  logic adding, swapping;  // in the step that the registers are taking
  logic [1:0] bit_q;
  set_t set;

  pqa_ntru_copy #(3) u_head (
      .clk_i,
      .data_i({set_i, decided_q.adds, decided_q.swaps}),
      .data_o({set, adding, swapping})
  );

  // ---- Deciding a step ----

  logic signed [12:0] delta_q;  // before the step in decided_q
  logic next_f1, next_g1, is_odd, is_positive;

  assign next_f1 = swapping ? g[1] : f[1];
  assign next_g1 = g[2] ^ (f[2] && adding);
  assign is_odd = next_g1 ^ (next_f1 && decided_q.adds);
  assign is_positive = !decided_q.swaps && !delta_q[12];

  always_ff @(posedge clk_i) begin
    decided_q <= '{
        rests: rest_i,
        steps: step_i,
        adds: step_i && is_odd,
        swaps: step_i && is_odd && is_positive,
        forgets: rest_i || forget_i,
        turns: turn_i,
        dividend: dividend_i
    };
    bit_q <= {bit_q[0], bit_i};

    if (decided_q.rests) delta_q <= 1;
    else if (decided_q.steps) delta_q <= decided_q.swaps ? 1 - delta_q : delta_q + 1;
    singular_o <= delta_q != 0;
  end

  // ---- The registers. With the smaller N, v and the sum carry junk above it. ----

  logic [Bits-1:0] first_f, lowered_sum, entering;
  logic [Bits+2:0] wrapped_v;  // its top three bits, below it

  always_comb begin
    first_f = Bits'(1);
    entering = '0;
    lowered_sum = sum >> 4;
    wrapped_v = {v, set ? v[Degree[1]-1-:3] : v[Degree[0]-1-:3]};
    for (int i = 0; i < Sets; i++) begin
      first_f[Degree[i]] = set == set_t'(i);
      entering[Degree[i]-1] = set == set_t'(i) && bit_q[1];
    end
    lowered_sum[Degree[1]-1-:4] = sum[3:0];
    if (!set) lowered_sum[Degree[0]-1-:4] = sum[3:0];
  end

  logic [Bits:0] raised_v, added;
  logic unused_ends;

  assign raised_v = {v, 1'b0};
  assign added[Bits] = 1'b0;
  assign unused_ends = ^{raised_v[Bits], added[0]};

  for (genvar i = 0; i < Segments; i++) begin : g_segment
    localparam int unsigned Low = SegmentBits * i;

    segment_t f_q, g_q, v_q, r_q, sum_q, terms;
    control_t control;

    pqa_ntru_copy #($bits(control_t)) u_control (.clk_i, .data_i(decided_q), .data_o(control));

    always_comb begin
      terms = '0;
      for (int j = 0; j < 4; j++) begin
        terms ^= wrapped_v[Low+3-j+:SegmentBits] & {SegmentBits{control.dividend[j]}};
      end
    end

    assign added[Low+:SegmentBits] = g_q ^ (f_q & {SegmentBits{control.adds}});

    always_ff @(posedge clk_i) begin
      if (control.rests) begin
        f_q <= first_f[Low+:SegmentBits];
        g_q <= '0;
        v_q <= '0;
        r_q <= segment_t'(i == 0);
      end else begin
        if (control.swaps) f_q <= g_q;
        g_q <= added[Low+1+:SegmentBits] | entering[Low+:SegmentBits];
        if (control.steps) v_q <= control.swaps ? r_q : raised_v[Low+:SegmentBits];
        if (control.adds) r_q <= r_q ^ raised_v[Low+:SegmentBits];
      end

      if (control.forgets) sum_q <= '0;
      else if (control.turns) sum_q <= lowered_sum[Low+:SegmentBits] ^ terms;
    end

    if (i == 0) begin : g_lowest
      assign f = f_q[2:1];
      assign g = g_q[2:1];
    end

    assign v[Low+:SegmentBits] = v_q;
    assign sum[Low+:SegmentBits] = sum_q;
  end

  assign quotient_o = sum[4:1];

endmodule
