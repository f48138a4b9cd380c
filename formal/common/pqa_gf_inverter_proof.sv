// pqa_gf_inverter, in both fields and both architectures, gives the inverse of every element in the
// cycle in which it is asked. So two copies with different elements cannot differ in time, and the
// job also checks that there is no register in which they could.
module pqa_gf_inverter_proof
  import pqa_gf_pkg::*;
(
    input logic [7:0] element_i
);

  for (genvar bits = 4; bits <= 8; bits += 4) begin : g_field
    for (genvar architecture = 0; architecture < 2; architecture++) begin : g_architecture
      logic [bits-1:0] element, inverse;

      assign element = element_i[bits-1:0];

      pqa_gf_inverter #(.Bits(bits), .Architecture(architecture)) u_dut (
          .element_i(element), .inverse_o(inverse)
      );

      always_comb begin
        inverts_at_once : assert (
            element == 0 ? inverse == 0 : matrix_product(8'(element), 8'(inverse)) == 1);
        inverts : cover (inverse != element);
      end
    end
  end

endmodule
