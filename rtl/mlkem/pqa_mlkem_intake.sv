// Takes a number of words from the shell, of a field or of the coins, for the log.
module pqa_mlkem_intake
  import pqa_mlkem_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  logic       start_i,
    input  logic [8:0] words_i,  // at least 2
    output logic       busy_o,

    input  word_t data_i,
    input  logic  valid_i,
    output logic  ready_o,

    output log_write_t word_o
);

  logic [8:0] left_q;
  logic final_q, in_fire;

  assign in_fire = valid_i && ready_o;

  always_ff @(posedge clk_i) begin
    if (start_i) {ready_o, final_q, left_q} <= {2'b10, words_i};
    else if (in_fire) {ready_o, final_q, left_q} <= {!final_q, left_q == 2, left_q - 1'b1};
    busy_o <= start_i || ready_o;
    word_o <= in_fire ? {2'b11, 5'b0, data_i} : '0;
    if (clear_i) {ready_o, final_q, left_q} <= '0;
  end

endmodule
