// The block RAM leaf: one write port, and one read port with a latency of 1.
//
// Reading an address in the cycle that writes it gives an undefined word. There is no reset: the
// owner of a secret must overwrite it.
module pqa_ram #(
    parameter int unsigned Width = 72,
    parameter int unsigned AddressWidth = 9
) (
    input  logic                    clk_i,
    input  logic                    write_i,
    input  logic [AddressWidth-1:0] write_address_i,
    input  logic [       Width-1:0] write_data_i,
    input  logic [AddressWidth-1:0] read_address_i,
    output logic [       Width-1:0] read_data_o
);

  (* no_rw_check, ram_style = "block" *) logic [Width-1:0] words_q[2**AddressWidth];

  always_ff @(posedge clk_i) begin
    if (write_i) words_q[write_address_i] <= write_data_i;
    read_data_o <= words_q[read_address_i];
`ifndef SYNTHESIS
    // A wrong word, so that a design which relies on either the old or the new one fails.
    if (write_i && write_address_i == read_address_i) read_data_o <= ~words_q[read_address_i];
`endif
  end

endmodule
