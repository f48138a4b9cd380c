// Pads a message for SHA-2 (FIPS 180-4, 5.1) and cuts it into big-endian words.
//
// The input is as for pqa_sha2. After a message's last word, ready_o stays low until restart_i.
// A word leaves one cycle after it enters. beat_q is secret, and is zero whenever it is empty.
module pqa_sha2_pad #(
    parameter int unsigned Width = 32  // 32 for SHA-256, 64 for SHA-384 and SHA-512
) (
    input  logic             clk_i,
    input  logic             rst_i,
    input  logic             restart_i,
    input  logic [63:0]      data_i,
    input  logic [3:0]       count_i,
    input  logic             last_i,
    input  logic             valid_i,
    output logic             ready_o,
    output logic [Width-1:0] word_o,
    output logic             last_o,
    output logic             valid_o,
    input  logic             ready_i
);

  // The padded message is built in beats of 8 bytes, of which a block has 8 or 16. The length
  // field is one or two beats, and for a message below 2^61 bytes only the last is not zero.
  localparam int unsigned PlaceWidth = $clog2(Width / 4);
  localparam logic [PlaceWidth-1:0] BeforeLengthField = PlaceWidth'(Width == 32 ? 6 : 13);
  localparam logic [7:0] Marker = 8'h80;

  typedef enum logic [2:0] {
    StMessage,
    StMarker,      // the last word was full, so the marker takes a beat of its own
    StZeros,
    StLengthHigh,
    StLength,
    StDone
  } state_e;

  state_e state_q, state_d, after_padding;
  logic [63:0] beat_q, beat_d;
  logic [60:0] bytes_q;
  logic [PlaceWidth-1:0] place_q;
  logic valid_d, second_half_q, ends_beat, has_room;

  assign ends_beat = Width == 64 || second_half_q;
  assign has_room = !valid_o || (ready_i && ends_beat);
  assign ready_o = has_room && state_q == StMessage;
  assign after_padding = place_q != BeforeLengthField ? StZeros :
                         Width == 64 ? StLengthHigh : StLength;

  always_comb begin
    state_d = state_q;
    valid_d = 1'b1;
    beat_d  = '0;
    case (state_q)
      StMessage: begin
        valid_d = valid_i;
        for (int unsigned i = 0; i < 8; i++) begin
          if (valid_i) beat_d[56-8*i+:8] = data_i[8*i+:8] | (count_i == 4'(i) ? Marker : '0);
        end
        if (valid_i && last_i) state_d = count_i[3] ? StMarker : after_padding;
      end
      StMarker: begin
        beat_d[63:56] = Marker;
        state_d = after_padding;
      end
      StZeros: state_d = after_padding;
      StLengthHigh: state_d = StLength;
      StLength: begin
        beat_d  = {bytes_q, 3'b000};
        state_d = StDone;
      end
      default: valid_d = 1'b0;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      state_q <= StMessage;
      {beat_q, valid_o, second_half_q, place_q, bytes_q} <= '0;
    end else begin
      if (has_room) begin
        state_q <= state_d;
        beat_q  <= beat_d;
        valid_o <= valid_d;
        if (valid_d) place_q <= place_q + 1'b1;
      end
      if (valid_o && ready_i) second_half_q <= !ends_beat;
      if (valid_i && ready_o) bytes_q <= bytes_q + 61'(count_i);
      if (state_q == StDone) bytes_q <= '0;
      if (restart_i) state_q <= StMessage;
    end
  end

  assign word_o = second_half_q ? beat_q[Width-1:0] : beat_q[63-:Width];
  assign last_o = state_q == StDone && ends_beat;

endmodule
