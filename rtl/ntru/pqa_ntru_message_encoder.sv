// Finds m' = Mtrin + mask, as the mask comes. Three bytes of M make four quads of digits.
//
// It has its own copy of the texts, and erases each word at its last byte. So the words beyond a
// message are zero, and serve as M's padding.
module pqa_ntru_message_encoder
  import pqa_ntru_pkg::*;
(
    input logic   clk_i,
    input sweep_t sweep_i,

    input text_write_t write_i,

    input set_t       set_i,
    input logic       enable_i,  // low between items
    input logic       keeps_i,   // erase nothing
    input item_t      item_i,
    input logic [7:0] length_i,
    input digits_t    mask_i,
    input tag_t       tag_i,

    output digits_t digits_o,
    output tag_t    tag_o
);

  // The digits of a 3-bit number v: v / 3, and above it v mod 3.
  localparam logic [7:0][3:0] Pairs = {4'h6, 4'h2, 4'h9, 4'h5, 4'h1, 4'h8, 4'h4, 4'h0};

  place_t place_q;
  tag_t tag_q[1:5];
  digits_t mask;
  logic [7:0][7:0] word;
  logic [2:0] lane;
  logic advances, spends, is_length;

  assign advances = tag_i.valid && tag_i.index[1:0] != 2'd3;
  assign spends = tag_i.last || (advances && place_q[2:0] == '1);

  pqa_ntru_memory #(
      .Width(64),
      .AddressWidth($bits(item_t) + $bits(text_word_t))
  ) u_text (
      .clk_i,
      .sweep_i,
      .write_i        (write_i.valid && !write_i.address.of_key),
      .write_address_i({write_i.address.item, write_i.address.word}),
      .write_data_i   (write_i.data),
      .read_i         (enable_i),
      .erase_i        (enable_i && spends && !keeps_i),
      .read_address_i ({item_i, place_q[8:3]}),
      .read_data_o    (word)
  );

  pqa_ntru_delay #(
      .Width (4),
      .Cycles(ReadLatency)
  ) u_place (.clk_i, .data_i({place_q[2:0], place_q == LengthPlace}), .data_o({lane, is_length}));

  pqa_ntru_delay #(
      .Width ($bits(mask)),
      .Cycles(5)
  ) u_mask (.clk_i, .data_i(mask_i), .data_o(mask));

  logic [7:0] byte_q;
  logic [5:0] before_q, bits_q;
  digits_t digits;

  assign digits = {Pairs[bits_q[2:0]], Pairs[bits_q[5:3]]};

  always_ff @(posedge clk_i) begin
    if (!enable_i) place_q <= '0;
    else if (advances) place_q <= next_place(place_q, set_i);

    tag_q[1] <= enable_i ? tag_i : '0;
    for (int i = 2; i <= 5; i++) tag_q[i] <= tag_q[i-1];
    tag_o <= tag_q[5];

    byte_q <= is_length ? length_i : word[lane];
    if (!enable_i) before_q <= '0;
    else if (tag_q[4].valid) before_q <= byte_q[5:0];
    unique case (tag_q[4].index[1:0])
      2'd0: bits_q <= byte_q[7:2];
      2'd1: bits_q <= {before_q[1:0], byte_q[7:4]};
      2'd2: bits_q <= {before_q[3:0], byte_q[7:6]};
      2'd3: bits_q <= before_q;
    endcase

    for (int i = 0; i < 4; i++) digits_o[i] <= add_digits(digits[i], mask[i]);
    if (tag_q[5].last) digits_o[3] <= NoDigit;
  end

endmodule
