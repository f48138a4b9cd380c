// A block RAM with a register on every port, which the wiper can sweep.
//
// A word comes ReadLatency cycles after its address. A read sees the writes of earlier cycles, and
// is undefined at the address that is written in the same cycle.
module pqa_ntru_memory
  import pqa_ntru_pkg::*;
#(
    parameter int unsigned Width = 44,
    parameter int unsigned AddressWidth = 9
) (
    input logic   clk_i,
    // A small memory ignores the top of the address, and is swept several times.
    // verilator lint_off UNUSEDSIGNAL
    input sweep_t sweep_i,
    // verilator lint_on UNUSEDSIGNAL

    input  logic                    write_i,
    input  logic [AddressWidth-1:0] write_address_i,
    input  logic [       Width-1:0] write_data_i,
    input  logic [AddressWidth-1:0] read_address_i,
    output logic [       Width-1:0] read_data_o
);

  logic [AddressWidth-1:0] write_address_q, read_address_q;
  logic [Width-1:0] write_data_q, word;
  logic sweeping, write_q;

  pqa_ntru_copy u_sweeping (.clk_i, .data_i(sweep_i.active), .data_o(sweeping));

  always_ff @(posedge clk_i) begin
    write_q <= sweeping ? sweep_i.erase : write_i;
    write_address_q <= sweeping ? sweep_i.address[AddressWidth-1:0] : write_address_i;
    write_data_q <= sweeping ? '0 : write_data_i;
    read_address_q <= read_address_i;
    read_data_o <= word;
  end

  pqa_ram #(
      .Width(Width),
      .AddressWidth(AddressWidth)
  ) u_ram (
      .clk_i,
      .write_i        (write_q),
      .write_address_i(write_address_q),
      .write_data_i   (write_data_q),
      .read_address_i (read_address_q),
      .read_data_o    (word)
  );

endmodule
