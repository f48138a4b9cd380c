// The mlkem core's datapath units side by side, so that one model serves all their tests.
module pqa_mlkem_units_top
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
(
    input logic clk_i,
    input logic halt_i,
    input logic park_i,

    input  coefficient_t [7:0] a_i,
    input  coefficient_t [7:0] b_i,
    output coefficient_t       product_o,
    output coefficient_t       dot_o,

    // Both transforms, the encoder and the message take quad_i. valid_i leads it by a cycle.
    input  quad_t       quad_i,
    input  logic        valid_i,
    output logic        forward_valid_o,
    output quad_t       forward_o,
    output logic        inverse_valid_o,
    output quad_t       inverse_o,
    input  row_e        kind_i,
    input  column_t     last_column_i,
    input  logic        grant_i,
    output word_write_t word_o,
    output cursor_t     cursor_o,
    output seed_write_t seed_o,

    // The bench stands in for the intake, and for the sponges.
    input  word_t       word_i,
    input  logic        store_i,
    input  word_count_t address_i,
    input  logic        decode_i,
    input  format_e     format_i,
    output logic        decoded_valid_o,
    output quad_t       decoded_o,
    input  logic        sample_i,
    input  logic        last_i,
    output logic        sampled_valid_o,
    output position_t   position_o,
    output quad_t       sampled_o,
    output logic        filled_o
);

  position_t cycle_q;
  logic [3:1] decoding_q;
  logic valid_q, fields_valid, claim;
  format_e format;
  quad_t fields;

  always_ff @(posedge clk_i) begin
    valid_q <= valid_i;
    cycle_q <= valid_q ? cycle_q + 1'b1 : '0;
    decoding_q <= {decoding_q[2:1], fields_valid};
  end

  assign decoded_valid_o = decoding_q[3];

  pqa_mlkem_multiplier u_multiplier (.*, .a_i(a_i[0]), .b_i(b_i[0]));
  pqa_mlkem_dot u_dot (.*, .sum_o(dot_o));
  pqa_mlkem_ntt u_forward (.*, .valid_o(forward_valid_o), .quad_o(forward_o));
  pqa_mlkem_ntt #(.Inverse(1'b1)) u_inverse (.*, .valid_o(inverse_valid_o), .quad_o(inverse_o));

  pqa_mlkem_encoder u_encoder (
      .*, .valid_i(valid_q && kind_i != RowMessage), .cycle_i(cycle_q), .is_s_o(), .is_hashed_o(),
      .report_o(), .row_i('{kind: kind_i, last_column: last_column_i, default: '0})
  );

  pqa_mlkem_message u_message (
      .*, .valid_i(valid_q && kind_i == RowMessage), .owner_i('0), .cycle_i(cycle_q), .claim_o(claim),
      .grant_i(claim && grant_i), .report_o()
  );

  word_write_t write;
  unpack_order_t order;
  logic is_noise;

  assign is_noise = format_i inside {Eta2, Eta3};
  assign write = '{valid: store_i, owner: 1, address: address_i, data: word_i};
  assign order = '{
          frame: '{owner: 1, kind: is_noise ? FrameVector : FrameU, default: '0},
          format: format_i,
          address: address_i
      };

  pqa_mlkem_unpacker u_unpacker (
      .*, .sweep_i('0), .ciphertext_i(is_noise ? '0 : write), .noise_i(is_noise ? write : '0),
      .valid_i(decode_i), .free_o(), .order_i(order), .valid_o(fields_valid), .format_o(format),
      .frame_o(), .fields_o(fields)
  );

  pqa_mlkem_decoder u_decoder (
      .*, .is_noise_i(format inside {Eta2, Eta3}), .fields_i(fields), .quad_o(decoded_o)
  );

  pqa_mlkem_sampler u_sampler (
      .*, .valid_i(sample_i), .valid_o(sampled_valid_o), .quad_o(sampled_o)
  );

endmodule
