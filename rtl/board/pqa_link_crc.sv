// The CRC-32 of a frame, a byte at a time. After the body, check_o is the trailer's first byte, and
// each step with trailer_i moves on to the next. The sum tells of secrets, so clear_i erases it.
module pqa_link_crc
  import pqa_link_pkg::*;
(
    input  logic       clk_i,
    input  logic       clear_i,
    input  logic       step_i,
    input  logic       trailer_i,
    input  logic [7:0] data_i,
    output logic [7:0] check_o
);

  logic [31:0] sum_q, feedback;

  assign check_o = ~sum_q[7:0];

  always_comb begin
    feedback = trailer_i ? '0 : 32'(8'(sum_q[7:0] ^ data_i));
    for (int i = 0; i < 8; i++) feedback = (feedback >> 1) ^ (feedback[0] ? LinkCrcPolynomial : '0);
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) sum_q <= '1;
    else if (step_i) sum_q <= (sum_q >> 8) ^ feedback;
  end

endmodule
