// The text memory, which holds b, the message and the start of each h, and the units that use it.
module pqa_ntru_texts
  import pqa_ntru_pkg::*;
(
    input logic   clk_i,
    input logic   halt_i,
    input sweep_t sweep_i,

    // Each group of units needs only some of these.
    // verilator lint_off UNUSEDSIGNAL
    input mode_t  mode_i,
    input steps_t launch_i,
    // verilator lint_on UNUSEDSIGNAL
    input logic   masking_i,

    input  logic [63:0] word_i,
    input  logic [ 3:0] word_count_i,
    input  logic        word_last_i,
    input  logic        word_fire_i,
    input  logic [63:0] coin_i,
    input  logic        coin_valid_i,
    output logic        coin_ready_o,
    output logic        drew_o,

    input  digits_t mask_i,
    input  tag_t    mask_tag_i,
    input  digits_t stored_digits_i,
    output digits_t digits_o,
    output tag_t    digits_tag_o,

    input  logic   room_i,
    output piece_t piece_o,

    output logic finished_o,
    output logic too_long_o,
    output logic flaw_o
);

  text_write_t collected, decoded, write;
  text_address_t reader_address, encoder_address;
  logic [63:0] word;
  logic [7:0] given_length, found_length;
  logic collector_finished, decoder_finished, encoding_q, decoding_q, decrypts, is_kem, is_private;
  set_t set;

  pqa_ntru_copy #(4) u_mode (
      .clk_i,
      .data_i({mode_i.set, mode_i.decrypts, mode_i.is_kem, mode_i.is_private}),
      .data_o({set, decrypts, is_kem, is_private})
  );

  always_ff @(posedge clk_i) begin
    encoding_q <= masking_i && !decrypts;
    decoding_q <= masking_i && decrypts;
  end

  assign write = decoding_q ? decoded : collected;
  assign finished_o = collector_finished || decoder_finished;

  pqa_ntru_memory #(
      .Width(64),
      .AddressWidth($bits(text_address_t))
  ) u_text (
      .clk_i,
      .sweep_i,
      .write_i        (write.valid),
      .write_address_i(write.address),
      .write_data_i   (write.data),
      .read_address_i (encoding_q ? encoder_address : reader_address),
      .read_data_o    (word)
  );

  pqa_ntru_collector u_collector (
      .set_i          (set),
      .is_kem_i       (is_kem),
      .is_private_i   (is_private),
      .start_key_i    (launch_i.key),
      .start_message_i(launch_i.message),
      .start_coins_i  (launch_i.coins),
      .write_o        (collected),
      .length_o       (given_length),
      .finished_o     (collector_finished),
      .*
  );

  pqa_ntru_reader u_reader (
      .clk_i,
      .halt_i,
      .set_i       (set),
      .is_kem_i    (is_kem),
      .is_private_i(is_private),
      .start_seed_i(launch_i.blind),
      .start_text_i(launch_i.text),
      .length_i    (decrypts ? found_length : given_length),
      .address_o   (reader_address),
      .word_i      (word),
      .room_i,
      .piece_o
  );

  pqa_ntru_encoder u_encoder (
      .clk_i,
      .halt_i,
      .set_i    (set),
      .enable_i (encoding_q),
      .length_i (given_length),
      .mask_i,
      .tag_i    (mask_tag_i),
      .address_o(encoder_address),
      .word_i   (word),
      .digits_o,
      .tag_o    (digits_tag_o)
  );

  pqa_ntru_decoder u_decoder (
      .clk_i,
      .halt_i,
      .set_i     (set),
      .is_kem_i  (is_kem),
      .enable_i  (decoding_q),
      .mask_i,
      .tag_i     (mask_tag_i),
      .digits_i  (stored_digits_i),
      .write_o   (decoded),
      .length_o  (found_length),
      .flaw_o,
      .finished_o(decoder_finished)
  );

endmodule
