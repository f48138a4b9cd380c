// Checks the segments of an input packet against its fields, and passes on their payload.
//
// A header takes one cycle and a word takes one. Each header is checked before its payload moves,
// so the core never gets more bytes than its field has. Padding is forced to zero. While run_i is
// low the deframer holds no data and follows its fields, which must be right a cycle before it rises.
module pqa_shell_deframer
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input logic   run_i,
    input field_t first_i,
    input field_t second_i,
    input field_t third_i,

    input  logic [63:0] word_data_i,
    input  logic        word_last_i,
    input  logic        word_valid_i,
    output logic        word_ready_o,

    output field_word_t field_o,
    output logic        field_valid_o,
    input  logic        field_ready_i,

    output logic   verified_o,  // the packet has ended, and was well formed
    output cause_e fault_o      // or why it was not
);

  typedef enum logic [1:0] {
    StHeader,
    StPayload,
    StEmptyEnd,  // a field that ends in an empty segment gets an empty last word
    StDone
  } state_e;

  state_e state_d, state_q;

  // The field being read, whose `bytes` counts those that no header has yet announced.
  logic [3:0] kind_q;
  size_t unannounced_q;
  logic is_message_q, first_field_q, final_field_q;
  // The segment being read.
  logic [15:0] left_q;
  logic final_word_q, ends_field_q;
  logic bad_type_q, bad_flags_q, bad_length_q, sound;

  header_t header;
  // verilator lint_off UNUSEDSIGNAL
  field_t next_field;
  // verilator lint_on UNUSEDSIGNAL
  logic room, header_fire, emit, emit_fire, field_ends, packet_ends, fits, bad_header_length;

  assign header = word_data_i;
  assign next_field = first_field_q || !third_i.present ? second_i : third_i;
  assign sound = !(bad_type_q || bad_flags_q || bad_length_q);
  assign word_ready_o = run_i && (state_q == StHeader || (state_q == StPayload && room));
  assign header_fire = state_q == StHeader && word_valid_i && sound;
  assign emit = sound && (state_q == StEmptyEnd || (state_q == StPayload && word_valid_i));
  assign emit_fire = emit && room;
  assign field_ends = final_word_q && ends_field_q;
  assign packet_ends = field_ends && final_field_q;

  assign fits = header.end_of_type ? size_t'(header.length) == unannounced_q
                                   : size_t'(header.length) <= unannounced_q;
  assign bad_header_length = !(is_message_q || fits) ||
      (!header.end_of_type && header.length[2:0] != 0) ||
      header.last_segment != (header.end_of_type && final_field_q) ||
      word_last_i != (header.last_segment && header.length == 0);

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      StHeader: begin
        if (header_fire && header.length != 0) state_d = StPayload;
        else if (header_fire && header.end_of_type) state_d = StEmptyEnd;
      end
      StPayload, StEmptyEnd: begin
        if (emit_fire && final_word_q) state_d = packet_ends ? StDone : StHeader;
      end
      default: ;
    endcase
    if (!run_i) state_d = first_i.present ? StHeader : StDone;
  end

  always_ff @(posedge clk_i) begin
    state_q <= state_d;

    if (!run_i) begin
      kind_q <= first_i.kind;
      unannounced_q <= first_i.bytes;
      is_message_q <= first_i.kind == SegmentMessage;
      first_field_q <= 1'b1;
      final_field_q <= !second_i.present;
    end else if (header_fire) begin
      unannounced_q <= unannounced_q - size_t'(header.length);
    end else if (emit_fire && field_ends) begin
      kind_q <= next_field.kind;
      unannounced_q <= next_field.bytes;
      is_message_q <= next_field.kind == SegmentMessage;
      first_field_q <= 1'b0;
      final_field_q <= !(first_field_q && third_i.present);
    end

    if (!run_i) begin
      {left_q, final_word_q, ends_field_q} <= '0;
      {bad_type_q, bad_flags_q, bad_length_q} <= '0;
    end else if (header_fire) begin
      left_q <= header.length;
      final_word_q <= header.length <= 8;
      ends_field_q <= header.end_of_type;
      bad_type_q <= header.kind != kind_q;
      bad_flags_q <= header.reserved != '0;
      bad_length_q <= bad_header_length;
    end else if (emit_fire) begin
      left_q <= left_q - 16'd8;
      final_word_q <= left_q <= 16;
      bad_length_q <= state_q == StPayload && word_last_i != packet_ends;
    end
  end

  assign verified_o = state_q == StDone && sound;

  always_comb begin
    if (bad_type_q) fault_o = CauseBadType;
    else if (bad_flags_q) fault_o = CauseBadFlags;
    else if (bad_length_q) fault_o = CauseBadLength;
    else fault_o = CauseNone;
  end

  field_word_t word;
  logic unused_room_next;

  always_comb begin
    word.count = final_word_q ? left_q[3:0] : 4'd8;
    word.last = field_ends;
    word.is_message = is_message_q;
    for (int i = 0; i < 8; i++) word.data[8*i+:8] = 4'(i) < word.count ? word_data_i[8*i+:8] : '0;
  end

  pqa_slice #(
      .Width($bits(field_word_t))
  ) u_out (
      .clk_i,
      .rst_i,
      .clear_i(!run_i),
      .in_data_i(word),
      .in_valid_i(emit),
      .in_ready_o(room),
      .in_ready_next_o(unused_room_next),
      .out_data_o(field_o),
      .out_valid_o(field_valid_o),
      .out_ready_i(field_ready_i)
  );

endmodule
