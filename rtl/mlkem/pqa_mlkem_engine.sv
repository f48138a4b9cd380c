// The units that carry out the sequencer's orders, and the wires between them:
//
//   intake -> log <-> hasher -> matrix       log -> unpacker -> decoder -> arithmetic -> encoder -> log
//             log -> sender
//
// A unit's idle outputs are zero, so those that take turns at a port are joined by OR.
module pqa_mlkem_engine
  import pqa_mlkem_pkg::*;
(
    input logic   clk_i,
    input logic   clear_i,  // acts a cycle later
    input sweep_t sweep_i,
    input mode_t  mode_i,

    input  order_t  order_i,
    input  launch_t launch_i,
    output busy_t   busy_o,
    output logic    too_large_o,
    output logic    differs_o,

    input  word_t in_data_i,
    input  logic  in_valid_i,
    output logic  in_ready_o,

    output word_t out_data_o,
    output logic  out_secret_o,
    output logic  out_valid_o,
    input  logic  out_ready_i
);

  // A copy of clear_i for each region of the chip.
  localparam int unsigned NearLog = 0, NearHasher = 1, NearDecoder = 2, NearMatrix = 3, NearEncoder = 4;
  logic [NearEncoder:0] clear;

  for (genvar region = 0; region <= NearEncoder; region++) begin : g_region
    logic clear_q;

    (* keep *)
    always_ff @(posedge clk_i) clear_q <= clear_i;

    assign clear[region] = clear_q;
  end

  log_write_t received, digested, encoded;
  address_t filled, hasher_address, unpacker_address, sender_address;
  word_t [1:0] log_data;
  matrix_write_t sampled, decoded;
  row_t public_row_q;
  logic unused;

  assign unused = ^{order_i.launch, order_i.awaited, launch_i.finish, mode_i.draws};

  always_ff @(posedge clk_i) public_row_q <= mode_i.first_row + row_t'(mode_i.last_column) + 1'b1;

  pqa_mlkem_intake u_intake (
      .clk_i,
      .clear_i(clear[NearLog]),
      .start_i(launch_i.intake),
      .words_i(order_i.words),
      .busy_o (busy_o.intake),
      .data_i (in_data_i),
      .valid_i(in_valid_i),
      .ready_o(in_ready_o),
      .word_o (received)
  );

  pqa_mlkem_log u_log (
      .clk_i,
      .clear_i        (clear[NearLog]),
      .sweep_i        (sweep_i.active),
      .sweep_writes_i (sweep_i.log),
      .sweep_address_i(address_t'(sweep_i.address)),
      .seek_i         (launch_i.seek),
      .seek_mode_i    (order_i.seek),
      .erase_i        (launch_i.eraser),
      .address_i      (order_i.address),
      .words_i        (order_i.words),
      .erasing_o      (busy_o.eraser),
      .write_i        (received | digested | encoded),
      .writing_o      (busy_o.writer),
      .filled_o       (filled),
      .differs_o,
      .read_address_i ({unpacker_address | sender_address, hasher_address}),
      .read_data_o    (log_data)
  );

  pqa_mlkem_sender u_sender (
      .clk_i,
      .clear_i       (clear[NearLog]),
      .start_i       (launch_i.sender),
      .address_i     (order_i.address),
      .words_i       (order_i.words),
      .secret_i      (order_i.secret),
      .selects_i     (order_i.selects),
      .rejects_i     (differs_o),
      .reading_o     (busy_o.reader),
      .busy_o        (busy_o.sender),
      .filled_i      (filled),
      .read_address_o(sender_address),
      .read_data_i   (log_data[1]),
      .data_o        (out_data_o),
      .secret_o      (out_secret_o),
      .valid_o       (out_valid_o),
      .ready_i       (out_ready_i)
  );

  pqa_mlkem_hasher u_hasher (
      .clk_i,
      .clear_i       (clear[NearHasher]),
      .generates_i   (mode_i.generates),
      .last_column_i (mode_i.last_column),
      .first_row_i   (mode_i.first_row),
      .start_i       (launch_i.hasher),
      .hash_i        (order_i.hash),
      .address_i     (order_i.address),
      .words_i       (order_i.words),
      .times_i       (order_i.times),
      .continues_i   (order_i.continues),
      .feeding_o     (busy_o.feeder),
      .busy_o        (busy_o.hasher),
      .filled_i      (filled),
      .read_address_o(hasher_address),
      .read_data_i   (log_data[0]),
      .word_o        (digested),
      .matrix_o      (sampled)
  );

  format_e format;
  target_e target;
  column_t column;
  quad_t fields, transform, addend, result;
  logic fields_valid, transform_valid, addend_valid, result_valid;

  pqa_mlkem_unpacker u_unpacker (
      .clk_i,
      .clear_i       (clear[NearDecoder]),
      .start_i       (launch_i.decoder),
      .address_i     (order_i.address),
      .polynomials_i (order_i.times),
      .format_i      (order_i.format),
      .target_i      (order_i.target),
      .queued_o      (busy_o.queued),
      .busy_o        (busy_o.decoder),
      .filled_i      (filled),
      .read_address_o(unpacker_address),
      .read_data_i   (log_data[1]),
      .valid_o       (fields_valid),
      .format_o      (format),
      .target_o      (target),
      .column_o      (column),
      .fields_o      (fields)
  );

  pqa_mlkem_decoder u_decoder (
      .clk_i,
      .clear_i          (clear[NearDecoder]),
      .public_row_i     (public_row_q),
      .valid_i          (fields_valid),
      .format_i         (format),
      .target_i         (target),
      .column_i         (column),
      .fields_i         (fields),
      .transform_valid_o(transform_valid),
      .transform_o      (transform),
      .addend_valid_o   (addend_valid),
      .addend_o         (addend),
      .matrix_o         (decoded),
      .too_large_o
  );

  pqa_mlkem_arithmetic u_arithmetic (
      .clk_i,
      .clear_i          (clear[NearMatrix]),
      .sweep_i,
      .generates_i      (mode_i.generates),
      .last_column_i    (mode_i.last_column),
      .first_row_i      (mode_i.first_row),
      .matrix_i         (sampled | decoded),
      .expect_vector_i  (launch_i.decoder && order_i.target == ToTransform),
      .vector_busy_o    (busy_o.transform),
      .transform_valid_i(transform_valid),
      .transform_i      (transform),
      .addend_valid_i   (addend_valid),
      .addend_i         (addend),
      .start_i          (launch_i.product),
      .product_i        (order_i.product),
      .rows_i           (order_i.times),
      .valid_o          (result_valid),
      .quad_o           (result)
  );

  pqa_mlkem_encoder u_encoder (
      .clk_i,
      .clear_i       (clear[NearEncoder]),
      .start_i       (launch_i.product),
      .frames_i      (order_i.times),
      .format_i      (order_i.format),
      .final_format_i(order_i.final_format),
      .busy_o        (busy_o.product),
      .valid_i       (result_valid),
      .quad_i        (result),
      .word_o        (encoded)
  );

endmodule
