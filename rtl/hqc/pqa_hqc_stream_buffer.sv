// The random bytes that the sampler draws from, which it reads four at a time from any byte.
//
// The lower half is working memory, which a launch erases. The upper half holds stream(d) of the
// private key, from which each decapsulation draws y again. All of it is secret.
module pqa_hqc_stream_buffer
  import pqa_hqc_pkg::*;
(
    input logic clk_i,
    input logic clear_i,
    input set_t set_i,

    input  logic launch_i,
    output logic busy_o,

    input logic       write_i,
    input logic [8:0] write_address_i,
    input word_t      write_data_i,

    input  logic [11:0] byte_address_i,
    output logic [31:0] bytes_o          // four cycles later
);

  logic clear;
  set_t set;

  pqa_hqc_relay u_relay (.clk_i, .clear_i, .set_i, .clear_o(clear), .set_o(set));

  // A key's stream is shorter than the noise's, in every set.
  logic [7:0] erase_q;

  always_ff @(posedge clk_i) begin
    erase_q <= busy_o ? erase_q - 1'b1 : 8'(for_set(set, NoiseStreamWords, -1));
    busy_o  <= !clear && (launch_i || (busy_o && erase_q != '0));
  end

  // Four bytes may start in a word's upper half and end in the lower half of the next.
  logic [1:0][8:0] read_address_q;
  logic [3:1][2:0] first_byte_q;
  word_t halves;

  always_ff @(posedge clk_i) begin
    read_address_q[0] <= byte_address_i[11:3] + 9'(byte_address_i[2]);
    read_address_q[1] <= byte_address_i[11:3];
    first_byte_q <= {first_byte_q[2:1], byte_address_i[2:0]};
    bytes_o <= 32'({halves, halves} >> {first_byte_q[3], 3'b0});
  end

  for (genvar half = 0; half < 2; half++) begin : g_half
    pqa_hqc_memory #(
        .Width(32),
        .AddressWidth(9)
    ) u_memory (
        .clk_i,
        .write_i        (write_i || busy_o),
        .write_address_i(busy_o ? 9'(erase_q) : write_address_i),
        .write_data_i   (busy_o ? '0 : write_data_i[32*half+:32]),
        .read_address_i (read_address_q[half]),
        .read_data_o    (halves[32*half+:32])
    );
  end

  pqa_assert u_no_write_during_the_erasure (
      .clk_i,
      .rst_i  (clear_i),
      .holds_i(!(busy_o && write_i))
  );

endmodule
