// Every architecture of the tower field's multiplier and inverter, and the scaler, side by side.
// Index 0 is GF(16), which reads and drives only the low half of each byte, and 1 is GF(256).
module pqa_gf_top (
    input  logic [2:0][7:0]      factors_i,
    output logic [1:0][3:0][7:0] pairs_o,     // by field and architecture
    output logic [1:0][3:0][7:0] triples_o,
    output logic [1:0][1:0][7:0] inverses_o,
    output logic [1:0][1:0][7:0] scaled_o     // by field: factors 1 and 2, each times factor 0
);

  for (genvar field = 0; field < 2; field++) begin : g_field
    localparam int Bits = 4 << field;

    logic [2:0][Bits-1:0] factors;
    logic [1:0][Bits-1:0] scaled;

    assign factors = {Bits'(factors_i[2]), Bits'(factors_i[1]), Bits'(factors_i[0])};

    for (genvar i = 0; i < 4; i++) begin : g_multiplier
      logic [Bits-1:0] pair, triple;

      pqa_gf_multiplier #(Bits, 2, i) u_pair (.factors_i(factors[1:0]), .product_o(pair));
      pqa_gf_multiplier #(Bits, 3, i) u_triple (.factors_i(factors), .product_o(triple));
      assign {pairs_o[field][i], triples_o[field][i]} = {8'(pair), 8'(triple)};
    end

    for (genvar i = 0; i < 2; i++) begin : g_inverter
      logic [Bits-1:0] inverse;

      pqa_gf_inverter #(Bits, i) u_inverter (.element_i(factors[0]), .inverse_o(inverse));
      assign inverses_o[field][i] = 8'(inverse);
    end

    pqa_gf_scaler #(Bits, 2) u_scaler (
        .scalar_i (factors[0]),
        .vector_i (factors[2:1]),
        .product_o(scaled)
    );
    assign scaled_o[field] = {8'(scaled[1]), 8'(scaled[0])};
  end

endmodule
