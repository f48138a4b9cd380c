// Solves Size equations by Gauss-Jordan elimination, in a time that no entry changes.
//
// The columns, and then the right-hand side, enter in Size + 1 consecutive cycles and circle a ring
// of Size / 4 stages four times. Each stage uses up the first column that reaches it, so the head
// of the stream takes four cycles a stage, and comes round just as the last column has entered.
// What is left in the end is the solution. So a quarter of the multipliers of a square array keep
// almost its pace, and the solve starts with the first column instead of after the last.
//
// All data state is secret. busy_i must rise at least two cycles before the first column, and fall
// between two systems, which zeroes that state.
module pqa_rainbow_solver #(
    parameter int Bits = 8,
    parameter int Size = 12,
    parameter int Lead = 3    // cycles by which soon_o comes before done_o
) (
    input logic clk_i,
    input logic busy_i,

    input logic                 valid_i,
    input logic                 first_i,
    input logic [Size*Bits-1:0] column_i,

    // done_o pulses 4 Size + 4 cycles after the first column, and the results are valid with it.
    output logic                 soon_o,
    output logic                 done_o,
    output logic                 singular_o,
    output logic [Size*Bits-1:0] solution_o
);

  localparam int Laps = 4, Stages = Size / Laps;
  localparam int Latency = Laps * (4 * Stages + 1);

  if (Size % Laps != 0) begin : g_bad_size
    $error("Size must be a multiple of 4");
  end

  logic [Size*Bits-1:0] columns[Stages+1];
  logic [Stages:0] heads;
  logic [Stages-1:0] singulars;
  logic [Laps-1:0] lap_q;
  logic [$clog2(Latency+8)-1:0] elapsed_q;
  logic opens, returns_q, running_q;

  assign opens = valid_i && first_i;
  assign heads[0] = opens || returns_q;
  assign columns[0] = valid_i ? column_i : solution_o;

  for (genvar i = 0; i < Stages; i++) begin : g_stage
    pqa_rainbow_solver_stage #(
        .Bits(Bits),
        .Size(Size),
        .Laps(Laps),
        .Rows(Size - i)
    ) u_stage (
        .clk_i,
        .clear_i   (!busy_i),
        .lap_i     (lap_q),
        .head_i    (heads[i]),
        .column_i  (columns[i]),
        .head_o    (heads[i+1]),
        .column_o  (columns[i+1]),
        .singular_o(singulars[i])
    );
  end

  always_ff @(posedge clk_i) begin
    solution_o <= columns[Stages];
    if (!busy_i) begin
      {elapsed_q, running_q, returns_q, soon_o, done_o, singular_o} <= '0;
      lap_q <= Laps'(1);
    end else begin
      if (heads[Stages]) lap_q <= {lap_q[Laps-2:0], 1'b1};
      returns_q <= heads[Stages] && !lap_q[Laps-1];
      done_o <= heads[Stages] && lap_q[Laps-1];
      singular_o <= singular_o || singulars != '0;
      running_q <= running_q || opens;
      if (running_q) elapsed_q <= elapsed_q + 1'b1;
      soon_o <= int'(elapsed_q) == Latency - Lead - 2;
    end
  end

  pqa_assert u_the_ring_has_room_for_a_column (
      .clk_i,
      .rst_i  (!busy_i),
      .holds_i(!(valid_i && (returns_q || opens == running_q)))
  );

  pqa_assert u_takes_a_fixed_time (
      .clk_i,
      .rst_i  (!busy_i),
      .holds_i(done_o == (int'(elapsed_q) == Latency - 1))
  );

endmodule
