// One copy of the multiplier's operand x, from which any window can be read in a cycle.
//
// Word a holds x[4a] to x[4a + 34], so a window is a word moved by 0 to 3 places, and no rotator is
// needed. The lane moves it by 0 or 2, and the columns by 0 or 1.
module pqa_ntru_lane
  import pqa_ntru_pkg::*;
(
    input logic clk_i,

    input operand_write_t [Blocks-1:0]                 write_i,
    input logic           [Blocks-1:0][BlockWidth-1:0] word_i,

    input  position_t               start_i,
    output coefficient_t [Window:0] even_o,   // 3 cycles later: from the even place at or below it
    output logic                    odd_o     // 2 cycles later: it was odd
);

  position_t start_q;
  logic [Blocks-1:0][BlockWidth-1:0] blocks;
  coefficient_t [Window+2:0] word;
  logic [Columns-1:0] by_two;

  for (genvar i = 0; i < Blocks; i++) begin : g_block
    pqa_ram #(
        .Width(BlockWidth),
        .AddressWidth($bits(index_t))
    ) u_ram (
        .clk_i,
        .write_i        (write_i[i].valid),
        .write_address_i(write_i[i].address),
        .write_data_i   (word_i[i]),
        .read_address_i (start_q[10:2]),
        .read_data_o    (blocks[i])
    );
  end

  for (genvar i = 0; i < Columns; i++) begin : g_select
    pqa_ntru_copy u_by_two (.clk_i, .data_i(start_q[1]), .data_o(by_two[i]));
  end

  assign word = blocks;

  always_ff @(posedge clk_i) begin
    start_q <= start_i;
    odd_o   <= start_q[0];
    for (int i = 0; i < Window; i++) even_o[i] <= by_two[i/4] ? word[i+2] : word[i];
    even_o[Window] <= by_two[Columns-1] ? word[Window+2] : word[Window];
  end

endmodule
