// The gearbox from words of 0 to 8 bytes to pieces of 1 to MaxBytes, first byte lowest.
//
// A word counts in level_o from the cycle after it is taken. The user may take a piece whenever
// level_o >= take_count_i; data_o holds it, zero-extended, in the next cycle, and else is zero.
// take_i and take_count_i may come late: they reach only the level, a pointer and data_o's mask.
//
// The bytes stay where they were written, in a ring of three words. Three are the fewest that keep
// the input running: a user that waits with 8 bytes for a ninth finds 16 as another word comes.
module pqa_unpacker #(
    parameter int unsigned MaxBytes = 9
) (
    input logic clk_i,
    input logic rst_i,
    input logic clear_i,

    input  logic [63:0] word_data_i,
    input  logic [ 3:0] word_count_i,
    input  logic        word_valid_i,
    output logic        word_ready_o,

    output logic [           4:0] level_o,
    input  logic                  take_i,
    input  logic [           3:0] take_count_i,
    output logic [8*MaxBytes-1:0] data_o
);

  localparam int unsigned Rows = 3;

  if (MaxBytes < 1 || MaxBytes > 9) begin : g_bad_size
    $error("MaxBytes must be 1 to 9, so that a piece lies within two words");
  end

  typedef struct packed {
    logic [Rows-1:0] row;     // one-hot
    logic [2:0]      column;
  } place_t;

  localparam place_t Origin = '{row: Rows'(1), column: '0};

  function automatic logic [Rows-1:0] next_row(logic [Rows-1:0] row);
    return {row[Rows-2:0], row[Rows-1]};
  endfunction

  function automatic place_t advance(place_t place, logic [3:0] count);
    logic [4:0] sum;
    sum = 5'(place.column) + 5'(count);
    if (sum[4]) return '{row: next_row(next_row(place.row)), column: sum[2:0]};
    return '{row: sum[3] ? next_row(place.row) : place.row, column: sum[2:0]};
  endfunction

  logic [Rows-1:0][7:0][7:0] ring_q;
  place_t write_q, read_q;
  logic drop, word_fire;

  assign drop = rst_i || clear_i;
  assign word_ready_o = level_o <= 5'(8 * (Rows - 1));
  assign word_fire = word_valid_i && word_ready_o;

  // All 8 bytes of a word are written, whatever its count: that much room is free.
  logic [7:0][7:0] rotated;
  assign rotated = 64'({2{word_data_i}} << {write_q.column, 3'b0} >> 64);

  for (genvar column = 0; column < 8; column++) begin : g_column
    logic [Rows-1:0] target;
    assign target = 4'(column) < 4'(write_q.column) ? next_row(write_q.row) : write_q.row;
    for (genvar row = 0; row < Rows; row++) begin : g_row
      always_ff @(posedge clk_i) begin
        if (drop) ring_q[row][column] <= '0;
        else if (word_fire && target[row]) ring_q[row][column] <= rotated[column];
      end
    end
  end

  logic [127:0] two_rows;
  logic [MaxBytes-1:0][7:0] oldest;

  always_comb begin
    two_rows = {ring_q[1], ring_q[0]};
    if (read_q.row[1]) two_rows = {ring_q[2], ring_q[1]};
    if (read_q.row[2]) two_rows = {ring_q[0], ring_q[2]};
  end
  assign oldest = (8 * MaxBytes)'(two_rows >> {read_q.column, 3'b0});

  logic [4:0] filled;
  assign filled = word_fire ? level_o + 5'(word_count_i) : level_o;

  always_ff @(posedge clk_i) begin
    if (drop) begin
      write_q <= Origin;
      read_q  <= Origin;
      level_o <= '0;
    end else begin
      if (word_fire) write_q <= advance(write_q, word_count_i);
      if (take_i) read_q <= advance(read_q, take_count_i);
      level_o <= take_i ? filled - 5'(take_count_i) : filled;
    end
    for (int i = 0; i < MaxBytes; i++) begin
      data_o[8*i+:8] <= !drop && take_i && 4'(i) < take_count_i ? oldest[i] : '0;
    end
  end

endmodule
