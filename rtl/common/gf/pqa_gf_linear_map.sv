// Applies one matrix over GF(2) to each element of a vector, with no register.
//
// With a scalar's multiples for the matrix, this multiplies by that scalar. Each bit of the result
// costs only Bits gates and their sum.
module pqa_gf_linear_map #(
    parameter int unsigned Bits   = 8,  // a power of two
    parameter int unsigned Length = 12
) (
    input  logic [Bits-1:0][Bits-1:0] columns_i,  // column i is the image of the element 2^i
    input  logic [Length*Bits-1:0]    vector_i,
    output logic [Length*Bits-1:0]    vector_o
);

  typedef logic [Length*Bits-1:0] vector_t;

  // Each element filled with its own bit `place`. This is only wiring, and is written on whole
  // vectors because a simulator then handles many elements in one machine word.
  function automatic vector_t plane(vector_t elements, int place);
    vector_t filled;
    filled = elements >> place & {Length{Bits'(1)}};
    for (int span = 1; span < Bits; span *= 2) filled |= filled << span;
    return filled;
  endfunction

  vector_t [Bits-1:0] terms;

  for (genvar i = 0; i < Bits; i++) begin : g_term
    assign terms[i] = plane(vector_i, i) & {Length{columns_i[i]}};
  end

  pqa_gf_sum #(
      .Width(Length * Bits),
      .Terms(Bits)
  ) u_sum (
      .terms_i(terms),
      .sum_o  (vector_o)
  );

endmodule
