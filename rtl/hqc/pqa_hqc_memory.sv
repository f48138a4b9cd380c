// Block RAM with a register before its write port and another after its read port, since the wires
// to a block and its own output delay each take much of a cycle.
//
// A word is on read_data_o two cycles after its address, which should come from a register. A word
// that is written may be addressed two cycles later.
module pqa_hqc_memory #(
    parameter int unsigned Width = 64,
    parameter int unsigned AddressWidth = 11
) (
    input  logic                    clk_i,
    input  logic                    write_i,
    input  logic [AddressWidth-1:0] write_address_i,
    input  logic [       Width-1:0] write_data_i,
    input  logic [AddressWidth-1:0] read_address_i,
    output logic [       Width-1:0] read_data_o
);

  logic write_q;
  logic [AddressWidth-1:0] write_address_q;
  logic [Width-1:0] write_data_q, read_data;

  always_ff @(posedge clk_i) begin
    write_q <= write_i;
    write_address_q <= write_address_i;
    write_data_q <= write_data_i;
    read_data_o <= read_data;
  end

  pqa_ram #(
      .Width(Width),
      .AddressWidth(AddressWidth)
  ) u_ram (
      .clk_i,
      .write_i        (write_q),
      .write_address_i(write_address_q),
      .write_data_i   (write_data_q),
      .read_address_i,
      .read_data_o    (read_data)
  );

endmodule
