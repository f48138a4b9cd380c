// The mask stage: hashes R mod 4 as the multiplier makes it, and expands that into the mask. With
// the mask it finds m' from M, or M from m'. The next item's R mod 4 may come meanwhile.
module pqa_ntru_mgf
  import pqa_ntru_pkg::*;
#(
    parameter bit Unrolled = 1'b0,
    parameter int unsigned FewerBlocks = 0
) (
    input logic   clk_i,
    input logic   clear_i,
    input sweep_t sweep_i,
    // Each stage needs only some of these.
    // verilator lint_off UNUSEDSIGNAL
    input mode_t  mode_i,
    // verilator lint_on UNUSEDSIGNAL

    input  piece_t seed_i,
    output logic   may_seed_o,

    input logic  start_i,
    input logic  busy_i,
    input item_t item_i,

    // Encrypting.
    input  text_write_t       text_i,
    input  logic        [7:0] length_i,
    output digits_t           digits_o,
    output tag_t              digits_tag_o,

    // Decrypting.
    output quad_read_t        read_o,
    input  digits_t           digits_i,
    output text_write_t       text_o,
    output logic        [7:0] length_o,
    output logic              malformed_o,
    output logic              decoded_o
);

  set_t set;
  item_t item;
  logic clear, is_kem, retries, encoding, decoding;

  pqa_ntru_copy #(6 + $bits(item_t)) u_mode (
      .clk_i,
      .data_i({
        clear_i,
        mode_i.set,
        mode_i.is_kem,
        mode_i.retries,
        busy_i && mode_i.encrypts,
        busy_i && mode_i.decrypts,
        item_i
      }),
      .data_o({clear, set, is_kem, retries, encoding, decoding, item})
  );

  logic [7:0][31:0] z;
  logic [7:0] stream;
  logic z_valid, z_take, stream_valid, running, unused_room;

  // A word comes every 8 cycles, and a block of 8 takes 66. So the queue never holds more than 10.
  pqa_ntru_seed_hasher #(
      .Unrolled(Unrolled)
  ) u_hasher (
      .clk_i,
      .clear_i,
      .seed_i,
      .room_o (unused_room),
      .idle_o (may_seed_o),
      .z_o    (z),
      .valid_o(z_valid),
      .take_i (z_take)
  );

  pqa_ntru_seed_expander #(
      .Units(2)
  ) u_expander (
      .clk_i,
      .wanted_i (running),
      .z_i      (z),
      .z_valid_i(z_valid),
      .z_take_o (z_take),
      .stream_o (stream),
      .valid_o  (stream_valid)
  );

  digits_t mask;
  tag_t tag;

  pqa_ntru_mask_sampler #(
      .FewerBlocks(FewerBlocks)
  ) u_sampler (
      .clk_i,
      .clear_i  (clear),
      .sweep_i,
      .set_i    (set),
      .start_i,
      .running_o(running),
      .byte_i   (stream),
      .valid_i  (stream_valid),
      .mask_o   (mask),
      .tag_o    (tag)
  );

  pqa_ntru_message_encoder u_encoder (
      .clk_i,
      .sweep_i,
      .write_i (text_i),
      .set_i   (set),
      .enable_i(encoding),
      .keeps_i (retries),
      .item_i  (item),
      .length_i,
      .mask_i  (mask),
      .tag_i   (tag),
      .digits_o,
      .tag_o   (digits_tag_o)
  );

  assign read_o = tag.valid && decoding ? '{1'b1, 1'b1, item, tag.index} : '0;

  pqa_ntru_message_decoder u_decoder (
      .clk_i,
      .set_i     (set),
      .is_kem_i  (is_kem),
      .enable_i  (decoding),
      .item_i    (item),
      .mask_i    (mask),
      .tag_i     (tag),
      .digits_i,
      .write_o   (text_o),
      .length_o,
      .flaw_o    (malformed_o),
      .finished_o(decoded_o)
  );

endmodule
