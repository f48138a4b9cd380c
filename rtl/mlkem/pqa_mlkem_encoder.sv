// Compress and ByteEncode (FIPS 203, section 4.2.1): rows to the words of s, t or a ciphertext,
// after 8 cycles.
//
// With F = x * floor(2^35 / q), Compress_d(x) is the top d of F's 35 bits, rounded. That is exact
// for every x below q and every d in use, as the bench checks; with 2^32 it is not. The constant is
// 5 * 2^21 less a number of 18 bits, so one DSP block serves.
//
// Where a frame's halves alternate, two words are in the making. Those of the second half go ahead
// of the cursor, which jumps over them with the last.
module pqa_mlkem_encoder
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
(
    input logic clk_i,
    input logic halt_i,

    input logic      valid_i,
    input row_t      row_i,
    input position_t cycle_i,
    input quad_t     quad_i,

    output word_write_t word_o,
    output logic        is_s_o,
    output logic        is_hashed_o,
    output cursor_t     cursor_o,     // of t or the ciphertext, until it is whole
    output report_t     report_o
);

  localparam logic [17:0] Shortfall = 18'((64'd5 << 21) - (64'd1 << 35) / 64'(Q));
  localparam int unsigned Stages = 7;

  typedef struct packed {
    logic     valid;
    logic     in_order;
    logic     second_half;
    logic     frame_ends;
    logic     string_ends;
    logic     is_s;
    logic     is_hashed;
    context_t owner;
    format_e  format;
  } marks_t;

  marks_t marks_q[1:Stages], last;
  format_e format;
  logic whole, unused;

  assign whole  = stays_transformed(row_i.kind);
  assign unused = ^{row_i.index, last};

  always_comb begin
    if (whole) format = Bits12;
    else if (row_i.kind == RowV) format = v_format(row_i.last_column);
    else format = u_format(row_i.last_column);
  end

  always_ff @(posedge clk_i) begin
    marks_q[1] <= '{
        valid: valid_i,
        in_order: whole,
        second_half: cycle_i[0] && !whole,
        frame_ends: cycle_i == '1,
        string_ends: valid_i && cycle_i == '1 && row_i.is_last && row_i.kind != RowU,
        is_s: row_i.kind == RowS,
        is_hashed: row_i.kind == RowT && !row_i.keeps,
        owner: row_i.owner,
        format: format
    };
    for (int stage = 2; stage <= Stages; stage++) marks_q[stage] <= marks_q[stage-1];
  end

  // Stages 1 to 3: each result is at the top of its 12 bits.
  quad_t compressed_q;
  coefficient_t half;

  always_comb begin
    unique case (marks_q[1].format)
      Bits4:   half = 12'h080;
      Bits5:   half = 12'h040;
      Bits10:  half = 12'h002;
      Bits11:  half = 12'h001;
      default: half = '0;
    endcase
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
      scaled_q <= {quad_i[i], 2'b0} + (whole ? '0 : 14'(quad_i[i]));
      biased_q <= scaled_q + {half, 2'b0};
      // The complement is the negative, rounded down. It is -1 for x = 0, which the rounding
      // absorbs.
      correction_q <= marks_q[1].in_order ? '0 : ~14'(excess);
      compressed_q[i] <= 12'((biased_q + correction_q) >> 2);
    end
  end

  // Stage 4 joins the quad's bits. Stages 5 and 6 rotate them to the nibble at which the word has
  // room.
  logic [47:0] joined, joined_q;
  word_t coarse_q, rotated_q;
  logic [3:0] nibbles_q, offset_q, late_offset_q;
  logic [4:0] reach;
  logic [15:0] in_word_q;

  always_comb begin
    joined = '0;
    for (int i = 0; i < 4; i++) begin
      unique case (marks_q[3].format)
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

  logic [Stages:5] full_q;
  logic [4:0] ahead_q[6:Stages];

  assign reach = 5'(offset_q) + 5'(nibbles_q);

  always_ff @(posedge clk_i) begin
    joined_q  <= marks_q[3].valid ? joined : '0;
    nibbles_q <= bits_of(marks_q[3].format);

    if (!marks_q[4].valid) offset_q <= '0;
    else if (marks_q[4].second_half || marks_q[4].in_order) offset_q <= reach[3:0];
    coarse_q <= rotated(word_t'(joined_q), offset_q[3:2], 16);
    late_offset_q <= offset_q;
    full_q <= {full_q[Stages-1:5], marks_q[4].valid && reach[4]};

    rotated_q <= rotated(coarse_q, late_offset_q[1:0], 4);
    in_word_q <= 16'hffff << late_offset_q;
    ahead_q[6] <= marks_q[5].second_half ? {bits_of(marks_q[5].format), 1'b0} - 1'b1 : '0;
    ahead_q[7] <= ahead_q[6];
  end

  // Stage 7: the nibbles that wrapped around begin the next word, of the same half.
  word_t fits, partial, partial_q, other_half_q, word_q;

  always_comb for (int n = 0; n < 16; n++) fits[4*n+:4] = {4{in_word_q[n]}};

  assign partial = marks_q[6].in_order ? partial_q : other_half_q;

  always_ff @(posedge clk_i) begin
    word_q <= partial | (rotated_q & fits);
    partial_q <= full_q[6] ? rotated_q & ~fits : partial | rotated_q;
    other_half_q <= partial_q;
    if (!marks_q[6].valid) partial_q <= '0;
    if (marks_q[6].in_order) other_half_q <= '0;
  end

  // Stage 8: the word's place.
  word_count_t next_q, place;

  assign last  = marks_q[Stages];
  assign place = next_q + word_count_t'(ahead_q[Stages]);

  always_ff @(posedge clk_i) begin
    word_o <= '{valid: full_q[Stages], owner: last.owner, address: place, data: word_q};
    is_s_o <= last.is_s;
    is_hashed_o <= last.is_hashed;

    if (full_q[Stages] && (!last.second_half || last.frame_ends)) next_q <= place + 1'b1;
    if (last.string_ends || halt_i) next_q <= '0;
    if (word_o.valid) cursor_o <= '{owner: word_o.owner, words: is_s_o ? '0 : next_q};
    if (halt_i) cursor_o <= '0;

    report_o <= '0;
    report_o.owner <= last.owner;
    report_o.stored.encoded_s <= last.string_ends && last.is_s;
    report_o.stored.encoded <= last.string_ends && !last.is_s;
  end

endmodule
