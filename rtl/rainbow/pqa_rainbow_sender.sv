// Sends a context's signature a word at a time, or zeros in place of one.
//
// The first word is offered a cycle after sends_i rises. word_o is zero unless it is valid.
module pqa_rainbow_sender #(
    parameter int Words = 8
) (
    input logic clk_i,
    input logic clear_i,

    input  logic                   sends_i,  // stays high until sent_o
    input  logic                   succeeded_i,
    input  logic [Words-1:0][63:0] signature_i,
    output logic                   sent_o,

    output logic [63:0] word_o,
    output logic        valid_o,
    input  logic        ready_i
);

  // Both are one-hot or zero. The second reaches the data with no logic on the way.
  logic [Words-1:0] place_q, shown_q;

  assign sent_o = place_q[Words-1] && ready_i;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {valid_o, place_q, shown_q} <= '0;
    end else if (!valid_o) begin
      valid_o <= sends_i;
      place_q <= Words'(sends_i);
      shown_q <= Words'(sends_i && succeeded_i);
    end else if (ready_i) begin
      valid_o <= !place_q[Words-1];
      place_q <= place_q << 1;
      shown_q <= shown_q << 1;
    end
  end

  always_comb begin
    word_o = '0;
    for (int i = 0; i < Words; i++) word_o |= signature_i[i] & {64{shown_q[i]}};
  end

endmodule
