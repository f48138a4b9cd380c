// A vector over GF(16) or GF(256) times one scalar, with no register.
//
// This is a row of pqa_gf_multiplier's matrix architecture. The scalar's multiples are formed once
// for the whole row.
module pqa_gf_scaler
  import pqa_gf_pkg::*;
#(
    parameter int unsigned Bits   = 8,  // 4 or 8
    parameter int unsigned Length = 12
) (
    input  logic [       Bits-1:0] scalar_i,
    input  logic [Length*Bits-1:0] vector_i,
    output logic [Length*Bits-1:0] product_o
);

  if (!(Bits inside {4, 8})) begin : g_bad
    $error("Bits must be 4 or 8");
  end

  logic [Bits-1:0][Bits-1:0] columns;

  always_comb begin
    multiples_t all;
    all = multiples(8'(scalar_i));
    for (int i = 0; i < Bits; i++) columns[i] = Bits'(all[i]);
  end

  pqa_gf_linear_map #(
      .Bits  (Bits),
      .Length(Length)
  ) u_map (
      .columns_i(columns),
      .vector_i,
      .vector_o (product_o)
  );

endmodule
