// The state of Keccak-f[1600], at a round a cycle, and a copy of its rate that is read out while
// the next permutation runs. Both may be secret.
//
// Every input is registered before it acts, each half of a lane having its own copy of the controls.
// So the orders of one cycle act together in the next. A lane that is read shows three cycles later.
module pqa_keccak
  import pqa_keccak_pkg::*;
(
    input logic clk_i,

    // At most one of these three in a cycle, except that zero_i outranks the others.
    input logic         zero_i,
    input logic         round_i,
    input lane_set_t    absorb_i,       // adds word_i to this lane
    input logic [4:0]   round_index_i,
    input keccak_lane_t word_i,

    input  logic         copy_i,  // the state as it is before this cycle's other orders
    input  lane_set_t    read_i,  // one lane of the copy, or none for zero
    output keccak_lane_t word_o
);

  localparam round_constant_t [31:0] Constants = round_constants();
  // A lane's bits lie all over the unit, so a control that reaches more than these is too slow.
  localparam int unsigned HalfBits = 32;
  // Likewise, the lanes of the copy are too far apart to be joined in one cycle.
  localparam int unsigned Groups = 3;

  keccak_lane_t state[StateLanes], after_round[StateLanes], chosen[RateLanes], word_q;
  keccak_lane_t [Groups-1:0] group_d, group_q;
  round_constant_t constant_q;

  pqa_keccak_round u_round (
      .state_i   (state),
      .constant_i(constant_q),
      .state_o   (after_round)
  );

  for (genvar lane = 0; lane < StateLanes; lane++) begin : g_lane
    for (genvar low = 0; low < 64; low += HalfBits) begin : g_half
      logic [HalfBits-1:0] bits_q, rounded;
      logic zero_q, change_q;

      assign state[lane][low+:HalfBits] = bits_q;
      assign rounded = after_round[lane][low+:HalfBits];

      if (lane < RateLanes) begin : g_rate
        logic [HalfBits-1:0] copied_q;
        logic round_q, copy_q, read_q;

        (* keep *)
        always_ff @(posedge clk_i) begin
          {zero_q, round_q, copy_q, read_q} <= {zero_i, round_i, copy_i, read_i[lane]};
          change_q <= round_i || absorb_i[lane];
        end

        always_ff @(posedge clk_i) begin
          if (zero_q) bits_q <= '0;
          else if (change_q) bits_q <= round_q ? rounded : bits_q ^ word_q[low+:HalfBits];
          if (copy_q) copied_q <= bits_q;
        end

        assign chosen[lane][low+:HalfBits] = copied_q & {HalfBits{read_q}};
      end else begin : g_capacity
        (* keep *)
        always_ff @(posedge clk_i) {zero_q, change_q} <= {zero_i, round_i};

        always_ff @(posedge clk_i) begin
          if (zero_q) bits_q <= '0;
          else if (change_q) bits_q <= rounded;
        end
      end
    end
  end

  always_comb begin
    group_d = '0;
    for (int unsigned lane = 0; lane < RateLanes; lane++) begin
      group_d[lane*Groups/RateLanes] |= chosen[lane];
    end
  end

  always_ff @(posedge clk_i) begin
    constant_q <= Constants[round_index_i];
    word_q <= word_i;
    group_q <= group_d;
    word_o <= group_q[0] | group_q[1] | group_q[2];
  end

endmodule
