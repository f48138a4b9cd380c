// Cuts one output field, of at least one byte, into segments and puts a header before each.
//
// A header goes out only once its first word is offered, and takes one cycle. field_i must be right
// two cycles before that word. The outputs are combinational, and feed a slice.
module pqa_shell_framer
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
(
    input logic clk_i,

    input logic   run_i,   // low returns the framer to the start of a field
    input field_t field_i,

    input  logic [63:0] word_data_i,
    input  logic        word_valid_i,
    output logic        word_ready_o,

    output logic [63:0] out_data_o,
    output logic        out_last_o,
    output logic        out_valid_o,
    input  logic        out_ready_i
);

  typedef enum logic [1:0] {
    StFirstHeader,
    StNextHeader,
    StPayload,
    StDone
  } state_e;

  state_e state_d, state_q;

  // The bytes that no header has announced, and, a cycle behind, whether one segment holds them.
  size_t unannounced_q;
  logic fits_q;
  // The segment being written.
  logic [15:0] left_q;
  logic final_word_q, final_segment_q;

  header_t header;
  logic in_payload, out_fire;

  assign header = '{
          kind: field_i.kind,
          end_of_type: fits_q,
          last_segment: fits_q,
          reserved: '0,
          length: fits_q ? unannounced_q[15:0] : 16'(SegmentBytes)
      };

  assign in_payload = state_q == StPayload;
  assign word_ready_o = in_payload && out_ready_i;
  assign out_data_o = in_payload ? word_data_i : header;
  assign out_last_o = in_payload && final_word_q && final_segment_q;
  assign out_valid_o = word_valid_i && state_q != StDone;
  assign out_fire = out_valid_o && out_ready_i;

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StFirstHeader, StNextHeader: if (out_fire) state_d = StPayload;
      StPayload: if (out_fire && final_word_q) state_d = final_segment_q ? StDone : StNextHeader;
      default: ;
    endcase
    if (!run_i) state_d = field_i.present ? StFirstHeader : StDone;
  end

  // The subtraction waits for the cycle after a header, which keeps the handshake off its enable.
  logic announced_q;

  always_ff @(posedge clk_i) begin
    state_q <= state_d;
    announced_q <= out_fire && !in_payload;

    if (!run_i || state_q == StFirstHeader) unannounced_q <= field_i.bytes;
    else if (announced_q) unannounced_q <= unannounced_q - size_t'(SegmentBytes);
    fits_q <= unannounced_q <= size_t'(SegmentBytes);

    if (!in_payload) begin
      left_q <= header.length;
      final_word_q <= fits_q && unannounced_q[15:0] <= 8;
      final_segment_q <= fits_q;
    end else if (out_fire) begin
      left_q <= left_q - 16'd8;
      final_word_q <= left_q <= 16;
    end
  end

endmodule
