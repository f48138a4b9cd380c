// The mlkem core's datapath units side by side, so that one model serves all their tests.
module pqa_mlkem_units_top
  import pqa_mlkem_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  coefficient_t [7:0] a_i,
    input  coefficient_t [7:0] b_i,
    output coefficient_t       product_o,
    output coefficient_t       dot_o,

    // Both transforms and the encoder take quad_i. The transforms' valid signal leads by a cycle.
    input  quad_t      quad_i,
    input  logic       valid_i,
    input  logic       negate_i,
    output logic       forward_valid_o,
    output quad_t      forward_o,
    output logic       inverse_valid_o,
    output quad_t      inverse_o,
    input  logic       encode_i,
    input  logic [3:0] times_i,
    input  format_e    format_i,
    output log_write_t word_o,

    // The bench stands in for the log's read port, and for the sponge.
    input  word_t         word_i,
    input  logic          decode_i,
    input  target_e       target_i,
    input  address_t      filled_i,
    output address_t      read_address_o,
    output logic          addend_valid_o,
    output quad_t         addend_o,
    input  logic          sample_i,
    input  logic          last_i,
    output matrix_write_t sampled_o,
    output logic          ended_o,
    output logic          filled_o
);

  logic valid_q, fields_valid;
  format_e format;
  target_e target;
  column_t column;
  quad_t fields;

  always_ff @(posedge clk_i) valid_q <= valid_i;

  pqa_mlkem_multiplier u_multiplier (.*, .a_i(a_i[0]), .b_i(b_i[0]));
  pqa_mlkem_dot u_dot (.*, .show_i(1'b1), .sum_o(dot_o));
  pqa_mlkem_ntt u_forward (.*, .valid_o(forward_valid_o), .quad_o(forward_o));
  pqa_mlkem_ntt #(.Inverse(1'b1)) u_inverse (.*, .valid_o(inverse_valid_o), .quad_o(inverse_o));

  pqa_mlkem_encoder u_encoder (
      .*, .start_i(encode_i), .frames_i(times_i), .final_format_i(format_i), .busy_o(),
      .valid_i(valid_q)
  );

  pqa_mlkem_unpacker u_unpacker (
      .*, .start_i(decode_i), .address_i(address_t'(LogStart)), .polynomials_i(times_i),
      .queued_o(), .busy_o(), .read_data_i(word_i), .valid_o(fields_valid), .format_o(format),
      .target_o(target), .column_o(column), .fields_o(fields)
  );

  pqa_mlkem_decoder u_decoder (
      .*, .public_row_i('0), .valid_i(fields_valid), .format_i(format), .target_i(target),
      .column_i(column), .fields_i(fields), .transform_valid_o(), .transform_o(), .matrix_o(),
      .too_large_o()
  );

  pqa_mlkem_sampler u_sampler (
      .*, .first_row_i('0), .valid_i(sample_i), .entry_i('0), .matrix_o(sampled_o), .entry_o()
  );

endmodule
