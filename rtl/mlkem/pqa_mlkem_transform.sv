// From bytes to the NTT's domain, a frame in every 64 cycles:
//
//   ciphertext, noise -> unpacker -> decoder -> NTT -> vector_o     u, y, s and e
//                                            +-------> v_o          -v, for the decryption's addend
//
// Nothing here stalls, and no control depends on a coefficient.
module pqa_mlkem_transform
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
#(
    parameter int unsigned Depth = MaxDepth
) (
    input logic        clk_i,
    input logic        halt_i,
    input logic        park_i,
    input sweep_t      sweep_i,
    input scoreboard_t board_i,

    input word_write_t ciphertext_i,
    input word_write_t noise_i,

    output frame_write_t       vector_o,
    output frame_write_t       v_o,
    output report_t      [1:0] reports_o
);

  localparam int unsigned DecoderLatency = 3;

  unpack_order_t order;
  input_frame_t unpacked, transforming, frames_q[1:DecoderLatency];
  format_e format;
  quad_t fields, decoded, transformed;
  logic ordered, free, fields_valid, transformed_valid, next_frame;

  pqa_mlkem_input_scheduler u_scheduler (
      .clk_i,
      .halt_i,
      .board_i,
      .valid_o(ordered),
      .free_i (free),
      .order_o(order)
  );

  pqa_mlkem_unpacker #(
      .Depth(Depth)
  ) u_unpacker (
      .clk_i,
      .halt_i,
      .sweep_i,
      .ciphertext_i,
      .noise_i,
      .valid_i (ordered),
      .free_o  (free),
      .order_i (order),
      .valid_o (fields_valid),
      .format_o(format),
      .frame_o (unpacked),
      .fields_o(fields)
  );

  pqa_mlkem_decoder u_decoder (
      .clk_i,
      .is_noise_i(format inside {Eta2, Eta3}),
      .fields_i  (fields),
      .quad_o    (decoded)
  );

  logic [DecoderLatency:1] valid_q;
  position_t cycle_q;
  logic transforms_q, begins_q, is_v;

  assign is_v = frames_q[DecoderLatency].kind == FrameV;

  always_ff @(posedge clk_i) begin
    valid_q <= {valid_q[DecoderLatency-1:1], fields_valid};
    frames_q[1] <= unpacked;
    for (int stage = 2; stage <= DecoderLatency; stage++) frames_q[stage] <= frames_q[stage-1];
    cycle_q <= valid_q[DecoderLatency] ? cycle_q + 1'b1 : '0;
    begins_q <= valid_q[DecoderLatency] && cycle_q == '0;
    // v enters the NTT too, but unmarked, and nothing takes what comes of it.
    transforms_q <= valid_q[DecoderLatency-2] && frames_q[DecoderLatency-2].kind != FrameV;

    v_o <= '0;
    v_o.valid <= valid_q[DecoderLatency] && is_v;
    v_o.frame <= frames_q[DecoderLatency];
    v_o.cycle <= cycle_q;
    // q stands for zero, which the adder takes.
    for (int i = 0; i < 4; i++) v_o.operand.quad[i] <= 12'(Q) - decoded[i];

    reports_o[0] <= '0;
    reports_o[0].owner <= frames_q[DecoderLatency].owner;
    reports_o[0].stored.v <= begins_q && is_v;
  end

  pqa_mlkem_ntt u_ntt (
      .clk_i,
      .park_i,
      .valid_i(transforms_q),
      .quad_i (decoded),
      .valid_o(transformed_valid),
      .quad_o (transformed)
  );

  pqa_mlkem_labels #(
      .Width($bits(input_frame_t))
  ) u_labels (
      .clk_i,
      .halt_i,
      .push_i (begins_q && !is_v),
      .label_i(frames_q[DecoderLatency]),
      .pop_i  (next_frame),
      .label_o(transforming)
  );

  pqa_mlkem_vector u_vector (
      .clk_i,
      .valid_i (transformed_valid),
      .quad_i  (transformed),
      .frame_i (transforming),
      .next_o  (next_frame),
      .write_o (vector_o),
      .report_o(reports_o[1])
  );

endmodule
