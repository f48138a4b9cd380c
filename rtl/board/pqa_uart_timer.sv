// Ticks once a bit. It adds up fractions of a bit, so the baud rate need not divide the clock: a
// tick is less than a cycle late, and the error does not grow along a byte.
module pqa_uart_timer #(
    parameter int unsigned ClockHz = 75_000_000,
    parameter int unsigned Baud = 3_000_000,
    parameter bit MidBit = 1'b0  // the first tick comes after half a bit, not a whole one
) (
    input  logic clk_i,
    input  logic run_i,  // time counts from the last cycle in which this is low
    output logic tick_o  // means nothing while run_i is low
);

  if (ClockHz / 2 < Baud) begin : g_bad_baud
    $error("a bit must last at least two clock cycles");
  end

  // Eleven bits more than a bit's cycles need, so that the rate is right to 0.05 %.
  localparam int unsigned Width = $clog2(ClockHz / Baud + 1) + 11;
  localparam longint Whole = 64'd1 << Width;
  localparam longint Step = (Whole * Baud + 64'(ClockHz) - 1) / 64'(ClockHz);
  localparam longint First = Step + (MidBit ? Whole / 2 : 0);

  logic [Width-1:0] phase_q;

  always_ff @(posedge clk_i) begin
    {tick_o, phase_q} <= run_i ? {1'b0, phase_q} + Step[Width:0] : First[Width:0];
  end

endmodule
