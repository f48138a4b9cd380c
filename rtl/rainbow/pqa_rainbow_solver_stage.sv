// One step of Gauss-Jordan elimination, on a stream of columns that take three cycles to pass.
//
// The stream's head is the pivot's column, a. It sets the stage up, and goes no further. No rows
// are swapped. Instead each column c that follows, with no gap, becomes
//
//   r = the first open row with a[r] != 0, and the system is singular if there is none
//   p = c[0], plus c[r] if r != 0
//   c[i] += (a[i] + (i == 0)) p / a[r], for every i
//
// and is then rotated by one row, so that the next step's row is row 0 too. A new head may follow
// the last column at once. All data state is secret, and a cycle after clear_i it is zeroed.
module pqa_rainbow_solver_stage #(
    parameter int Bits = 8,
    parameter int Size = 12,
    parameter int Laps = 4,
    parameter int Rows = 12  // those that are open in the first lap; each lap closes Size / Laps
) (
    input logic clk_i,
    input logic clear_i,

    input logic [Laps-1:0] lap_i,  // ones from bit 0 up to this lap's; due with head_i

    input  logic                      head_i,
    input  logic [Size-1:0][Bits-1:0] column_i,
    output logic                      head_o,
    output logic [Size-1:0][Bits-1:0] column_o,   // comes from logic
    output logic                      singular_o  // a pulse, three cycles after head_i
);

  // The search for r ends in a second cycle if the inverter leaves time for that, as in GF(16). The
  // first cycle then searches each group of rows, and the second chooses among the groups.
  localparam int GroupRows = Bits == 4 ? 8 : Rows;
  localparam int Groups = (Rows + GroupRows - 1) / GroupRows;

  typedef logic [Bits-1:0] element_t;
  typedef element_t [Size-1:0] vector_t;

  vector_t [2:0] columns_q;
  vector_t factors_q, addend, eliminated;
  element_t [Rows-1:0] chosen;
  element_t [Groups-1:0] pivots, pivots_q, parts;
  element_t pivot, inverse, inverse_q, p, p_q, ratio, ratio_q;
  logic [Rows-1:0] open, found, chosen_q;
  logic [Groups-1:0] first_group;
  logic [Laps-1:0] lap_q;
  logic [3:0] heads_q;
  logic clear_q;

  (* keep *) always_ff @(posedge clk_i) clear_q <= clear_i;
  (* keep *) always_ff @(posedge clk_i) lap_q <= lap_i;

  for (genvar row = 0; row < Rows; row++) begin : g_row
    localparam int ClosingLap = (Rows - 1 - row) / (Size / Laps) + 1;

    assign open[row]   = !1'(lap_q >> ClosingLap);
    assign chosen[row] = chosen_q[row] ? columns_q[0][row] : '0;
  end

  for (genvar group = 0; group < Groups; group++) begin : g_group
    localparam int First = group * GroupRows;
    localparam int Count = Rows - First < GroupRows ? Rows - First : GroupRows;

    element_t part;

    pqa_gf_pivot #(
        .Bits(Bits),
        .Size(Count)
    ) u_pivot (
        .column_i(columns_q[0][First+:Count]),
        .open_i  (open[First+:Count]),
        .row_o   (found[First+:Count]),
        .pivot_o (pivots[group])
    );

    pqa_gf_sum #(
        .Width(Bits),
        .Terms(Count)
    ) u_part (
        .terms_i(chosen[First+:Count]),
        .sum_o  (part)
    );

    // Row 0 is always a term of p.
    assign parts[group] = group == 0 || first_group[group] ? part : '0;
  end

  if (Groups == 1) begin : g_one_group
    assign {first_group, pivot} = {1'b1, pivots_q};
  end else begin : g_choice
    pqa_gf_pivot #(
        .Bits(Bits),
        .Size(Groups)
    ) u_pivot (
        .column_i(pivots_q),
        .open_i  ('1),
        .row_o   (first_group),
        .pivot_o (pivot)
    );
  end

  pqa_gf_sum #(
      .Width(Bits),
      .Terms(Groups)
  ) u_p (
      .terms_i(parts),
      .sum_o  (p)
  );

  pqa_gf_inverter #(.Bits(Bits)) u_inverter (
      .element_i(pivot),
      .inverse_o(inverse)
  );

  pqa_gf_scaler #(
      .Bits  (Bits),
      .Length(1)
  ) u_ratio (
      .scalar_i (inverse_q),
      .vector_i (p_q),
      .product_o(ratio)
  );

  pqa_gf_scaler #(
      .Bits  (Bits),
      .Length(Size)
  ) u_addend (
      .scalar_i (ratio_q),
      .vector_i (factors_q),
      .product_o(addend)
  );

  assign eliminated = columns_q[2] ^ addend;
  assign column_o = {eliminated[0], eliminated[Size-1:1]};
  assign head_o = heads_q[3];

  always_ff @(posedge clk_i) begin
    if (clear_q) begin
      {columns_q, heads_q, factors_q, chosen_q, pivots_q, inverse_q, p_q, ratio_q} <= '0;
      singular_o <= 1'b0;
    end else begin
      columns_q <= {columns_q[1:0], column_i};
      heads_q <= {heads_q[2:0], head_i};
      p_q <= p;
      inverse_q <= inverse;
      ratio_q <= ratio;
      singular_o <= heads_q[1] && pivots_q == '0;
      if (heads_q[0]) begin
        chosen_q <= found | Rows'(1);
        pivots_q <= pivots;
      end
      if (heads_q[2]) factors_q <= columns_q[2] ^ vector_t'(1);
    end
  end

endmodule
