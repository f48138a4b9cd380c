// Compress and ByteEncode (FIPS 203, section 4.2.1): frames to words of the log, after 7 cycles.
//
// With F = x * floor(2^35 / q), Compress_d(x) is the top d of F's 35 bits, rounded. That is exact for
// every x below q and every d in use, as the bench checks; with 2^32 it is not. The constant is
// 5 * 2^21 less a number of 18 bits, so one DSP block serves.
//
// A frame's halves alternate, so two words are in the making. Those of the second half go ahead of
// the log's cursor, which jumps over them with the last.
module pqa_mlkem_encoder
  import pqa_mlkem_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  logic       start_i,
    input  logic [3:0] frames_i,
    input  format_e    format_i,
    input  format_e    final_format_i,
    output logic       busy_o,

    input logic  valid_i,
    input quad_t quad_i,   // zero without valid_i

    output log_write_t word_o
);

  localparam logic [17:0] Shortfall = 18'((64'd5 << 21) - (64'd1 << 35) / 64'(Q));

  typedef struct packed {
    logic    valid;
    logic    second_half;
    logic    frame_ends;
    logic    order_ends;
    format_e format;
  } marks_t;

  marks_t marks_q[1:5];
  format_e format_q, final_format_q;
  position_t cycle_q;
  logic [3:0] left_q;
  logic whole_q, frame_ends;

  assign frame_ends = cycle_q == '1;

  always_ff @(posedge clk_i) begin
    cycle_q <= valid_i ? cycle_q + 1'b1 : '0;
    if (start_i) {left_q, format_q, final_format_q} <= {frames_i, format_i, final_format_i};
    else if (frame_ends) left_q <= left_q - 1'b1;
    whole_q <= format_q == Bits12;

    marks_q[1] <= '{
        valid: valid_i,
        second_half: cycle_q[0],
        frame_ends: frame_ends,
        order_ends: frame_ends && left_q == 1,
        format: left_q == 1 ? final_format_q : format_q
    };
    for (int stage = 2; stage <= 5; stage++) marks_q[stage] <= marks_q[stage-1];
    if (clear_i) {left_q, format_q, final_format_q} <= {4'd0, Bits1, Bits1};
  end

  // Stages 1 to 3: each result is at the top of its 12 bits.
  quad_t compressed_q;
  coefficient_t half;

  always_comb begin
    unique case (marks_q[1].format)
      Bits1:   half = 12'h400;
      Bits4:   half = 12'h080;
      Bits5:   half = 12'h040;
      Bits10:  half = 12'h002;
      Bits11:  half = 12'h001;
      default: half = '0;
    endcase
    if (!marks_q[1].valid) half = '0;
  end

  for (genvar i = 0; i < 4; i++) begin : g_coefficient
    logic [13:0] scaled_q, biased_q, correction_q;
    logic [8:0] excess;
    logic [20:0] unused_fraction;
    logic [5:0] unused_high;

    pqa_dsp u_dsp (
        .clk_i,
        .a_i      (18'(quad_i[i])),
        .b_i      (Shortfall),
        .product_o({unused_high, excess, unused_fraction})
    );

    always_ff @(posedge clk_i) begin
      scaled_q <= {quad_i[i], 2'b0} + (whole_q ? '0 : 14'(quad_i[i]));
      biased_q <= scaled_q + {half, 2'b0};
      // The complement is the negative, rounded down. It is -1 for x = 0, which the rounding absorbs.
      correction_q <= whole_q || !marks_q[1].valid ? '0 : ~14'(excess);
      compressed_q[i] <= 12'((biased_q + correction_q) >> 2);
    end
  end

  // Stage 4 joins the quad's bits. Stages 5 and 6 rotate them to the nibble at which the word has room.
  logic [47:0] joined, joined_q;
  word_t coarse_q, rotated_q;
  logic [3:0] nibbles_q, offset_q, late_offset_q;
  logic [4:0] reach;
  logic [15:0] in_word_q;

  always_comb begin
    joined = '0;
    for (int i = 0; i < 4; i++) begin
      unique case (marks_q[3].format)
        Bits1:   joined[i] = compressed_q[i][11];
        Bits4:   joined[4*i+:4] = compressed_q[i][11-:4];
        Bits5:   joined[5*i+:5] = compressed_q[i][11-:5];
        Bits10:  joined[10*i+:10] = compressed_q[i][11-:10];
        Bits11:  joined[11*i+:11] = compressed_q[i][11-:11];
        default: joined[12*i+:12] = compressed_q[i];
      endcase
    end
  end

  function automatic word_t rotated(word_t word, logic [1:0] steps, int unsigned bits);
    word_t result = word;
    for (int unsigned n = 1; n < 4; n++) begin
      if (steps == 2'(n)) result = (word << (n * bits)) | (word >> (64 - n * bits));
    end
    return result;
  endfunction

  logic [6:5] full_q;
  logic [4:0] ahead_q;
  logic advances_q, ends_q;

  assign reach = 5'(offset_q) + 5'(nibbles_q);

  always_ff @(posedge clk_i) begin
    joined_q  <= joined;
    nibbles_q <= bits_of(marks_q[3].format);

    if (!marks_q[4].valid) offset_q <= '0;
    else if (marks_q[4].second_half) offset_q <= reach[3:0];
    coarse_q <= rotated(word_t'(joined_q), offset_q[3:2], 16);
    late_offset_q <= offset_q;
    full_q <= {full_q[5], marks_q[4].valid && reach[4]};

    rotated_q <= rotated(coarse_q, late_offset_q[1:0], 4);
    in_word_q <= 16'hffff << late_offset_q;
    ahead_q <= marks_q[5].second_half ? {bits_of(marks_q[5].format), 1'b0} - 1'b1 : '0;
    advances_q <= !marks_q[5].second_half || marks_q[5].frame_ends;
    ends_q <= marks_q[5].order_ends;
  end

  // Stage 7: the nibbles that wrapped around begin the same half's next word.
  word_t fits, partial_q[2];

  always_comb for (int n = 0; n < 16; n++) fits[4*n+:4] = {4{in_word_q[n]}};

  always_ff @(posedge clk_i) begin
    word_o <= full_q[6] ? {1'b1, advances_q, ahead_q, partial_q[1] | (rotated_q & fits)} : '0;
    partial_q[0] <= full_q[6] ? rotated_q & ~fits : partial_q[1] | rotated_q;
    partial_q[1] <= partial_q[0];

    if (start_i) busy_o <= 1'b1;
    else if (ends_q && full_q[6]) busy_o <= 1'b0;
    if (clear_i) {partial_q[0], partial_q[1], busy_o} <= '0;
  end

endmodule
