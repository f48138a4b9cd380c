// Turns the NTT's frames into the columns of the vector, in turn, and says when a product may start.
//
// That is as soon as the last column has begun, since the product reads in the same order. Key
// generation reads in another, and has k more frames, those of e, that are only addends.
// So it waits for all.
module pqa_mlkem_vector
  import pqa_mlkem_pkg::*;
(
    input logic    clk_i,
    input logic    clear_i,
    input logic    generates_i,
    input column_t last_column_i,

    input  logic expect_i,  // a vector's frames have been ordered
    output logic busy_o,

    input logic  valid_i,  // leads the frame by a cycle
    input quad_t quad_i,

    output vector_write_t vector_o,
    output logic          valid_o    // vector_o has a quad, even if no column takes it
);

  // The two pairs of a quad have opposite gammas.
  function automatic coefficient_t [63:0] gammas(bit negated);
    coefficient_t [63:0] by_position;
    for (int unsigned position = 0; position < 64; position++) begin
      automatic int unsigned gamma = zeta(64 + position, 1'b0);
      by_position[position] = montgomery(negated ? Q - gamma : gamma);
    end
    return by_position;
  endfunction

  logic [MultiplierLatency:0] valid_q;
  position_t arriving_q, position_q;
  column_t column_q;
  logic second_lap_q, in_last_column, frame_ends;
  operand_t operand;

  for (genvar pair = 0; pair < 2; pair++) begin : g_pair
    localparam coefficient_t [63:0] Gammas = gammas(pair == 1);
    coefficient_t gamma_q;

    always_ff @(posedge clk_i) gamma_q <= Gammas[arriving_q];

    pqa_mlkem_multiplier u_twist (
        .clk_i,
        .a_i      (quad_i[2*pair+1]),
        .b_i      (gamma_q),
        .product_o(operand.twisted[pair])
    );
  end

  pqa_mlkem_delay #(
      .Width ($bits(quad_t)),
      .Cycles(MultiplierLatency)
  ) u_quad (
      .clk_i,
      .clear_i,
      .data_i(quad_i),
      .data_o(operand.quad)
  );

  assign valid_o = valid_q[MultiplierLatency];
  assign in_last_column = valid_o && column_q == last_column_i;
  assign frame_ends = position_q == '1;
  assign vector_o = '{
          columns: Columns'(valid_o && !second_lap_q) << column_q,
          position: position_q,
          operand: operand
      };

  always_ff @(posedge clk_i) begin
    valid_q <= {valid_q[MultiplierLatency-1:0], valid_i};
    arriving_q <= valid_i ? arriving_q + 1'b1 : '0;
    position_q <= valid_o ? position_q + 1'b1 : '0;
    if (frame_ends) column_q <= in_last_column ? '0 : column_q + 1'b1;
    if (frame_ends && in_last_column) second_lap_q <= generates_i;

    if (expect_i) busy_o <= 1'b1;
    else if (in_last_column && (generates_i ? second_lap_q && frame_ends : position_q == '0))
      busy_o <= 1'b0;

    if (clear_i) {column_q, second_lap_q, busy_o} <= '0;
  end

endmodule
