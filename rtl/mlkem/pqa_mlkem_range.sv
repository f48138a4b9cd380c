// Steps through a range of the log, at most a word a cycle, and never past what has been written.
module pqa_mlkem_range
  import pqa_mlkem_pkg::*;
(
    input logic clk_i,
    input logic clear_i,

    input  logic       start_i,
    input  address_t   address_i,
    input  logic [8:0] words_i,   // at least 2
    output logic       busy_o,

    input  address_t filled_i,
    input  logic     room_i,
    output logic     valid_o,
    output address_t address_o  // zero without valid_o
);

  address_t next_q;
  logic [8:0] left_q;
  logic final_q, steps;

  assign steps = busy_o && room_i && next_q < filled_i;

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      {busy_o, final_q, next_q, left_q} <= {2'b10, address_i, words_i};
    end else if (steps) begin
      {busy_o, final_q, next_q, left_q} <= {!final_q, left_q == 2, next_q + 1'b1, left_q - 1'b1};
    end
    {valid_o, address_o} <= steps ? {1'b1, next_q} : '0;
    if (clear_i) {busy_o, final_q, next_q, left_q, valid_o} <= '0;
  end

endmodule
