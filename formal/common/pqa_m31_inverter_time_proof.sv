// pqa_m31_inverter at full size. It has no handshake, so its time shows in two ways: two copies step
// in the same cycles, and each one's result is final InverterLatency cycles after its start.
module pqa_m31_inverter_time_proof
  import pqa_m31_pkg::*;
(
    input logic clk_i, clear_i, start_i,
    input element_t [1:0] x_i
);

  logic [5:0] age_q;  // cycles since the start, or 0 after a clear
  logic [1:0] running;
  logic booted;

  pqa_boot_checker u_boot (.clk_i, .rst_i(clear_i), .booted_o(booted));

  always_ff @(posedge clk_i) begin
    if (clear_i) age_q <= '0;
    else if (start_i) age_q <= 1;
    else if (age_q inside {[1 : InverterLatency]}) age_q <= age_q + 1'b1;
  end

  for (genvar i = 0; i < 2; i++) begin : g_copy
    element_t inverse, inverse_q;

    pqa_m31_inverter u_dut (.*, .x_i(x_i[i]), .inverse_o(inverse));

    assign running[i] = u_dut.running_q;
    always_ff @(posedge clk_i) inverse_q <= inverse;

    always_comb begin
      if (booted) begin
        result_is_final : assert (age_q <= InverterLatency || inverse == inverse_q);
        counts_its_rounds : assert (running[i] == age_q inside {[1 : InverterLatency - 2]} &&
            (!running[i] || u_dut.rounds_q == InverterLatency - 1 - age_q));
      end
    end
  end

  pqa_twin_checker u_twins (
      .clk_i, .enable_i(booted), .clear_i, .shown_i(running),
      .secrets_differ_i(start_i && x_i[0] != x_i[1]), .ends_i(age_q == InverterLatency)
  );

endmodule
