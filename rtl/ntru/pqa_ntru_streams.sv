// The two users of a hash stream, with the hasher that makes it: BPGM's list of positions, and
// MGF's mask. A private key's positions pass through the same sampler into the same memory.
module pqa_ntru_streams
  import pqa_ntru_pkg::*;
#(
    parameter int unsigned HashUnits = 3,
    parameter bit Unrolled = 1'b0,
    parameter int unsigned FewerBlocks = 0
) (
    input logic   clk_i,
    input logic   halt_i,
    input sweep_t work_sweep_i,
    input sweep_t lists_sweep_i,

    input set_t set_i,
    input logic loads_i,
    input logic start_key_i,  // a private one
    input logic start_blind_i,
    input logic start_mask_i,

    input  hash_word_t seed_i,
    input  logic       seed_valid_i,
    output logic       seed_room_o,

    input  position_t key_position_i,
    input  logic      key_position_valid_i,
    output logic      bad_position_o,
    output logic      repeat_o,

    output logic          has_plus_o,
    output logic          sampling_o,
    output logic          sampled_o,
    input  list_address_t list_address_i,
    output positions_t    group_o,

    output digits_t mask_o,
    output tag_t    mask_tag_o
);

  logic [63:0] word;
  logic [CandidateBits-1:0] number;
  logic word_valid, word_ready, number_valid, stop, drawing, masking;

  pqa_ntru_hasher #(
      .Units   (HashUnits),
      .Unrolled(Unrolled)
  ) u_hasher (
      .clk_i,
      .stop_i        (halt_i || sampled_o || mask_tag_o.last),
      .set_i,
      .hold_i        (start_blind_i),
      .seed_i,
      .seed_valid_i,
      .seed_room_o,
      .stream_o      (word),
      .stream_valid_o(word_valid),
      .stream_ready_i(word_ready),
      .stream_stop_o (stop)
  );

  pqa_ntru_cutter u_cutter (
      .clk_i,
      .stop_i           (stop),
      .want_bytes_i     (masking),
      .want_candidates_i(drawing),
      .word_i           (word),
      .word_valid_i     (word_valid),
      .word_ready_o     (word_ready),
      .number_o         (number),
      .valid_o          (number_valid)
  );

  list_address_t write_address;
  positions_t group;
  logic write;

  pqa_ntru_sampler #(
      .FewerBlocks(FewerBlocks)
  ) u_sampler (
      .clk_i,
      .halt_i,
      .sweep_i   (work_sweep_i),
      .set_i,
      .is_key_i  (loads_i),
      .start_i   (start_key_i || start_blind_i),
      .drawing_o (drawing),
      .number_i  (key_position_valid_i ? CandidateBits'(key_position_i) : number),
      .valid_i   (key_position_valid_i || number_valid),
      .write_o   (write),
      .address_o (write_address),
      .group_o   (group),
      .has_plus_o,
      .busy_o    (sampling_o),
      .finished_o(sampled_o),
      .bad_position_o,
      .repeat_o
  );

  pqa_ntru_memory #(
      .Width($bits(positions_t)),
      .AddressWidth($bits(list_address_t))
  ) u_lists (
      .clk_i,
      .sweep_i        (lists_sweep_i),
      .write_i        (write),
      .write_address_i(write_address),
      .write_data_i   (group),
      .read_address_i (list_address_i),
      .read_data_o    (group_o)
  );

  pqa_ntru_masker #(
      .FewerBlocks(FewerBlocks)
  ) u_masker (
      .clk_i,
      .halt_i,
      .sweep_i  (work_sweep_i),
      .set_i,
      .start_i  (start_mask_i),
      .running_o(masking),
      .byte_i   (number[7:0]),
      .valid_i  (number_valid),
      .mask_o,
      .tag_o    (mask_tag_o)
  );

endmodule
