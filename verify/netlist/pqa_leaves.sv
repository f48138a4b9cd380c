// A RAM and a ROM for each width that a DP16KD can have, and the DSP leaf.
module pqa_leaves (
    input  logic              clk_i,
    input  logic              write_i,
    input  logic [13:0]       write_address_i,
    input  logic [13:0]       read_address_i,
    input  logic [35:0]       data_i,
    output logic [ 5:0][35:0] ram_o,
    output logic [ 5:0][35:0] rom_o,
    output logic [35:0]       product_o
);

  localparam int unsigned Widths[6] = '{1, 2, 4, 9, 18, 36};

  for (genvar i = 0; i < 6; i++) begin : gen_shape
    localparam int unsigned Width = Widths[i], AddressWidth = 14 - i;

    logic [Width-1:0] ram_word, rom_word_q;
    (* rom_style = "block" *) logic [Width-1:0] table_q[2**AddressWidth];

    pqa_ram #(
        .Width(Width),
        .AddressWidth(AddressWidth)
    ) u_ram (
        .clk_i,
        .write_i,
        .write_address_i(write_address_i[AddressWidth-1:0]),
        .write_data_i(data_i[Width-1:0]),
        .read_address_i(read_address_i[AddressWidth-1:0]),
        .read_data_o(ram_word)
    );

    initial begin
      for (longint at = 0; at < 2 ** AddressWidth; at++) begin
        table_q[at] = Width'(at * at * 64'h9e37_79b9_7f4a_7c15 >> 28);
      end
    end

    always_ff @(posedge clk_i) rom_word_q <= table_q[read_address_i[AddressWidth-1:0]];

    assign {ram_o[i], rom_o[i]} = {36'(ram_word), 36'(rom_word_q)};
  end

  pqa_dsp u_dsp (
      .clk_i,
      .a_i(data_i[17:0]),
      .b_i(data_i[35:18]),
      .product_o
  );

endmodule
