// Finds requests among the bytes from the host, and checks them.
//
// It passes over all but a sync byte, then reads as much as the header announces. No byte value is
// special inside a frame, so the time taken says nothing of the data. A frame that lost bytes is
// completed by those that follow, and fails its checksum. Bytes come at least 2 cycles apart.
module pqa_link_deframer
  import pqa_link_pkg::*;
  import pqa_board_pkg::*;
(
    input logic clk_i,
    input logic listen_i,  // while this is low, bytes are lost and request_o holds

    input logic [7:0] data_i,
    input logic       valid_i,

    output request_t request_o,
    output logic     push_o,     // data_i is a byte of the body
    output logic     ended_o,    // from the frame's end until listen_i falls
    output logic     intact_o    // with ended_o: the frame may be believed
);

  typedef enum logic [2:0] {
    StHunt,
    StHeader,
    StBetween,  // two words, or a word and the trailer
    StBody,
    StTrailer,
    StEnded
  } state_e;

  state_e state_d, state_q;
  logic [7:0][7:0] header_q;
  logic [7:0] check;
  logic [2:0] byte_q;
  count_t words_q;
  logic in_fire, word_ends, too_long;

  assign request_o = header_q;
  assign in_fire = listen_i && valid_i && state_q != StEnded &&
                   (state_q != StHunt || data_i == 8'(LinkRequestSync));
  assign word_ends = in_fire && byte_q == '1;
  assign too_long = request_o.words > count_t'(LinkMostWords);
  assign push_o = listen_i && valid_i && state_q == StBody;
  assign ended_o = state_q == StEnded;

  always_comb begin
    state_d = state_q;
    case (state_q)
      StHunt: if (in_fire) state_d = StHeader;
      StHeader, StBody: if (word_ends) state_d = StBetween;
      StBetween: state_d = too_long ? StEnded : words_q == request_o.words ? StTrailer : StBody;
      StTrailer: if (in_fire && byte_q == 3'(LinkCrcBytes - 1)) state_d = StEnded;
      default: state_d = StEnded;
    endcase
    if (!listen_i) state_d = StHunt;
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    if (in_fire && state_q inside {StHunt, StHeader}) header_q[byte_q] <= data_i;
    if (!listen_i) begin
      byte_q   <= '0;
      words_q  <= '0;
      intact_o <= 1'b1;
    end else begin
      if (in_fire) byte_q <= byte_q + 1'b1;
      if (state_q == StBetween) words_q <= words_q + 1'b1;
      if (state_q == StBetween && too_long) intact_o <= 1'b0;
      if (state_q == StTrailer && valid_i && data_i != check) intact_o <= 1'b0;
    end
  end

  pqa_link_crc u_crc (
      .clk_i,
      .clear_i(!listen_i),
      .step_i(in_fire),
      .trailer_i(state_q == StTrailer),
      .data_i,
      .check_o(check)
  );

endmodule
