// Unpacks a key or a ciphertext: a quad a cycle, and then a private key's positions, one a cycle.
//
// Two quads are 11 bytes, taken as 6 and 5. The last quad of either degree takes one byte fewer,
// which leaves the packing's spare bits in its spare place. Both lists of F end with two positions
// in 3 bytes; the two values that follow them mean nothing.
module pqa_ntru_polynomial_unpacker
  import pqa_ntru_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input logic start_i,
    input set_t set_i,
    input logic is_key_i,
    input logic is_private_i,

    input  logic [63:0] word_i,
    input  logic [ 3:0] word_count_i,
    input  logic        word_last_i,
    input  logic        word_valid_i,
    output logic        word_ready_o,

    output quad_t     quad_o,
    output tag_t      tag_o,
    output position_t position_o,
    output logic      position_valid_o,
    output logic      bad_header_o
);

  localparam int unsigned MostBytes = 6;

  typedef enum logic [1:0] {
    StIdle,
    StHeader,
    StQuads,
    StPositions
  } state_e;

  state_e state_d, state_q, taken_q;
  index_t index_q, taken_index_q, before_last;
  logic [MostBytes-1:0][7:0] bytes;
  logic [4:0] level;
  logic [3:0] count_q;
  logic [2:0] resting_q;
  logic clear, take, last_q, taken_last_q, ended_q, drops_q;

  pqa_ntru_copy u_clear (.clk_i, .data_i(clear_i), .data_o(clear));

  pqa_unpacker #(
      .MaxBytes(MostBytes)
  ) u_unpacker (
      .clk_i,
      .rst_i       (1'b0),
      .clear_i     (drops_q),
      .word_data_i (word_i),
      .word_count_i,
      .word_valid_i,
      .word_ready_o,
      .level_o     (level),
      .take_i      (take),
      .take_count_i(count_q),
      .data_o      (bytes)
  );

  // Waiting for the most that a take can need keeps its count out of this path.
  localparam logic [31:0] Plenty = '1 << MostBytes;

  assign take = state_q != StIdle && !resting_q[0] && (ended_q || Plenty[level]);

  always_comb begin
    if (state_q == StQuads) before_last = last_quad(set_i, 1);
    else before_last = index_t'(set_i ? Weight[1] / 2 - 1 : Weight[0] / 2 - 1);
  end

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StIdle: if (start_i) state_d = is_key_i ? StHeader : StQuads;
      StHeader: if (take) state_d = StQuads;
      StQuads: if (take && last_q) state_d = is_key_i && is_private_i ? StPositions : StIdle;
      StPositions: if (take && last_q) state_d = StIdle;
    endcase
    if (clear) state_d = StIdle;
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    resting_q <= take && state_q == StPositions ? '1 : resting_q >> 1;

    drops_q <= clear || (state_q != StIdle && state_d == StIdle);
    if (drops_q) ended_q <= 1'b0;
    else if (word_valid_i && word_ready_o && word_last_i) ended_q <= 1'b1;

    if (state_q == StIdle || (take && (last_q || state_q == StHeader))) begin
      index_q <= '0;
      last_q  <= 1'b0;
      count_q <= 4'(state_q == StIdle && is_key_i ? HeaderBytes : MostBytes);
    end else if (take) begin
      index_q <= index_q + 1'b1;
      last_q  <= index_q == before_last;
      if (index_q != before_last) count_q <= index_q[0] ? 4'd6 : 4'd5;
      else count_q <= state_q == StPositions ? 4'd3 : index_q[0] ? 4'd5 : 4'd4;
    end

    taken_q <= take ? state_q : StIdle;
    taken_index_q <= index_q;
    taken_last_q <= last_q;
  end

  logic [8*MostBytes-1:0] bits;  // the first highest
  logic [3:0] nibble_q, positions_q;
  quad_t reversed;
  logic good_tag;

  assign bits = {bytes[0], bytes[1], bytes[2], bytes[3], bytes[4], bytes[5]};
  assign reversed = taken_index_q[0] ? {nibble_q, bits[47:8]} : bits[47:4];
  assign good_tag = is_private_i ? bytes[0] inside {TagPrivate, TagList} : bytes[0] == TagPublic;

  always_ff @(posedge clk_i) begin
    if (drops_q) nibble_q <= '0;
    else if (taken_q != StIdle) nibble_q <= bits[3:0];

    if (taken_q != StIdle) quad_o <= {reversed[0], reversed[1], reversed[2], reversed[3]};
    else quad_o <= quad_o >> $bits(position_t);
    tag_o <= '{taken_q == StQuads, taken_q == StQuads && taken_last_q, taken_index_q};
    positions_q <= taken_q == StPositions ? '1 : positions_q >> 1;
    bad_header_o <= taken_q == StHeader && !(good_tag && bytes[4:1] == {Oid[set_i], OidBytes});
  end

  assign position_o = quad_o[0];
  assign position_valid_o = positions_q[0];

  pqa_assert never_takes_more_than_it_has (
      .clk_i,
      .rst_i  (clear),
      .holds_i(!take || level >= 5'(count_q))
  );

endmodule
