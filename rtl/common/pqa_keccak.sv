// The state of Keccak-f[1600], at a round a cycle, and a copy of its rate that is read out while
// the next permutation runs. Both may be secret.
//
// Every input is registered before it acts, each lane having its own copy of the controls. So the
// orders of one cycle act together in the next, and a lane that is read shows two cycles later.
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

  keccak_lane_t state[StateLanes], after_round[StateLanes], chosen[RateLanes], word_q, word_d;
  round_constant_t constant_q;
  lane_set_t read_q;

  pqa_keccak_round u_round (
      .state_i   (state),
      .constant_i(constant_q),
      .state_o   (after_round)
  );

  for (genvar lane = 0; lane < StateLanes; lane++) begin : g_lane
    keccak_lane_t lane_q;
    logic zero_q, change_q;

    assign state[lane] = lane_q;

    if (lane < RateLanes) begin : g_rate
      keccak_lane_t copied_q;
      logic round_q, copy_q;

      (* keep *)
      always_ff @(posedge clk_i) begin
        {zero_q, round_q, copy_q} <= {zero_i, round_i, copy_i};
        change_q <= round_i || absorb_i[lane];
      end

      always_ff @(posedge clk_i) begin
        if (zero_q) lane_q <= '0;
        else if (change_q) lane_q <= round_q ? after_round[lane] : lane_q ^ word_q;
        if (copy_q) copied_q <= lane_q;
      end

      assign chosen[lane] = copied_q & {64{read_q[lane]}};
    end else begin : g_capacity
      (* keep *)
      always_ff @(posedge clk_i) {zero_q, change_q} <= {zero_i, round_i};

      always_ff @(posedge clk_i) begin
        if (zero_q) lane_q <= '0;
        else if (change_q) lane_q <= after_round[lane];
      end
    end
  end

  always_comb begin
    word_d = '0;
    for (int unsigned lane = 0; lane < RateLanes; lane++) word_d |= chosen[lane];
  end

  always_ff @(posedge clk_i) begin
    constant_q <= Constants[round_index_i];
    word_q <= word_i;
    read_q <= read_i;
    word_o <= word_d;
  end

endmodule
