// Fills the text memory from the ports: with a message, with b, or with the start of a key's h.
module pqa_ntru_collector
  import pqa_ntru_pkg::*;
(
    input logic clk_i,
    input logic halt_i,

    input set_t set_i,
    input logic is_kem_i,  // the message is the first coins
    input logic is_private_i,
    input logic start_key_i,
    input logic start_message_i,
    input logic start_coins_i,

    input  logic [63:0] word_i,
    input  logic [ 3:0] word_count_i,
    input  logic        word_last_i,
    input  logic        word_fire_i,
    input  logic [63:0] coin_i,
    input  logic        coin_valid_i,
    output logic        coin_ready_o,
    output logic        drew_o,        // a word of coins

    output text_write_t       write_o,
    output logic        [7:0] length_o,
    output logic              too_long_o,
    output logic              finished_o
);

  localparam int unsigned KeyWords = 5;  // the header, and the longer start of h

  logic [63:0] word_q;
  logic [63:8*HeaderBytes] rest_q;
  logic [3:0] count_q;
  logic [2:0] key_words_q;
  logic [1:0] coins_left_q, ending_q;
  logic [8:0] length_q;
  logic [4:0] offset_q;
  text_address_t base_q;
  logic clear, reading_q, in_key_q, fired_q, counted_q, draws, ends;

  pqa_ntru_copy u_clear (.clk_i, .data_i(halt_i), .data_o(clear));

  assign draws = coin_valid_i && coin_ready_o;
  assign ends = (draws && coins_left_q == 0) || (reading_q && word_fire_i && word_last_i);
  assign length_o = length_q[7:0];

  always_ff @(posedge clk_i) begin
    if (clear) begin
      {coin_ready_o, coins_left_q, reading_q, in_key_q, key_words_q} <= '0;
    end else begin
      if (start_coins_i || (start_message_i && is_kem_i)) begin
        coin_ready_o <= 1'b1;
        coins_left_q <= start_coins_i ? last_coin_word(set_i) : 2'(SecretBytes / 8 - 1);
      end else if (draws) begin
        coin_ready_o <= coins_left_q != 0;
        coins_left_q <= coins_left_q - 1'b1;
      end
      reading_q <= (start_message_i && !is_kem_i) || (reading_q && !ends);
      if (start_key_i || start_message_i) in_key_q <= start_key_i;
      if (start_key_i) key_words_q <= 3'(KeyWords);
      else if (word_fire_i && key_words_q != 0) key_words_q <= key_words_q - 1'b1;
    end

    word_q <= clear ? '0 : coin_ready_o ? coin_i : word_i;
    count_q <= reading_q && word_fire_i ? word_count_i : '0;
    fired_q <= draws || (word_fire_i && (reading_q || key_words_q != 0));
    drew_o <= draws;
    {finished_o, ending_q} <= {ending_q, ends};

    // A key's first word only fills rest_q: it is written, and then written over.
    if (clear) {base_q, offset_q, rest_q} <= '0;
    else if (start_key_i) {base_q, offset_q} <= {text_key(is_private_i), 5'd0};
    else if (start_message_i) {base_q, offset_q} <= {TextMessage, 5'd0};
    else if (start_coins_i) {base_q, offset_q} <= {TextCoins, 5'd0};
    else if (fired_q && 32'(key_words_q) != KeyWords - 1) offset_q <= offset_q + 1'b1;
    if (fired_q && !clear) rest_q <= word_q[63:8*HeaderBytes];

    write_o.valid <= fired_q;
    write_o.address <= base_q | text_address_t'(offset_q);
    write_o.data <= in_key_q ? {word_q[8*HeaderBytes-1:0], rest_q} : word_q;

    // A message that is too long passes the limit before its length can wrap.
    if (clear) length_q <= '0;
    else if (start_message_i) length_q <= is_kem_i ? 9'(SecretBytes) : '0;
    else length_q <= length_q + 9'(count_q);
    counted_q <= count_q != 0;
    too_long_o <= counted_q && length_q > 9'(longest(set_i));
  end

endmodule
