// The store, which holds each h, e or R, and m', and the units that move polynomials through it.
module pqa_ntru_polynomials
  import pqa_ntru_pkg::*;
(
    input logic   clk_i,
    input logic   halt_i,
    input sweep_t work_sweep_i,
    input sweep_t store_sweep_i,

    // Each group of units needs only some of these.
    // verilator lint_off UNUSEDSIGNAL
    input mode_t  mode_i,
    input steps_t launch_i,
    input steps_t during_i,
    // verilator lint_on UNUSEDSIGNAL

    input  logic [63:0] word_i,
    input  logic [ 3:0] word_count_i,
    input  logic        word_last_i,
    input  logic        word_valid_i,
    output logic        word_ready_o,
    output position_t   key_position_o,
    output logic        key_position_valid_o,

    input  logic          has_plus_i,
    input  logic          sampling_i,
    output list_address_t list_address_o,
    input  positions_t    group_i,

    input  index_t  mask_index_i,
    output digits_t stored_digits_o,
    input  digits_t digits_i,
    input  tag_t    digits_tag_i,

    input  logic   room_i,
    output piece_t piece_o,

    output logic finished_o,
    output logic bad_header_o,
    output logic light_o,
    output logic differs_o
);

  set_t set;
  logic loads, is_private, recovering, checking, masking, emitting, multiplies;

  pqa_ntru_copy #(7) u_mode (
      .clk_i,
      .data_i({
        mode_i.set,
        mode_i.loads,
        mode_i.is_private,
        during_i.recover,
        during_i.blind && mode_i.decrypts,
        during_i.mask,
        during_i.ciphertext
      }),
      .data_o({set, loads, is_private, recovering, checking, masking, emitting})
  );

  assign multiplies = launch_i.recover || launch_i.blind;

  quad_t input_quad;
  index_t input_index;
  logic input_valid, loaded;

  pqa_ntru_intake u_intake (
      .start_i         (launch_i.key || launch_i.recover),
      .set_i           (set),
      .is_key_i        (loads),
      .is_private_i    (is_private),
      .quad_o          (input_quad),
      .index_o         (input_index),
      .quad_valid_o    (input_valid),
      .position_o      (key_position_o),
      .position_valid_o(key_position_valid_o),
      .finished_o      (loaded),
      .*
  );

  quad_t stored, fill, sum, r;
  index_t fill_index, emit_index;
  operand_write_t fill_write;
  tag_t sum_tag, r_tag;
  digits_t recovered;
  piece_t r_piece, e_piece;
  logic filling, fill_reading, fill_shift, minus;

  pqa_ntru_filler u_filler (
      .clk_i,
      .halt_i,
      .sweep_i    (work_sweep_i),
      .set_i      (set),
      .start_i    (multiplies),
      .available_i(!during_i.recover || input_valid),
      .busy_o     (filling),
      .reading_o  (fill_reading),
      .index_o    (fill_index),
      .quad_i     (stored),
      .quad_o     (fill),
      .shift_o    (fill_shift),
      .write_o    (fill_write)
  );

  pqa_ntru_multiplier u_multiplier (
      .clk_i,
      .halt_i,
      .fill_i        (fill),
      .shift_i       (fill_shift),
      .write_i       (fill_write),
      .set_i         (set),
      .start_i       (multiplies),
      .of_key_i      (recovering),
      .may_add_i     (!filling && (has_plus_i || !sampling_i)),
      .may_subtract_i(!sampling_i),
      .list_address_o,
      .group_i,
      .sum_o         (sum),
      .tag_o         (sum_tag),
      .minus_o       (minus)
  );

  pqa_ntru_combiner u_combiner (
      .clk_i,
      .sweep_i     (work_sweep_i),
      .recovering_i(recovering),
      .checking_i  (checking),
      .sum_i       (sum),
      .tag_i       (sum_tag),
      .minus_i     (minus),
      .stored_i    (stored),
      .tag_o       (r_tag),
      .r_o         (r),
      .digits_o    (recovered),
      .piece_o     (r_piece),
      .differs_o
  );

  pqa_ntru_emitter u_emitter (
      .clk_i,
      .halt_i,
      .set_i   (set),
      .start_i (launch_i.ciphertext),
      .index_o (emit_index),
      .quad_i  (stored),
      .digits_i(stored_digits_o),
      .room_i,
      .piece_o (e_piece)
  );

  assign piece_o = r_piece | e_piece;

  region_t slot, write_region, read_region;
  index_t read_index;

  assign slot = is_private ? RegionPrivate : RegionPublic;
  assign write_region = loads ? slot : RegionWork;
  assign read_region = fill_reading && !recovering ? slot : RegionWork;
  assign read_index = fill_reading ? fill_index : emitting ? emit_index : sum_tag.index;

  pqa_ntru_memory #(
      .AddressWidth($bits({slot, read_index}))
  ) u_store (
      .clk_i,
      .sweep_i        (store_sweep_i),
      .write_i        (input_valid || r_tag.valid),
      .write_address_i({write_region, input_valid ? input_index : r_tag.index}),
      .write_data_i   (input_valid ? input_quad : r),
      .read_address_i ({read_region, read_index}),
      .read_data_o    (stored)
  );

  // m' comes from the combiner in a decryption, and from the encoder in an encryption.
  digits_t digits_q;
  tag_t digits_tag_q;
  logic weighed;

  always_ff @(posedge clk_i) begin
    {digits_q, digits_tag_q} <= recovering ? {recovered, r_tag} : {digits_i, digits_tag_i};
    finished_o <= loaded || weighed || (r_tag.last && !recovering);
  end

  pqa_ntru_memory #(
      .Width($bits(digits_t))
  ) u_digits (
      .clk_i,
      .sweep_i        (work_sweep_i),
      .write_i        (digits_tag_q.valid),
      .write_address_i(digits_tag_q.index),
      .write_data_i   (digits_q),
      .read_address_i (masking ? mask_index_i : emit_index),
      .read_data_o    (stored_digits_o)
  );

  pqa_ntru_weigher u_weigher (
      .clk_i,
      .halt_i,
      .set_i     (set),
      .digits_i  (digits_q),
      .valid_i   (digits_tag_q.valid),
      .last_i    (digits_tag_q.last),
      .finished_o(weighed),
      .light_o
  );

endmodule
