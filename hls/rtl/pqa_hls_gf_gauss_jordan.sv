// pqa_gf_gauss_jordan over GF(256), from hls/kernels/gauss_jordan.x, under the same rules.
//
// This is the loop of `solve` there: it holds the matrix, and moves the turn from row to row. Each
// turn enters the pipeline of `plan` once, so every other plan that leaves it adds nothing.
module pqa_hls_gf_gauss_jordan #(
    localparam int unsigned Bits = 8,
    localparam int unsigned Size = pqa_xls_gauss_jordan_plan_pkg::OutBits / (2 * Bits),
    localparam int unsigned CyclesPerPivot = pqa_xls_gauss_jordan_plan_pkg::Latency + 1
) (
    input  logic                      clk_i,
    input  logic                      clear_i,
    input  logic                      push_i,
    input  logic                      solve_i,
    input  logic [Size-1:0][Bits-1:0] column_i,
    output logic                      done_o,
    output logic                      singular_o,
    output logic [Size-1:0][Bits-1:0] solution_o
);

  logic [Size-1:0][Size:0][Bits-1:0] rows_d, rows;
  logic [2*Size*Bits:0] plan;  // no_pivot is its top bit
  logic [Size-1:0] open_q, asked;
  logic [CyclesPerPivot-1:0] phase_q;  // one-hot during a solve
  logic pushed_q, solving_q, planned, last;

  assign planned = phase_q[CyclesPerPivot-1];
  assign last = planned && !open_q[Size-2];
  assign asked = phase_q[0] ? open_q : '0;

  pqa_xls_gauss_jordan_plan u_plan (
      .clk (clk_i),
      .rows(rows),
      .turn(asked & ~(asked << 1)),
      .open(asked),
      .out (plan)
  );

  pqa_xls_gauss_jordan_eliminate u_eliminate (
      .rows    (rows),
      .step    (plan),
      .entering(pushed_q ? column_i : '0),
      .out     (rows_d)
  );

  always_ff @(posedge clk_i) begin
    {pushed_q, solving_q, done_o} <= {push_i, solve_i, last};
    phase_q <= {phase_q[CyclesPerPivot-2:0], solving_q || planned && !last};
    if (planned) {open_q, singular_o} <= {open_q << 1, singular_o || plan[2*Size*Bits]};
    if (solving_q) {open_q, singular_o} <= {{Size{1'b1}}, 1'b0};
    if (clear_i) {pushed_q, solving_q, done_o, phase_q, open_q, singular_o} <= '0;
  end

  for (genvar row = 0; row < Size; row++) begin : g_row
    logic [Size:0][Bits-1:0] row_q;
    logic shift_q;

    // A copy for each row keeps the enable's wires short.
    (* keep *) always_ff @(posedge clk_i) shift_q <= clear_i || push_i || phase_q[CyclesPerPivot-2];
    always_ff @(posedge clk_i) if (shift_q) row_q <= rows_d[row];

    assign {rows[row], solution_o[row]} = {row_q, row_q[0]};
  end

endmodule
