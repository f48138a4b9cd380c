// Gathers a message's words into a block of SHAKE256, and ends the padding that its last word
// began.
//
// A block is complete two cycles after full_o rises, and is zeroed two cycles after take_i: so an
// order that is decided while full_o is high finds it there.
module pqa_mldsa_hash_buffer
  import pqa_mldsa_pkg::*;
#(
    parameter int unsigned BlockWords = 17
) (
    input logic clk_i,
    input logic halt_i,

    input  word_t word_i,   // zero unless valid
    input  logic  last_i,
    input  logic  valid_i,
    output logic  ready_o,

    output logic                   full_o,
    output logic                   final_o,  // the block ends its message
    input  logic                   take_i,
    output word_t [BlockWords-1:0] block_o
);

  word_t taken_q, entering_q;
  logic [BlockWords-1:0] place_q;  // one-hot
  logic pads_q, closes_q, moves_q, clears_q, takes, steps, fills, has_ended;

  assign takes = valid_i && ready_o;
  assign steps = takes || pads_q;
  assign fills = steps && place_q[BlockWords-1];
  assign has_ended = pads_q || (takes && last_i);

  always_ff @(posedge clk_i) begin
    if (steps) place_q <= {place_q[BlockWords-2:0], place_q[BlockWords-1]};
    if (steps) final_o <= has_ended;
    pads_q <= has_ended && !fills;
    ready_o <= take_i || (ready_o && !has_ended && !fills);
    full_o <= fills || (full_o && !take_i);

    taken_q <= ready_o ? word_i : '0;
    closes_q <= fills && has_ended;
    entering_q <= taken_q | {closes_q, 63'b0};
    moves_q <= steps;
    clears_q <= take_i || halt_i;

    if (halt_i) begin
      place_q <= BlockWords'(1);
      ready_o <= 1'b1;
      {pads_q, full_o, final_o} <= '0;
    end
  end

  // As in pqa_sponge, each run of slices has its own copy of the controls.
  for (genvar low = 0; low < 64; low += 16) begin : g_slices
    logic [BlockWords-1:0][15:0] bits_q;
    logic shifts_q, zeroes_q;

    (* keep *)
    always_ff @(posedge clk_i) {shifts_q, zeroes_q} <= {moves_q, clears_q};

    always_ff @(posedge clk_i) begin
      if (zeroes_q) bits_q <= '0;
      else if (shifts_q) bits_q <= {entering_q[low+:16], bits_q[BlockWords-1:1]};
    end

    for (genvar lane = 0; lane < BlockWords; lane++) begin : g_lane
      assign block_o[lane][low+:16] = bits_q[lane];
    end
  end

endmodule
