// Prepares the NTT's frames for the product: each pair's odd coefficient is multiplied by its gamma
// here, once for all rows. A frame is reported as it begins, since a row reads it in the same
// order.
module pqa_mlkem_vector
  import pqa_mlkem_pkg::*;
  import pqa_mlkem_control_pkg::*;
(
    input logic clk_i,

    input  logic         valid_i,  // leads the frame by a cycle
    input  quad_t        quad_i,
    input  input_frame_t frame_i,  // until next_o
    output logic         next_o,

    output frame_write_t write_o,
    output report_t      report_o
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
  input_frame_t frame_q;
  operand_t operand;
  logic reports_q;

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
      .park_i(1'b0),
      .data_i(quad_i),
      .data_o(operand.quad)
  );

  always_ff @(posedge clk_i) begin
    valid_q <= {valid_q[MultiplierLatency-1:0], valid_i};
    arriving_q <= valid_i ? arriving_q + 1'b1 : '0;
    position_q <= valid_q[MultiplierLatency] ? position_q + 1'b1 : '0;
    next_o <= arriving_q == position_t'(MultiplierLatency - 1);
    if (next_o || valid_q == '0) frame_q <= frame_i;
    write_o <= '{
        valid: valid_q[MultiplierLatency],
        frame: frame_q,
        cycle: position_q,
        operand: operand
    };

    // A row that starts on this report reads each quad just after its write.
    reports_q <= arriving_q == 6'd2;
    report_o <= '0;
    report_o.owner <= frame_i.owner;
    report_o.stored.u <= reports_q && frame_i.kind == FrameU && frame_i.is_last;
    report_o.stored.transformed <= 8'(reports_q && frame_i.kind != FrameU) << {
      frame_i.kind == FrameError, frame_i.column
    };
  end

endmodule
