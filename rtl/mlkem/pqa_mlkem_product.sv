// One row times a request's vector, in the NTT's domain (FIPS 203, algorithm 11): a quad of all
// four columns in every cycle. Each column has its own memories for the matrix, the keys' rows and
// the vector.
//
// A rank below 4 needs no mask, because the vector's other columns are zero: the last row to read a
// vector erases it. The result comes 15 cycles after its position, and is zero between rows.
module pqa_mlkem_product
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
#(
    parameter int unsigned Depth = MaxDepth
) (
    input logic   clk_i,
    input sweep_t sweep_i,

    input entry_write_t [Columns-1:0] entries_i,
    input key_write_t                 key_i,
    input frame_write_t               vector_i,

    input  logic       valid_i,
    input  position_t  position_i,
    input  row_order_t order_i,
    output quad_t      product_o
);

  // The polynomial 1, in the NTT's domain. A row of s is that, times its own column alone.
  localparam quad_t One = {12'd0, 12'd1, 12'd0, 12'd1};

  row_e kind;
  logic is_vector, unused;

  assign is_vector = vector_i.valid && vector_i.frame.kind != FrameError;
  assign kind = order_i.row.kind;
  assign unused = ^{order_i, vector_i.frame.is_last};

  // For each coefficient of the result, its eight pairs of factors.
  coefficient_t [3:0][2*Columns-1:0] left, right;

  for (genvar column = 0; column < Columns; column++) begin : g_column
    quad_t matrix_entry, key_entry, entry_q;
    operand_t operand;
    key_write_t key_q;
    row_order_t order_q;
    context_t owner_q;
    position_t position_q, late_position_q;
    logic [ReadLatency:0] selects_q;
    logic [1:0] reads_vector_q, erases_vector_q;
    logic reads_matrix_q, reads_key_q, unused_order;

    assign unused_order = ^{order_q, key_q.columns};

    (* keep *)
    always_ff @(posedge clk_i) begin
      position_q <= position_i;
      reads_matrix_q <= valid_i && kind inside {RowU, RowT};
      reads_key_q <= valid_i && kind inside {RowV, RowMessage};
    end

    // The vector is read a cycle after the row, which has one more stage.
    always_ff @(posedge clk_i) begin
      key_q <= key_i;
      order_q <= order_i;
      owner_q <= order_q.row.owner;
      late_position_q <= position_q;
      selects_q <= {selects_q[ReadLatency-1:0], valid_i && kind == RowS};
      reads_vector_q <= {reads_vector_q[0], valid_i && (kind != RowS || order_i.row.index == column)};
      erases_vector_q <= {erases_vector_q[0], order_i.row.is_last && !(kind inside {RowU, RowS})};
      entry_q <= matrix_entry | key_entry | (selects_q[ReadLatency] ? One : '0);
    end

    pqa_mlkem_memory #(
        .Width      ($bits(quad_t)),
        .OffsetWidth($bits(column_t) + $bits(position_t)),
        .Depth      (Depth),
        .HoldsKeys  (1'b1)
    ) u_matrix (
        .clk_i,
        .sweep_i,
        .write_i       (entries_i[column].valid),
        .write_region_i(entries_i[column].slot),
        .write_offset_i({entries_i[column].row, entries_i[column].position}),
        .write_data_i  (entries_i[column].quad),
        .read_i        (reads_matrix_q),
        .erase_i       (order_q.own_key),
        .read_region_i (order_q.slot),
        .read_offset_i ({order_q.row.index, position_q}),
        .data_o        (matrix_entry)
    );

    pqa_mlkem_memory #(
        .Width      ($bits(quad_t)),
        .OffsetWidth(1 + $bits(position_t)),
        .Depth      (Depth),
        .HoldsKeys  (1'b1)
    ) u_key (
        .clk_i,
        .sweep_i,
        .write_i       (key_q.columns[column]),
        .write_region_i(key_q.slot),
        .write_offset_i({key_q.secret, key_q.position}),
        .write_data_i  (key_q.quad),
        .read_i        (reads_key_q),
        .erase_i       (order_q.own_key),
        .read_region_i (order_q.slot),
        .read_offset_i ({order_q.row.kind == RowMessage, position_q}),
        .data_o        (key_entry)
    );

    pqa_mlkem_memory #(
        .Width      ($bits(operand_t)),
        .OffsetWidth($bits(position_t)),
        .Depth      (Depth)
    ) u_vector (
        .clk_i,
        .sweep_i,
        .write_i       (is_vector && vector_i.frame.column == column),
        .write_region_i(vector_i.frame.owner),
        .write_offset_i(vector_i.cycle),
        .write_data_i  (vector_i.operand),
        .read_i        (reads_vector_q[1]),
        .erase_i       (erases_vector_q[1]),
        .read_region_i (owner_q),
        .read_offset_i (late_position_q),
        .data_o        (operand)
    );

    // (a0 + a1 X)(b0 + b1 X) = (a0 b0 + a1 gamma b1) + (a0 b1 + a1 b0) X.
    for (genvar pair = 0; pair < 2; pair++) begin : g_pair
      assign left[2*pair][2*column+:2] = entry_q[2*pair+:2];
      assign left[2*pair+1][2*column+:2] = entry_q[2*pair+:2];
      assign right[2*pair][2*column+:2] = {operand.twisted[pair], operand.quad[2*pair]};
      assign right[2*pair+1][2*column+:2] = {operand.quad[2*pair], operand.quad[2*pair+1]};
    end
  end

  for (genvar i = 0; i < 4; i++) begin : g_coefficient
    pqa_mlkem_dot u_dot (
        .clk_i,
        .a_i  (left[i]),
        .b_i  (right[i]),
        .sum_o(product_o[i])
    );
  end

endmodule
