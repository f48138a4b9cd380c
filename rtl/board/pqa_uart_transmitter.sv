// Sends bytes of 8 data bits, no parity and 1 stop bit. The line rests for at least a cycle
// between them. Zeros follow a byte through the register, so no secret stays in it.
module pqa_uart_transmitter #(
    parameter int unsigned ClockHz = 75_000_000,
    parameter int unsigned Baud = 3_000_000
) (
    input  logic       clk_i,
    input  logic       rst_i,
    input  logic [7:0] data_i,
    input  logic       valid_i,
    output logic       ready_o,
    output logic       line_o
);

  // The bits that have yet to go, up to the stop bit. It is empty while that is on the line.
  logic [8:0] waiting_q;
  logic tick;

  pqa_uart_timer #(
      .ClockHz(ClockHz),
      .Baud   (Baud)
  ) u_timer (
      .clk_i,
      .run_i (!ready_o),
      .tick_o(tick)
  );

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      {waiting_q, line_o} <= 10'b1;
      ready_o <= 1'b1;
    end else if (ready_o) begin
      if (valid_i) {waiting_q, line_o} <= {1'b1, data_i, 1'b0};
      ready_o <= !valid_i;
    end else if (tick) begin
      if (waiting_q == '0) ready_o <= 1'b1;
      else {waiting_q, line_o} <= {1'b0, waiting_q};
    end
  end

endmodule
