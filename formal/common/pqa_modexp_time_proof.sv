// pqa_modexp, which takes MPPK's square roots, with the engine's exponent: busy_o depends on no value.
module pqa_modexp_time_proof
  import pqa_isa_pkg::*;
(
    input logic clk_i, rst_i, clear_i, write_i, start_i,
    input logic [1:0][PowerBits-1:0] value_i
);

  logic [1:0] busy;
  logic [1:0][11:0] counts;
  logic booted, busy_q;

  pqa_boot_checker u_boot (.*, .booted_o(booted));

  for (genvar i = 0; i < 2; i++) begin : g_copy
    pqa_modexp #(.Offset(PowerOffset), .Exponent(PowerExponent)) u_dut (
        .*, .value_i(value_i[i]), .busy_o(busy[i]), .powers_o()
    );

    assign counts[i] = {u_dut.turn_q, u_dut.slot_q, u_dut.first_q, u_dut.collects_q};
  end

  always_ff @(posedge clk_i) busy_q <= busy[0];

  always_comb if (booted) same_counts : assert (counts[0] == counts[1]);

  pqa_twin_checker u_twins (
      .clk_i, .enable_i(booted), .clear_i(rst_i || clear_i), .shown_i(busy),
      .secrets_differ_i(write_i && value_i[0] != value_i[1]), .ends_i(busy_q && !busy[0])
  );

endmodule
