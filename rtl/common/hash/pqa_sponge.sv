// The smallest datapath that keeps Keccak-f[1600] busy in every cycle: the state, one round, and an
// output register that empties while the next permutation runs. Its owner pads, counts and gives
// the orders. pqa_sha3 is the unit that does all that by itself, in twice the area.
//
// A block is added to the result of a permutation's last round. Chi has three inputs, so the block
// takes a LUT's fourth, provided that it is zero in all other cycles: a register's reset sees to
// that. Bits of block_i that are constant cost nothing.
//
// The state and the output may be secret. `zero` wipes the first, and shifting wipes the second.
module pqa_sponge
  import pqa_keccak_pkg::*;
  import pqa_sponge_pkg::*;
#(
    parameter int unsigned OutputLanes = RateLanes
) (
    input  logic                         clk_i,
    input  sponge_order_t                order_i,
    input  keccak_lane_t [RateLanes-1:0] block_i,
    output keccak_lane_t                 word_o    // the lowest lane of the output register
);

  localparam round_constant_t [31:0] Constants = round_constants();
  // Only rho moves bits along a lane, so the placer keeps the 25 bits of a slice together. Each run
  // of slices gets its own copy of the controls.
  localparam int unsigned Slices = 16;

  keccak_lane_t state[StateLanes], after_round[StateLanes], held[OutputLanes+1];
  round_constant_t constant_q;
  logic [4:0] index_q;
  logic zero_q, step_q, copy_q, move_q;

  (* keep *)
  always_ff @(posedge clk_i) begin
    zero_q <= order_i.zero;
    step_q <= order_i.step;
    index_q <= order_i.index;
    copy_q <= order_i.copy;
    move_q <= order_i.copy || order_i.shift;
    constant_q <= Constants[index_q];
  end

  pqa_keccak_round u_round (
      .state_i   (state),
      .constant_i(constant_q),
      .state_o   (after_round)
  );

  for (genvar low = 0; low < 64; low += Slices) begin : g_slices
    logic blanks_q, zeroes_q, steps_q, copies_q, moves_q;

    (* keep *)
    always_ff @(posedge clk_i) begin
      blanks_q <= !order_i.add;
      zeroes_q <= zero_q;
      steps_q  <= step_q;
      copies_q <= copy_q;
      moves_q  <= move_q;
    end

    for (genvar lane = 0; lane < StateLanes; lane++) begin : g_lane
      logic [Slices-1:0] bits_q, added;

      if (lane < RateLanes) begin : g_rate
        always_ff @(posedge clk_i) added <= blanks_q ? '0 : block_i[lane][low+:Slices];
      end else begin : g_capacity
        assign added = '0;
      end

      always_ff @(posedge clk_i) begin
        if (zeroes_q) bits_q <= '0;
        else if (steps_q) bits_q <= after_round[lane][low+:Slices] ^ added;
      end

      assign state[lane][low+:Slices] = bits_q;
    end

    for (genvar lane = 0; lane < OutputLanes; lane++) begin : g_output
      logic [Slices-1:0] bits_q;

      always_ff @(posedge clk_i) begin
        if (moves_q) bits_q <= copies_q ? state[lane][low+:Slices] : held[lane+1][low+:Slices];
      end

      assign held[lane][low+:Slices] = bits_q;
    end
  end

  assign held[OutputLanes] = '0;
  assign word_o = held[0];

endmodule
