// decode(): from the words of a noisy codeword to the message, which it puts on the write bus.
module pqa_hqc_decoder
  import pqa_hqc_pkg::*;
(
    input logic   clk_i,
    input logic   clear_i,
    input set_t   set_i,
    input sweep_t sweep_i,

    input  logic launch_i,
    output logic busy_o,    // until the message is written. The erasure takes 35 cycles more

    input logic  valid_i,
    input word_t word_i,

    output write_t write_o
);

  logic clear;
  set_t set;

  pqa_hqc_relay u_relay (.clk_i, .clear_i, .set_i, .clear_o(clear), .set_o(set));

  logic [7:0] inner_byte, message_byte;
  logic inner_valid, message_valid, message_last, idle;

  pqa_hqc_inner_decoder u_inner (
      .clk_i,
      .clear_i(clear_i || idle),
      .set_i,
      .valid_i,
      .word_i,
      .valid_o(inner_valid),
      .byte_o (inner_byte)
  );

  pqa_hqc_outer_decoder u_outer (
      .clk_i,
      .clear_i,
      .set_i,
      .sweep_i,
      .start_i(launch_i),
      .idle_o (idle),
      .valid_i(inner_valid),
      .byte_i (inner_byte),
      .valid_o(message_valid),
      .last_o (message_last),
      .byte_o (message_byte)
  );

  // The bytes come without a gap, the last first.
  logic [55:0] later_bytes_q;
  logic [4:0] index_q;
  logic completes;

  assign completes = message_valid && index_q[2:0] == '0;

  always_ff @(posedge clk_i) begin
    later_bytes_q <= {later_bytes_q[47:0], message_byte};
    index_q <= message_valid ? index_q - 1'b1 : 5'(for_set(set, MessageBytes, -1));

    write_o <= '0;
    if (completes) begin
      write_o.to_text <= 1'b1;
      write_o.address <= CoinsAt + address_t'(index_q[4:3]);
      write_o.data <= {later_bytes_q, message_byte};
    end

    busy_o <= !clear && (launch_i || (busy_o && !message_last));
  end

  pqa_assert u_erasure_is_over_before_a_launch (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!launch_i || idle)
  );

endmodule
