// A block RAM whose reader can zero a word as it reads it, so erasing takes no cycle from the
// writer.
//
// The read has a latency of 1. Reading an address in the cycle that writes it gives an undefined
// word, and erasing it then leaves an undefined one. Both ports write, so an ECP5 block is at most
// 18 bits wide, where pqa_ram's has 36.
module pqa_erasing_ram #(
    parameter int unsigned Width = 18,
    parameter int unsigned AddressWidth = 10
) (
    input  logic                    clk_i,
    input  logic                    write_i,
    input  logic [AddressWidth-1:0] write_address_i,
    input  logic [       Width-1:0] write_data_i,
    input  logic                    erase_i,
    input  logic [AddressWidth-1:0] read_address_i,
    output logic [       Width-1:0] read_data_o
);

  // A process for each port, so that neither outranks the other. always_ff allows only one.
  // verilator lint_off MULTIDRIVEN
  (* ram_style = "block" *) logic [Width-1:0] words_q[2**AddressWidth];
  // verilator lint_on MULTIDRIVEN

  always @(posedge clk_i) begin
    if (write_i) words_q[write_address_i] <= write_data_i;
  end

  always @(posedge clk_i) begin
    if (erase_i) words_q[read_address_i] <= '0;
    read_data_o <= write_i && write_address_i == read_address_i ? 'x : words_q[read_address_i];
  end

endmodule
