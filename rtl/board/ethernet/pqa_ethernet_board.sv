// A core behind the Ethernet link. A board's top gives it clocks, a reset and a PHY.
//
// The build defines PQA_CORE as the core's module, and PQA_CORE_HAS_KDI if that has the port.
module pqa_ethernet_board #(
    parameter int unsigned ClockHz = 80_000_000,
    parameter logic [31:0] Address = {8'd192, 8'd168, 8'd213, 8'd2}
) (
    input  logic                 clk_i,
    input  logic                 reset_i,  // asynchronous; must be high until the clock is steady
    output pqa_board_pkg::leds_t leds_o,

    input  logic       phy_clk_i,
    input  logic [7:0] phy_rx_data_i,
    input  logic       phy_rx_valid_i,
    output logic [7:0] phy_tx_data_o,
    output logic       phy_tx_valid_o
);

  logic [127:0] kdi_data;
  logic [63:0] pdi_data, sdi_data, rdi_data, pdo_data, sdo_data;
  logic pdi_last, sdi_last, kdi_last, pdo_last, sdo_last;
  logic pdi_valid, sdi_valid, rdi_valid, kdi_valid, pdo_valid, sdo_valid;
  logic pdi_ready, sdi_ready, rdi_ready, kdi_ready, pdo_ready, sdo_ready;
  logic rst, abort, zeroise, busy, second, unused_wiping;

  pqa_board_seconds #(
      .ClockHz(ClockHz)
  ) u_seconds (
      .clk_i,
      .rst_i(rst),
      .second_o(second)
  );

  pqa_ethernet_logic #(
      .ClockHz(ClockHz)
  ) u_logic (
      .clk_i,
      .reset_i,
      .second_i(second),
      .address_i(Address),
      .leds_o,
      .wiping_o(unused_wiping),
      .phy_clk_i,
      .phy_rx_data_i,
      .phy_rx_valid_i,
      .phy_tx_data_o,
      .phy_tx_valid_o,
      .rst_o(rst),
      .abort_o(abort),
      .zeroise_o(zeroise),
      .busy_i(busy),
      .pdi_data_o(pdi_data),
      .pdi_last_o(pdi_last),
      .pdi_valid_o(pdi_valid),
      .pdi_ready_i(pdi_ready),
      .sdi_data_o(sdi_data),
      .sdi_last_o(sdi_last),
      .sdi_valid_o(sdi_valid),
      .sdi_ready_i(sdi_ready),
      .rdi_data_o(rdi_data),
      .rdi_valid_o(rdi_valid),
      .rdi_ready_i(rdi_ready),
      .kdi_data_o(kdi_data),
      .kdi_last_o(kdi_last),
      .kdi_valid_o(kdi_valid),
      .kdi_ready_i(kdi_ready),
      .pdo_data_i(pdo_data),
      .pdo_last_i(pdo_last),
      .pdo_valid_i(pdo_valid),
      .pdo_ready_o(pdo_ready),
      .sdo_data_i(sdo_data),
      .sdo_last_i(sdo_last),
      .sdo_valid_i(sdo_valid),
      .sdo_ready_o(sdo_ready)
  );

  `PQA_CORE u_core (
      .clk_i,
      .rst_i(rst),
      .abort_i(abort),
      .zeroise_i(zeroise),
      .busy_o(busy),
      .pdi_data_i(pdi_data),
      .pdi_last_i(pdi_last),
      .pdi_valid_i(pdi_valid),
      .pdi_ready_o(pdi_ready),
      .sdi_data_i(sdi_data),
      .sdi_last_i(sdi_last),
      .sdi_valid_i(sdi_valid),
      .sdi_ready_o(sdi_ready),
      .rdi_data_i(rdi_data),
      .rdi_valid_i(rdi_valid),
      .rdi_ready_o(rdi_ready),
`ifdef PQA_CORE_HAS_KDI
      .kdi_data_i(kdi_data),
      .kdi_last_i(kdi_last),
      .kdi_valid_i(kdi_valid),
      .kdi_ready_o(kdi_ready),
`endif
      .pdo_data_o(pdo_data),
      .pdo_last_o(pdo_last),
      .pdo_valid_o(pdo_valid),
      .pdo_ready_i(pdo_ready),
      .sdo_data_o(sdo_data),
      .sdo_last_o(sdo_last),
      .sdo_valid_o(sdo_valid),
      .sdo_ready_i(sdo_ready)
  );

`ifndef PQA_CORE_HAS_KDI
  logic unused_kdi;
  assign unused_kdi = ^{kdi_data, kdi_last, kdi_valid};
  assign kdi_ready  = 1'b0;
`endif

endmodule
