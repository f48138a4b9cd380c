// Finds m' = Mtrin + mask, as the mask comes. Three bytes of M make four quads of digits.
module pqa_ntru_encoder
  import pqa_ntru_pkg::*;
(
    input logic clk_i,
    input logic halt_i,

    input set_t       set_i,
    input logic       enable_i,
    input logic [7:0] length_i,
    input digits_t    mask_i,
    input tag_t       tag_i,

    output text_address_t           address_o,
    input  logic          [7:0][7:0] word_i,

    output digits_t digits_o,
    output tag_t    tag_o
);

  // The digits of a 3-bit number v: v / 3, and above it v mod 3.
  localparam logic [7:0][3:0] Pairs = {4'h6, 4'h2, 4'h9, 4'h5, 4'h1, 4'h8, 4'h4, 4'h0};

  place_t place_q;
  tag_t tag_q[1:5];
  digits_t mask;
  logic [2:0] lane;
  logic beyond, is_length, is_padding;

  assign address_o = place_q[8:3];
  assign beyond = place_q.in_message && place_q.offset >= length_i;

  pqa_ntru_delay #(
      .Width (5),
      .Cycles(ReadLatency)
  ) u_place (
      .clk_i,
      .data_i({place_q[2:0], place_q == LengthPlace, beyond}),
      .data_o({lane, is_length, is_padding})
  );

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
    else if (tag_i.valid && tag_i.index[1:0] != 2'd3) place_q <= next_place(place_q, set_i);

    tag_q[1] <= enable_i ? tag_i : '0;
    for (int i = 2; i <= 5; i++) tag_q[i] <= tag_q[i-1];
    tag_o <= tag_q[5];

    byte_q <= is_padding ? '0 : is_length ? length_i : word_i[lane];
    if (halt_i) before_q <= '0;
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
