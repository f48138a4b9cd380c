// The mldsa core's datapath units side by side, so that one model serves all their tests. Units that
// take the same kind of input share its port, and each has its own strobe.
module pqa_mldsa_units_top
  import pqa_mldsa_field_pkg::*;
  import pqa_mldsa_pkg::*;
(
    input logic clk_i,
    input logic halt_i,
    input logic park_i,
    input set_t set_i,

    input quad_t             quad_i,
    input word_t             word_i,
    input logic              word_valid_i,
    input format_e           format_i,
    input logic    [Lanes-1:0] hints_i,

    input  logic  inverse_i,
    input  logic  transform_i,
    output logic  transformed_valid_o,
    output quad_t transformed_o,

    input  logic                     dot_i,
    input  logic                     adds_i,
    input  quad_t        [Banks-1:0] a_i,
    input  quad_t        [Banks-1:0] b_i,
    output logic                     dot_valid_o,
    output quad_t                    dot_o,
    output coefficient_t             product_o,

    input  logic                       round_i,
    input  rounding_e                  rounding_i,
    input  quad_t                      x_i,
    input  quad_t                      y_i,
    output quad_t                      x_o,
    output quad_t                      y_o,
    output logic      [Lanes-1:0][9:0] high_o,
    output logic      [Lanes-1:0]      made_hints_o,
    output logic                       too_large_o,

    input  logic  pack_i,
    output logic  packed_valid_o,
    output word_t packed_o,

    input  logic  unpack_i,
    output logic  idle_o,
    output logic  read_o,
    output logic  unpacked_valid_o,
    output quad_t unpacked_o,
    output logic  z_too_large_o,

    // At most one of the two samplers runs.
    input  logic  eta_i,
    input  logic  ball_i,
    output logic  word_ready_o,
    output logic  sampled_valid_o,
    output quad_t sampled_o,
    output logic  done_o,
    output secret_field_t [Lanes-1:0] fields_o,

    input  logic              clear_i,
    input  logic              write_i,
    input  logic  [      8:0] address_i,
    output logic              too_many_o,
    input  logic              encode_i,
    output word_t             encoded_o,
    output logic              encoded_valid_o,
    input  logic              encoded_ready_i,
    input  logic              decode_i,
    output logic              decoded_o,
    output logic              malformed_o,
    input  logic              read_i,
    output logic  [Lanes-1:0] hints_o
);

  logic [1:0] ready, valid, done;
  quad_t [1:0] sampled;

  assign {word_ready_o, sampled_valid_o, done_o} = {|ready, |valid, |done};
  assign sampled_o = sampled[0] | sampled[1];

  pqa_mldsa_multiplier u_multiplier (.*, .a_i(a_i[0][0]), .b_i(b_i[0][0]));
  pqa_mldsa_dot u_dot (.*, .valid_i(dot_i), .valid_o(dot_valid_o), .quad_o(dot_o));
  pqa_mldsa_rounder u_rounder (.*, .valid_i(round_i), .v_i(quad_i), .hints_o(made_hints_o));
  pqa_mldsa_packer u_packer (.*, .valid_i(pack_i), .valid_o(packed_valid_o), .word_o(packed_o));

  pqa_mldsa_transform u_transform (
      .*, .valid_i(transform_i), .valid_o(transformed_valid_o), .quad_o(transformed_o)
  );

  pqa_mldsa_unpacker u_unpacker (
      .*, .start_i(unpack_i), .valid_o(unpacked_valid_o), .quad_o(unpacked_o),
      .too_large_o(z_too_large_o)
  );

  pqa_mldsa_eta_sampler u_eta_sampler (
      .*, .start_i(eta_i), .word_ready_o(ready[0]), .valid_o(valid[0]), .quad_o(sampled[0]),
      .done_o(done[0])
  );

  pqa_mldsa_ball u_ball (
      .*, .start_i(ball_i), .word_ready_o(ready[1]), .valid_o(valid[1]), .quad_o(sampled[1]),
      .done_o(done[1])
  );

  pqa_mldsa_hint_encoder u_hint_encoder (
      .*, .position_i(address_i[5:0]), .word_o(encoded_o), .word_valid_o(encoded_valid_o),
      .word_ready_i(encoded_ready_i)
  );

  pqa_mldsa_hint_decoder u_hint_decoder (.*, .word_valid_i(decode_i), .read_address_i(address_i));

endmodule
