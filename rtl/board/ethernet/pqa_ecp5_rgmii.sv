// RGMII at 1 Gbit/s: a byte crosses on four pins, its low half at the rising edge. Both directions
// run on the PHY's receive clock.
//
// Each side must see the clock's edges in the middle of the data. The delays do that where the PHY
// and the board's traces do not, in steps of about 25 ps. Simulators have no model of the
// primitives, and there plain registers stand in.
module pqa_ecp5_rgmii #(
    // verilator lint_off UNUSEDPARAM
    parameter int unsigned RxDataDelay  = 0,
    parameter int unsigned TxClockDelay = 80
    // verilator lint_on UNUSEDPARAM
) (
    input  logic       rx_clk_i,
    input  logic       rx_ctl_i,
    input  logic [3:0] rx_pins_i,
    output logic       tx_clk_o,
    output logic       tx_ctl_o,
    output logic [3:0] tx_pins_o,

    output logic [7:0] rx_data_o,
    output logic       rx_valid_o,
    input  logic [7:0] tx_data_i,
    input  logic       tx_valid_i
);

  logic [4:0] rx_pins, rx_first, rx_second;
  logic [5:0] tx_pins, tx_first, tx_second;
  logic unused_rx_error;  // the link's checksum finds those

  assign rx_pins = {rx_ctl_i, rx_pins_i};
  assign unused_rx_error = rx_second[4];
  assign tx_first = {1'b1, tx_valid_i, tx_data_i[3:0]};
  assign tx_second = {1'b0, tx_valid_i, tx_data_i[7:4]};
  assign {tx_clk_o, tx_ctl_o, tx_pins_o} = tx_pins;

  always_ff @(posedge rx_clk_i) begin
    {rx_valid_o, rx_data_o} <= {rx_first[4], rx_second[3:0], rx_first[3:0]};
  end

`ifdef PQA_ECP5
  for (genvar i = 0; i < $bits(rx_pins); i++) begin : g_rx
    logic delayed;

    DELAYG #(
        .DEL_MODE ("SCLK_ALIGNED"),
        .DEL_VALUE(RxDataDelay)
    ) u_delay (
        .A(rx_pins[i]),
        .Z(delayed)
    );
    IDDRX1F u_register (
        .SCLK(rx_clk_i),
        .RST(1'b0),
        .D(delayed),
        .Q0(rx_first[i]),
        .Q1(rx_second[i])
    );
  end

  for (genvar i = 0; i < $bits(tx_pins); i++) begin : g_tx
    logic early;

    ODDRX1F u_register (
        .SCLK(rx_clk_i),
        .RST(1'b0),
        .D0(tx_first[i]),
        .D1(tx_second[i]),
        .Q(early)
    );
    DELAYG #(
        .DEL_MODE ("SCLK_ALIGNED"),
        .DEL_VALUE(i == $bits(tx_pins) - 1 ? TxClockDelay : 0)
    ) u_delay (
        .A(early),
        .Z(tx_pins[i])
    );
  end
`else
  logic [4:0] rising_q, falling_q;
  logic [5:0] first_q, second_q;

  always_ff @(negedge rx_clk_i) falling_q <= rx_pins;
  always_ff @(posedge rx_clk_i) begin
    {rising_q, rx_first, rx_second} <= {rx_pins, rising_q, falling_q};
    {first_q, second_q} <= {tx_first, tx_second};
  end
  assign tx_pins = rx_clk_i ? first_q : second_q;
`endif

endmodule
