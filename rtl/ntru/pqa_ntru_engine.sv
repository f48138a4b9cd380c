// The stages of the NTRU core, and the wires between them. pqa_ntru_scheduler orders their work.
module pqa_ntru_engine
  import pqa_protocol_pkg::*;
  import pqa_shell_pkg::*;
  import pqa_ntru_pkg::*;
#(
    parameter int unsigned HashUnits = 3,
    parameter bit Unrolled = 1'b0,
    parameter int unsigned FewerBlocks = 0
) (
    input logic    clk_i,
    input logic    clear_i,
    input sweeps_t sweeps_i,

    input  mode_t request_i,
    output logic  room_o,
    input  logic  start_i,

    input  field_word_t field_i,
    input  logic        field_valid_i,
    output logic        field_ready_o,
    input  logic [63:0] coin_i,
    input  logic        coin_valid_i,
    output logic        coin_ready_o,

    output logic [63:0] result_o,
    output logic        public_valid_o,
    input  logic        public_ready_i,
    output logic        secret_valid_o,
    input  logic        secret_ready_i,
    output cause_e      cause_o,
    output logic        done_o,
    input  logic        retire_i
);

  mode_t mode;
  items_t items;
  stages_t launch, busy, finished;
  faults_t faults;
  logic decided, is_retry, has_list, has_plus;

  pqa_ntru_scheduler u_scheduler (
      .clk_i,
      .clear_i,
      .request_i,
      .room_o,
      .start_i,
      .decided_o (decided),
      .cause_o,
      .mode_o    (mode),
      .items_o   (items),
      .launch_o  (launch),
      .busy_o    (busy),
      .is_retry_o(is_retry),
      .has_list_o(has_list),
      .has_plus_i(has_plus),
      .finished_i(finished),
      .faults_i  (faults)
  );

  // ---- Receiving ----

  // A field's first word comes only after the launch. A message passes the unpacker by, which is
  // then empty and so ready.
  quad_t input_quad;
  tag_t input_tag;
  position_t key_position;
  logic key_position_valid;

  pqa_ntru_polynomial_unpacker u_unpacker (
      .clk_i,
      .clear_i,
      .start_i         (launch.receive && (mode.loads || mode.decrypts)),
      .set_i           (mode.set),
      .is_key_i        (mode.loads),
      .is_private_i    (mode.is_private),
      .word_i          (field_i.data),
      .word_count_i    (field_i.count),
      .word_last_i     (field_i.last),
      .word_valid_i    (field_valid_i && !field_i.is_message),
      .word_ready_o    (field_ready_o),
      .quad_o          (input_quad),
      .tag_o           (input_tag),
      .position_o      (key_position),
      .position_valid_o(key_position_valid),
      .bad_header_o    (faults.key_header)
  );

  text_write_t given_text, found_text, text_q, encoder_text, sender_text;
  logic [7:0] given_length, found_length;
  logic writer_draws, is_erasure, measured, written, for_encoder_q, for_sender_q;

  pqa_ntru_text_writer u_text_writer (
      .clk_i,
      .clear_i,
      .mode_i      (mode),
      .item_i      (items.receive),
      .start_i     (launch.receive),
      .is_retry_i  (is_retry),
      .erase_i     (launch.send && mode.retries),
      .word_i      (field_i.data),
      .word_count_i(field_i.count),
      .word_last_i (field_i.last),
      .word_fire_i (field_valid_i && field_ready_o),
      .coin_i,
      .coin_valid_i,
      .coin_ready_o(writer_draws),
      .write_o     (given_text),
      .is_erasure_o(is_erasure),
      .length_o    (given_length),
      .measured_o  (measured),
      .too_long_o  (faults.too_long),
      .finished_o  (written)
  );

  // Each reader gets only the words that it will read, and so erase.
  always_ff @(posedge clk_i) begin
    text_q <= mode.decrypts ? found_text : given_text;
    for_encoder_q <= mode.encrypts;
    for_sender_q <= mode.decrypts || (mode.is_kem && !is_erasure);
  end

  always_comb begin
    encoder_text = text_q;
    encoder_text.valid &= for_encoder_q;
    sender_text = text_q;
    sender_text.valid &= for_sender_q && text_q.address.word >= TextMessage;
  end

  // ---- Key generation ----

  quad_write_t generated;
  quad_t plane, r;
  tag_t r_tag;
  piece_t key_seed;
  position_t position;
  logic generator_draws, draw, is_g, minus, position_valid, drawn, made;
  logic plane_valid, plane_last, loaded, lifts, last_lift;

  assign coin_ready_o = writer_draws || generator_draws;

  pqa_ntru_key_generator u_key_generator (
      .clk_i,
      .clear_i,
      .sweep_i         (sweeps_i.work),
      .set_i           (mode.set),
      .start_i         (launch.receive && mode.generates),
      .singular_o      (faults.singular),
      .finished_o      (made),
      .coin_i,
      .coin_valid_i,
      .coin_ready_o    (generator_draws),
      .draw_o          (draw),
      .is_g_o          (is_g),
      .seed_o          (key_seed),
      .position_i      (position),
      .minus_i         (minus),
      .position_valid_i(position_valid),
      .drawn_i         (drawn),
      .write_o         (generated),
      .plane_o         (plane),
      .plane_valid_o   (plane_valid),
      .plane_last_o    (plane_last),
      .plane_loaded_i  (loaded),
      .lift_o          (lifts),
      .last_lift_o     (last_lift),
      .w_i             (r),
      .w_valid_i       (r_tag.valid),
      .w_last_i        (r_tag.last)
  );

  // ---- r, the products and the mask ----

  list_address_t list_address;
  positions_t group;
  logic [7:0] blind_length, mask_length, send_length;
  logic list_read, list_erase;

  pqa_ntru_bpgm #(
      .HashUnits  (HashUnits),
      .Unrolled   (Unrolled),
      .FewerBlocks(FewerBlocks)
  ) u_bpgm (
      .clk_i,
      .clear_i,
      .sweeps_i,
      .mode_i              (mode),
      .text_i              (text_q),
      .start_i             (launch.blind),
      .item_i              (items.blind),
      .length_i            (blind_length),
      .has_plus_o          (has_plus),
      .finished_o          (drawn),
      .start_key_i         (draw || (launch.receive && mode.loads && mode.is_private)),
      .is_g_i              (is_g),
      .seed_i              (key_seed),
      .key_position_i      (key_position),
      .key_position_valid_i(key_position_valid),
      .bad_position_o      (faults.key_position),
      .repeat_o            (faults.key_repeat),
      .position_o          (position),
      .minus_o             (minus),
      .position_valid_o    (position_valid),
      .list_read_i         (list_read),
      .list_erase_i        (list_erase),
      .list_address_i      (list_address),
      .group_o             (group)
  );

  quad_read_t product_read, decoder_read, sender_read;
  quad_t stored;
  digits_t recovered, encoded, stored_digits;
  tag_t encoded_tag;
  piece_t mask_seed;
  logic may_seed, decoded, weighed;

  pqa_ntru_product u_product (
      .clk_i,
      .clear_i,
      .sweeps_i,
      .mode_i        (mode),
      .launch_i      (launch),
      .busy_i        (busy),
      .item_i        (items.product),
      .input_i       (input_quad),
      .input_tag_i   (input_tag),
      .plane_i       (plane),
      .plane_valid_i (plane_valid),
      .plane_last_i  (plane_last),
      .loaded_o      (loaded),
      .lift_i        (lifts),
      .last_lift_i   (last_lift),
      .has_list_i    (has_list),
      .may_seed_i    (may_seed),
      .list_read_o   (list_read),
      .list_erase_o  (list_erase),
      .list_address_o(list_address),
      .group_i       (group),
      .read_o        (product_read),
      .stored_i      (stored),
      .r_o           (r),
      .digits_o      (recovered),
      .tag_o         (r_tag),
      .seed_o        (mask_seed),
      .differs_o     (faults.differs)
  );

  pqa_ntru_mgf #(
      .Unrolled   (Unrolled),
      .FewerBlocks(FewerBlocks)
  ) u_mgf (
      .clk_i,
      .clear_i,
      .sweep_i     (sweeps_i.work),
      .mode_i      (mode),
      .seed_i      (mask_seed),
      .may_seed_o  (may_seed),
      .start_i     (launch.mask),
      .busy_i      (busy.mask),
      .item_i      (items.mask),
      .text_i      (encoder_text),
      .length_i    (mask_length),
      .digits_o    (encoded),
      .digits_tag_o(encoded_tag),
      .read_o      (decoder_read),
      .digits_i    (stored_digits),
      .text_o      (found_text),
      .length_o    (found_length),
      .malformed_o (faults.malformed),
      .decoded_o   (decoded)
  );

  quad_write_t e_write, r_write;
  logic recovering_q, checking_q;

  always_ff @(posedge clk_i) begin
    recovering_q <= busy.recover;
    checking_q   <= busy.multiply && mode.decrypts;
  end

  assign e_write = '{input_tag.valid && mode.decrypts, items.receive, input_tag.index, input_quad};
  assign r_write = '{r_tag.valid && !checking_q, items.product, r_tag.index, r};

  pqa_ntru_store u_store (
      .clk_i,
      .clear_i,
      .sweep_i       (sweeps_i.work),
      .set_i         (mode.set),
      .writes_i      ({e_write, r_write, generated}),
      .product_read_i(product_read),
      .sender_read_i (sender_read),
      .quad_o        (stored),
      .digits_i      (recovering_q ? recovered : encoded),
      .digits_tag_i  (recovering_q ? r_tag : encoded_tag),
      .digits_item_i (mode.decrypts ? items.product : items.mask),
      .decoder_read_i(decoder_read),
      .digits_o      (stored_digits),
      .weighed_o     (weighed),
      .light_o       (faults.light),
      .items_i       (items),
      .length_i      (mode.decrypts ? found_length : given_length),
      .length_item_i (mode.decrypts ? items.mask : items.receive),
      .length_valid_i(decoded || measured),
      .retire_i,
      .blind_length_o(blind_length),
      .mask_length_o (mask_length),
      .send_length_o (send_length)
  );

  pqa_ntru_sender u_sender (
      .clk_i,
      .clear_i,
      .sweep_i  (sweeps_i.work),
      .mode_i   (mode),
      .text_i   (sender_text),
      .start_i  (launch.send),
      .item_i   (items.send),
      .length_i (send_length),
      .decided_i(decided),
      .read_o   (sender_read),
      .quad_i   (stored),
      .digits_i (stored_digits),
      .*
  );

  // A stage ignores an end that is another's, since it is then not busy.
  always_comb begin
    if (mode.loads) finished.receive = mode.is_private ? drawn : input_tag.last;
    else finished.receive = mode.decrypts ? loaded : written || made;
    finished.load_h = loaded;
    finished.recover = weighed;
    finished.blind = drawn;
    finished.multiply = r_tag.last;
    finished.mask = mode.decrypts ? decoded : weighed;
    finished.send = retire_i;
  end

endmodule
