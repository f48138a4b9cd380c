// Reads packed polynomials from the log, and cuts them into frames of four fields a cycle.
//
// A frame cannot stall, so it begins only when all its words are there. Each cycle reads the word in
// which its quad ends. If the quad began in the word before, that was read two cycles ago, for the
// same half of the polynomial.
module pqa_mlkem_unpacker
  import pqa_mlkem_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  logic       start_i,
    input  address_t   address_i,
    input  logic [3:0] polynomials_i,
    input  format_e    format_i,
    input  target_e    target_i,
    output logic       queued_o,       // the last frame has not begun
    output logic       busy_o,

    input  address_t filled_i,
    output address_t read_address_o,
    input  word_t    read_data_i,

    // A coefficient's bits are at the top of its field. Those of noise are in bits 2:0 and 5:3.
    output logic    valid_o,
    output format_e format_o,
    output target_e target_o,
    output column_t column_o,
    output quad_t   fields_o
);

  typedef struct packed {
    logic       valid;
    format_e    format;
    target_e    target;
    column_t    column;
    logic [3:0] offset;  // the nibble at which the quad begins
  } marks_t;

  localparam int unsigned Arrival = 1 + LogLatency;
  localparam int unsigned Stages = Arrival + 4;

  // The order.
  address_t next_q, after_q;
  logic [3:0] left_q, next_nibbles_q;
  format_e format_q;
  target_e target_q;
  column_t column_q;
  logic settled_q, present_q, begins;

  // The frame.
  marks_t frame_q, marks_q[1:Stages];
  address_t low_half_q, high_half_q;
  position_t cycle_q;
  logic [8:0] last_nibble_q;
  logic [3:0] nibbles_q;
  logic free_q, in_flight;

  assign begins = present_q && free_q;

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      {queued_o, next_q, left_q, column_q} <= {1'b1, address_i, polynomials_i, column_t'(0)};
      {format_q, target_q, next_nibbles_q} <= {format_i, target_i, bits_of(format_i)};
    end else if (begins) begin
      {queued_o, next_q, left_q, column_q} <= {left_q != 1, after_q, left_q - 1'b1, column_q + 1'b1};
    end
    after_q   <= next_q + address_t'({next_nibbles_q, 2'b0});
    settled_q <= queued_o && !begins;
    present_q <= settled_q && !begins && after_q <= filled_i;

    cycle_q   <= frame_q.valid ? cycle_q + 1'b1 : '0;
    if (free_q) begin
      free_q <= !begins;
      frame_q <= '{valid: begins, format: format_q, target: target_q, column: column_q, offset: '0};
      {nibbles_q, last_nibble_q} <= {next_nibbles_q, 5'b0, next_nibbles_q - 1'b1};
      {low_half_q, high_half_q} <= {next_q, next_q + address_t'({next_nibbles_q, 1'b0})};
    end else begin
      free_q <= cycle_q == 6'd62;
      if (cycle_q[0]) begin
        frame_q.offset <= frame_q.offset + nibbles_q;
        last_nibble_q  <= last_nibble_q + 9'(nibbles_q);
      end
    end

    if (!frame_q.valid) read_address_o <= '0;
    else read_address_o <= (cycle_q[0] ? high_half_q : low_half_q) + address_t'(last_nibble_q[8:4]);

    marks_q[1] <= frame_q;
    for (int stage = 2; stage <= Stages; stage++) marks_q[stage] <= marks_q[stage-1];
    busy_o <= start_i || queued_o || in_flight;

    if (clear_i) begin
      {queued_o, next_q, left_q, column_q, next_nibbles_q, settled_q, present_q} <= '0;
      {format_q, target_q, free_q, frame_q.valid} <= {Bits1, ToTransform, 2'b10};
    end
  end

  // A frame is longer than the pipeline, so its two ends show all of it.
  assign in_flight = frame_q.valid || valid_o;

  function automatic word_t rotated(word_t word, logic [1:0] steps, int unsigned bits);
    word_t result = word;
    for (int unsigned n = 1; n < 4; n++) begin
      if (steps == 2'(n)) result = (word >> (n * bits)) | (word << (64 - n * bits));
    end
    return result;
  endfunction

  word_t earlier_q[2], merged_q, coarse_q;
  logic [47:0] bits_q;
  logic [15:0] from_earlier_q;
  logic [3:0] next_offset;
  quad_t fields;

  assign next_offset = marks_q[Arrival-1].offset;

  always_comb begin
    fields = '0;
    for (int i = 0; i < 4; i++) begin
      unique case (marks_q[Stages-1].format)
        Bits1:   fields[i][11] = bits_q[i];
        Bits4:   fields[i][11-:4] = bits_q[4*i+:4];
        Bits5:   fields[i][11-:5] = bits_q[5*i+:5];
        Bits10:  fields[i][11-:10] = bits_q[10*i+:10];
        Bits11:  fields[i][11-:11] = bits_q[11*i+:11];
        Bits12:  fields[i] = bits_q[12*i+:12];
        Eta2:    {fields[i][4:3], fields[i][1:0]} = bits_q[4*i+:4];
        default: fields[i][5:0] = bits_q[6*i+:6];
      endcase
    end
  end

  always_ff @(posedge clk_i) begin
    from_earlier_q <= next_offset == '0 ? '0 : 16'hffff << next_offset;
    {earlier_q[1], earlier_q[0]} <= {earlier_q[0], read_data_i};
    for (int n = 0; n < 16; n++) begin
      merged_q[4*n+:4] <= from_earlier_q[n] ? earlier_q[1][4*n+:4] : read_data_i[4*n+:4];
    end
    coarse_q <= rotated(merged_q, marks_q[Arrival+1].offset[3:2], 16);
    bits_q   <= 48'(rotated(coarse_q, marks_q[Arrival+2].offset[1:0], 4));
    fields_o <= fields;
  end

  assign valid_o  = marks_q[Stages].valid;
  assign format_o = marks_q[Stages].format;
  assign target_o = marks_q[Stages].target;
  assign column_o = marks_q[Stages].column;

endmodule
