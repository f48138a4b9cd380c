// Gives the RTL of pqa_leaves and its netlist the same random inputs, and compares their outputs.
module pqa_leaves_tb;

  // Enough to write and read the deepest RAM several times over.
  localparam int unsigned Cycles = 200_000;

  logic clk_i = 1'b0, write_i;
  logic [13:0] write_address_i, read_address_i;
  logic [35:0] data_i, product[2];
  logic [5:0][35:0] ram[2], rom[2];

  pqa_leaves u_rtl (.ram_o(ram[0]), .rom_o(rom[0]), .product_o(product[0]), .*);
  `PQA_CORE u_netlist (.ram_o(ram[1]), .rom_o(rom[1]), .product_o(product[1]), .*);

  initial begin
    repeat (Cycles) begin
      {write_i, write_address_i, read_address_i, data_i} = 65'({$urandom, $urandom, $urandom});
      // A read of the word that is being written is undefined.
      if (write_address_i[8:0] == read_address_i[8:0]) write_i = 1'b0;
      #1 clk_i = 1'b1;
      #1 clk_i = 1'b0;
      if (ram[1] !== ram[0]) $fatal(1, "the RAMs gave %h, not %h", ram[1], ram[0]);
      if (rom[1] !== rom[0]) $fatal(1, "the ROMs gave %h, not %h", rom[1], rom[0]);
      if (product[1] !== product[0]) $fatal(1, "the DSP gave %h, not %h", product[1], product[0]);
    end
    $display("PASS: the models agree with the leaves' RTL for %0d cycles", Cycles);
    $finish;
  end

endmodule
