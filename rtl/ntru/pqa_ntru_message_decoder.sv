// Finds M from Mtrin = m' - mask, as the mask comes, stores it, and checks its form.
//
// flaw_o pulses for a pair (2, 2), a last digit that is not 0, a length that the instruction does
// not allow, and padding that is not zero. None of them changes the timing. The padding is stored
// as zeros whatever it was, so a reader that stops at the message's end leaves nothing behind.
module pqa_ntru_message_decoder
  import pqa_ntru_pkg::*;
(
    input logic clk_i,

    input set_t    set_i,
    input logic    is_kem_i,
    input logic    enable_i,  // low between items
    input item_t   item_i,
    input digits_t mask_i,
    input tag_t    tag_i,
    input digits_t digits_i,  // m' at tag_i.index, ReadLatency later

    output text_write_t       write_o,
    output logic        [7:0] length_o,  // 32 for the KEM, and else 0 in place of one above L
    output logic              flaw_o,
    output logic              finished_o
);

  function automatic logic [2:0] number(digit_t high, digit_t low);
    unique case ({high, low})
      4'b00_00: return 3'd0;
      4'b00_01: return 3'd1;
      4'b00_10: return 3'd2;
      4'b01_00: return 3'd3;
      4'b01_01: return 3'd4;
      4'b01_10: return 3'd5;
      4'b10_00: return 3'd6;
      default:  return 3'd7;
    endcase
  endfunction

  digits_t mask, digits_q;
  logic [1:0] phase;
  logic [5:1] valid_q;
  logic [7:1] last_q;
  logic unused_index;

  assign unused_index = ^tag_i.index[8:2];

  pqa_ntru_delay #(
      .Width ($bits(mask)),
      .Cycles(ReadLatency)
  ) u_mask (.clk_i, .data_i(mask_i), .data_o(mask));

  pqa_ntru_delay #(
      .Width (2),
      .Cycles(5)
  ) u_phase (.clk_i, .data_i(tag_i.index[1:0]), .data_o(phase));

  // Stage 4 has the digits, stage 5 their bits, and stage 6 a byte in three phases of four.
  logic [5:0] bits_q, before_q;
  logic [7:0] byte_q, kept_byte_q;
  logic has_byte_q, is_length, is_padding, is_kept_q, bad_digits_q, bad_padding_q, bad_length_q;
  place_t place_q, kept_place_q;

  assign is_length  = place_q == LengthPlace;
  assign is_padding = place_q.in_message && place_q.offset >= length_o;

  always_ff @(posedge clk_i) begin
    valid_q <= {valid_q[4:1], enable_i && tag_i.valid};
    last_q <= {last_q[6:1], enable_i && tag_i.last};

    for (int i = 0; i < 4; i++) digits_q[i] <= add_digits(digits_i[i], negate(mask[i]));
    if (last_q[3]) digits_q[3] <= '0;

    bits_q <= {number(digits_q[0], digits_q[1]), number(digits_q[2], digits_q[3])};
    bad_digits_q <= (last_q[4] && digits_q[2] != 0) ||
        (valid_q[4] && (digits_q[1:0] == 4'b10_10 || digits_q[3:2] == 4'b10_10));

    if (!enable_i) before_q <= '0;
    else if (valid_q[5]) before_q <= bits_q;
    has_byte_q <= valid_q[5] && phase != 0;
    unique case (phase)
      2'd1: byte_q <= {before_q, bits_q[5:4]};
      2'd2: byte_q <= {before_q[3:0], bits_q[5:2]};
      default: byte_q <= {before_q[1:0], bits_q};
    endcase

    if (!enable_i) place_q <= '0;
    else if (has_byte_q) place_q <= next_place(place_q, set_i);

    if (!enable_i) length_o <= '0;
    else if (is_kem_i) length_o <= 8'(SecretBytes);
    else if (is_length) length_o <= byte_q > longest(set_i) ? '0 : byte_q;

    // Stage 7.
    is_kept_q <= has_byte_q && !is_length;
    kept_place_q <= place_q;
    kept_byte_q <= is_padding ? '0 : byte_q;
    bad_padding_q <= has_byte_q && is_padding && byte_q != 0;
    bad_length_q <= has_byte_q && is_length &&
        (is_kem_i ? 32'(byte_q) != SecretBytes : byte_q > longest(set_i));

    // A word is written again with each of its bytes.
    write_o.valid <= is_kept_q;
    write_o.address <= '{of_key: 1'b0, item: item_i, word: kept_place_q[8:3]};
    for (int i = 0; i < 8; i++) begin
      if (!enable_i || (i != 0 && kept_place_q[2:0] == 0)) write_o.data[8*i+:8] <= '0;
      else if (is_kept_q && kept_place_q[2:0] == 3'(i)) write_o.data[8*i+:8] <= kept_byte_q;
    end

    flaw_o <= bad_digits_q || bad_padding_q || bad_length_q;
    finished_o <= last_q[7];
  end

endmodule
