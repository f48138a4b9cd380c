// The encoder and both decoders, side by side and each on its own ports, to share one build.
module pqa_hqc_codes_top
  import pqa_hqc_pkg::*;
(
    input logic     clk_i,
    input logic     clear_i,
    input set_t     set_i,
    input logic     sweeps_i,
    input address_t sweep_address_i,

    input  logic       message_valid_i,
    input  logic [1:0] message_index_i,
    input  word_t      message_i,
    input  logic       encode_i,
    output logic       encoding_o,
    input  lookup_t    lookup_i,
    output word_t      codeword_o,

    input  logic       inner_valid_i,
    input  word_t      inner_word_i,
    output logic       inner_valid_o,
    output logic [7:0] inner_byte_o,

    input  logic       outer_start_i,
    output logic       outer_idle_o,
    input  logic       outer_valid_i,
    input  logic [7:0] outer_byte_i,
    output logic       outer_valid_o,
    output logic       outer_last_o,
    output logic [7:0] outer_byte_o
);

  sweep_t sweep;
  write_t write;

  assign sweep = '{active: sweeps_i, address: sweep_address_i};
  assign write = '{
          default: '0,
          to_text: message_valid_i,
          address: CoinsAt + address_t'(message_index_i),
          data: message_i
      };

  pqa_hqc_encoder u_encoder (
      .sweep_i (sweep),
      .launch_i(encode_i),
      .busy_o  (encoding_o),
      .write_i (write),
      .*
  );

  pqa_hqc_inner_decoder u_inner (
      .valid_i(inner_valid_i),
      .word_i (inner_word_i),
      .valid_o(inner_valid_o),
      .byte_o (inner_byte_o),
      .*
  );

  pqa_hqc_outer_decoder u_outer (
      .sweep_i(sweep),
      .start_i(outer_start_i),
      .idle_o (outer_idle_o),
      .valid_i(outer_valid_i),
      .byte_i (outer_byte_i),
      .valid_o(outer_valid_o),
      .last_o (outer_last_o),
      .byte_o (outer_byte_o),
      .*
  );

endmodule
