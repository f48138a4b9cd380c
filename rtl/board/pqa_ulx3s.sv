// The top for the ULX3S. constraints/ulx3s.lpf has its pins, and `make bitstream` sets the
// parameters.
module pqa_ulx3s #(
    parameter int unsigned Multiplier = 24,
    parameter int unsigned Divider = 8,
    parameter int unsigned Baud = 3_000_000
) (
    input  logic       clk_i,
    input  logic       button_i,
    input  logic       rx_i,
    output logic       tx_o,
    output logic [1:0] wifi_gpio0_o,
    output logic [7:0] leds_o
);

  localparam int unsigned ReferenceHz = 25_000_000;

  pqa_board_pkg::leds_t leds;
  logic clk, locked;

  assign leds_o = 8'(leds);
  // Unless this is high, the ESP32's stock firmware may load its own bitstream in place of ours.
  assign wifi_gpio0_o = '1;

  pqa_ecp5_pll #(
      .ReferenceHz(ReferenceHz),
      .Multiplier (Multiplier),
      .Divider    (Divider)
  ) u_pll (
      .reference_i(clk_i),
      .clk_o(clk),
      .locked_o(locked)
  );

  pqa_board #(
      .ClockHz(ReferenceHz * Multiplier / Divider),
      .Baud   (Baud)
  ) u_board (
      .clk_i  (clk),
      .reset_i(button_i || !locked),
      .rx_i,
      .tx_o,
      .leds_o (leds)
  );

endmodule
