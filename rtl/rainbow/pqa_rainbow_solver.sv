// Solves Size equations, or inverts their matrix, by Gauss-Jordan elimination in a time that no
// entry changes.
//
// The columns, and then the right-hand side, enter in consecutive cycles and circle a ring of
// Size / 4 stages four times. Each stage uses up the first column that reaches it, so the head of
// the stream takes four cycles a stage, and Size cycles a lap. What is left in the end is the
// solution. So a quarter of the multipliers of a square array keep almost its pace, and the solve
// starts with the first column instead of after the last.
//
// With Inverts, only the matrix enters. The solver follows it with the Size columns of the
// identity, and they become the inverse's.
//
// A stream of more than Size columns waits between laps, until its own end has passed. In a long
// ring, whose ends may lie far apart on the chip, every stream waits for at least a cycle.
//
// All data state is secret. busy_i must rise at least two cycles before the first column, and fall
// between two systems, which zeroes that state.
module pqa_rainbow_solver
  import pqa_rainbow_pkg::Slices;
#(
    parameter int Bits    = 8,
    parameter int Size    = 12,
    parameter bit Inverts = 1'b0,
    parameter int Lead    = 3      // cycles by which soon_o comes before done_o
) (
    input logic clk_i,
    input logic busy_i,

    input logic                 next_valid_i,  // a column comes in the next cycle
    input logic                 first_i,
    input logic [Size*Bits-1:0] column_i,

    // The solution, or the inverse a column at a time. done_o and singular_o come with the last,
    // Latency cycles after the first column entered.
    output logic                 valid_o,
    output logic [Size*Bits-1:0] solution_o,
    output logic                 soon_o,
    output logic                 done_o,
    output logic                 singular_o
);

  localparam int Laps = 4, Stages = Size / Laps;
  localparam int LeastWait = Stages > 4 ? 1 : 0;
  localparam int Sides = Inverts ? Size : 1;
  localparam int SliceBits = Size * Bits / Slices;

  function automatic int wait_after(int lap);
    return Sides > lap * Stages ? Sides - lap * Stages : LeastWait;
  endfunction

  // In cycles after the first column.
  function automatic int start_of(int lap);
    int start;
    start = 0;
    for (int earlier = 0; earlier < lap; earlier++) start += Size + wait_after(earlier);
    return start;
  endfunction

  localparam int Latency = start_of(Laps - 1) + Size + Sides;

  if (Size % Laps != 0 || Stages < 2) begin : g_bad_size
    $error("Size must be a multiple of 4, and at least 8");
  end

  typedef logic [Slices-1:0][SliceBits-1:0] vector_t;

  // ---- The timetable ----

  logic [Stages:0] heads;
  logic [Stages-1:0] singulars;
  logic [Laps-1:0] lap_q;
  // verilator lint_off UNUSEDSIGNAL
  logic [Laps-1:1] returning_q;  // one-hot, from two cycles before that lap; a long ring needs none
  // verilator lint_on UNUSEDSIGNAL
  logic [$clog2(Latency+8)-1:0] elapsed_q;
  logic [Slices-1:0] valid;
  logic opens, returns_q, running_q;

  function automatic logic is_cycle(int cycle);
    return int'(elapsed_q) == cycle - 1;
  endfunction

  pqa_rainbow_copies u_valid (
      .clk_i,
      .value_i (next_valid_i),
      .copies_o(valid)
  );

  assign opens = valid[0] && first_i;
  assign heads[0] = opens || returns_q;

  always_ff @(posedge clk_i) begin
    if (!busy_i) begin
      {elapsed_q, running_q, returning_q, returns_q, valid_o, soon_o, done_o, singular_o} <= '0;
      lap_q <= Laps'(1);
    end else begin
      running_q <= running_q || opens;
      if (running_q) elapsed_q <= elapsed_q + 1'b1;
      returns_q <= 1'b0;
      for (int lap = 1; lap < Laps; lap++) begin
        if (is_cycle(start_of(lap) - 3)) returning_q <= (Laps - 1)'(1) << lap - 1;
        if (is_cycle(start_of(lap) - 1)) {returns_q, lap_q[lap]} <= '1;
      end
      valid_o <= is_cycle(Latency - Sides) || (valid_o && !done_o);
      soon_o <= is_cycle(Latency - Lead - 1);
      done_o <= is_cycle(Latency - 1);
      singular_o <= singular_o || singulars != '0;
    end
  end

  // ---- The ring ----

  vector_t columns[Stages+1], entering, returned;

  assign entering = column_i;

  for (genvar i = 0; i < Slices; i++) begin : g_entry
    assign columns[0][i] = valid[i] ? entering[i] : returned[i];
  end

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

  always_ff @(posedge clk_i) solution_o <= columns[Stages];

  // ---- The wait between laps ----

  if (Inverts) begin : g_queue
    vector_t [Size-1:2] waited_q;  // for so many cycles
    logic [Size-1:0][Bits-1:0] unit;
    logic [Size-1:0] unit_q;
    logic [Slices-1:0][Laps-1:1] returnings;
    logic clear_q;

    pqa_rainbow_copies #(.Width(Laps - 1)) u_returnings (
        .clk_i,
        .value_i (returning_q),
        .copies_o(returnings)
    );

    (* keep *) always_ff @(posedge clk_i) clear_q <= !busy_i;

    always_comb for (int row = 0; row < Size; row++) unit[row] = Bits'(unit_q[row]);

    always_ff @(posedge clk_i) begin
      vector_t chosen;
      chosen = unit;
      for (int lap = 1; lap < Laps; lap++) begin
        for (int i = 0; i < Slices; i++) begin
          if (returnings[i][lap]) chosen[i] |= waited_q[wait_after(lap-1)-1][i];
        end
      end
      returned <= chosen;
      unit_q   <= clear_q ? '0 : {unit_q[Size-2:0], is_cycle(Size - 2)};
      waited_q <= clear_q ? '0 : {waited_q[Size-2:2], solution_o};
    end
  end else if (LeastWait == 1) begin : g_register
    assign returned = solution_o;
  end else begin : g_shortcut
    // Only the first lap waits, for one cycle.
    logic [Slices-1:0] straight;
    logic straight_q;

    always_ff @(posedge clk_i) straight_q <= returning_q != '0 && !returning_q[1];

    pqa_rainbow_copies u_straight (
        .clk_i,
        .value_i (straight_q),
        .copies_o(straight)
    );

    for (genvar i = 0; i < Slices; i++) begin : g_slice
      assign returned[i] = straight[i] ? columns[Stages][i] : solution_o[i*SliceBits+:SliceBits];
    end
  end

  pqa_assert u_the_ring_has_room_for_a_column (
      .clk_i,
      .rst_i  (!busy_i),
      .holds_i(!(valid[0] && (opens == running_q || int'(elapsed_q) >= Size - int'(Inverts))))
  );

  pqa_assert u_the_last_lap_ends_on_time (
      .clk_i,
      .rst_i  (!busy_i),
      .holds_i(heads[Stages] || !is_cycle(Latency - Sides))
  );

endmodule
