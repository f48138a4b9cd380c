// Solves Size equations over GF(16) or GF(256) by Gauss-Jordan elimination, with a multiplier for
// every entry of the matrix, in Size * CyclesPerPivot cycles whatever the entries are.
//
// Columns enter on the right, the right-hand side last, and every pivot moves them one place left.
// So the pivot's column is always column 0, the solution ends there, and loading is an elimination
// step that adds nothing. No rows are swapped. With a the pivot's column, step k is
//
//   r = the first row from k on with a[r] != 0, and the system is singular if there is none
//   p = row k, plus row r if r != k
//   row i += p * (a[i] + (i == k)) / a[r], for every i at once
//
// which leaves 1 in row k of that column and 0 in the others.
//
//   CyclesPerPivot   1: all in one   2: find p and the factors | add   3: find r | p, factors | add
//
// All data state is secret. clear_i stops a solve and shifts zeros in: the array is clean after
// Size + 4 cycles of it, which power-up needs too, or after one if a solve has ended since the
// last push.
module pqa_gf_gauss_jordan #(
    parameter int unsigned Bits = 8,  // 4 or 8
    parameter int unsigned Size = 12,
    parameter int unsigned CyclesPerPivot = 3
) (
    input logic clk_i,
    input logic clear_i,

    // push_i takes column_i in the NEXT cycle, and is not allowed from solve_i until done_o.
    // solve_i comes with the push of the right-hand side.
    input logic                      push_i,
    input logic                      solve_i,
    input logic [Size-1:0][Bits-1:0] column_i,

    // done_o pulses Size * CyclesPerPivot + 2 cycles after solve_i. The results then hold until
    // the next push, and the solution of a singular system means nothing.
    output logic                      done_o,
    output logic                      singular_o,
    output logic [Size-1:0][Bits-1:0] solution_o
);

  if (Size < 2 || !(CyclesPerPivot inside {[1 : 3]})) begin : g_bad
    $error("Size must be at least 2, and CyclesPerPivot 1 to 3");
  end

  typedef logic [Bits-1:0] element_t;
  typedef element_t [Size-1:0] vector_t;

  logic [CyclesPerPivot-1:0] phase_d, phase_q;  // one-hot during a solve
  logic [Size-1:0] open_q, turn_q;  // rows k and above, and row k
  logic loading_q, starting_q, adding, finishing, shift_d;
  element_t found_pivot, pivot, inverse;

  assign adding = phase_q[CyclesPerPivot-1];
  assign finishing = adding && turn_q[Size-1];
  assign phase_d = CyclesPerPivot'({phase_q, starting_q || adding && !finishing});
  assign shift_d = clear_i || push_i || phase_d[CyclesPerPivot-1];

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {phase_q, open_q, turn_q, loading_q, starting_q, done_o, singular_o} <= '0;
    end else begin
      loading_q <= push_i;
      starting_q <= solve_i;
      phase_q <= phase_d;
      done_o <= finishing;
      if (starting_q) begin
        open_q <= '1;
        turn_q <= Size'(1);
        singular_o <= 1'b0;
      end else if (adding) begin
        open_q <= open_q << 1;
        turn_q <= turn_q << 1;
        singular_o <= singular_o || pivot == '0;
      end
    end
  end

  vector_t [Size-1:0] rest;  // each row without column 0
  vector_t numerators, factors_d, factors, pivot_row_d, pivot_row;
  logic [Size-1:0] found_row, summed;

  pqa_gf_pivot #(
      .Bits(Bits),
      .Size(Size)
  ) u_pivot (
      .column_i(solution_o),
      .open_i  (open_q),
      .row_o   (found_row),
      .pivot_o (found_pivot)
  );

  if (CyclesPerPivot == 3) begin : g_search_registers
    always_ff @(posedge clk_i) begin
      summed <= phase_q[0] ? found_row | turn_q : '0;
      pivot  <= found_pivot;
    end
  end else begin : g_search_wires
    assign summed = phase_q[0] ? found_row | turn_q : '0;
    assign pivot  = found_pivot;
  end

  // Written as a tree, because synthesis does not balance a chain of XORs.
  always_comb begin
    vector_t sums[Size];
    for (int row = 0; row < Size; row++) sums[row] = summed[row] ? rest[row] : '0;
    for (int span = 1; span < Size; span *= 2) begin
      for (int row = 0; row + span < Size; row += 2 * span) sums[row] ^= sums[row+span];
    end
    pivot_row_d = sums[0];
  end

  pqa_gf_inverter #(.Bits(Bits)) u_inverter (
      .element_i(pivot),
      .inverse_o(inverse)
  );

  pqa_gf_scaler #(
      .Bits  (Bits),
      .Length(Size)
  ) u_factors (
      .scalar_i (inverse),
      .vector_i (numerators),
      .product_o(factors_d)
  );

  if (CyclesPerPivot > 1) begin : g_factor_registers
    always_ff @(posedge clk_i) {pivot_row, factors} <= {pivot_row_d, factors_d};
  end else begin : g_factor_wires
    assign {pivot_row, factors} = {pivot_row_d, factors_d};
  end

  for (genvar row = 0; row < Size; row++) begin : g_row
    element_t [Size:0] entries_q;
    vector_t addend;
    logic shift_q;

    // One enable for the whole array would be its slowest wire.
    (* keep *) always_ff @(posedge clk_i) shift_q <= shift_d;

    pqa_gf_scaler #(
        .Bits  (Bits),
        .Length(Size)
    ) u_addend (
        .scalar_i (factors[row]),
        .vector_i (pivot_row),
        .product_o(addend)
    );

    always_ff @(posedge clk_i) begin
      if (shift_q) entries_q <= {column_i[row] & {Bits{loading_q}}, rest[row] ^ addend};
    end

    assign {rest[row], solution_o[row]} = entries_q;
    assign numerators[row] = solution_o[row] ^ Bits'(turn_q[row]);
  end

endmodule
