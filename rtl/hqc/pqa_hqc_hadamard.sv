// The Hadamard transform of a block's 128 votes, 16 outputs a cycle for eight cycles.
//
// A vote is 0 to 7 and stands for twice its distance from 3.5, so that its complement is its
// negative. Output 16 g + i is half of the sum over j of vote j, negated where (16 g + i) AND j has
// odd parity. The three upper bits of j are summed directly, with the signs of group g, and the
// lower four by butterflies. Every value is secret; the time is fixed.
module pqa_hqc_hadamard (
    input logic clk_i,

    // At most once in eight cycles. The votes stay until others are loaded.
    input logic              load_i,
    input logic [127:0][2:0] votes_i,

    // Group g comes 8 + g cycles after the load. An output is signed, and at most 448 in size.
    output logic [15:0][9:0] outputs_o
);

  localparam int unsigned Rows = 8;
  localparam int unsigned Columns = 16;

  // The rows whose sign changes from one group to the next.
  logic [2:0] next_group_q;
  logic [Rows-1:0] flips_q;
  logic [Rows-1:0][Columns-1:0][2:0] votes_q;

  always_ff @(posedge clk_i) begin
    next_group_q <= load_i ? 3'd2 : next_group_q + 3'(next_group_q != '0);
    for (int row = 0; row < Rows; row++) begin
      if (load_i) flips_q[row] <= row[0];
      else flips_q[row] <= next_group_q != '0 && ^(3'(row) & (next_group_q ^ next_group_q - 1'b1));
      votes_q[row] <= load_i ? votes_i[Columns*row+:Columns] : votes_q[row] ^ {48{flips_q[row]}};
    end
  end

  logic [Columns-1:0][5:0] column_sums;

  for (genvar column = 0; column < Columns; column++) begin : g_column
    logic [3:0][3:0] twos_q;
    logic [1:0][4:0] fours_q;
    logic [5:0] eight_q;

    always_ff @(posedge clk_i) begin
      for (int i = 0; i < 4; i++) begin
        twos_q[i] <= 4'(votes_q[2*i][column]) + 4'(votes_q[2*i+1][column]);
      end
      for (int i = 0; i < 2; i++) fours_q[i] <= 5'(twos_q[2*i]) + 5'(twos_q[2*i+1]);
      eight_q <= 6'(fours_q[0]) + 6'(fours_q[1]);
    end

    assign column_sums[column] = eight_q;
  end

  // Each column's sum is 28 too large. A difference cancels that, and a value that has only ever
  // been added is unsigned. So only output 0 needs the correction, which the last level makes.
  for (genvar level = 0; level < 4; level++) begin : g_level
    localparam int unsigned Width = 7 + level;

    logic [Columns-1:0][Width-1:0] widened, values_q;

    for (genvar i = 0; i < Columns; i++) begin : g_value
      localparam int unsigned Low = i & ~(1 << level);
      localparam int unsigned High = i | 1 << level;
      localparam int unsigned Excess = level == 3 && i == 0 ? 28 * Columns : 0;

      if (level == 0) begin : g_first
        assign widened[i] = Width'(column_sums[i]);
      end else if (i % 2 ** level == 0) begin : g_unsigned
        assign widened[i] = Width'(g_level[level-1].values_q[i]);
      end else begin : g_signed
        assign widened[i] = Width'(signed'(g_level[level-1].values_q[i]));
      end

      always_ff @(posedge clk_i) begin
        if (i == Low) values_q[i] <= widened[Low] + widened[High] - Width'(Excess);
        else values_q[i] <= widened[Low] - widened[High];
      end
    end
  end

  assign outputs_o = g_level[3].values_q;

endmodule
