// pqa_divider, which takes the reciprocal of a secret modulus, at the engine's size: busy_o depends
// on neither operand.
module pqa_divider_time_proof
  import pqa_isa_pkg::*;
(
    input logic clk_i, rst_i, clear_i, start_i,
    input logic [1:0][LimbBits-1:0] dividend_i, divisor_i
);

  logic [1:0] busy;
  logic booted, busy_q;

  pqa_boot_checker u_boot (.*, .booted_o(booted));

  for (genvar i = 0; i < 2; i++) begin : g_copy
    pqa_divider #(.Width(LimbBits)) u_dut (
        .*, .dividend_i(dividend_i[i]), .divisor_i(divisor_i[i]), .busy_o(busy[i]), .quotient_o()
    );
  end

  always_ff @(posedge clk_i) busy_q <= busy[0];

  always_comb begin
    if (booted) same_count : assert (g_copy[0].u_dut.bits_left_q == g_copy[1].u_dut.bits_left_q);
  end

  pqa_twin_checker u_twins (
      .clk_i, .enable_i(booted), .clear_i(rst_i || clear_i), .shown_i(busy),
      .secrets_differ_i(start_i && divisor_i[0] != divisor_i[1]), .ends_i(busy_q && !busy[0])
  );

endmodule
