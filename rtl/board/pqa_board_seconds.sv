// A pulse each second. The virtual board has none of this, and takes its seconds from the host.
module pqa_board_seconds #(
    parameter int unsigned ClockHz = 75_000_000
) (
    input  logic clk_i,
    input  logic rst_i,
    output logic second_o
);

  localparam int unsigned Width = $clog2(ClockHz) + 1;

  // It counts down to -1, so the pulse is its sign and needs no comparison.
  logic [Width-1:0] left_q;

  assign second_o = left_q[Width-1];

  always_ff @(posedge clk_i) left_q <= rst_i || second_o ? Width'(ClockHz - 2) : left_q - 1'b1;

endmodule
