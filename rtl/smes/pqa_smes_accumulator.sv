// A memory of running sums of products in GF(2^31 - 1). They start from the zeros of the last wipe.
//
// With add_i, a * b is added to the sum at address_i. That sum may be read or added to again after
// MultiplierLatency + 3 cycles. Reads must not come among additions. The sums may be secret.
module pqa_smes_accumulator
  import pqa_m31_pkg::*;
#(
    parameter int unsigned AddressWidth = 7
) (
    input logic clk_i,

    input logic                    add_i,
    input logic [AddressWidth-1:0] address_i,
    input element_t                a_i,
    input element_t                b_i,

    input  logic [AddressWidth-1:0] read_address_i,
    output element_t                sum_o,           // 2 cycles later

    input logic                    sweep_i,
    input logic [AddressWidth-1:0] sweep_address_i  // zeroed while sweep_i is high
);

  localparam int unsigned Read = MultiplierLatency - 2, Fold = MultiplierLatency + 1;

  logic [Fold:1] add_q;
  logic [Fold:1][AddressWidth-1:0] address_q;
  logic [AddressWidth-1:0] write_address_q;
  logic write_q;
  logic [31:0] total_q;
  element_t product, stored, folded_q;

  pqa_m31_multiplier u_multiplier (
      .clk_i,
      .a_i,
      .b_i,
      .product_o(product)
  );

  pqa_ram #(
      .Width($bits(element_t)),
      .AddressWidth(AddressWidth)
  ) u_memory (
      .clk_i,
      .write_i(write_q),
      .write_address_i(write_address_q),
      .write_data_i(folded_q),
      .read_address_i(add_q[Read] ? address_q[Read] : read_address_i),
      .read_data_o(stored)
  );

  always_ff @(posedge clk_i) begin
    add_q <= {add_q[Fold-1:1], add_i};
    address_q <= {address_q[Fold-1:1], address_i};
    sum_o <= stored;
    total_q <= 32'(sum_o) + 32'(product);
    folded_q <= sweep_i ? '0 : fold(total_q);
    write_q <= add_q[Fold] || sweep_i;
    write_address_q <= sweep_i ? sweep_address_i : address_q[Fold];
  end

  pqa_assert a_sum_has_landed_before_its_next_term (
      .clk_i,
      .rst_i  (sweep_i),
      .holds_i(!(add_i && add_q[1] && address_i == address_q[1]))
  );

endmodule
