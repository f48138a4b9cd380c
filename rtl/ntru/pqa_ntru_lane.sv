// One copy of the multiplier's two operands, from which any window can be read in a cycle.
//
// Word a of an operand x holds x[8a] to x[8a + 38], so a window is a word moved by 0 to 7 places,
// and no rotator is needed. The lane moves it by 4 and by 2, and the columns by 1.
module pqa_ntru_lane
  import pqa_ntru_pkg::*;
(
    input logic clk_i,

    input operand_write_t [Blocks-1:0]                 write_i,
    input logic           [Blocks-1:0][BlockWidth-1:0] word_i,

    input  logic                    of_key_i,
    input  position_t               start_i,
    output coefficient_t [Window:0] even_o,    // 4 cycles later: from the even place at or below it
    output logic                    odd_o      // 3 cycles later: it was odd
);

  position_t start_q;
  logic [Blocks-1:0][BlockWidth-1:0] blocks;
  coefficient_t [Window+6:0] word;
  coefficient_t [Window+2:0] moved_q;
  logic [Columns:0] by_four;
  logic [Columns-1:0] by_two;
  logic [1:0] rest_q;
  logic of_key, unused_bits;

  pqa_ntru_copy u_of_key (.clk_i, .data_i(of_key_i), .data_o(of_key));

  for (genvar i = 0; i < Blocks; i++) begin : g_block
    pqa_ram #(
        .Width(BlockWidth),
        .AddressWidth(9)
    ) u_ram (
        .clk_i,
        .write_i        (write_i[i].valid),
        .write_address_i({write_i[i].of_key, write_i[i].word}),
        .write_data_i   (word_i[i]),
        .read_address_i ({of_key, start_q[10:3]}),
        .read_data_o    (blocks[i])
    );
  end

  for (genvar i = 0; i <= Columns; i++) begin : g_by_four
    pqa_ntru_copy u_copy (.clk_i, .data_i(start_q[2]), .data_o(by_four[i]));
  end

  for (genvar i = 0; i < Columns; i++) begin : g_by_two
    pqa_ntru_copy u_copy (.clk_i, .data_i(rest_q[1]), .data_o(by_two[i]));
  end

  assign word = $bits(word)'(blocks);
  assign unused_bits = ^(blocks >> $bits(word));

  always_ff @(posedge clk_i) begin
    start_q <= start_i;
    rest_q  <= start_q[1:0];
    odd_o   <= rest_q[0];
    for (int i = 0; i <= Window + 2; i++) moved_q[i] <= by_four[i/4] ? word[i+4] : word[i];
    for (int i = 0; i < Window; i++) even_o[i] <= by_two[i/4] ? moved_q[i+2] : moved_q[i];
    even_o[Window] <= by_two[Columns-1] ? moved_q[Window+2] : moved_q[Window];
  end

endmodule
