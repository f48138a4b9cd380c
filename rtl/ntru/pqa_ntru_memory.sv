// A block RAM with a register on every port, whose reader can erase a word as it reads it.
//
// A word comes ReadLatency cycles after its address, and the output is otherwise zero. A read sees
// the writes of earlier cycles, and is undefined at the address that is written in the same cycle.
// The wiper sweeps 1,024 addresses, so a larger memory erases its upper half through the read port.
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
    input  logic                    read_i,
    input  logic                    erase_i,
    input  logic [AddressWidth-1:0] read_address_i,
    output logic [       Width-1:0] read_data_o
);

  typedef logic [AddressWidth-1:0] address_t;

  localparam bit IsLarge = AddressWidth > $bits(sweep_i.address);

  if (AddressWidth > $bits(sweep_i.address) + 1) begin : g_bad_size
    $error("a sweep reaches at most 2,048 words");
  end

  address_t write_address_q, read_address_q;
  logic [Width-1:0] write_data_q, word;
  logic [1:0] read_q;
  logic sweeping, write_q, erase_q;

  pqa_ntru_copy u_sweeping (.clk_i, .data_i(sweep_i.active), .data_o(sweeping));

  always_ff @(posedge clk_i) begin
    write_q <= sweeping ? sweep_i.erases : write_i;
    write_address_q <= sweeping ? address_t'(sweep_i.address) : write_address_i;
    write_data_q <= sweeping ? '0 : write_data_i;

    erase_q <= sweeping ? IsLarge && sweep_i.erases : erase_i;
    read_address_q <= IsLarge && sweeping ? address_t'({1'b1, sweep_i.address}) : read_address_i;
    read_q <= {read_q[0], read_i};
    read_data_o <= read_q[1] ? word : '0;
  end

  pqa_erasing_ram #(
      .Width(Width),
      .AddressWidth(AddressWidth)
  ) u_ram (
      .clk_i,
      .write_i        (write_q),
      .write_address_i(write_address_q),
      .write_data_i   (write_data_q),
      .erase_i        (erase_q),
      .read_address_i (read_address_q),
      .read_data_o    (word)
  );

endmodule
