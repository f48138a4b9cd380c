// A vector over GF(16) or GF(256) times one scalar, with no register.
//
// This is a row of pqa_gf_multiplier's matrix architecture. The scalar's multiples are formed once
// for the whole row, so each bit of the product costs only Bits gates and their sum.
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

  typedef logic [Length*Bits-1:0] vector_t;

  // Each element filled with its own bit `place`. This is only wiring, and is written on whole
  // vectors because a simulator then handles many elements in one machine word.
  function automatic vector_t plane(vector_t elements, int place);
    vector_t filled;
    filled = elements >> place & {Length{Bits'(1)}};
    for (int span = 1; span < Bits; span *= 2) filled |= filled << span;
    return filled;
  endfunction

  always_comb begin
    multiples_t columns;
    columns   = multiples(8'(scalar_i));
    product_o = '0;
    for (int i = 0; i < Bits; i++) product_o ^= plane(vector_i, i) & {Length{Bits'(columns[i])}};
  end

endmodule
