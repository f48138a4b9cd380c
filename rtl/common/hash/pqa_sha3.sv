// SHA3-256, SHA3-512, SHAKE128 and SHAKE256 (FIPS 202), with the padding. docs/develop/keccak.md is
// the manual.
//
// A word is absorbed in one cycle and a permutation takes 24. A block of output is copied aside, and
// leaves while the next block, or the next message, is worked on. Timing depends only on the
// function and the lengths. The last block of output stays in the copy until clear_i.
module pqa_sha3
  import pqa_keccak_pkg::*;
#(
    parameter int unsigned TagWidth = 1,
    parameter int unsigned LengthWidth = 8
) (
    input logic clk_i,
    input logic rst_i,
    input logic clear_i,  // drops all work; four cycles later no trace of it is left

    // Every word but the last has 8 bytes. The last has count_i, and zeros above them.
    input  keccak_lane_t   data_i,
    input  logic [2:0]     count_i,
    input  logic           last_i,
    input  sha3_function_e function_i,  // with every word
    input  logic           valid_i,
    output logic           ready_o,

    // With the last word.
    input logic [LengthWidth-1:0] length_i,  // words of output, at least 1
    input logic                   paced_i,   // rest after every third word: 48 bits a cycle
    input logic [   TagWidth-1:0] tag_i,     // comes back with the output

    // No word is valid three cycles after one with hold_i. digest_o is zero unless it is valid.
    input  logic                hold_i,
    output keccak_lane_t        digest_o,
    output logic                digest_last_o,
    output logic [TagWidth-1:0] digest_tag_o,
    output logic                digest_valid_o
);

  if (LengthWidth < 5) begin : g_too_short
    $error("LengthWidth must be at least 5, to count the words of a block");
  end

  typedef enum logic [1:0] {
    StAbsorb,
    StClose,    // the padding's final bit
    StPermute,
    StSqueeze   // wait until the copy is free
  } state_e;

  state_e state_d, state_q;
  logic drop, dropped_q, in_fire, block_ends, squeezing_q, more_q, draining_q, copies, round;
  logic [4:0] round_q, rate_q, take_q;
  logic [LengthWidth-1:0] length_q;
  logic [TagWidth-1:0] tag_q;
  logic paced_q;
  lane_set_t lane_q, final_lane_q;

  function automatic lane_set_t final_lane(sha3_function_e hash);
    unique case (hash)
      Sha3With512: return lane_set_t'(1) << (rate_in_lanes(Sha3With512) - 1);
      Shake128: return lane_set_t'(1) << (rate_in_lanes(Shake128) - 1);
      default: return lane_set_t'(1) << (rate_in_lanes(Shake256) - 1);
    endcase
  endfunction

  assign drop = rst_i || clear_i;
  assign in_fire = valid_i && ready_o;
  assign block_ends = (lane_q & final_lane(function_i)) != '0;
  assign copies = state_q == StSqueeze && !draining_q;
  // The next block's first round shares a cycle with the copy.
  assign round = state_q == StPermute || (copies && more_q);

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StAbsorb: begin
        if (valid_i && last_i) state_d = StClose;
        else if (valid_i && block_ends) state_d = StPermute;
      end
      StClose:   state_d = StPermute;
      StPermute: if (round_q == 5'(KeccakRounds - 1)) state_d = squeezing_q ? StSqueeze : StAbsorb;
      default:   if (copies) state_d = more_q ? StPermute : StAbsorb;
    endcase
    if (drop) state_d = StAbsorb;
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    ready_o <= state_d == StAbsorb;
    dropped_q <= drop;
    round_q <= round && round_q != 5'(KeccakRounds - 1) ? round_q + 1'b1 : '0;

    if (!ready_o) lane_q <= lane_set_t'(1);
    else if (valid_i) lane_q <= lane_q << 1;

    if (ready_o) begin
      {squeezing_q, length_q, paced_q, tag_q} <= {last_i, length_i, paced_i, tag_i};
      {rate_q, final_lane_q} <= {rate_in_lanes(function_i), final_lane(function_i)};
    end else if (copies) begin
      length_q <= length_q - LengthWidth'(rate_q);
    end
    // These two have a whole permutation in which to settle.
    more_q <= length_q > LengthWidth'(rate_q);
    take_q <= more_q ? rate_q : 5'(length_q);

    if (drop) {round_q, lane_q} <= {5'd0, lane_set_t'(1)};
  end

  // The word to absorb: the domain's bits and the padding's first follow the message's last byte.
  keccak_lane_t padding, word;
  lane_set_t absorb;

  assign padding = (function_i inside {Shake128, Shake256} ? 64'h1f : 64'h06) << {count_i, 3'b0};
  assign word = ready_o ? data_i | (last_i ? padding : '0) : {1'b1, 63'b0};
  assign absorb = (in_fire ? lane_q : '0) | (state_q == StClose ? final_lane_q : '0);

  // The copy leaves a lane at a time.
  typedef struct packed {
    logic                valid;
    logic                last;
    logic [TagWidth-1:0] tag;
  } marks_t;

  marks_t marks_q, later_marks_q;
  lane_set_t read_lane_q;
  logic [4:0] left_q;
  logic [2:0] third_q;
  logic [TagWidth-1:0] copy_tag_q;
  logic copy_paced_q, copy_final_q, resting_q, reads;

  assign reads = draining_q && !resting_q && !hold_i;

  always_ff @(posedge clk_i) begin
    resting_q <= reads && copy_paced_q && third_q[2];
    if (!draining_q) begin
      draining_q <= copies;
      {left_q, read_lane_q, third_q} <= {take_q, lane_set_t'(1), 3'b001};
      {copy_tag_q, copy_paced_q, copy_final_q} <= {tag_q, paced_q, !more_q};
    end else if (reads) begin
      draining_q <= left_q != 1;
      {left_q, read_lane_q, third_q} <= {left_q - 1'b1, read_lane_q << 1, third_q[1:0], third_q[2]};
    end

    marks_q <= '{valid: reads, last: reads && copy_final_q && left_q == 1, tag: copy_tag_q};
    later_marks_q <= marks_q;
    {digest_valid_o, digest_last_o, digest_tag_o} <= later_marks_q;
    if (drop) begin
      {draining_q, marks_q.valid, marks_q.last, later_marks_q.valid, later_marks_q.last} <= '0;
      {digest_valid_o, digest_last_o} <= '0;
    end
  end

  // A drop zeroes the state, and then the copy by copying.
  pqa_keccak u_keccak (
      .clk_i,
      .zero_i       (drop || (copies && !more_q)),
      .round_i      (round),
      .absorb_i     (absorb),
      .round_index_i(round_q),
      .word_i       (word),
      .copy_i       (copies || dropped_q),
      .read_i       (reads ? read_lane_q : '0),
      .word_o       (digest_o)
  );

endmodule
