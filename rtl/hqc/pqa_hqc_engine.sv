// The datapath: the units, and the write bus through which they store words.
//
// No unit waits for another by a handshake. The sequencer orders them, the combiner follows the
// product's queue, and the reader follows the text as it is written.
module pqa_hqc_engine
  import pqa_hqc_pkg::*;
#(
    parameter int unsigned Lanes = 10
) (
    input logic  clk_i,
    input logic  clear_i,
    input mode_t mode_i,

    input sweep_t sweep_i,
    input write_t zeros_i,  // the wiper's words

    input  units_t     launch_i,
    input  span_e      span_i,
    input  logic [2:0] job_i,
    output units_t     busy_o,       // but for the scratch eraser, which is the wiper
    output logic       spare_bit_o,
    output logic       starved_o,

    input  word_t in_data_i,
    input  logic  in_valid_i,
    output logic  in_ready_o,

    output word_t out_data_o,
    output logic  out_secret_o,
    output logic  out_valid_o,
    input  logic  out_ready_i
);

  set_t set;
  write_t bus_q, intake_write, hasher_write, combiner_write, decoder_write;

  assign set = mode_i.set;
  assign busy_o.scratch_eraser = 1'b0;

  // A clear resets a unit's address while its last words are still on their way, and the slots
  // lie at the lowest addresses. So from then on the bus stores only where the wiper says. Those
  // words have drained before its sweep begins.
  always_ff @(posedge clk_i) begin
    bus_q <= intake_write | hasher_write | combiner_write | decoder_write | zeros_i;
    if (clear_i) begin
      bus_q.to_text <= zeros_i.to_text;
      bus_q.to_public_key <= zeros_i.to_public_key;
      bus_q.to_private_key <= zeros_i.to_private_key;
      bus_q.to_sampler <= zeros_i.to_sampler;
    end
  end

  word_t [SaltWords-1:0] salt;
  word_t received;
  address_t received_address;

  pqa_hqc_intake u_intake (
      .clk_i,
      .clear_i,
      .mode_i,
      .sweep_i,
      .launch_i          (launch_i.intake),
      .busy_o            (busy_o.intake),
      .spare_bit_o,
      .data_i            (in_data_i),
      .valid_i           (in_valid_i),
      .ready_o           (in_ready_o),
      .write_o           (intake_write),
      .salt_o            (salt),
      .received_address_i(received_address),
      .received_o        (received)
  );

  logic [2:0] hash_count;
  logic hash_valid, hash_ready, hash_last, differs;

  pqa_hqc_reader u_reader (
      .clk_i,
      .clear_i,
      .mode_i,
      .sweeping_i     (sweep_i.active),
      .launch_i       (launch_i.reader),
      .span_i,
      .rejects_i      (differs),
      .busy_o         (busy_o.reader),
      .outlet_busy_o  (busy_o.outlet),
      .write_i        (bus_q),
      .word_o         (out_data_o),
      .hash_valid_o   (hash_valid),
      .hash_ready_i   (hash_ready),
      .hash_last_o    (hash_last),
      .hash_count_o   (hash_count),
      .result_valid_o (out_valid_o),
      .result_ready_i (out_ready_i),
      .result_secret_o(out_secret_o)
  );

  pqa_hqc_hasher u_hasher (
      .clk_i,
      .clear_i,
      .mode_i,
      .launch_i    (launch_i.hasher),
      .job_i       (hash_e'(job_i)),
      .busy_o      (busy_o.hasher),
      .first_list_o(busy_o.first_list),
      .word_i      (out_data_o),
      .last_i      (hash_last),
      .count_i     (hash_count),
      .valid_i     (hash_valid),
      .ready_o     (hash_ready),
      .write_o     (hasher_write)
  );

  logic [11:0] byte_address;
  logic [31:0] random_bytes;
  probe_t sampler_probe, combiner_probe;
  position_t position;
  word_t noise;
  logic position_valid, was_set;

  pqa_hqc_stream_buffer u_stream_buffer (
      .clk_i,
      .clear_i,
      .set_i          (set),
      .launch_i       (launch_i.stream_eraser),
      .busy_o         (busy_o.stream_eraser),
      .write_i        (bus_q.to_sampler),
      .write_address_i(bus_q.address[8:0]),
      .write_data_i   (bus_q.data),
      .byte_address_i (byte_address),
      .bytes_o        (random_bytes)
  );

  pqa_hqc_sampler u_sampler (
      .clk_i,
      .clear_i,
      .set_i           (set),
      .private_stream_i(!mode_i.generates),
      .launch_i        (launch_i.sampler),
      .job_i           (sample_e'(job_i)),
      .busy_o          (busy_o.sampler),
      .starved_o,
      .byte_address_o  (byte_address),
      .bytes_i         (random_bytes),
      .probe_o         (sampler_probe),
      .was_set_i       (was_set),
      .position_valid_o(position_valid),
      .position_o      (position)
  );

  pqa_hqc_bitmap u_bitmap (
      .clk_i,
      .sweep_i,
      .probe_i  (sampler_probe | combiner_probe),
      .word_o   (noise),
      .was_set_o(was_set)
  );

  address_t key_address;
  word_t key_word, product_in, product_out;
  fill_t fill;
  logic product_push, product_any, product_pop;

  pqa_hqc_keys u_keys (
      .clk_i,
      .write_i        (bus_q),
      .reads_private_i(mode_i.decapsulates),
      .address_i      (key_address),
      .word_o         (key_word)
  );

  pqa_hqc_filler u_filler (
      .clk_i,
      .clear_i,
      .set_i        (set),
      .sweep_i,
      .launch_i     (launch_i.filler),
      .job_i        (fill_e'(job_i)),
      .busy_o       (busy_o.filler),
      .bus_valid_i  (bus_q.to_filler),
      .bus_word_i   (bus_q.data),
      .key_address_o(key_address),
      .key_word_i   (key_word),
      .fill_o       (fill)
  );

  pqa_hqc_multiplier #(
      .Lanes(Lanes)
  ) u_multiplier (
      .clk_i,
      .clear_i,
      .set_i           (set),
      .sweep_i,
      .launch_i        (launch_i.multiplier),
      .job_i           (multiply_e'(job_i)),
      .busy_o          (busy_o.multiplier),
      .fill_i          (fill),
      .position_valid_i(position_valid),
      .position_i      (position),
      .word_valid_o    (product_push),
      .word_o          (product_in)
  );

  pqa_hqc_product_queue u_product_queue (
      .clk_i,
      .clear_i,
      .sweep_i,
      .busy_o(busy_o.products),
      .push_i(product_push),
      .word_i(product_in),
      .any_o (product_any),
      .pop_i (product_pop),
      .word_o(product_out)
  );

  lookup_t lookup;
  word_t codeword, noisy;
  logic noisy_valid;

  pqa_hqc_combiner u_combiner (
      .clk_i,
      .clear_i,
      .mode_i,
      .launch_i          (launch_i.combiner),
      .job_i             (combine_e'(job_i)),
      .busy_o            (busy_o.combiner),
      .differs_o         (differs),
      .product_ready_i   (product_any),
      .product_pop_o     (product_pop),
      .product_i         (product_out),
      .probe_o           (combiner_probe),
      .noise_i           (noise),
      .lookup_o          (lookup),
      .codeword_i        (codeword),
      .received_address_o(received_address),
      .received_i        (received),
      .salt_i            (salt),
      .write_o           (combiner_write),
      .noisy_valid_o     (noisy_valid),
      .noisy_o           (noisy)
  );

  pqa_hqc_encoder u_encoder (
      .clk_i,
      .clear_i,
      .set_i     (set),
      .sweep_i,
      .launch_i  (launch_i.encoder),
      .busy_o    (busy_o.encoder),
      .write_i   (bus_q),
      .lookup_i  (lookup),
      .codeword_o(codeword)
  );

  pqa_hqc_decoder u_decoder (
      .clk_i,
      .clear_i,
      .set_i   (set),
      .sweep_i,
      .launch_i(launch_i.decoder),
      .busy_o  (busy_o.decoder),
      .valid_i (noisy_valid),
      .word_i  (noisy),
      .write_o (decoder_write)
  );

  logic unused_launches;

  assign unused_launches = ^launch_i;

  logic [4:0] sources;

  assign sources = {|intake_write, |hasher_write, |combiner_write, |decoder_write, |zeros_i};

  pqa_assert u_bus_has_one_source (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i((sources & sources - 1'b1) == '0)
  );

  pqa_assert u_bitmap_has_one_user (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!(|sampler_probe && |combiner_probe))
  );

  pqa_assert u_only_idle_units_are_launched (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i((launch_i & busy_o) == '0)
  );

endmodule
