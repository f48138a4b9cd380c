// Finds the lane and the address of each vector of a key, in the order of the key's bytes.
//
// Every array is stored a row at a time, and a triangle's row starts at its own column.
// pqa_rainbow_pkg has the memory's layout. Nothing here is secret.
module pqa_rainbow_key_placer
  import pqa_rainbow_pkg::*;
#(
    parameter shape_t Shape = '0
) (
    input logic clk_i,
    input logic rewind_i,
    input logic is_public_i,  // the key to rewind to

    input  logic       step_i,
    output logic       is_tail_o,  // this vector holds only the last v - o elements of a column
    output key_write_t write_o,    // a cycle after its step
    output logic       ended_o     // further steps are ignored
);

  localparam int V = Shape.v, O = Shape.o, N = variables_of(Shape);
  localparam int Diagonals = diagonals_of(Shape), LastSweepBase = (Shape.stride - 1) * Diagonals;

  typedef logic [6:0] index_t;

  typedef struct packed {
    address_t base;
    logic     is_upper;  // its rows start in the upper half of the lanes
    index_t   last_row;
    index_t   last_column;
    logic     triangle;
    logic     has_tails;
    logic     is_public;
    logic     ends_key;
  } array_t;

  function automatic array_t grid(job_e job, int offset, int rows, int columns);
    return '{
        base: address_t'(base_of(Shape, job) + offset),
        is_upper: job == JobB5 && Shape.ahead,
        last_row: index_t'(rows - 1),
        last_column: index_t'(columns - 1),
        triangle: job inside {JobA1, JobB1, JobB5, JobPublic},
        has_tails: job == JobMix && columns == 2,
        is_public: job == JobPublic,
        ends_key: job inside {JobSecond, JobPublic}
    };
  endfunction

  localparam int PrivateArrays = 11;
  localparam array_t Public = grid(JobPublic, 0, N, N);
  localparam array_t Private[PrivateArrays] = '{
    Shape.ahead ? grid(JobApply, 0, O, 1) : grid(JobFirst, O, O, 1),  // s1
    grid(JobMix, MixT1Head, O, 2),
    grid(JobMix, MixT4Head, O, 2),
    grid(JobMix, MixT3, O, 1),
    grid(JobA1, 0, V, V),
    grid(Shape.ahead ? JobInvert : JobFirst, 0, V, O),  // A2
    grid(JobB1, 0, V, V),
    grid(JobB2, 0, V, O),
    grid(JobB3, 0, V, O),
    grid(JobB5, 0, O, O),  // if it has no words of its own, its base is JobSecond's
    grid(JobSecond, skew_of(Shape), O, O)  // B6
  };

  // A variable of the public key, as the left factor of its monomials: its lane, and the first word
  // of its sweep.
  typedef struct packed {
    lane_t      lane;
    logic [7:0] sweep_base;
  } factor_t;

  function automatic factor_t after(factor_t factor);
    if (int'(factor.sweep_base) == LastSweepBase) return {factor.lane + 1'b1, 8'd0};
    return {factor.lane, factor.sweep_base + 8'(Diagonals)};
  endfunction

  array_t array_q, next_array;
  logic [3:0] arrays_done_q;
  index_t row_q, column_q, distance_q;  // the last is column - row
  factor_t row_factor_q, column_factor_q, left;
  logic half_q, wraps_q, steps, ends_column, ends_row, ends_array;

  always_comb begin
    next_array = '0;
    for (int i = 1; i < PrivateArrays; i++) begin
      if (arrays_done_q == 4'(i - 1)) next_array |= Private[i];
    end
  end

  assign steps = step_i && !ended_o;
  assign ends_column = half_q || !array_q.is_public;
  assign ends_row = column_q == array_q.last_column;
  assign ends_array = row_q == array_q.last_row;

  always_ff @(posedge clk_i) begin
    if (rewind_i) begin
      array_q <= is_public_i ? Public : Private[0];
      {arrays_done_q, row_q, column_q, distance_q, row_factor_q, column_factor_q} <= '0;
      {half_q, wraps_q, is_tail_o, ended_o} <= '0;
    end else if (steps && !ends_column) begin
      half_q <= 1'b1;
    end else if (steps) begin
      half_q <= 1'b0;
      is_tail_o <= array_q.has_tails && !is_tail_o;
      if (!ends_row) begin
        column_q <= column_q + 1'b1;
        distance_q <= distance_q + 1'b1;
        wraps_q <= wraps_q || int'(distance_q) == Diagonals - 1;
        column_factor_q <= after(column_factor_q);
      end else begin
        {distance_q, wraps_q} <= '0;
        row_q <= ends_array ? '0 : row_q + 1'b1;
        column_q <= array_q.triangle && !ends_array ? row_q + 1'b1 : '0;
        row_factor_q <= after(row_factor_q);
        column_factor_q <= after(row_factor_q);
        if (ends_array) begin
          array_q <= next_array;
          arrays_done_q <= arrays_done_q + 1'b1;
          ended_o <= array_q.ends_key;
        end
      end
    end
  end

  // Beyond half way round, the row's variable is the nearer ahead of the column's.
  index_t diagonal;

  assign left = wraps_q ? column_factor_q : row_factor_q;
  assign diagonal = wraps_q ? index_t'(N) - distance_q : distance_q;

  always_ff @(posedge clk_i) begin
    write_o <= '0;
    if (steps && !rewind_i) begin
      write_o.one_lane <= 1'b1;
      if (array_q.is_public) begin
        write_o.lane <= left.lane + (half_q ? lane_t'(monomials_of(Shape)) : '0);
        write_o.address <= address_t'(PublicBase) | address_t'(8'(left.sweep_base + 8'(diagonal)));
      end else begin
        write_o.lane <= lane_t'(row_q) + (array_q.is_upper ? lane_t'(monomials_of(Shape)) : '0);
        write_o.address <= array_q.base + address_t'(column_q);
      end
    end
  end

endmodule
