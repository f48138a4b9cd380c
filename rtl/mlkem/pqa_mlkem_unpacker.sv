// Cuts packed polynomials, of a ciphertext or of the noise's coins, into frames of four fields a
// cycle.
//
// Each cycle reads the word in which its quad ends. If the quad began in the word before, that was
// read two cycles ago, for the same half of the polynomial. A word is erased by its last read.
module pqa_mlkem_unpacker
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
#(
    parameter int unsigned Depth = MaxDepth
) (
    input logic        clk_i,
    input logic        halt_i,
    input sweep_t      sweep_i,
    input word_write_t ciphertext_i,
    input word_write_t noise_i,

    // An order is taken when both are high, and its first word is read two cycles later.
    input  logic          valid_i,
    output logic          free_o,
    input  unpack_order_t order_i,

    // A coefficient's bits are at the top of its field. Those of noise are in bits 2:0 and 5:3.
    output logic         valid_o,
    output format_e      format_o,
    output input_frame_t frame_o,
    output quad_t        fields_o
);

  typedef struct packed {
    logic         valid;
    format_e      format;
    input_frame_t frame;
    logic [3:0]   offset;  // the nibble at which the quad begins
  } marks_t;

  localparam int unsigned Arrival = 1 + ReadLatency;
  localparam int unsigned Stages = Arrival + 4;

  marks_t walk_q, marks_q[1:Stages];
  word_count_t low_half_q, high_half_q, address_q;
  position_t cycle_q;
  logic [8:0] last_nibble_q;
  logic [3:0] nibbles_q, nibbles;
  logic [1:0] reads_q;
  logic erases_q, is_noise;

  assign nibbles  = bits_of(order_i.format);
  assign is_noise = walk_q.frame.kind inside {FrameVector, FrameError};

  always_ff @(posedge clk_i) begin
    cycle_q <= walk_q.valid ? cycle_q + 1'b1 : '0;
    if (free_o) begin
      free_o <= !valid_i;
      walk_q <= '{valid: valid_i, format: order_i.format, frame: order_i.frame, offset: '0};
      nibbles_q <= nibbles;
      last_nibble_q <= 9'(4'(nibbles - 1'b1));
      low_half_q <= order_i.address;
    end else begin
      free_o <= cycle_q == 6'd62;
      if (cycle_q[0]) begin
        walk_q.offset <= walk_q.offset + nibbles_q;
        last_nibble_q <= last_nibble_q + 9'(nibbles_q);
      end
    end
    if (halt_i) begin
      free_o <= 1'b1;
      walk_q.valid <= 1'b0;
    end

    // The second half is first read in a frame's second cycle.
    high_half_q <= low_half_q + word_count_t'({nibbles_q, 1'b0});
    address_q <= (cycle_q[0] ? high_half_q : low_half_q) + word_count_t'(last_nibble_q[8:4]);
    reads_q <= {walk_q.valid && is_noise, walk_q.valid && !is_noise};
    erases_q <= 5'(last_nibble_q[3:0]) + 5'(nibbles_q) >= 5'd16;

    marks_q[1] <= walk_q;
    for (int stage = 2; stage <= Stages; stage++) marks_q[stage] <= marks_q[stage-1];
  end

  word_t [1:0] words;
  word_t word;

  assign word = words[0] | words[1];

  for (genvar i = 0; i < 2; i++) begin : g_string
    pqa_mlkem_string #(
        .Depth(Depth)
    ) u_string (
        .clk_i,
        .sweep_i,
        .write_i  (i == 0 ? ciphertext_i : noise_i),
        .read_i   (reads_q[i]),
        .erase_i  (erases_q),
        .owner_i  (marks_q[1].frame.owner),
        .address_i(address_q),
        .data_o   (words[i])
    );
  end

  function automatic word_t rotated(word_t value, logic [1:0] steps, int unsigned bits);
    word_t result = value;
    for (int unsigned n = 1; n < 4; n++) begin
      if (steps == 2'(n)) result = (value >> (n * bits)) | (value << (64 - n * bits));
    end
    return result;
  endfunction

  word_t earlier_q[2], merged_q, coarse_q;
  logic [43:0] bits_q;
  logic [15:0] from_earlier_q;
  logic [3:0] next_offset;
  quad_t fields;

  assign next_offset = marks_q[Arrival-1].offset;

  always_comb begin
    fields = '0;
    for (int i = 0; i < 4; i++) begin
      unique case (marks_q[Stages-1].format)
        Bits4:   fields[i][11-:4] = bits_q[4*i+:4];
        Bits5:   fields[i][11-:5] = bits_q[5*i+:5];
        Bits10:  fields[i][11-:10] = bits_q[10*i+:10];
        Bits11:  fields[i][11-:11] = bits_q[11*i+:11];
        Eta2:    {fields[i][4:3], fields[i][1:0]} = bits_q[4*i+:4];
        default: fields[i][5:0] = bits_q[6*i+:6];
      endcase
    end
  end

  always_ff @(posedge clk_i) begin
    from_earlier_q <= next_offset == '0 ? '0 : 16'hffff << next_offset;
    earlier_q[0] <= word;
    earlier_q[1] <= earlier_q[0];
    for (int n = 0; n < 16; n++) begin
      merged_q[4*n+:4] <= from_earlier_q[n] ? earlier_q[1][4*n+:4] : word[4*n+:4];
    end
    coarse_q <= rotated(merged_q, marks_q[Arrival+1].offset[3:2], 16);
    bits_q   <= 44'(rotated(coarse_q, marks_q[Arrival+2].offset[1:0], 4));
    fields_o <= marks_q[Stages-1].valid ? fields : '0;
  end

  assign valid_o  = marks_q[Stages].valid;
  assign format_o = marks_q[Stages].format;
  assign frame_o  = marks_q[Stages].frame;

endmodule
