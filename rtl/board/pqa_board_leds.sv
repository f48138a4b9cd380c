// Slows the link's events down until an eye can follow them. pqa_board_pkg names the LEDs.
module pqa_board_leds
  import pqa_board_pkg::*;
#(
    parameter int unsigned ClockHz = 75_000_000
) (
    input  logic  clk_i,
    input  logic  rst_i,
    input  logic  attached_i,
    input  logic  busy_i,
    input  logic  traffic_i,
    input  logic  damaged_i,
    input  logic  signal_i,
    output leds_t leds_o
);

  // The counter's lap takes one to two seconds, and a glance is a sixteenth of that.
  localparam int unsigned Width = $clog2(ClockHz);

  logic [Width-1:0] time_q;
  logic [1:0] busy_q, traffic_q;  // in this glance, and in the one before
  logic glance_ends_q;

  always_ff @(posedge clk_i) begin
    time_q <= time_q + 1'b1;
    glance_ends_q <= time_q[Width-5:0] == '1;
    busy_q <= (busy_q << glance_ends_q) | 2'(busy_i);
    traffic_q <= (traffic_q << glance_ends_q) | 2'(traffic_i);
    leds_o <= '{
        damaged: damaged_i || (leds_o.damaged && !signal_i),
        traffic: traffic_q != '0,
        busy: busy_q != '0,
        attached: attached_i,
        heartbeat: !time_q[Width-1]
    };
    if (rst_i) {time_q, busy_q, traffic_q, leds_o} <= '0;
  end

endmodule
