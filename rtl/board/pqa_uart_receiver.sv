// Receives bytes of 8 data bits, no parity and 1 stop bit. A glitch that is shorter than half a
// bit starts no byte, and a byte without its stop bit is dropped.
//
// valid_o is a pulse. The byte may be a secret, so data_o returns to zero after it.
module pqa_uart_receiver #(
    parameter int unsigned ClockHz = 75_000_000,
    parameter int unsigned Baud = 3_000_000
) (
    input  logic       clk_i,
    input  logic       rst_i,
    input  logic       line_i,  // asynchronous
    output logic [7:0] data_o,
    output logic       valid_o
);

  localparam logic [3:0] StartBit = 0, StopBit = 9;

  logic [3:0] bit_q;
  logic unsettled_q, line_q, running_q, tick;

  pqa_uart_timer #(
      .ClockHz(ClockHz),
      .Baud   (Baud),
      .MidBit (1'b1)
  ) u_timer (
      .clk_i,
      .run_i (running_q),
      .tick_o(tick)
  );

  always_ff @(posedge clk_i) begin
    {line_q, unsettled_q} <= {unsettled_q, line_i};
    valid_o <= 1'b0;
    if (rst_i || !running_q) begin
      running_q <= !rst_i && !line_q;
      bit_q <= StartBit;
      data_o <= '0;
    end else if (tick) begin
      bit_q <= bit_q + 1'b1;
      if (bit_q == StopBit) valid_o <= line_q;
      else data_o <= {line_q, data_o[7:1]};
      if (bit_q == StopBit || (bit_q == StartBit && line_q)) running_q <= 1'b0;
    end
  end

endmodule
