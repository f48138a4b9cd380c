// The top for the ECPIX-5. constraints/ecpix5.lpf has its pins, and `make bitstream` sets the
// parameters.
module pqa_ecpix5 #(
    parameter int unsigned Multiplier = 8,
    parameter int unsigned Divider = 10,
    parameter logic [31:0] Address = {8'd192, 8'd168, 8'd213, 8'd2}
) (
    input logic clk_i,
    input logic button_ni,

    output logic       phy_reset_no,
    input  logic       phy_clk_i,
    input  logic       phy_rx_ctl_i,
    input  logic [3:0] phy_rx_data_i,
    output logic       phy_clk_o,
    output logic       phy_tx_ctl_o,
    output logic [3:0] phy_tx_data_o,

    output logic [3:0] red_no,
    output logic [3:0] green_no,
    output logic [3:0] blue_no
);

  localparam int unsigned ReferenceHz = 100_000_000;
  localparam int unsigned ClockHz = ReferenceHz * Multiplier / Divider;
  // The PHY reads its mode from its pins as it leaves reset, so they get 10 ms or more to settle.
  localparam int unsigned PhyResetWidth = $clog2(ClockHz / 100) + 1;

  pqa_board_pkg::leds_t leds;
  logic [PhyResetWidth-1:0] powered_q;
  logic [7:0] rx_data, tx_data;
  logic clk, locked, unlocked, rx_valid, tx_valid;

  assign green_no = ~leds[3:0];
  assign red_no = ~{leds.damaged, 3'b000};
  assign blue_no = '1;

  pqa_ecp5_pll #(
      .ReferenceHz(ReferenceHz),
      .Multiplier (Multiplier),
      .Divider    (Divider)
  ) u_pll (
      .reference_i(clk_i),
      .clk_o(clk),
      .locked_o(locked)
  );

  // The button leaves the PHY alone, because the wipe needs the PHY's clock.
  pqa_reset_synchroniser u_power (
      .clk_i(clk),
      .request_i(!locked),
      .rst_o(unlocked)
  );

  assign phy_reset_no = powered_q[PhyResetWidth-1];

  always_ff @(posedge clk) begin
    if (unlocked) powered_q <= '0;
    else if (!phy_reset_no) powered_q <= powered_q + 1'b1;
  end

  pqa_ecp5_rgmii u_rgmii (
      .rx_clk_i  (phy_clk_i),
      .rx_ctl_i  (phy_rx_ctl_i),
      .rx_pins_i (phy_rx_data_i),
      .tx_clk_o  (phy_clk_o),
      .tx_ctl_o  (phy_tx_ctl_o),
      .tx_pins_o (phy_tx_data_o),
      .rx_data_o (rx_data),
      .rx_valid_o(rx_valid),
      .tx_data_i (tx_data),
      .tx_valid_i(tx_valid)
  );

  pqa_ethernet_board #(
      .ClockHz(ClockHz),
      .Address(Address)
  ) u_board (
      .clk_i(clk),
      .reset_i(!button_ni || !locked),
      .leds_o(leds),
      .phy_clk_i,
      .phy_rx_data_i(rx_data),
      .phy_rx_valid_i(rx_valid),
      .phy_tx_data_o(tx_data),
      .phy_tx_valid_o(tx_valid)
  );

endmodule
