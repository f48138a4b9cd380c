// One lane of the key memory, with the multipliers that scale what it reads.
//
// Counting address_i and write_i as cycle 0, vector_i is due in cycle 1 and scalar_i in cycle 2,
// and product_o comes in cycle 4. The block RAMs lie all over the chip, so no logic shares a cycle
// with a wire to or from them.
module pqa_rainbow_lane #(
    parameter int Bits = 8,
    parameter int Length = 12,
    parameter int AddressWidth = 9
) (
    input  logic                    clk_i,
    input  logic [AddressWidth-1:0] address_i,
    input  logic                    write_i,
    input  logic [ Length*Bits-1:0] vector_i,
    input  logic [        Bits-1:0] scalar_i,
    output logic [ Length*Bits-1:0] product_o
);

  logic [AddressWidth-1:0] address_q;
  logic [Length*Bits-1:0] stored, stored_q, product;
  logic [Bits-1:0] scalar_q;
  logic write_q;

  (* keep *) always_ff @(posedge clk_i) address_q <= address_i;

  always_ff @(posedge clk_i) begin
    write_q   <= write_i;
    stored_q  <= stored;
    scalar_q  <= scalar_i;
    product_o <= product;
  end

  pqa_ram #(
      .Width       (Length * Bits),
      .AddressWidth(AddressWidth)
  ) u_keys (
      .clk_i,
      .write_i        (write_q),
      .write_address_i(address_q),
      .write_data_i   (vector_i),
      .read_address_i (address_q),
      .read_data_o    (stored)
  );

  pqa_gf_scaler #(
      .Bits  (Bits),
      .Length(Length)
  ) u_scaler (
      .scalar_i (scalar_q),
      .vector_i (stored_q),
      .product_o(product)
  );

endmodule
