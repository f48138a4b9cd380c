// A block RAM with registers on both sides: a read takes two cycles, and sees a write of two cycles
// before. It is all zeros once wipe_i has been high for a cycle for each word, and four more.
module pqa_ethernet_ram #(
    parameter int unsigned Width = 72,
    parameter int unsigned AddressWidth = 9
) (
    input logic clk_i,
    input logic wipe_i,

    input  logic                    write_i,
    input  logic [AddressWidth-1:0] write_address_i,
    input  logic [       Width-1:0] write_data_i,
    input  logic [AddressWidth-1:0] read_address_i,
    output logic [       Width-1:0] read_data_o
);

  logic [Width-1:0] data_q, read_data;
  logic [AddressWidth-1:0] address_q;
  logic write_q;

  always_ff @(posedge clk_i) begin
    write_q <= wipe_i || write_i;
    address_q <= wipe_i ? address_q + 1'b1 : write_address_i;
    data_q <= wipe_i ? '0 : write_data_i;
    read_data_o <= read_data;
  end

  pqa_ram #(
      .Width(Width),
      .AddressWidth(AddressWidth)
  ) u_ram (
      .clk_i,
      .write_i(write_q),
      .write_address_i(address_q),
      .write_data_i(data_q),
      .read_address_i,
      .read_data_o(read_data)
  );

endmodule
