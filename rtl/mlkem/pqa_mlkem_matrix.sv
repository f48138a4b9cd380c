// The matrix and vector memories, a bank for each column, and the product of one row with the vector
// in the NTT's domain (FIPS 203, algorithm 11): a quad of all four columns in every cycle.
//
// A rank below 4 needs no mask, because the vector's other banks are zero: every product that reads
// a secret vector ends by zeroing it. The result comes 13 cycles after the address.
module pqa_mlkem_matrix
  import pqa_mlkem_pkg::*;
(
    input logic clk_i,
    // verilator lint_off UNUSEDSIGNAL
    input sweep_t sweep_i,  // all but its bit for the log
    // verilator lint_on UNUSEDSIGNAL

    input matrix_write_t matrix_i,
    input vector_write_t vector_i,

    input  row_t      row_i,
    input  position_t position_i,
    input  logic      erase_i,     // zero that quad of the vector; nothing may be on vector_i
    input  logic      show_i,      // a cycle before the result, which is zero without it
    output quad_t     product_o
);

  matrix_write_t matrix_q;
  vector_write_t vector_q;
  position_t erased_q;
  logic erase_q;

  always_ff @(posedge clk_i) begin
    {erase_q, erased_q} <= {erase_i, position_i};
    matrix_q <= matrix_i;
    vector_q <= vector_i;
    if (erase_q) {vector_q.columns, vector_q.position} <= {{Columns{1'b1}}, erased_q};
    // The vector's data is zero once the NTT has drained, long before the sweep's last lap.
    if (sweep_i.active) begin
      matrix_q <= {{Columns{sweep_i.matrix}}, sweep_i.address, quad_t'(0)};
      {vector_q.columns, vector_q.position} <= {{Columns{1'b1}}, position_t'(sweep_i.address)};
    end
  end

  // For each coefficient of the result, its eight pairs of factors.
  coefficient_t [3:0][2*Columns-1:0] left, right;

  for (genvar column = 0; column < Columns; column++) begin : g_column
    quad_t entry, entry_q;
    operand_t operand, operand_q;
    row_t row_q;
    position_t position_q;

    (* keep *)
    always_ff @(posedge clk_i) {row_q, position_q} <= {row_i, position_i};

    pqa_ram #(
        .Width       ($bits(quad_t)),
        .AddressWidth($bits(row_t) + $bits(position_t))
    ) u_matrix (
        .clk_i,
        .write_i        (matrix_q.columns[column]),
        .write_address_i({matrix_q.row, matrix_q.position}),
        .write_data_i   (matrix_q.quad),
        .read_address_i ({row_q, position_q}),
        .read_data_o    (entry)
    );

    pqa_ram #(
        .Width       ($bits(operand_t)),
        .AddressWidth($bits(position_t))
    ) u_vector (
        .clk_i,
        .write_i        (vector_q.columns[column]),
        .write_address_i(vector_q.position),
        .write_data_i   (vector_q.operand),
        .read_address_i (position_q),
        .read_data_o    (operand)
    );

    always_ff @(posedge clk_i) {entry_q, operand_q} <= {entry, operand};

    // (a0 + a1 X)(b0 + b1 X) = (a0 b0 + a1 gamma b1) + (a0 b1 + a1 b0) X.
    for (genvar pair = 0; pair < 2; pair++) begin : g_pair
      assign left[2*pair][2*column+:2] = entry_q[2*pair+:2];
      assign left[2*pair+1][2*column+:2] = entry_q[2*pair+:2];
      assign right[2*pair][2*column+:2] = {operand_q.twisted[pair], operand_q.quad[2*pair]};
      assign right[2*pair+1][2*column+:2] = {operand_q.quad[2*pair], operand_q.quad[2*pair+1]};
    end
  end

  for (genvar i = 0; i < 4; i++) begin : g_coefficient
    pqa_mlkem_dot u_dot (
        .clk_i,
        .a_i  (left[i]),
        .b_i  (right[i]),
        .show_i,
        .sum_o(product_o[i])
    );
  end

endmodule
