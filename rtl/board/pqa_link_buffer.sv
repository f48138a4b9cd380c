// The body of one frame, in a block RAM with registers on both sides.
//
// It may hold secrets. While wipe_i is high it zeroes a byte each cycle, from the last one pushed,
// until it is empty. After a reset it counts as full, so the first wipe sweeps all of it.
module pqa_link_buffer
  import pqa_board_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic       push_i,  // never with wipe_i, nor beyond the longest body
    input  logic [7:0] data_i,
    input  logic       wipe_i,
    output logic       empty_o,

    input  address_t   address_i,
    output logic [7:0] data_o      // two cycles later
);

  localparam int unsigned AddressWidth = $bits(address_t);

  logic [AddressWidth:0] size_q;
  address_t write_address_q;
  logic [7:0] write_data_q, read_data;
  logic write_q, pop;

  assign pop = wipe_i && !empty_o;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      size_q  <= {1'b1, address_t'(0)};
      empty_o <= 1'b0;
    end else if (push_i) begin
      size_q  <= size_q + 1'b1;
      empty_o <= 1'b0;
    end else if (pop) begin
      size_q  <= size_q - 1'b1;
      empty_o <= size_q == 1;
    end

    write_q <= push_i || pop;
    write_address_q <= address_t'(push_i ? size_q : size_q - 1'b1);
    write_data_q <= push_i ? data_i : '0;
    data_o <= read_data;
  end

  pqa_ram #(
      .Width(8),
      .AddressWidth(AddressWidth)
  ) u_ram (
      .clk_i,
      .write_i(write_q),
      .write_address_i(write_address_q),
      .write_data_i(write_data_q),
      .read_address_i(address_i),
      .read_data_o(read_data)
  );

endmodule
