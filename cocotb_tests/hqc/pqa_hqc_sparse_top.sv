// The sampler with its two memories, and the multiplier with its filler and queue, each group on its
// own ports, to share one build.
module pqa_hqc_sparse_top
  import pqa_hqc_pkg::*;
#(
    parameter int unsigned Lanes = 3
) (
    input logic     clk_i,
    input logic     clear_i,
    input set_t     set_i,
    input logic     sweeps_i,
    input address_t sweep_address_i,

    input logic [2:0] job_i,
    input word_t      word_i,

    input  logic       stream_valid_i,
    input  logic [8:0] stream_address_i,
    input  logic       sample_i,
    output logic       sampling_o,
    output logic       starved_o,
    output logic       listed_valid_o,
    output position_t  listed_o,
    input  probe_t     probe_i,
    output word_t      bitmap_o,

    input  logic      fill_i,
    output logic      filling_o,
    input  logic      operand_valid_i,
    input  logic      position_valid_i,
    input  position_t position_i,
    input  logic      multiply_i,
    output logic      multiplying_o,
    output logic      product_ready_o,
    output logic      queue_busy_o,
    input  logic      pop_i,
    output word_t     product_o
);

  sweep_t sweep_i;
  probe_t sampler_probe;
  logic [11:0] byte_address;
  logic [31:0] random_bytes;
  logic was_set;

  assign sweep_i = '{active: sweeps_i, address: sweep_address_i};

  pqa_hqc_stream_buffer u_stream_buffer (
      .launch_i       (1'b0),
      .busy_o         (),
      .write_i        (stream_valid_i),
      .write_address_i(stream_address_i),
      .write_data_i   (word_i),
      .byte_address_i (byte_address),
      .bytes_o        (random_bytes),
      .*
  );

  pqa_hqc_sampler u_sampler (
      .private_stream_i(1'b0),
      .launch_i        (sample_i),
      .job_i           (sample_e'(job_i)),
      .busy_o          (sampling_o),
      .byte_address_o  (byte_address),
      .bytes_i         (random_bytes),
      .probe_o         (sampler_probe),
      .was_set_i       (was_set),
      .position_valid_o(listed_valid_o),
      .position_o      (listed_o),
      .*
  );

  pqa_hqc_bitmap u_bitmap (
      .probe_i  (sampler_probe | probe_i),
      .word_o   (bitmap_o),
      .was_set_o(was_set),
      .*
  );

  fill_t fill;
  word_t product;
  logic product_valid;

  pqa_hqc_filler u_filler (
      .launch_i     (fill_i),
      .job_i        (FillFromBus),
      .busy_o       (filling_o),
      .bus_valid_i  (operand_valid_i),
      .bus_word_i   (word_i),
      .key_address_o(),
      .key_word_i   ('0),
      .fill_o       (fill),
      .*
  );

  pqa_hqc_multiplier #(
      .Lanes(Lanes)
  ) u_multiplier (
      .launch_i    (multiply_i),
      .job_i       (multiply_e'(job_i)),
      .busy_o      (multiplying_o),
      .fill_i      (fill),
      .word_valid_o(product_valid),
      .word_o      (product),
      .*
  );

  pqa_hqc_product_queue u_queue (
      .busy_o(queue_busy_o),
      .push_i(product_valid),
      .word_i(product),
      .any_o (product_ready_o),
      .word_o(product_o),
      .*
  );

endmodule
