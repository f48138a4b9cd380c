// The register in front of one input of the core. It fills a byte at a time and offers the word
// until it is taken or dropped. The word is zeroed a cycle later, so ready_i steers only two bits.
module pqa_link_port #(
    parameter int unsigned Width = 64
) (
    input logic clk_i,
    input logic drop_i,

    output logic       free_o,
    input  logic [7:0] byte_i,
    input  logic       shift_i,  // only while free_o
    input  logic       offer_i,  // with the word's final byte
    input  logic       last_i,

    output logic [Width-1:0] data_o,
    output logic             last_o,
    output logic             valid_o,
    input  logic             ready_i
);

  logic spent_d, spent_q;

  assign spent_d = drop_i || (valid_o && ready_i);
  assign free_o  = !valid_o && !spent_q;

  always_ff @(posedge clk_i) begin
    spent_q <= spent_d;
    valid_o <= !spent_d && (valid_o || offer_i);
    if (spent_q) {last_o, data_o} <= '0;
    else if (shift_i) {last_o, data_o} <= {last_i, byte_i, data_o[Width-1:8]};
  end

endmodule
