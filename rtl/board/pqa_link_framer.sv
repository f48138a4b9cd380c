// Sends a reply: the header, the body from its buffer, and the checksum.
//
// Each byte is read once, for the line and the checksum alike, so flags of the header may change
// at any time. Only `words` must hold.
module pqa_link_framer
  import pqa_link_pkg::*;
  import pqa_board_pkg::*;
(
    input  logic   clk_i,
    input  logic   run_i,
    output logic   done_o,   // from the end of the last stop bit until run_i falls
    input  reply_t reply_i,

    output address_t   address_o,
    input  logic [7:0] body_i,     // two cycles later

    output logic [7:0] data_o,
    output logic       valid_o,
    input  logic       ready_i   // low for at least 3 cycles after each byte
);

  typedef enum logic [1:0] {
    StHeader,
    StBody,
    StTrailer,
    StDone
  } state_e;

  state_e state_d, state_q;
  logic [7:0][7:0] header;
  logic [7:0] check, next_byte;
  logic [2:0] byte_q;
  count_t word_q;
  logic out_fire, final_word_q;

  assign header = reply_i;
  assign out_fire = valid_o && ready_i;
  assign address_o = address_t'({word_q, byte_q});
  assign done_o = state_q == StDone && ready_i;

  always_comb begin
    state_d   = state_q;
    next_byte = check;
    unique case (state_q)
      StHeader, StBody: begin
        next_byte = state_q == StHeader ? header[byte_q] : body_i;
        if (out_fire && byte_q == '1) state_d = final_word_q ? StTrailer : StBody;
      end
      StTrailer: if (out_fire && byte_q == 3'(LinkCrcBytes - 1)) state_d = StDone;
      StDone: state_d = StDone;
    endcase
    if (!run_i) state_d = StHeader;
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    // A byte is fetched only once the line is free, by when body_i has caught up with the address.
    valid_o <= run_i && state_q != StDone && ready_i && !valid_o;
    data_o <= run_i ? next_byte : '0;
    final_word_q <= word_q + 1'b1 == reply_i.words;
    // The header is word -1 of the body.
    if (!run_i) {word_q, byte_q} <= {count_t'('1), 3'd0};
    else if (out_fire) {word_q, byte_q} <= {word_q, byte_q} + 1'b1;
  end

  pqa_link_crc u_crc (
      .clk_i,
      .clear_i(!run_i),
      .step_i(out_fire),
      .trailer_i(state_q == StTrailer),
      .data_i(data_o),
      .check_o(check)
  );

endmodule
