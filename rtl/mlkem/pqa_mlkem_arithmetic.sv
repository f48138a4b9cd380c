// Everything between the decoder's frames and the encoder's:
//
//   frames -> NTT -> vector -> row of the matrix * vector -> inverse NTT -> + addend -> frames
//
// Key generation stays in the NTT's domain: it skips the inverse, and its addends come from the NTT.
// Nothing here stalls, and no control depends on a coefficient.
module pqa_mlkem_arithmetic
  import pqa_mlkem_pkg::*;
(
    input logic    clk_i,
    input logic    clear_i,
    input sweep_t  sweep_i,
    input logic    generates_i,
    input column_t last_column_i,
    input row_t    first_row_i,

    input matrix_write_t matrix_i,

    input  logic  expect_vector_i,
    output logic  vector_busy_o,
    input  logic  transform_valid_i,  // leads its frame by a cycle
    input  quad_t transform_i,
    input  logic  addend_valid_i,
    input  quad_t addend_i,

    input logic       start_i,
    input product_e   product_i,
    input logic [3:0] rows_i,

    output logic  valid_o,
    output quad_t quad_o
);

  localparam int unsigned MatrixLatency = 13;

  sweep_t sweep_q;
  column_t last_column_q;
  logic generates_q;

  (* keep *)
  always_ff @(posedge clk_i) begin
    {sweep_q, generates_q, last_column_q} <= {sweep_i, generates_i, last_column_i};
  end

  vector_write_t vector;
  quad_t transformed;
  logic transformed_valid, vector_valid;

  pqa_mlkem_ntt u_forward (
      .clk_i,
      .clear_i,
      .negate_i(1'b0),
      .valid_i (transform_valid_i),
      .quad_i  (transform_i),
      .valid_o (transformed_valid),
      .quad_o  (transformed)
  );

  pqa_mlkem_vector u_vector (
      .clk_i,
      .clear_i,
      .generates_i  (generates_q),
      .last_column_i(last_column_q),
      .expect_i     (expect_vector_i),
      .busy_o       (vector_busy_o),
      .valid_i      (transformed_valid),
      .quad_i       (transformed),
      .vector_o     (vector),
      .valid_o      (vector_valid)
  );

  // The walk along a product's rows.
  product_e product_q;
  row_t row_q, read_row_q;
  position_t cycle_q, read_position_q;
  logic [3:0] left_q;
  logic [MatrixLatency-1:0] valid_q;
  logic walking_q, erase_q, show_q, negate_q;

  always_ff @(posedge clk_i) begin
    cycle_q <= walking_q ? cycle_q + 1'b1 : '0;
    if (start_i) begin
      {walking_q, product_q, left_q} <= {1'b1, product_i, rows_i};
      row_q <= product_i == ProductDecrypt ? SecretRow : first_row_i;
    end else if (cycle_q == '1) begin
      {walking_q, left_q, row_q} <= {left_q != 1, left_q - 1'b1, row_q + 1'b1};
    end

    read_row_q <= walking_q ? row_q : '0;
    read_position_q <= generates_q ? alternating(cycle_q) : cycle_q;
    // A decryption's vector is public, and the encryption that follows overwrites it.
    erase_q <= walking_q && left_q == 1 && product_q inside {ProductEncrypt, ProductPublic};
    valid_q <= {valid_q[MatrixLatency-2:0], walking_q};
    show_q <= valid_q[MatrixLatency-2] && product_q != ProductSecret;
    negate_q <= product_q == ProductDecrypt;

    if (clear_i) {walking_q, product_q, left_q, row_q, cycle_q} <= {1'b0, ProductEncrypt, 14'b0};
  end

  quad_t product, restored, addend_q;
  logic product_valid, restored_valid, push_q;

  assign product_valid = valid_q[MatrixLatency-1];

  pqa_mlkem_matrix u_matrix (
      .clk_i,
      .sweep_i   (sweep_q),
      .matrix_i,
      .vector_i  (vector),
      .row_i     (read_row_q),
      .position_i(read_position_q),
      .erase_i   (erase_q),
      .show_i    (show_q),
      .product_o (product)
  );

  pqa_mlkem_ntt #(
      .Inverse(1'b1)
  ) u_inverse (
      .clk_i,
      .clear_i,
      .negate_i(negate_q),
      .valid_i (product_valid && !generates_q),
      .quad_i  (product),
      .valid_o (restored_valid),
      .quad_o  (restored)
  );

  always_ff @(posedge clk_i) begin
    push_q   <= generates_q ? vector_valid : addend_valid_i;
    addend_q <= generates_q ? vector.operand.quad : addend_i;
  end

  pqa_mlkem_addends u_addends (
      .clk_i,
      .clear_i,
      .sweep_i        (sweep_q.active),
      .sweep_address_i(address_t'(sweep_q.address)),
      .push_i         (push_q),
      .in_order_i     (generates_q),
      .addend_i       (addend_q),
      .valid_i        (generates_q ? product_valid : restored_valid),
      .row_i          (generates_q ? product : restored),
      .valid_o,
      .sum_o          (quad_o)
  );

endmodule
